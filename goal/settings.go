package goal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pirules/internal/diag"
)

// This file holds the subcommands that show or change a limit, the checks or the task gate, and the list of all.

// set changes what a flag or a subcommand names. A check is added to the others.
func (g *Goal) set(name, value string) error {
	switch name {
	case "check":
		if utf8.RuneCountInString(strings.Join(g.Checks, "")+value) > MaxObjective {
			return errors.New("the checks are longer than the limit of 4,000 characters: put them in a script")
		}
		g.Checks = append(slices.Clip(g.Checks), value)
	case commandTime:
		length := parseDuration(value)
		if length == 0 || length > maxCommandTime.Seconds() {
			return fmt.Errorf("%q is not a usable limit on a command: write a time from 1s to 24h, such as 90m", value)
		}
		g.CommandTime = length
	case "review":
		provider, model, _ := strings.Cut(value, "/")
		if value != SessionModel && (provider == "" || model == "") {
			return fmt.Errorf("%q names no model: write --review=provider/model, or --review for the session's", value)
		}
		g.Review = value
	case "allow-open-tasks":
		if !strings.EqualFold(value, "on") && !strings.EqualFold(value, "off") {
			return errors.New(`allow-open-tasks takes "on" or "off"`)
		}
		g.AllowOpenTasks = strings.EqualFold(value, "on")
	default:
		return g.meter(name).set(value)
	}
	return nil
}

// describe words how a setting stands.
func (g *Goal) describe(name string) string {
	switch {
	case name == "check":
		return cmp.Or(strings.Join(g.checkLines(), "\n"), "The goal has no checks.")
	case name == commandTime:
		return fmt.Sprintf("A shell call with no time-out of its own may take %s, and a check of the goal %s.",
			diag.Duration(g.ShellLimit()), diag.Duration(g.CheckLimit()))
	case name == "allow-open-tasks" && g.AllowOpenTasks:
		return "allow-open-tasks is on: the goal may complete with tasks open."
	case name == "allow-open-tasks":
		return "allow-open-tasks is off: open tasks hold up completion."
	}
	text := fmt.Sprintf("Spent: %s. %s", g.meter(name).spend(), g.limits())
	if g.Status == BudgetLimited && g.reached() == nil {
		text += " Continue with /goal resume."
	}
	return text
}

// change answers a subcommand that shows a setting, after changing it if there is a value.
func (m *Machine) change(name, value string, now time.Time) Step {
	switch {
	case value == "":
	case name != "check":
		if err := m.Goal.set(name, value); err != nil {
			return refuse("/goal: %v; %s.", err, asObjective)
		}
	case !strings.EqualFold(value, "off"):
		return refuse(`/goal check takes "add <command>" or "off"; %s.`, asObjective)
	case len(m.Goal.Checks) > 0:
		m.Goal.Checks = nil
		m.note(Event{Time: now, Kind: ChecksDropped})
	}
	return say(diag.Info, "%s", m.Goal.describe(name))
}

func (m *Machine) addCheck(command string, now time.Time) Step {
	switch {
	case strings.TrimSpace(command) == "":
		return refuse("/goal: the command is missing: write /goal check add make test.")
	case m.Goal.IsComplete():
		return refuse(`The goal is complete. Start another with /goal --check "command" <objective>.`)
	case !slices.Contains(m.Goal.Checks, command):
		if err := m.Goal.set("check", command); err != nil {
			return refuse("/goal: %v.", err)
		}
		m.note(Event{Time: now, Kind: CheckAdded, Text: command})
	}
	return say(diag.Info, "%s", m.Goal.describe("check"))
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
