package hook

import (
	"strings"

	"pirules/internal/toolcall"
	"pirules/steering"
)

// ToolCall is a call that the model has made, and that has not yet run.
type ToolCall struct {
	Facts
	Call *toolcall.Call `json:"-"`

	cannotKeep error // why no copy could be kept of what the call would lose
}

// Grounds is what a tool call's verdict rests on.
type Grounds struct {
	Findings steering.Findings
}

func (e *ToolCall) decide(config *Config, state *State) Outcome {
	findings := e.judge(config, state)
	out := Outcome{Grounds: &Grounds{Findings: findings}}
	out.Add(warnOfFaults(config.Project, config.Policy().Diagnostics))
	out.Add(watchGuards(&e.Facts, config, state))

	// The guards come first, so that a blocked call loads no rule.
	ruling := e.enforce(config, state, findings)
	if ruling.Decision == Block {
		out.Add(ruling)
		return out
	}
	// A call that must wait for its rules is retried, so the user is asked about it only then.
	out.Add(rulesAtToolCall(config, state, e.Call))
	if out.Decision == Block {
		return out
	}
	out.Add(ruling)
	if out.Decision == Ask {
		return out
	}
	out.Add(e.keepThenAdmit(config, state, findings))
	return out
}

// tellAtTurnEnd is an outcome that has a line sent to the model after the call has run.
// With no state to hold the line, it is sent at once.
func tellAtTurnEnd(state *State, line string) Outcome {
	if state.Unsaved() != "" {
		return tellLine(line)
	}
	session := state.Session()
	session.Warnings = append(session.Warnings, line)
	return Outcome{}
}

// tellDueLines is an outcome that sends what tellAtTurnEnd has held back.
func tellDueLines(session *Session) Outcome {
	var out Outcome
	for _, line := range session.Warnings {
		out.Add(tellLine(line))
	}
	session.Warnings = nil
	return out
}

// tellLine sends a line to the model. The user sees it up to its first comma.
func tellLine(line string) Outcome {
	summary, _, _ := strings.Cut(line, ",")
	return tell(summary, line)
}
