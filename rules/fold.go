package rules

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/rules/header"
)

// checkNames lists the checks on rules and rules.json.
var checkNames = []string{
	"config", "empty", "encoding", "extension", "glob", "header", "heavy", "import", "json", "limit", "link",
	"misplaced", "misspelt-key", "no-match", "readme", "repeated-key", "shadowed", "skill", header.StrictYAML,
	"submodule", "unread", "unreadable", "user-rules-off",
}

// Notices returns the diagnostics that the user is shown in a session. A warning about a file in the repository
// is left out if rules.json switches its check off. An error, which costs a rule, never is.
func (c *Catalog) Notices() []*diag.Diagnostic {
	isSwitchedOff := func(d *diag.Diagnostic) bool {
		// A repository has no say in what the user hears about their own rules.
		concernsUser := d.Check == "user-rules-off" || !c.belongsToRepo(d.File)
		isOffInRepo := !concernsUser && c.config.disables(d.Check)
		isOff := isOffInRepo || c.users.disables(d.Check)
		return isOff && d.Severity == diag.Warning
	}
	return Fold(slices.DeleteFunc(slices.Clone(c.Diagnostics), isSwitchedOff), c.project.Display)
}

// Fold sorts diagnostics, and makes one of those that have the same cause, where there are many.
// It names files through display.
func Fold(diagnostics []*diag.Diagnostic, display func(path string) string) []*diag.Diagnostic {
	const many = 3
	diagnostics = diag.Sort(diagnostics)
	groups := map[string][]*diag.Diagnostic{}
	for _, d := range diagnostics {
		groups[causeOf(d)] = append(groups[causeOf(d)], d)
	}
	var folded []*diag.Diagnostic
	for _, d := range diagnostics {
		group := groups[causeOf(d)]
		if len(group) < many {
			folded = append(folded, d)
		} else if d == group[0] {
			var files []string
			for _, other := range group[1:] {
				files = append(files, display(other.File))
			}
			summary := *d
			summary.Message += fmt.Sprintf(" (and %d more like it, in %s; `pirules lint --all` shows each)",
				len(files), abridge(slices.Compact(files)))
			folded = append(folded, &summary)
		}
	}
	return folded
}

// causeOf is the same for diagnostics that take the same kind of fix. A fix's particulars come after a colon.
func causeOf(d *diag.Diagnostic) string {
	if d.Check == header.StrictYAML {
		return d.Check
	}
	fix, _, _ := strings.Cut(d.Fix, ":")
	return d.Check + " " + string(d.Severity) + " " + fix
}
