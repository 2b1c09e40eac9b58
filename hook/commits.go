package hook

import (
	"regexp"
	"slices"

	"pirules/internal/shell"
)

// committed reports whether a finished shell call has made a commit.
func committed(script *shell.Script, failed bool, output string) bool {
	commits := func(c *shell.Command) bool { return !c.Background && c.Git().Commits() }
	if !slices.ContainsFunc(script.Commands, commits) {
		return false
	}
	if !failed && slices.ContainsFunc(script.Succeeded(), commits) {
		return true
	}
	// The exit status is some later command's, so only git's own words can tell.
	success := regexp.MustCompile(`(?m)^\[\S.* [0-9a-f]{7,}\] `)
	failure := regexp.MustCompile(`(?i)fatal|error|fail|abort|nothing (added )?to commit|no changes added`)
	certain := slices.ContainsFunc(script.Commands, func(c *shell.Command) bool { return commits(c) && !c.Conditional })
	return success.MatchString(output) || certain && !failed && !failure.MatchString(output)
}
