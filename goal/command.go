package goal

import (
	"fmt"
	"strings"

	"pirules/internal/diag"
)

// userAsked is the reason of a goal that /goal pause has paused.
const userAsked = "you asked for it"

// Situation is what /goal needs to know of its surroundings.
type Situation struct {
	World
	Busy   bool  // the agent is running
	CanAsk bool  // a user is there
	Answer *bool // to the question of an earlier Step
	// Tools says of each of the goal's tools whether it is "active", "inactive" or "foreign". It is nil if unknown.
	Tools map[string]string
	// Unsaved says why the machine will not be kept, or is "".
	Unsaved string
}

// obstacle says why no goal can run here, or returns "". The model can do without wait_goal.
func (in Situation) obstacle() string {
	for _, name := range []string{GetTool, UpdateTool} {
		switch in.Tools[name] {
		case "foreign":
			return fmt.Sprintf("another extension owns the tool %s. Remove that extension, then /reload", name)
		case "inactive":
			return fmt.Sprintf("the tool %s is not active, so the model could not finish. "+
				"If you use --tools, add get_goal, update_goal and wait_goal; else /reload", name)
		}
	}
	return in.Unsaved
}

// Command carries out "/goal <text>".
func (m *Machine) Command(text string, in Situation) Step {
	name, argument := cutSubcommand(strings.TrimSpace(text), m.Goal.isUnfinished())
	switch {
	case name == "":
		return m.start(argument, in)
	case name == "help":
		return say(diag.Info, "%s", usage())
	case m.Goal == nil && (argument != "" || name == "resume" || name == "continue"):
		return refuse("There is no goal to change. Start one with /goal <objective>; "+
			"for an objective that begins with %q, write /goal -- text.", name)
	case m.Goal == nil:
		return say(diag.Info, "%s", m.Status())
	}

	if !m.Run.Since.IsZero() {
		m.tick(in.Now)
	}
	switch name {
	case "status":
		return say(diag.Info, "%s", m.Status())
	case "log":
		return m.withReport(say(diag.Info, "%s", m.headline()), Full)
	case "pause":
		return m.pauseByCommand(in)
	case "resume", "continue":
		return m.resume(in)
	case "clear", "stop", "cancel", "off":
		return m.clear(in)
	case "edit":
		return m.edit(argument, in)
	case "check add":
		return m.addCheck(argument, in.Now)
	}
	return m.change(name, argument, in.Now)
}

func (m *Machine) start(text string, in Situation) Step {
	g, err := parseGoal(text)
	switch {
	case err != nil:
		return refuse("/goal: %v.", err)
	case in.obstacle() != "":
		return refuse("/goal cannot start: %s.", in.obstacle())
	case !m.Goal.isUnfinished():
	case in.Answer == nil && in.CanAsk:
		return Step{Ask: fmt.Sprintf("Replace the unfinished goal, and drop its spend, limits and checks?\n%s\nNew: %s\n"+
			"To change only the objective, answer no and use /goal edit.", m.Goal.details(), g.shortObjective())}
	case in.Answer == nil:
		return refuse("The unfinished goal “%s” is in the way. Drop it with /goal clear, "+
			"change it with /goal edit, or continue it with /goal resume.", m.Goal.shortObjective())
	case !*in.Answer:
		return say(diag.Info, "The goal is unchanged.")
	default:
		m.note(Event{Time: in.Now, Kind: Replaced})
	}
	// UTC also drops the monotonic reading, so that the time is the same once it has been saved.
	g.Started = in.Now.UTC()
	*m = Machine{Goal: g, news: m.news}
	return m.launch(Started, in)
}

func (m *Machine) resume(in Situation) Step {
	reached := m.Goal.reached()
	switch {
	case in.obstacle() != "":
		return refuse("/goal cannot resume: %s.", in.obstacle())
	case m.Goal.Status == Complete:
		return refuse("The goal is complete. Start another with /goal <objective>.")
	case m.IsActive() && in.Busy:
		return say(diag.Info, "The goal is already running.")
	case reached != nil:
		return refuse("The goal is at its limit (%s). Raise it with /goal %s <N|off>, then /goal resume.",
			reached.spend(), reached.name)
	}
	return m.launch(Resumed, in)
}

// launch makes the goal active, sends the full brief, and shows the user the limits and the checks.
func (m *Machine) launch(why EventKind, in Situation) Step {
	m.Watch = Watch{}
	m.activate(in.Now)
	if why != Edited {
		m.note(Event{Time: in.Now, Kind: why})
	}
	m.NoWaitTool = in.Tools != nil && in.Tools[WaitTool] != "active"
	tasks := in.Tasks()
	var step Step
	// In mid-run the brief waits for the turn's end: a queued message could not be taken back.
	switch {
	case !in.Busy:
		step = runAgain(m.briefPrompt(why, tasks))
	case why == Edited:
		m.Run.Phase = Revising
	default:
		m.Run.Phase = Briefing
	}

	step.Level = diag.Info
	lines := append([]string{fmt.Sprintf("Goal %s. %s", why, m.Goal.limits())}, m.Goal.checkLines()...)
	if warning := tasks.blindSpot(strings.HasPrefix(m.Goal.Objective, tasksObjective)); warning != "" {
		lines = append(lines, warning)
		step.Level = diag.Warning
	}
	step.Notice = strings.Join(lines, "\n")
	return step
}

func (m *Machine) edit(text string, in Situation) Step {
	objective, err := parseObjective(text)
	switch first, _ := cutWord(text); {
	case flagName(first) != "":
		return refuse("/goal edit takes no flags, and keeps the limits and checks: " +
			"change those with /goal tokens 100k or /goal check add <command>.")
	case err != nil:
		return refuse("/goal: %v.", err)
	}
	m.Goal.Objective = objective
	m.note(Event{Time: in.Now, Kind: Edited, Text: objective})
	// A brief that is due will hold the new objective.
	if !m.Goal.IsLive() || m.Run.Phase == Briefing {
		return say(diag.Info, "The objective is changed.\n%s", m.Status())
	}
	return m.launch(Edited, in)
}

// turnsAfterStopping returns how many turns are left to the run once the user stops the goal.
func (m *Machine) turnsAfterStopping(in Situation) int {
	if in.Busy && m.Running() {
		return turnsAfterCommand
	}
	return 0
}

func (m *Machine) pauseByCommand(in Situation) Step {
	m.pause(userAsked, m.turnsAfterStopping(in), in.Now)
	step := say(diag.Info, "%s", m.headline())
	if !in.Busy {
		step = m.withReport(step, Brief) // else the end of the run shows it
	}
	return step
}

func (m *Machine) clear(in Situation) Step {
	step := say(diag.Info, "Goal cleared.")
	if m.Goal.isUnfinished() {
		m.note(Event{Time: in.Now, Kind: Cleared})
		step = m.withReport(step, Brief)
		if m.Run.Phase != Briefing {
			step.Prompt = clearedPrompt()
		}
	}
	turnsLeft := m.turnsAfterStopping(in)
	*m = Machine{Run: Run{Involved: m.Run.Involved && in.Busy}, news: m.news, other: m.other}
	m.Run.stopAfter(turnsLeft)
	return step
}
