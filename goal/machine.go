package goal

import (
	"fmt"
	"slices"
	"time"

	"pirules/internal/diag"
)

// Machine is a session's goal, and what is known of the run that works on it. The zero value has no goal.
// Each event is a method that takes the time and returns what to do.
type Machine struct {
	Goal  *Goal `json:"goal,omitempty"`
	Run   Run   `json:"run,omitzero"`
	Watch Watch `json:"watch,omitzero"`
}

// Watch is what has been seen of the goal's progress since the user last started or resumed it.
type Watch struct {
	Stall Stall `json:"stall,omitzero"`
	// Failure is a digest of the last failed check, and Failures how often in a row it has come.
	Failure  string `json:"failure,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// Unpriced says that the user has been told that the model reports no prices.
	Unpriced bool `json:"unpriced,omitempty"`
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
func (m *Machine) Running() bool { return m.IsActive() || m.Run.Phase != Idle }

// move is the only place where a goal's status changes.
func (m *Machine) move(to Status, reason string, turnsLeft int, now time.Time) {
	if !slices.Contains(m.Goal.Status.Next(), to) {
		return
	}
	m.tick(now)
	m.Goal.Status, m.Goal.Reason = to, reason
	m.Watch = Watch{}
	m.Run = Run{Involved: m.Run.Involved}
	m.Run.stopAfter(turnsLeft)
	if to == Active {
		m.Run = activeRun(now)
	}
}

func activeRun(now time.Time) Run {
	return Run{Phase: Working, Since: now, Involved: true, Stretch: Stretch{Cause: byBrief}}
}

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

func (m *Machine) pause(reason string, turnsLeft int, now time.Time) Step {
	m.move(Paused, reason, turnsLeft, now)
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
	m.tick(now)
	if !m.IsActive() {
		m.Run = Run{}
		return
	}
	m.Run.Involved = true
	m.engage()
}

// engage makes the run an active goal's. A host need not announce its runs, so each event of a run calls it.
func (m *Machine) engage() {
	if m.IsActive() && m.Run.Phase == Idle {
		m.Run.Phase = Working
	}
}
