package goal

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// This file holds the subcommands that show or change a limit, the checks or the task gate, and the list of all.

func (g *Goal) setLimit(name, value string) Step {
	meter := g.meter(name)
	if value != "" {
		if err := meter.set(value); err != nil {
			return say(diag.Error, "/goal: %v; %s.", err, asObjective)
		}
	}
	step := say(diag.Info, "Spent: %s. %s", meter.spend(), g.limits())
	if g.Status == BudgetLimited && g.reached() == nil {
		step.Notice += " Continue with /goal resume."
	}
	return step
}

func (g *Goal) changeCommandTime(value string) Step {
	if value != "" {
		if err := g.setCommandTime(value); err != nil {
			return say(diag.Error, "/goal: %v.", err)
		}
	}
	return say(diag.Info, "A shell call with no time-out of its own may take %s, and a check of the goal %s.",
		diag.Duration(g.ShellLimit()), diag.Duration(g.CheckLimit()))
}

func (m *Machine) addCheck(command string, in Situation) Step {
	if m.Goal.IsComplete() {
		return say(diag.Error, `The goal is complete. Start another with /goal --check "command" <objective>.`)
	}
	if slices.Contains(m.Goal.Checks, command) {
		return m.Goal.showChecks()
	}
	checks := append(slices.Clone(m.Goal.Checks), command)
	if err := checksFit(checks); err != nil {
		return say(diag.Error, "/goal: %v.", err)
	}
	m.Goal.Checks = checks
	m.note(Event{Time: in.Now, Kind: CheckAdded, Text: command})
	return m.Goal.showChecks()
}

func (m *Machine) setChecks(word string, in Situation) Step {
	switch {
	case word == "off" && len(m.Goal.Checks) > 0:
		m.Goal.Checks = nil
		m.note(Event{Time: in.Now, Kind: ChecksDropped})
	case word != "off" && word != "":
		return say(diag.Error, `/goal check takes "add <command>" or "off"; %s.`, asObjective)
	}
	return m.Goal.showChecks()
}

func (g *Goal) showChecks() Step {
	if len(g.Checks) == 0 {
		return say(diag.Info, "The goal has no checks.")
	}
	return say(diag.Info, "%s", strings.Join(g.checkLines(), "\n"))
}

func (g *Goal) setTaskGate(word string) Step {
	switch word {
	case "on", "off":
		g.AllowOpenTasks = word == "on"
	case "":
	default:
		return say(diag.Error, `/goal allow-open-tasks takes "on" or "off".`)
	}
	if g.AllowOpenTasks {
		return say(diag.Info, "allow-open-tasks is on: the goal may complete with tasks open.")
	}
	return say(diag.Info, "allow-open-tasks is off: open tasks hold up completion.")
}

// Completion is one way to continue a slash command.
type Completion struct {
	Value       string `json:"value"`
	Description string `json:"description"`
}

// Completions lists the subcommands and flags of /goal.
func Completions() []Completion {
	return []Completion{
		{"pause", "stop after the current turn"},
		{"resume", "continue a paused goal (also: continue)"},
		{"clear", "drop the goal (also: stop, cancel, off)"},
		{"edit", "change the objective, and keep the rest: edit <objective>"},
		{"log", "show the report: waits, checks, commits, files and blocks"},
		{"tasks", "complete all open pi-tasks tasks"},
		{"tokens", "show or set the token limit: N or off"},
		{"cost", "show or set the cost limit in dollars: N or off"},
		{"time", "show or set the time limit: 90m or off"},
		{"turns", "show or set the turn limit: N or off"},
		{"command-time", "show or set how long one shell call or check may take: 2h"},
		{"check", "show the checks, or drop them with off"},
		{"check add", "require a command to succeed: check add make test"},
		{"allow-open-tasks", "let the goal complete with tasks open: on or off"},
		{"--tokens", "start with a token limit: --tokens 50k <objective>"},
		{"--cost", "start with a cost limit: --cost 5 <objective>"},
		{"--time", "start with a time limit: --time 90m <objective>"},
		{"--turns", "start with a turn limit: --turns 100 <objective>"},
		{"--command-time", "start with a limit on each shell call and check: --command-time 2h <objective>"},
		{"--check", `start with a check: --check "make test" <objective>`},
		{"--review", "have a fresh model review the work: --review or --review=provider/model"},
	}
}

func usage() string {
	lines := []string{"/goal <objective> keeps the agent working until it is met; /goal alone shows the status."}
	for _, completion := range Completions() {
		lines = append(lines, fmt.Sprintf("/goal %-17s %s", completion.Value, completion.Description))
	}
	return strings.Join(lines, "\n")
}
