package hook

import (
	"regexp"
	"slices"

	"pirules/internal/shell"
)

// committed reports whether the call has made a commit.
func (c FinishedCall) committed() bool {
	if c.Call == nil {
		return false
	}
	script := c.Call.Script
	commits := func(command *shell.Command) bool { return !command.Background && command.Git().Commits() }
	if !slices.ContainsFunc(script.Commands, commits) {
		return false
	}
	if !c.IsError && slices.ContainsFunc(script.Succeeded(), commits) {
		return true
	}
	// The exit status is some later command's, so only git's own words can tell.
	success := regexp.MustCompile(`(?m)^\[\S.* [0-9a-f]{7,}\] `)
	if success.MatchString(c.Output) {
		return true
	}
	failure := regexp.MustCompile(`(?i)fatal|error|fail|abort|nothing (added )?to commit|no changes added`)
	certainlyRan := slices.ContainsFunc(script.Commands, func(command *shell.Command) bool {
		return commits(command) && !command.Conditional
	})
	return certainlyRan && !c.IsError && !failure.MatchString(c.Output)
}
