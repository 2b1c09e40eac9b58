package rules

import (
	"regexp"
	"slices"

	"pirules/internal/shell"
)

// NudgeState is where a session stands with the commit nudge. The zero value has none due.
type NudgeState string

const (
	nudgeDue NudgeState = "due"
	// nudgeRunning lasts while the model answers the nudge, so that a commit of its own cannot set off another.
	nudgeRunning NudgeState = "running"
)

const nudgeText = `You have just committed. Look back over that work: did it establish or reveal a lasting convention that is particular to this repository, and that its rules do not state yet?

If so, add it to the smallest fitting rule, or create one under .pi/rules/, with "paths" in its header when it concerns only some files. If not, change nothing and say so in one line.

Do not commit or push a change to the rules: the user will review it.`

// Nudges reports whether commit nudges are on.
func (c *Catalog) Nudges() bool {
	return c.Enabled() && c.config.Nudges != nil && c.config.Nudges.AfterCommit
}

// NoteCall makes a nudge due if a finished bash call has made a commit.
func (m *Memory) NoteCall(script *shell.Script, failed bool, output string) {
	if m.Nudge == "" && committed(script, failed, output) {
		m.Nudge = nudgeDue
	}
}

func committed(script *shell.Script, failed bool, output string) bool {
	commits := func(c *shell.Command) bool { return !c.Background && c.Git().Commits() }
	if !slices.ContainsFunc(script.Commands, commits) {
		return false
	}
	for i := script.Proved; i != shell.None && !failed; i = script.Commands[i].After {
		if commits(script.Commands[i]) {
			return true
		}
	}
	// The exit status is some later command's, so only git's own words can tell.
	success := regexp.MustCompile(`(?m)^\[\S.* [0-9a-f]{7,}\] `)
	failure := regexp.MustCompile(`(?i)fatal|error|fail|abort|nothing (added )?to commit|no changes added`)
	certain := slices.ContainsFunc(script.Commands, func(c *shell.Command) bool { return commits(c) && !c.Conditional })
	return success.MatchString(output) || certain && !failed && !failure.MatchString(output)
}

// Nudge returns the nudge if one is due, now that the run would otherwise end.
func (c *Catalog) Nudge(m *Memory) *Message {
	due := m.Nudge == nudgeDue && c.Nudges()
	if m.Nudge = ""; !due {
		return nil
	}
	m.Nudge = nudgeRunning
	return &Message{Content: nudgeText, Summary: "Rules · reviewing the commit for a convention"}
}

// EndRun notes that the model is no longer answering a nudge.
func (m *Memory) EndRun() {
	if m.Nudge == nudgeRunning {
		m.Nudge = ""
	}
}
