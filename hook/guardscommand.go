package hook

import (
	"strings"

	"pirules/goal"
	"pirules/hook/report"
	"pirules/internal/diag"
)

// This file answers /guards.

const guardsUsage = "/guards lists the guards in force. /guards off <name> [1h] switches one off, " +
	"for that long or for this session. /guards on <name> switches it on again."

func guardsCompletions() []goal.Completion {
	return []goal.Completion{
		{Value: "off ", Description: "Switch a guard off: <name> [1h]"},
		{Value: "on ", Description: "Switch a guard on again: <name>"},
	}
}

func guardsCommand(e *Command, config *Config, state *State) Outcome {
	out := watchGuards(&e.Facts, config, state)
	verb, rest, _ := strings.Cut(strings.Join(strings.Fields(e.Args), " "), " ")
	verb = strings.ToLower(verb)
	isSwitch := (verb == "off" || verb == "on") && rest != ""
	known := append(config.Policy().Names(), checkNames(config)...)
	switch {
	case verb == "" || verb == "list":
		var text strings.Builder
		report.NewPrinter(&text, config.Project.Display, false).InForce(config.Explainer(), checkLines(config))
		out.Add(notify(diag.Info, strings.TrimSpace(text.String())))
	case verb == "help":
		out.Add(notify(diag.Info, guardsUsage))
	case !isSwitch:
		out.Add(notify(diag.Error, guardsUsage))
	case !state.canRememberGuards():
		out.Add(notify(diag.Error, "No guard can be switched, because this session's state cannot be saved."))
	case verb == "off":
		out.Add(announceSwitches(&e.Facts, state, state.guardMemory().SwitchOff(rest, known, e.Now)))
	default:
		out.Add(announceSwitches(&e.Facts, state, state.guardMemory().SwitchOn(rest, known)))
	}
	return out
}

func (s *State) canRememberGuards() bool {
	s.guardMemory()
	return s.key.Session != "" && s.fault == nil
}
