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
	if !slices.ContainsFunc(rules, func(r *Rule) bool { return r.target != "" }) {
		return
	}
	loading := map[string]*Rule{}
	for _, rule := range rules {
		if rule.target == "" && rule.loadsByItself() {
			loading[rule.Path] = rule
		}
	}
	for _, rule := range rules {
		switch winner := loading[rule.target]; {
		case winner == nil && rule.target != "" && rule.loadsByItself():
			loading[rule.target] = rule
		case winner != nil && (rule.Skipped == nil || winner.folder != rule.folder):
			rule.ShadowedBy, rule.Skipped = winner, nil
		}
	}
}

// settleNames lets the first source that has a name win. Teams keep one rule in several tools' folders, and a project
// may replace a rule of the user's. Files of one source never shadow each other.
func (c *Catalog) settleNames(rules []*Rule) {
	named := make(map[string][]*Rule, len(rules))
	for _, rule := range rules {
		cannotShadow := func(other *Rule) bool {
			isProtected := c.host.Untrusted && rule.folder.isUsers && !other.folder.isUsers
			return isProtected || other.folder == rule.folder
		}
		winners := slices.DeleteFunc(slices.Clone(named[rule.name]), cannotShadow)
		switch {
		case len(winners) > 0 && rule.Skipped != nil:
			rule.ShadowedBy = winners[0] // so its error costs nothing, and is not reported
		case !rule.loadsByItself():
		case len(winners) == 0:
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

// isReplacedBy reports whether another rule loads whenever this one would.
func (r *Rule) isReplacedBy(other *Rule) bool {
	isMissed := func(entry string) bool { return firstMatching(other.Commands, entry) == "" }
	hasFiles := !r.watchesFiles() || other.watchesFiles() && other.Globs.Includes(r.Globs)
	return other.Loading == header.Always || hasFiles && !slices.ContainsFunc(r.Commands, isMissed)
}

func (c *Catalog) shadowWarning(rule *Rule) *diag.Diagnostic {
	winner := rule.ShadowedBy.Path
	const cause = "rule not loaded: %s has the same name and comes first, but does not cover all that this one does"
	warning := diag.Position{File: rule.Path}.Warnf("shadowed", cause, c.project.Display(winner)).
		Fixf("rename one of them, so that both load, or give them the same scope")
	warning.Related = winner
	return warning
}
