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

// events gives, for each event, what its payload is decoded into.
var events = []struct {
	name  string
	empty func() hook.Event
}{
	{"session_start", func() hook.Event { return &hook.SessionStart{} }},
	{"session_tree", func() hook.Event { return &hook.SessionStart{Moved: true} }},
	{"before_agent_start", func() hook.Event { return &hook.RunStart{} }},
	{"user_message", func() hook.Event { return &hook.UserMessage{} }},
	{"tool_call", func() hook.Event { return &toolCall{} }},
	{"tool_calls", func() hook.Event { return &toolCalls{} }},
	{"masks", func() hook.Event { return &hook.MasksDue{} }},
	{"turn_end", func() hook.Event { return &hook.TurnEnd{} }},
	{"checks", func() hook.Event { return &hook.ChecksDue{} }},
	{"session_compact", func() hook.Event { return &hook.Compacted{} }},
	{"agent_before_settle", func() hook.Event { return &hook.BeforeSettle{} }},
	{"agent_settled", func() hook.Event { return &hook.Settled{} }},
	{"timer", func() hook.Event { return &hook.Timer{} }},
	{"command", func() hook.Event { return &hook.Command{} }},
	{"tool", func() hook.Event { return &hook.GoalTool{} }},
}

// Events lists the events that Answer takes.
func Events() (names []string) {
	for _, event := range events {
		names = append(names, event.name)
	}
	return names
}

// complete checks a decoded payload, and adds what only this package can read from it.
func complete(event hook.Event, p *project.Project) error {
	switch e := event.(type) {
	case *hook.SessionStart:
		if Version(e.PiVersion).OlderThan(Oldest) {
			e.Warning = fmt.Sprintf("pirules needs Pi %s or newer, and this is %s: rules and goals may not work. "+
				"Run `pi update`.", Oldest, e.PiVersion)
		}
	case *toolCall:
		if err := e.check(); err != nil {
			return err
		}
		e.Call = newCallReader(p, e.Common()).read(e.Request)
	case *hook.TurnEnd:
		readFinished(e.Calls, newCallReader(p, e.Common()))
	case *hook.Command:
		e.Name = strings.TrimPrefix(e.Name, "/")
		return checkName("command", e.Name, hook.CommandNames())
	case *hook.GoalTool:
		return checkName("tool", e.Name, hook.GoalToolNames())
	}
	return nil
}

func readFinished(calls []hook.FinishedCall, reader callReader) {
	for i, finished := range calls {
		if finished.Blocked {
			continue
		}
		// A shell call that fails may still have done a part of its work. Another has done nothing.
		call := reader.read(Request{finished.ToolName, finished.Input})
		if call.Kind == toolcall.Shell || !finished.IsError {
			calls[i].Call = call
		}
	}
}

func checkName(noun, name string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: %s", noun, name, diag.Suggest(name, known))
}
