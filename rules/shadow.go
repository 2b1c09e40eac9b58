package rules

import (
	"slices"

	"pirules/internal/diag"
	"pirules/rules/header"
)

// maxNamesakes bounds the earlier rules of one name that a shadowed rule is compared with.
const maxNamesakes = 10

// settleLinks lets a file that several links lead to load once. A link that is ignored, but leads to a rule
// of another source, loses nothing, and so gets no notice.
func settleLinks(rules []*Rule) {
	if !slices.ContainsFunc(rules, (*Rule).isLinked) {
		return
	}
	loading := map[string]*Rule{}
	for _, rule := range rules {
		if !rule.isLinked() && rule.loadsByItself() {
			loading[rule.Path] = rule
		}
	}
	for _, rule := range rules {
		if !rule.isLinked() {
			continue
		}
		winner := loading[rule.target]
		switch {
		case winner == nil && rule.loadsByItself():
			loading[rule.target] = rule
		case winner == nil:
		case rule.Skipped == nil || winner.folder != rule.folder:
			rule.ShadowedBy, rule.Skipped = winner, nil
		}
	}
}

func (r *Rule) isLinked() bool { return r.target != "" }

// settleNames lets the first source that has a name win. Teams keep one rule in several tools' folders, and a project
// may replace a rule of the user's. Files of one source never shadow each other.
func (c *Catalog) settleNames(rules []*Rule) {
	named := make(map[string][]*Rule, len(rules))
	for _, rule := range rules {
		winners := c.shadowing(named[rule.name], rule)
		switch {
		case winners != nil && rule.Loading == header.Broken:
			rule.ShadowedBy = winners[0] // so its error costs nothing, and is not reported
		case !rule.loadsByItself():
		case winners == nil:
			if len(named[rule.name]) < maxNamesakes {
				named[rule.name] = append(named[rule.name], rule)
			}
		default:
			rule.ShadowedBy = winners[0]
			if !slices.ContainsFunc(winners, rule.isReplacedBy) {
				c.report(c.shadowWarning(rule))
			}
		}
	}
}

// shadowing returns those of a rule's earlier namesakes that load in its place.
func (c *Catalog) shadowing(namesakes []*Rule, rule *Rule) []*Rule {
	var winners []*Rule
	for _, other := range namesakes {
		if other.folder == rule.folder {
			break // its own source's come last
		}
		isProtected := c.host.Untrusted && rule.folder.isUsers && !other.folder.isUsers
		if !isProtected {
			winners = append(winners, other)
		}
	}
	return winners
}

// isReplacedBy reports whether another rule loads whenever this one would.
func (r *Rule) isReplacedBy(other *Rule) bool {
	if other.Loading == header.Always {
		return true
	}
	for _, entry := range r.Commands {
		if firstMatching(texts(other.Commands), entry.Text) == "" {
			return false
		}
	}
	if !r.watchesFiles() {
		return true
	}
	return other.watchesFiles() && other.Globs.Includes(r.Globs)
}

func (c *Catalog) shadowWarning(rule *Rule) *diag.Diagnostic {
	winner := rule.ShadowedBy.Path
	const cause = "rule not loaded: %s has the same name and comes first, but does not cover all that this one does"
	warning := diag.Position{File: rule.Path}.Warnf("shadowed", cause, c.project.Display(winner)).
		Fixf("rename one of them, so that both load, or give them the same scope")
	warning.Related = winner
	return warning
}
