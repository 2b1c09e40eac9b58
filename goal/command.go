package goal

import (
	"fmt"
	"strings"
	"time"

	"pirules/internal/diag"
)

// Situation is what /goal needs to know of its surroundings.
type Situation struct {
	Now    time.Time
	Busy   bool  // the agent is running
	CanAsk bool  // a person is there
	Answer *bool // to the question of an earlier Step
	// Obstacle says why no goal can run here, or is "".
	Obstacle string
	// Tasks reads the pi-tasks list. It returns nil when pi-tasks is not loaded.
	Tasks func() *Tasks
}

// Command carries out "/goal <text>".
func (m *Machine) Command(text string, in Situation) Step {
	req, err := parseRequest(text)
	if err != nil {
		return say(diag.Error, "/goal: %v.", err)
	}
	switch {
	case req.goal != nil:
		return m.start(req.goal, in)
	case req.verb == "help":
		return say(diag.Info, "%s", usage())
	case m.Goal == nil && req.value != "":
		return say(diag.Error, "There is no goal to change. Start one with /goal <objective>; for an objective that begins with %q, write /goal -- text.", req.verb)
	case m.Goal == nil && req.verb == "resume":
		return say(diag.Error, "%s", m.Report())
	case m.Goal == nil:
		return say(diag.Info, "%s", m.Report())
	}
	turnsLeft := 0
	if in.Busy && m.IsActive() {
		turnsLeft = turnsAfterCommand
	}
	switch req.verb {
	case "resume":
		return m.resume(in)
	case "clear":
		turnsLeft = max(turnsLeft, m.Run.TurnsLeft)
		*m = Machine{Run: Run{Involved: m.Run.Involved}}
		m.Run.stopAfter(turnsLeft)
		return say(diag.Info, "Goal cleared.")
	case "pause":
		m.move(Paused, "you asked for it", turnsLeft, in.Now)
		return say(diag.Info, "%s", m.Goal.headline())
	case "status":
		if !m.Run.Since.IsZero() {
			m.tick(in.Now)
		}
		return say(diag.Info, "%s", m.Report())
	}
	return m.Goal.setting(req.verb, req.value)
}

func usage() string {
	lines := []string{"/goal <objective> keeps the agent working until it is met; /goal alone shows the status."}
	for _, completion := range Completions() {
		lines = append(lines, fmt.Sprintf("/goal %-17s %s", completion.Value, completion.Description))
	}
	return strings.Join(lines, "\n")
}

func (m *Machine) start(g *Goal, in Situation) Step {
	if in.Obstacle != "" {
		return say(diag.Error, "/goal cannot start: %s.", in.Obstacle)
	}
	if old := m.Goal; old != nil && old.Status != Complete {
		unfinished := fmt.Sprintf("unfinished goal “%s”", diag.Clip(diag.OneLine(old.Objective), 200))
		switch {
		case in.Answer == nil && in.CanAsk:
			return Step{Ask: "Replace the " + unfinished + "?"}
		case in.Answer == nil:
			return say(diag.Error, "The %s is in the way. Drop it with /goal clear, or continue it with /goal resume.", unfinished)
		case !*in.Answer:
			return say(diag.Info, "The goal is unchanged.")
		}
	}
	g.Started = in.Now
	*m = Machine{Goal: g, Run: activeRun(in.Now)}
	return m.launch("started", in)
}

func (m *Machine) resume(in Situation) Step {
	switch {
	case in.Obstacle != "":
		return say(diag.Error, "/goal cannot resume: %s.", in.Obstacle)
	case m.Goal.Status == Complete:
		return say(diag.Error, "The goal is complete. Start another with /goal <objective>.")
	case m.IsActive() && in.Busy:
		return say(diag.Info, "The goal is already running.")
	}
	if reached := m.Goal.reached(); reached != nil {
		return say(diag.Error, "The goal is at its limit (%s). Raise it with /goal %s <N|off>, then /goal resume.", reached.spend(), reached.name)
	}
	m.move(Active, "", 0, in.Now)
	return m.launch("resumed", in)
}

// launch sends the full brief, and shows the person the limits and the checks.
func (m *Machine) launch(how string, in Situation) Step {
	tasks := in.Tasks()
	lines := append([]string{fmt.Sprintf("Goal %s. %s", how, m.Goal.limits())}, m.Goal.checkLines()...)
	step := Step{Level: diag.Info}
	if in.Busy {
		// A queued message could not be taken back, and the reply that is under way belongs to what came before.
		m.Run.Phase = Briefing
	} else {
		step.Prompt, step.Continue = briefPrompt(m.Goal, how, tasks), true
	}
	if warning := tasks.blindSpot(strings.HasPrefix(m.Goal.Objective, tasksObjective)); warning != "" {
		lines, step.Level = append(lines, warning), diag.Warning
	}
	step.Notice = strings.Join(lines, "\n")
	return step
}

// setting shows or changes a limit, the checks or the task gate.
func (g *Goal) setting(name, value string) Step {
	const asObjective = " For an objective, write /goal -- text."
	word := strings.ToLower(value)
	switch name {
	case "check":
		if word == "off" {
			g.Checks = nil
		} else if word != "" {
			return say(diag.Error, `/goal check takes only "off". Set a check when you start: /goal --check "command" <objective>.`+asObjective)
		}
		if g.Checks == nil {
			return say(diag.Info, "The goal has no checks.")
		}
		return say(diag.Info, "%s", strings.Join(g.checkLines(), "\n"))
	case "allow-open-tasks":
		if word == "on" || word == "off" {
			g.AllowOpenTasks = word == "on"
		} else if word != "" {
			return say(diag.Error, `/goal allow-open-tasks takes "on" or "off".`)
		}
		if g.AllowOpenTasks {
			return say(diag.Info, "allow-open-tasks is on: the goal may complete with tasks open.")
		}
		return say(diag.Info, "allow-open-tasks is off: open tasks hold up completion.")
	}
	meter := g.meter(name)
	if value != "" {
		if err := meter.set(value); err != nil {
			return say(diag.Error, "/goal: %v."+asObjective, err)
		}
	}
	step := say(diag.Info, "Spent: %s. %s", meter.spend(), g.limits())
	if g.Status == BudgetLimited && g.reached() == nil {
		step.Notice += " Continue with /goal resume."
	}
	return step
}
