package goal

import (
	"fmt"
	"slices"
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
	req, err := parseRequest(text, m.Goal.isUnfinished())
	switch {
	case err != nil:
		return refuse("/goal: %v.", err)
	case req.verb == "start":
		return m.start(req.goal, in)
	case req.verb == "help":
		return say(diag.Info, "%s", usage())
	case m.Goal == nil:
		return m.withoutGoal(req)
	}

	if !m.Run.Since.IsZero() {
		m.tick(in.Now)
	}
	switch req.verb {
	case "status":
		return say(diag.Info, "%s", m.Status())
	case "log":
		return m.withReport(say(diag.Info, "%s", m.headline()), Full)
	case "pause":
		return m.pauseByCommand(in)
	case "resume":
		return m.resume(in)
	case "clear":
		return m.clear(in)
	case "edit":
		return m.edit(req.value, in)
	case "check", "check add":
		return m.changeChecks(req, in.Now)
	}
	return m.Goal.change(req)
}

func (m *Machine) withoutGoal(req request) Step {
	switch {
	case req.value != "":
		return refuse("There is no goal to change. Start one with /goal <objective>; "+
			"for an objective that begins with %q, write /goal -- text.", req.verb)
	case req.verb == "resume":
		return refuse("%s", m.Status())
	case req.verb == "log":
		return say(diag.Info, "%s `pirules goal` in a terminal shows earlier goals.", m.Status())
	}
	return say(diag.Info, "%s", m.Status())
}

func (m *Machine) start(g *Goal, in Situation) Step {
	if in.obstacle() != "" {
		return refuse("/goal cannot start: %s.", in.obstacle())
	}
	if m.Goal.isUnfinished() {
		switch {
		case in.Answer == nil && in.CanAsk:
			return Step{Ask: replaceQuestion(m.Goal, g)}
		case in.Answer == nil:
			return refuse("The unfinished goal “%s” is in the way. Drop it with /goal clear, "+
				"change it with /goal edit, or continue it with /goal resume.", m.Goal.shortObjective())
		case !*in.Answer:
			return say(diag.Info, "The goal is unchanged.")
		}
		m.note(Event{Time: in.Now, Kind: Replaced})
	}
	// UTC also drops the monotonic reading, so that the time is the same once it has been saved.
	g.Started = in.Now.UTC()
	*m = Machine{Goal: g, news: m.news}
	m.activate(byBrief, in.Now)
	m.note(Event{Time: in.Now, Kind: Started})
	return m.launch(started, in)
}

func replaceQuestion(old, wanted *Goal) string {
	lines := []string{
		"Replace the unfinished goal?",
		"Now: " + old.shortObjective(),
		"New: " + wanted.shortObjective(),
		"This drops its spend and its limits (" + old.spend(", ") + ").",
	}
	for _, check := range old.Checks {
		if !slices.Contains(wanted.Checks, check) {
			lines = append(lines, "It drops the check: "+diag.Clip(diag.OneLine(check), 200))
		}
	}
	lines = append(lines, "To change only the objective, answer no and use /goal edit.")
	return strings.Join(lines, "\n")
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
	m.Watch = Watch{}
	m.activate(byBrief, in.Now)
	m.note(Event{Time: in.Now, Kind: Resumed})
	return m.launch(resumed, in)
}

// launch sends the full brief, and shows the user the limits and the checks.
func (m *Machine) launch(why occasion, in Situation) Step {
	m.NoWaitTool = in.Tools != nil && in.Tools[WaitTool] != "active"
	tasks := in.Tasks()
	step := Step{Level: diag.Info}
	// In mid-run the brief waits for the turn's end: a queued message could not be taken back.
	switch {
	case !in.Busy:
		step.Prompt = m.briefPrompt(why, tasks)
		step.Continue = true
	case why == edited:
		m.Run.Phase = Revising
	default:
		m.Run.Phase = Briefing
	}

	lines := []string{fmt.Sprintf("Goal %s. %s", why, m.Goal.limits())}
	lines = append(lines, m.Goal.checkLines()...)
	warning := tasks.blindSpot(strings.HasPrefix(m.Goal.Objective, tasksObjective))
	if warning != "" {
		lines = append(lines, warning)
		step.Level = diag.Warning
	}
	step.Notice = strings.Join(lines, "\n")
	return step
}

func (m *Machine) edit(objective string, in Situation) Step {
	m.Goal.Objective = objective
	m.note(Event{Time: in.Now, Kind: Edited, Text: objective})
	switch {
	case !m.Goal.IsLive():
		return say(diag.Info, "The objective is changed.\n%s", m.Status())
	case m.Run.Phase == Briefing:
		return say(diag.Info, "The objective is changed.") // the brief that is due will hold it
	}
	m.Watch = Watch{}
	m.activate(byBrief, in.Now)
	return m.launch(edited, in)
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
