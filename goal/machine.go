package goal

import (
	"fmt"
	"slices"
	"time"

	"pirules/internal/diag"
)

// How many more turns a run may take once its goal has left Active.
const (
	graceAfterCommand    = 1  // the turn that is under way
	graceAfterLimit      = 2  // to answer the wrap-up note
	graceAfterFailures   = 2  // the turn under way, and one to report
	graceAfterCompletion = 10 // to report, without a loop going unchecked
)

// Machine is a session's goal, and what is known of the run that works on it. The zero value has no goal.
// Each event is a method that takes the time and returns what to do.
type Machine struct {
	Goal *Goal `json:"goal,omitempty"`
	Run  Run   `json:"run,omitzero"`
}

// Run is what the goal needs to know of the agent's current run. A restore forgets it.
type Run struct {
	Since     time.Time `json:"since,omitzero"`      // time is counted up to here; zero while the clock is stopped
	Involved  bool      `json:"involved,omitempty"`  // the goal has been active in this run
	Driven    bool      `json:"driven,omitempty"`    // the model is answering a message of ours
	Answered  bool      `json:"answered,omitempty"`  // and a turn has ended since
	Acted     bool      `json:"acted,omitempty"`     // with a real tool call
	LastWords string    `json:"lastWords,omitempty"` // its latest text
	Grace     int       `json:"grace,omitempty"`     // the turns left before the run is ended; 0 for no countdown
	MidTurn   bool      `json:"midTurn,omitempty"`   // the countdown began during the turn that is under way
	BriefDue  bool      `json:"briefDue,omitempty"`  // the goal was set in mid-run, and the model has not been told
	Chat      bool      `json:"chat,omitempty"`      // a message of the person's has gone ahead of the wrap-up note
	WrapUpDue bool      `json:"wrapUpDue,omitempty"`
	Stall     Stall     `json:"stall,omitzero"`
	Failure   string    `json:"failure,omitempty"` // a digest of the last failed check
	Failures  int       `json:"failures,omitempty"`
	Unpriced  bool      `json:"unpriced,omitempty"` // the person has been told that there are no prices
}

// Step is what the host must do after an event. The zero value is nothing.
type Step struct {
	Prompt   *Prompt // for the model
	Continue bool    // send the prompt by running again
	Stop     bool    // end the run
	Ask      string  // a question for the person; the event is then repeated with the answer
	Notice   string  // for the person
	Level    diag.Level
}

func say(level diag.Level, format string, args ...any) Step {
	return Step{Level: level, Notice: fmt.Sprintf(format, args...)}
}

// IsActive reports whether there is a goal that is being worked on.
func (m *Machine) IsActive() bool { return m.Goal != nil && m.Goal.Status == Active }

// Running reports whether the run is the goal's: it is active, or winding down.
func (m *Machine) Running() bool { return m.IsActive() || m.Run.Grace > 0 }

// move is the only place where a goal's status changes.
func (m *Machine) move(to Status, reason string, grace int, now time.Time) {
	if !slices.Contains(m.Goal.Status.Next(), to) {
		return
	}
	m.tick(now)
	m.Goal.Status, m.Goal.Reason = to, reason
	m.Run = Run{Involved: m.Run.Involved, Grace: grace, MidTurn: grace > 0 && to != BudgetLimited}
	if to == Active {
		m.Run = activeRun(now)
	}
}

func activeRun(now time.Time) Run { return Run{Since: now, Involved: true, Driven: true} }

// tick counts the time that has passed while the goal was active.
func (m *Machine) tick(now time.Time) {
	if !m.IsActive() {
		return
	}
	if !m.Run.Since.IsZero() && now.After(m.Run.Since) {
		m.Goal.TimeUsed += now.Sub(m.Run.Since).Seconds()
	}
	m.Run.Since = now
}

func (m *Machine) pause(reason string, grace int, now time.Time) Step {
	m.move(Paused, reason, grace, now)
	return say(diag.Warning, "%s", m.Goal.headline())
}

// Halt pauses an active goal whose limits can no longer be kept, and ends its run.
func (m *Machine) Halt(reason string, now time.Time) Step {
	if !m.IsActive() {
		return Step{}
	}
	step := m.pause(reason, 0, now)
	step.Stop = true
	return step
}

// Restore takes over a goal from an earlier run. It never resumes by itself.
func (m *Machine) Restore(g *Goal, now time.Time) Step {
	*m = Machine{Goal: g}
	if g == nil || g.Status == Complete {
		return Step{}
	}
	step := say(diag.Info, "%s", g.headline())
	if m.IsActive() {
		step = m.pause("the session was restored", 0, now)
	}
	step.Notice += "\n" + g.details()
	return step
}

// Begin notes the start of a run. A countdown that an earlier run left must not cut this one short.
func (m *Machine) Begin(now time.Time) {
	if m.tick(now); m.IsActive() {
		m.Run.Involved = true
	} else {
		m.Run = Run{}
	}
}
