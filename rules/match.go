package rules

import (
	"cmp"
	"path/filepath"
	"slices"

	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/rules/header"
)

// Match is a rule that applies, and the touches that bring it in: none for a rule that loads always.
type Match struct {
	*Rule
	Touches []Touch
}

func (m Match) acts() bool { return slices.ContainsFunc(m.Touches, Touch.acts) }

// Always returns the rules that load at the start.
func (c *Catalog) Always() []Match {
	var matches []Match
	for _, rule := range c.Rules() {
		if rule.loadsByItself() && rule.Loading == header.Always {
			matches = append(matches, Match{Rule: rule})
		}
	}
	return matches
}

// Matching returns the rules that the touches bring in, beyond those of Always.
func (c *Catalog) Matching(touches []Touch) []Match {
	var matches []Match
	index := map[*Rule]int{}
	for _, touch := range touches {
		for _, rule := range c.rulesFor(touch) {
			cause := Touch{Tool: touch.Tool, Path: touch.Path, Command: firstMatching(rule.Commands, touch.Command)}
			i, seen := index[rule]
			switch {
			case !seen:
				index[rule] = len(matches)
				matches = append(matches, Match{rule, []Touch{cause}})
			case matches[i].Touches[len(matches[i].Touches)-1] != cause:
				matches[i].Touches = append(matches[i].Touches, cause)
			}
		}
	}
	return matches
}

// rulesFor returns the rules that a touch brings in, some perhaps twice. It remembers them, because each call of a
// burst matches the pending touches again.
func (c *Catalog) rulesFor(touch Touch) []*Rule {
	rules, known := c.matched[touch]
	if known {
		return rules
	}
	var candidates []*Rule
	var names []string
	switch {
	case touch.UsesFile():
		names = c.project.Spellings(touch.Path)
		candidates = c.above(names)
	case touch.Path == "" || touch.Path == c.project.Dir:
		candidates = c.Rules()
	default:
		candidates = slices.Concat(c.Rules(), c.governing(paths.Real(touch.Path)))
	}
	for _, rule := range candidates {
		_, covered := c.covers(rule, names)
		usesFile := covered && rule.listensTo(touch.Tool) && !c.loadsAlways(rule)
		runsCommand := firstMatching(rule.Commands, touch.Command) != ""
		if rule.loadsByItself() && (usesFile || runsCommand) {
			rules = append(rules, c.originalOf(rule))
		}
	}
	c.matched[touch] = rules
	return rules
}

// above returns the rules of the folders above a file, for each of its names. A file outside the repository has none.
func (c *Catalog) above(names []string) []*Rule {
	var rules []*Rule
	for _, name := range names {
		if paths.Contains(c.project.Root, name) {
			rules = append(rules, c.governing(filepath.Dir(name))...)
		}
	}
	return rules
}

// covers reports whether a rule's globs take in a file under any of its names, and the glob that decided so, if one did.
func (c *Catalog) covers(rule *Rule, names []string) (decided *glob.Glob, covered bool) {
	bases := []string{rule.Base}
	switch {
	case !rule.watchesFiles():
		return nil, false
	case rule.startsAtTop:
		bases = []string{rule.checkout, rule.Base}
	case rule.Base == rule.checkout && rule.Base != c.project.Root:
		// A worktree's rule about the worktrees themselves, such as .worktrees/**, names them from the main checkout.
		bases = append(bases, c.project.Root)
	}
	for _, base := range bases {
		for _, name := range names {
			rel, inside := paths.Within(base, name)
			if !inside {
				continue
			}
			matched, covered := rule.Globs.Decide(rel)
			if covered {
				return matched, true
			}
			decided = cmp.Or(matched, decided)
		}
		if decided != nil {
			break
		}
	}
	return decided, false
}

func (c *Catalog) loadsAlways(rule *Rule) bool {
	return rule.Loading == header.Always && paths.Contains(c.originalOf(rule).Base, c.project.RealDir)
}

// originalOf returns the main checkout's rule, for a worktree's unchanged copy of it. Any other rule is its own
// original. Most of a worktree's rules are such copies, and the model needs their text only once.
func (c *Catalog) originalOf(rule *Rule) *Rule {
	if rule.checkout == c.project.Root {
		return rule
	}
	if rule.original == nil {
		rule.original = rule
		path := c.inMainCheckout(rule.checkout, rule.Path)
		for _, other := range c.governing(c.inMainCheckout(rule.checkout, rule.Base)) {
			if other.Path == path && other.loadsByItself() && sameText(rule.Path, path) {
				rule.original = other
			}
		}
	}
	return rule.original
}

// inMainCheckout returns the counterpart of a worktree's path. A path outside the worktree stays as it is.
func (c *Catalog) inMainCheckout(worktree, path string) string {
	rel, inside := paths.Within(worktree, path)
	if !inside {
		return path
	}
	return filepath.Join(c.project.Root, rel)
}

func sameText(a, b string) bool {
	first, err := textfile.Read(a)
	second, _ := textfile.Read(b)
	return err == nil && first == second
}
