package pi

import (
	"fmt"
	"slices"
	"strings"

	"pirules/hook"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/toolcall"
)

// payload is what the bridge sends for one event: the hook's facts, and what only this package can read.
type payload interface {
	Common() *hook.Facts
	sender() *Sender
	// event returns the event that the payload describes.
	event(p *project.Project) (hook.Event, error)
}

// Events lists the events that Answer takes.
func Events() []string {
	return []string{
		"session_start", "session_tree", "before_agent_start", "user_message", "tool_call", "tool_calls", "masks",
		"turn_end", "checks", "session_compact", "agent_before_settle", "agent_settled", "timer", "command", "tool",
	}
}

// newPayload returns an empty payload of the event's type, or nil for an unknown event.
func newPayload(event string) payload {
	switch event {
	case "session_start":
		return &sessionStart{}
	case "session_tree":
		return &sessionStart{SessionStart: hook.SessionStart{Moved: true}}
	case "before_agent_start":
		return &runStart{}
	case "user_message":
		return &userMessage{}
	case "tool_call":
		return &toolCall{}
	case "tool_calls":
		return &toolCalls{}
	case "turn_end":
		return &turnEnd{}
	case "checks":
		return &checksDue{}
	case "session_compact":
		return &compacted{}
	case "agent_before_settle":
		return &beforeSettle{}
	case "agent_settled":
		return &settled{}
	case "timer":
		return &timer{}
	case "command":
		return &command{}
	case "tool":
		return &goalTool{}
	case "masks":
		return &masksDue{}
	}
	return nil
}

// Sender is the part of every payload that describes the host itself.
type Sender struct {
	Protocol  int     `json:"protocol"`
	PiVersion Version `json:"piVersion"`
	// Streams says that the host reads as the process writes. It then gets a line on stderr before each piece
	// of slow work, and an empty line after each verdict, which spares it the wait for the exit status.
	Streams bool `json:"streams"`
}

func (s *Sender) sender() *Sender { return s }

type sessionStart struct {
	Sender
	hook.SessionStart
}

func (s *sessionStart) event(*project.Project) (hook.Event, error) {
	if s.PiVersion.OlderThan(Oldest) {
		s.Warning = fmt.Sprintf("pirules needs Pi %s or newer, and this is %s: rules and goals may not work. "+
			"Run `pi update`.", Oldest, s.PiVersion)
	}
	return &s.SessionStart, nil
}

type runStart struct {
	Sender
	hook.RunStart
}

func (r *runStart) event(*project.Project) (hook.Event, error) { return &r.RunStart, nil }

type userMessage struct {
	Sender
	hook.UserMessage
}

func (u *userMessage) event(*project.Project) (hook.Event, error) { return &u.UserMessage, nil }

type turnEnd struct {
	Sender
	hook.TurnEnd
}

func (t *turnEnd) event(p *project.Project) (hook.Event, error) {
	reader := newCallReader(p, &t.Sender, t.Common())
	for i := range t.Calls {
		finished := &t.Calls[i]
		if finished.Blocked {
			continue
		}
		// A shell call that fails may still have done a part of its work. Another has done nothing.
		call := reader.read(Request{finished.ToolName, finished.Input})
		if call.Kind == toolcall.Shell || !finished.IsError {
			finished.Call = call
		}
	}
	return &t.TurnEnd, nil
}

type checksDue struct {
	Sender
	hook.ChecksDue
}

func (c *checksDue) event(*project.Project) (hook.Event, error) { return &c.ChecksDue, nil }

type masksDue struct {
	Sender
	hook.MasksDue
}

func (m *masksDue) event(*project.Project) (hook.Event, error) { return &m.MasksDue, nil }

type compacted struct {
	Sender
	hook.Compacted
}

func (c *compacted) event(*project.Project) (hook.Event, error) { return &c.Compacted, nil }

type beforeSettle struct {
	Sender
	hook.BeforeSettle
}

func (b *beforeSettle) event(*project.Project) (hook.Event, error) { return &b.BeforeSettle, nil }

type settled struct {
	Sender
	hook.Settled
}

func (s *settled) event(*project.Project) (hook.Event, error) { return &s.Settled, nil }

type timer struct {
	Sender
	hook.Timer
}

func (t *timer) event(*project.Project) (hook.Event, error) { return &t.Timer, nil }

type command struct {
	Sender
	hook.Command
}

func (c *command) event(*project.Project) (hook.Event, error) {
	c.Name = strings.TrimPrefix(c.Name, "/")
	return &c.Command, checkName("command", c.Name, hook.CommandNames())
}

type goalTool struct {
	Sender
	hook.GoalTool
}

func (t *goalTool) event(*project.Project) (hook.Event, error) {
	return &t.GoalTool, checkName("tool", t.Name, hook.GoalToolNames())
}

func checkName(noun, name string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: %s", noun, name, diag.Suggest(name, known))
}
