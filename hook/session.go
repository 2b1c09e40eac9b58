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
