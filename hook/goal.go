package hook

import (
	"encoding/json"
	"time"

	"pirules/goal"
)

// This file feeds the goal with the host's facts, and turns its steps into outcomes.

// RunFacts is what the host knows at every event but a tool call.
type RunFacts struct {
	Facts
	// GoalEntry and GoalSpend are the latest of the goal's two kinds of entry in the Pi session.
	GoalEntry json.RawMessage `json:"goalEntry"`
	GoalSpend json.RawMessage `json:"goalSpend"`
	// HostID tells two Pis apart that have one session open.
	HostID string `json:"hostId"`
	// ParentGoal is the GoalView.Ref of the goal whose run has started this session, or "".
	ParentGoal string `json:"parentGoal"`
	// InParentProcess says that this session runs inside the Pi process of that goal.
	InParentProcess bool `json:"inParentProcess"`
	// Dialog is the title of another extension's dialog that the run is waiting for, or nil.
	Dialog *string `json:"dialog"`
	// AsleepMs is how long the computer has slept since the last event.
	AsleepMs      int64    `json:"asleepMs"`
	OtherUsage    []Usage  `json:"otherUsage"`
	Busy          bool     `json:"busy"`
	Halted        bool     `json:"halted"`
	Tools         []string `json:"tools"`
	NoSessionFile bool     `json:"noSessionFile"`
	// JobsRunning says that a background process is running, whose end will send the agent a message.
	JobsRunning bool `json:"jobsRunning"`

	// inTurn marks an event that is part of a run, whatever the host says.
	inTurn bool
	// isHurried marks the event after Esc: the user is waiting for the prompt, and the host does not wait long.
	isHurried bool
	// overlaps marks an event that can overlap a command, so that its GoalEntry may be out of date.
	overlaps bool
}

// later returns the facts for an event that follows slow work. What has been counted, or may have changed, is gone.
func (f RunFacts) later() RunFacts {
	f.GoalEntry = nil
	f.OtherUsage = nil
	f.AsleepMs = 0
	f.Halted = false
	return f
}

// Usage is the account of one request to a model.
type Usage struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheWrite float64 `json:"cacheWrite"`
	Cost       any     `json:"cost"` // {"total": dollars}, or the dollars alone
	// Own says that it is Pi's own request, such as a compaction's, and no report of what a subagent has spent.
	Own bool `json:"own"`
}

func (u *Usage) billed() goal.Usage {
	if u == nil {
		return goal.Usage{}
	}
	cost := u.Cost
	if parts, ok := cost.(map[string]any); ok {
		cost = parts["total"]
	}
	dollars, _ := cost.(float64)
	return goal.Usage{Tokens: u.Input + u.CacheWrite + u.Output, Cost: dollars}
}

// GoalView is what the host shows of the goal, and must do for it between events.
type GoalView struct {
	Status  goal.Status `json:"status,omitempty"`
	Footer  string      `json:"footer"`
	Running bool        `json:"running"`
	// CheckMs is how much longer than usual update_goal may take.
	CheckMs int64 `json:"checkMs"`
	// TimerMs asks for the event "timer" after this long, unless another verdict comes first.
	TimerMs *int64 `json:"timerMs,omitempty"`
	// Ref names the goal to the Pi processes that its run starts, which send it as RunFacts.ParentGoal.
	Ref string `json:"ref,omitempty"`
}

// withGoal brings the goal up to date with the facts, lets the event decide, and reports what became of the goal.
func withGoal(facts *RunFacts, config *Config, state *State, decide func(*Session) Outcome) Outcome {
	session := state.Session()
	noteTasks(facts, false, config, session)
	machine := &session.Goal
	recorded, out := recordedGoal(facts, session)
	var others []goal.Usage
	for _, usage := range facts.OtherUsage {
		other := usage.billed()
		other.IsReport = !usage.Own
		others = append(others, other)
	}
	out.Add(facts.billParent(others, nil))
	out.Add(facts.take(machine.Reconcile(goal.Records{
		Session: recorded,
		Dated:   facts.overlaps,
		Lost:    state.lost || !session.HadGoal,
		OtherPi: session.GoalHost != "" && facts.HostID != "" && session.GoalHost != facts.HostID,
		Unsaved: state.Unsaved(),
		Missed:  facts.Halted,
		InRun:   facts.Busy || facts.inTurn,
		Asleep:  milliseconds(facts.AsleepMs),
		Others:  others,
	}, facts.Now)))
	out.Add(decide(session))
	return closeGoal(out, facts, config, session, recorded)
}

// recordedGoal returns the goal as the Pi session has it. With a host that does not say, that is the state file's.
func recordedGoal(facts *RunFacts, session *Session) (*goal.Goal, Outcome) {
	if facts.GoalEntry == nil || facts.SessionID == "" {
		return session.Goal.Goal.Copy(), Outcome{}
	}
	recorded, err := goal.ParseEntry(facts.GoalEntry, facts.GoalSpend)
	if err != nil {
		return nil, warnOnce("The goal in this Pi session cannot be restored: %v. "+
			"Start it again with /goal <objective>.", err)
	}
	return recorded, Outcome{}
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

// restoreGoal takes the goal from the Pi session, and pauses it.
func restoreGoal(e *SessionStart, config *Config, state *State) Outcome {
	session := state.Session()
	noteTasks(&e.RunFacts, !e.Moved, config, session)
	recorded, out := recordedGoal(&e.RunFacts, session)
	session.Goal.Adopt(recorded.Copy())
	out.Add(e.take(session.Goal.Restore(e.Now)))
	if e.ParentGoal != "" {
		session.Goal.TakeNews() // a subagent that starts from a copy of its parent's session has no goal to report
	}
	return closeGoal(out, &e.RunFacts, config, session, recorded)
}

// closeGoal shows the goal, notes which Pi has it, and has what the event did to it written into its report.
func closeGoal(event Outcome, facts *RunFacts, config *Config, session *Session, recorded *goal.Goal) Outcome {
	event.Add(showGoal(facts, config, &session.Goal, recorded))
	if session.Goal.Release() {
		return event
	}
	if session.Goal.Goal != nil {
		session.HadGoal = true
		session.GoalHost = facts.HostID
	}
	// The news comes first, since the event may show the report.
	out := fileNews(&session.Goal)
	out.Add(event)
	return out
}

// showGoal gives the host the goal's view and, if the goal differs from the Pi session's record, an entry.
func showGoal(facts *RunFacts, config *Config, machine *goal.Machine, recorded *goal.Goal) Outcome {
	var out Outcome
	customType, entry := goal.EntryFor(recorded, machine.Goal)
	if customType != "" {
		out.Add(record(customType, entry))
	}
	out.ShellSeconds = facts.parent().ShellSeconds
	g := machine.Goal
	if g == nil {
		return out
	}
	out.Goal = &GoalView{
		Status:  g.Status,
		Footer:  machine.Footer(),
		Running: machine.Running(),
		CheckMs: g.CheckLimit().Milliseconds() * int64(len(g.Checks)),
	}
	delay, isSet := machine.Timer(facts.Now)
	if isSet {
		out.Goal.TimerMs = new(delay.Milliseconds())
	}
	if g.IsLive() || machine.Running() {
		out.ShellSeconds = g.ShellLimit().Seconds()
		out.Goal.Ref = goalRef{facts.key(config.Project), g.Started, out.ShellSeconds}.String()
	}
	return out
}

// noteTasks records where pi-tasks keeps its list, if the host has listed its tools. It reads its config when it loads.
func noteTasks(facts *RunFacts, justLoaded bool, config *Config, session *Session) {
	switch {
	case facts.Tools == nil || facts.SessionID == "":
	case !goal.HasTasks(facts.Tools):
		session.Tasks = nil
	case justLoaded || session.Tasks == nil:
		session.Tasks = &goal.TaskSetup{Scope: goal.TaskScope(config.Project), NoSessionFile: facts.NoSessionFile}
	}
}

// world returns what the goal may ask about its surroundings.
func (f *RunFacts) world(config *Config, session *Session) goal.World {
	tasks := func() *goal.Tasks {
		if session.Tasks == nil {
			return nil
		}
		return session.Tasks.Read(config.Project, f.SessionID)
	}
	files := func() string { return string(config.TreeID()) }
	return goal.World{Now: f.Now, Tasks: tasks, Files: files, AwaitsJobs: f.JobsRunning && !f.HasUI, Dialog: f.Dialog}
}

// take turns a goal's step into an outcome.
func (f *RunFacts) take(step goal.Step) Outcome {
	out := Outcome{Verdict: Verdict{Bell: step.Bell, Result: step.Result}}
	if !f.HasUI {
		out.ExitCode = step.Exit
	}
	// A host that says it is busy will also say when the run has settled.
	saidLater := step.Interim && f.Busy
	switch {
	case step.Report != goal.NoReport && step.Subject.Goal != nil:
		out.Add(showReport(step, f.isHurried))
	case step.Notice != "" && !saidLater:
		out.Add(notify(step.Level, step.Notice))
	}
	if step.Prompt != nil {
		out.Add(tell(step.Prompt.Badge, step.Prompt.Content))
	}
	switch {
	case step.Stop:
		out.Add(decided(Stop, step.Notice))
	case step.Continue:
		out.Add(decided(Continue, ""))
	case step.Ask != "":
		out.Add(decided(Ask, step.Ask))
	}
	return out
}
