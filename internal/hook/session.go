package hook

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"

	"pirules/goal"
	"pirules/rules"
	"pirules/state"
)

// session is the content of a state file. testdata/state holds format 1, which every release must open.
type session struct {
	Rules    rules.Memory    `json:"rules,omitzero"`
	Goal     goal.Machine    `json:"goal,omitzero"`
	HadGoal  bool            `json:"hadGoal,omitempty"`  // tells a goal that was cleared from a file that was lost
	Tasks    *goal.TaskSetup `json:"tasks,omitempty"`    // nil without pi-tasks
	Passed   []string        `json:"passed,omitempty"`   // see steering.Call
	Warnings []string        `json:"warnings,omitempty"` // from "warn" guards, due at the end of the turn
	Said     []string        `json:"said,omitempty"`     // digests of the notices that are said once

	// unsaved says why changes will not be kept, or is "".
	unsaved string
}

func (x *exchange) key() state.Key { return state.Key{Session: x.SessionID, Project: x.project.Root} }

// withSession calls decide with the session's state, under its lock. If the state cannot be saved,
// the verdict is thrown away and decide is called again, with unsaved set.
func (x *exchange) withSession(decide func(*session)) {
	if x.SessionID == "" {
		x.decide(&session{unsaved: "the payload has no sessionId"}, false, decide)
		return
	}
	before := x.verdict
	before.Notices = slices.Clone(before.Notices)
	err := state.Update(x.store, x.key(), func(s *session, setAside string) {
		if setAside != "" {
			x.warn("The session's state file was corrupt. It is set aside as %s, and pirules starts afresh.", setAside)
		}
		x.decide(s, setAside != "", decide)
	})
	if err == nil {
		return
	}
	x.verdict = before
	x.warn("State cannot be saved: %v. Guards still apply, but edits do not wait for their rules, and no goal can run.", err)
	last := state.Read[session](x.store, x.key())
	x.decide(&session{Goal: last.Goal, Tasks: last.Tasks, unsaved: "its state cannot be saved, so its limits could not be counted"}, true, decide)
}

// decide brings the state up to date with the payload, lets the event decide, and reports what became of the goal.
// With lost, the file cannot be believed about the goal.
func (x *exchange) decide(s *session, lost bool, event func(*session)) {
	if x.Loaded != nil {
		s.Rules.See(x.Loaded)
	}
	if x.Tools != nil && x.SessionID != "" {
		x.noteTasks(s)
	}
	restoring := x.event == "session_start" || x.event == "session_tree"
	if x.GoalEntry != nil && x.SessionID != "" && (restoring || lost || !s.HadGoal) {
		lost = x.adoptEntry(s) && !restoring
	}
	before, _ := json.Marshal(s.Goal.Goal) // plain data cannot fail
	if !restoring && x.event != "tool_call" {
		x.keepLimits(s, lost)
	}

	event(s)

	s.HadGoal = s.HadGoal || s.Goal.Goal != nil
	if after, _ := json.Marshal(s.Goal.Goal); !bytes.Equal(before, after) {
		x.verdict.Entries = append(x.verdict.Entries, Entry{goal.EntryType, s.Goal.Entry()})
	}
	if g := s.Goal.Goal; g != nil && x.event != "tool_call" {
		checks := goal.CheckTimeout.Milliseconds() * int64(len(g.Checks))
		x.verdict.Goal = &GoalView{Status: g.Status, Footer: s.Goal.Footer(), Running: s.Goal.Running(), CheckMs: checks}
	}
	if x.catalog != nil {
		x.report(x.catalog.Diagnostics)
	}
	x.verdict.Notices = slices.DeleteFunc(x.verdict.Notices, s.alreadySaid)
}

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
			x.carryOut(goal.Step{Stop: true, Level: goal.Warning, Notice: "Another Pi has opened this session.\n" + s.Goal.Report()})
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

// alreadySaid reports a notice that the person has had, and remembers one that they have not.
func (s *session) alreadySaid(notice Notice) bool {
	if !notice.Once {
		return false
	}
	sum := fnv.New64a()
	sum.Write([]byte(notice.Text))
	digest := strconv.FormatUint(sum.Sum64(), 36)
	if slices.Contains(s.Said, digest) {
		return true
	}
	s.Said = append(s.Said, digest)
	return false
}
