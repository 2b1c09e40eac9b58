package hook

import (
	"bytes"
	"encoding/json"

	"pirules/goal"
)

// This file feeds the goal with the host's facts, and turns its steps into outcomes.

// RunFacts is what the host knows at every event but a tool call.
type RunFacts struct {
	Facts
	GoalEntry     json.RawMessage `json:"goalEntry"`
	OtherUsage    []Usage         `json:"otherUsage"`
	Busy          bool            `json:"busy"`
	Halted        bool            `json:"halted"`
	Tools         []string        `json:"tools"`
	NoSessionFile bool            `json:"noSessionFile"`

	halting bool // this event has halted the goal
}

// Usage is the account of one request to a model.
type Usage struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheWrite float64 `json:"cacheWrite"`
	Cost       any     `json:"cost"` // {"total": dollars}, or the dollars alone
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

// GoalView is what the host shows of the goal, and needs to know if pirules should fail.
type GoalView struct {
	Status  goal.Status `json:"status,omitempty"`
	Footer  string      `json:"footer"`
	Running bool        `json:"running"`
	// CheckMs is how much longer than usual update_goal may take.
	CheckMs int64 `json:"checkMs"`
}

// withGoal brings the goal up to date with the facts, lets the event decide, and reports what became of the goal.
func withGoal(facts *RunFacts, config *Config, state *State, decide func(*Session) Outcome) Outcome {
	session := state.Session()
	if session.Tasks == nil || !goal.HasTasks(facts.Tools) {
		noteTasks(facts, config, session)
	}
	var out Outcome
	lost := state.lost
	if facts.hasGoalEntry() && (lost || !session.HadGoal) {
		out.Add(adoptEntry(facts, session))
		lost = session.Goal.Goal != nil
	}
	out.Add(reportingGoal(session, func() Outcome {
		limits := keepLimits(facts, state, lost)
		limits.Add(decide(session))
		return limits
	}))
	return out
}

// restoreGoal takes the goal from the Pi session, and pauses it.
func restoreGoal(e *SessionStart, config *Config, state *State) Outcome {
	session := state.Session()
	if !e.Moved || session.Tasks == nil || !goal.HasTasks(e.Tools) {
		noteTasks(&e.RunFacts, config, session)
	}
	var out Outcome
	if e.hasGoalEntry() {
		out.Add(adoptEntry(&e.RunFacts, session))
	}
	out.Add(reportingGoal(session, func() Outcome {
		return takeStep(session.Goal.Restore(session.Goal.Goal, e.Now))
	}))
	return out
}

func (f *RunFacts) hasGoalEntry() bool { return f.GoalEntry != nil && f.SessionID != "" }

// reportingGoal adds to a change's outcome the goal's view and, if the goal has changed, its session entry.
func reportingGoal(session *Session, change func() Outcome) Outcome {
	machine := &session.Goal
	before, _ := json.Marshal(machine.Goal) // plain data cannot fail
	out := change()
	after, _ := json.Marshal(machine.Goal)
	if !bytes.Equal(before, after) {
		out.Add(record(goal.EntryType, machine.Entry()))
	}
	if machine.Goal != nil {
		session.HadGoal = true
		out.Goal = &GoalView{
			Status:  machine.Goal.Status,
			Footer:  machine.Footer(),
			Running: machine.Running(),
			CheckMs: goal.CheckTimeout.Milliseconds() * int64(len(machine.Goal.Checks)),
		}
	}
	return out
}

// noteTasks records where pi-tasks keeps its list, if the host has listed its tools.
func noteTasks(facts *RunFacts, config *Config, session *Session) {
	if facts.Tools == nil || facts.SessionID == "" {
		return
	}
	session.Tasks = nil
	if goal.HasTasks(facts.Tools) {
		session.Tasks = &goal.TaskSetup{Scope: goal.TaskScope(config.Project), NoSessionFile: facts.NoSessionFile}
	}
}

// taskReader returns a reader of the session's task list, for the goal to call if it needs one.
func taskReader(config *Config, session *Session) func() *goal.Tasks {
	return func() *goal.Tasks {
		if session.Tasks == nil {
			return nil
		}
		return session.Tasks.Read(config.Project, config.facts.SessionID)
	}
}

// adoptEntry replaces the state file's goal with the one in the Pi session.
func adoptEntry(facts *RunFacts, session *Session) Outcome {
	g, err := goal.ParseEntry(facts.GoalEntry)
	if g != nil || session.Goal.Goal != nil {
		session.Goal = goal.Machine{Goal: g, Run: goal.Run{Involved: g != nil && g.Status == goal.Active}}
	}
	if err != nil {
		return warnOnce("The goal in this Pi session cannot be restored: %v. Start it again with /goal <objective>.", err)
	}
	return Outcome{}
}

// keepLimits bills what was spent between turns, and halts a goal of which the count has been lost.
func keepLimits(facts *RunFacts, state *State, lost bool) Outcome {
	machine := &state.Session().Goal
	for _, usage := range facts.OtherUsage {
		machine.Bill(usage.billed())
	}
	var step goal.Step
	switch {
	case state.Unsaved() != "":
		step = machine.Halt(state.Unsaved(), facts.Now)
	case lost:
		step = machine.Halt("its state file was lost", facts.Now)
	case facts.Halted:
		step = machine.Halt("pirules failed during the run", facts.Now)
	}
	facts.halting = step.Stop
	// Between runs there is nothing to end.
	step.Stop = step.Stop && facts.Busy
	return takeStep(step)
}

// takeStep turns a goal's step into an outcome.
func takeStep(step goal.Step) Outcome {
	var out Outcome
	if step.Notice != "" {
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
