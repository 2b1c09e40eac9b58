package rules

import (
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
	add := func(rule *Rule, touch Touch) {
		i, seen := index[rule]
		switch {
		case !seen:
			index[rule] = len(matches)
			matches = append(matches, Match{rule, []Touch{touch}})
		case matches[i].Touches[len(matches[i].Touches)-1] != touch:
			matches[i].Touches = append(matches[i].Touches, touch)
		}
	}
	for _, touch := range touches {
		if touch.UsesFile() {
			for _, rule := range c.rulesFor(touch) {
				add(rule, touch)
			}
			continue
		}
		for _, rule := range c.governingCommand(touch.Path) {
			entry := firstMatching(texts(rule.Commands), touch.Command)
			if entry != "" && rule.loadsByItself() {
				add(c.originalOf(rule), Touch{Tool: touch.Tool, Path: touch.Path, Command: entry})
			}
		}
	}
	return matches
}

// rulesFor returns the rules that touching a file brings in. It remembers them, because each call of a burst
// matches the pending touches again.
func (c *Catalog) rulesFor(touch Touch) []*Rule {
	rules, known := c.matched[touch]
	if known {
		return rules
	}
	names := c.project.Spellings(touch.Path)
	for _, rule := range c.candidates(names) {
		if !rule.loadsByItself() || !rule.listensTo(touch.Tool) {
			continue
		}
		_, covered := c.covers(rule, names)
		if covered && !c.loadsAlways(rule) {
			rules = append(rules, c.originalOf(rule))
		}
	}
	c.matched[touch] = rules
	return rules
}

// candidates returns the rules of the folders above a file, under any of its names.
// A file outside the repository has none.
func (c *Catalog) candidates(names []string) []*Rule {
	var rules []*Rule
	for _, name := range names {
		if paths.Contains(c.project.Root, name) {
			rules = union(rules, c.governing(filepath.Dir(name)))
		}
	}
	return rules
}

// union returns the first list, and the rules of the second that it lacks.
func union(first, second []*Rule) []*Rule {
	if len(first) == 0 {
		return second
	}
	has := make(map[*Rule]bool, len(first))
	for _, rule := range first {
		has[rule] = true
	}
	all := slices.Clip(first)
	for _, rule := range second {
		if !has[rule] {
			all = append(all, rule)
		}
	}
	return all
}

// covers reports whether a rule's globs take in a file, and the glob that decided so, if one did.
func (c *Catalog) covers(rule *Rule, names []string) (decided *glob.Glob, covered bool) {
	bases := []string{rule.Base}
	switch {
	case rule.startsAtTop:
		bases = []string{rule.checkout, rule.Base}
	case rule.Base == rule.checkout && rule.Base != c.project.Root:
		// A worktree's rule about the worktrees themselves, such as .worktrees/**, names them from the main checkout.
		bases = append(bases, c.project.Root)
	}
	for _, base := range bases {
		decided, covered = rule.coversFrom(base, names)
		if decided != nil || covered {
			break
		}
	}
	return decided, covered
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
