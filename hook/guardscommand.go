package hook

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/goal"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering"
)

// This file answers /guards. Only the user can type it, so it may switch off any guard, a noOverride one too.

const guardsUsage = "/guards lists the guards in force. /guards off <name> [1h] switches one off, " +
	"for that long or for this session. /guards on <name> switches it on again."

// maxTimeOff keeps "until 14:05" unambiguous.
const maxTimeOff = 24 * time.Hour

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
	switch {
	case verb == "" || verb == "list":
		out.Add(listGuards(config))
	case verb == "help":
		out.Add(notify(diag.Info, guardsUsage))
	case !isSwitch:
		out.Add(notify(diag.Error, guardsUsage))
	case !state.canRememberGuards():
		out.Add(notify(diag.Error, "No guard can be switched, because this session's state cannot be saved."))
	case verb == "off":
		out.Add(switchOff(&e.Facts, config, state.guardMemory(), rest))
	default:
		out.Add(switchOn(&e.Facts, config, state.guardMemory(), rest))
	}
	return out
}

func (s *State) canRememberGuards() bool {
	s.guardMemory()
	return s.key.Session != "" && s.fault == nil
}

func listGuards(config *Config) Outcome {
	policy := config.Policy()
	list := report.InForce{
		Guards:   policy.Guards,
		Standing: map[string]string{},
		Checks:   checkLines(config),
		Notes:    slices.Clone(policy.Changes),
	}
	memory := config.guardMemory()
	for _, name := range memory.Approved {
		list.Standing[name] = "you have approved it for this session"
	}
	for name, until := range memory.Off {
		if config.SwitchedOff(name) {
			list.Standing[name] = "OFF " + howLong(until)
		}
	}
	for _, file := range policy.Files {
		if file.Gone {
			list.Notes = append(list.Notes, goneNotice(config, file))
		}
	}
	for _, fault := range policy.Faults() {
		if fault.Severity == diag.Error && len(list.Notes) < maxFaultNotices {
			list.Notes = append(list.Notes, fault.Sentence(config.Project.Display))
		}
	}

	var text strings.Builder
	report.NewPrinter(&text, config.Project.Display, false).InForce(list)
	return notify(diag.Info, strings.TrimSpace(text.String()))
}

func howLong(until time.Time) string {
	if until.IsZero() {
		return "for this session"
	}
	return "until " + clockTime(until)
}

// switchableNames lists what /guards off takes.
func switchableNames(config *Config) []string {
	return append(config.Policy().Names(), checkNames(config)...)
}

func switchOff(facts *Facts, config *Config, memory *guardMemory, args string) Outcome {
	known := switchableNames(config)
	name, length := splitName(args, known)
	if !slices.Contains(known, name) {
		return unknownGuard(name, known)
	}
	var until time.Time
	logged := "for this session"
	if length != "" {
		duration, ok := diag.ParseLength(length, 0)
		if !ok || duration == 0 || duration > maxTimeOff {
			return notify(diag.Error, fmt.Sprintf("%q is not a time of up to %s, so %s stays as it is. "+
				"Write one such as 30m or 2h, or none for this session.", length, diag.Duration(maxTimeOff), name))
		}
		until = facts.Now.Add(duration)
		logged = "for " + diag.Duration(duration)
	}

	if memory.Off == nil {
		memory.Off = map[string]time.Time{}
	}
	memory.Off[name] = until
	out := notify(diag.Info, fmt.Sprintf("%s is off %s. /guards on %s ends that.", name, howLong(until), name))
	out.Add(memory.footer())
	out.Add(auditSwitch(facts, state.SwitchedOff, logged, name))
	return out
}

// splitName takes the longest known name, which may hold spaces, off the start of the arguments.
// If there is none, the first word stands for the name.
func splitName(args string, known []string) (name, rest string) {
	name, _, _ = strings.Cut(args, " ")
	for _, candidate := range known {
		if len(candidate) > len(name) && strings.HasPrefix(args+" ", candidate+" ") {
			name = candidate
		}
	}
	return name, strings.TrimSpace(args[len(name):])
}

// switchOn also takes back a "Yes, for this session".
func switchOn(facts *Facts, config *Config, memory *guardMemory, name string) Outcome {
	_, wasOff := memory.Off[name]
	if !wasOff && !slices.Contains(memory.Approved, name) {
		known := switchableNames(config)
		if slices.Contains(known, name) {
			return notify(diag.Info, name+" is already on.")
		}
		return unknownGuard(name, known)
	}
	delete(memory.Off, name)
	memory.Approved = slices.DeleteFunc(memory.Approved, func(approved string) bool { return approved == name })

	out := notify(diag.Info, name+" is on again.")
	out.Add(memory.footer())
	out.Add(auditSwitch(facts, state.SwitchedOn, "", name))
	return out
}

func unknownGuard(name string, known []string) Outcome {
	name = diag.Clip(name, 100)
	next := fmt.Sprintf("/guards lists those that are, and only %s can add one.", steering.ConfigName)
	nearest := diag.Nearest(name, known)
	if nearest != "" {
		next = fmt.Sprintf("Did you mean %s?", nearest)
	}
	return notify(diag.Error, fmt.Sprintf("No guard named %q is in force. %s", name, next))
}
