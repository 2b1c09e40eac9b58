package hook

import (
	"pirules/goal"
	"pirules/internal/diag"
)

// This file feeds the goal with what the payload says, and puts its steps into the verdict.

func (x *exchange) noteTasks(s *session) {
	switch {
	case !goal.HasTasks(x.Tools):
		s.Tasks = nil
	case s.Tasks == nil || x.event == "session_start":
		s.Tasks = &goal.TaskSetup{Scope: goal.TaskScope(x.project), NoSessionFile: x.NoSessionFile}
	}
}

// tasks returns a reader of the session's task list, for the goal to call if it needs one.
func (x *exchange) tasks(s *session) func() *goal.Tasks {
	return func() *goal.Tasks {
		if s.Tasks == nil {
			return nil
		}
		return s.Tasks.Read(x.project, x.SessionID)
	}
}

// adoptEntry takes the goal from the Pi session, and reports whether there is one.
func (x *exchange) adoptEntry(s *session) bool {
	g, err := goal.ParseEntry(x.GoalEntry)
	if err != nil {
		x.warn("The goal in this Pi session cannot be restored: %v. Start it again with /goal <objective>.", err)
	}
	if g != nil || s.Goal.Goal != nil {
		s.Goal = goal.Machine{Goal: g, Run: goal.Run{Involved: g != nil && g.Status == goal.Active}}
	}
	return g != nil
}

// keepLimits bills what was spent between turns, and halts a goal of which the count has been lost.
func (x *exchange) keepLimits(s *session, lost bool) {
	for _, usage := range x.OtherUsage {
		s.Goal.Bill(usage.billed())
	}
	switch {
	case s.unsaved != "":
		x.carryOut(s.Goal.Halt(s.unsaved, x.host.Now()))
	case lost:
		x.carryOut(s.Goal.Halt("its state file was lost", x.host.Now()))
	case x.Halted:
		x.carryOut(s.Goal.Halt("pirules failed during the run", x.host.Now()))
	}
	if x.event == "turn_end" && !s.Goal.Running() && x.verdict.Decision != Stop {
		if believed, _ := goal.ParseEntry(x.GoalEntry); believed != nil && believed.Status == goal.Active {
			x.carryOut(goal.Step{Stop: true, Level: diag.Warning, Notice: "Another Pi has opened this session.\n" + s.Goal.Report()})
			x.verdict.Entries = append(x.verdict.Entries, Entry{goal.EntryType, s.Goal.Entry()})
		}
	}
	// Between runs there is nothing to end.
	if x.event != "turn_end" && !x.Busy {
		x.verdict.Decision, x.verdict.Reason = Allow, ""
	}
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

// carryOut puts a goal's step into the verdict.
func (x *exchange) carryOut(step goal.Step) {
	if step.Notice != "" {
		x.verdict.Notices = append(x.verdict.Notices, Notice{Level: step.Level, Text: step.Notice})
	}
	if step.Prompt != nil {
		x.tell(step.Prompt.Badge, step.Prompt.Content)
	}
	switch {
	case step.Stop:
		x.verdict.Decision, x.verdict.Reason = Stop, step.Notice
	case step.Continue:
		x.verdict.Decision = Continue
	case step.Ask != "":
		x.verdict.Decision, x.verdict.Reason = Ask, step.Ask
	}
}
