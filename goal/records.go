package goal

import (
	"cmp"
	"time"

	"pirules/internal/diag"
)

// A goal is kept in two places. The Pi session says what the user has asked for, and the state file counts the spend
// and follows the run. They disagree after a failed write or a lost file, and when two Pis have one session open.
// This file settles which is right. No goal is driven unless both say that it goes on.

// Records is how the two places stand at the start of an event. The machine itself is what the state file holds.
type Records struct {
	// Session is the goal as the Pi session has it, or nil.
	Session *Goal
	// Dated says that the event can overlap a command, so that Session may be out of date.
	Dated bool
	// Lost says that the state file cannot be believed about the goal.
	Lost bool
	// OtherPi says that the state file was last written for another Pi than this one.
	OtherPi bool
	// Unsaved says why the state file cannot be written, or is "".
	Unsaved string
	// Missed says that an event of this run has got no verdict, and so was never counted.
	Missed bool
	// InRun says that there is a run, which must end if the goal cannot go on.
	InRun bool
	// Asleep and Others are what neither place has yet: how long the computer has slept since the last event,
	// and the requests that were no turns.
	Asleep time.Duration
	Others []Usage
}

// Reconcile leaves in the machine the goal that an event is to be decided on, and stops it if its limits could not
// be kept. Release must follow the event.
func (m *Machine) Reconcile(records Records, now time.Time) Step {
	recorded := records.Session
	inUse := m.Goal.IsLive() || m.Running()
	unknownToSession := m.Goal.IsLive() && (!recorded.IsLive() || !m.Goal.Is(recorded))
	changeType, _ := EntryFor(recorded, m.Goal)

	var step Step
	var halt string
	switch {
	case records.Lost:
		halt = "its state file was lost"
		m.Adopt(recorded.Copy())
	case (inUse && records.OtherPi) || unknownToSession:
		halt = "another Pi has taken over this session's goal"
		other := *m
		m.Adopt(recorded.Copy())
		m.other = &other
	case inUse || records.Dated:
		// The file is right, and the session gets an entry if it has missed one.
	case recorded.IsLive():
		step = say(diag.Warning, "Another Pi has opened this session.\n%s", m.Status())
	case changeType == EntryType:
		m.Adopt(recorded.Copy())
	}
	if records.Missed {
		halt = cmp.Or(halt, "pirules failed during the run")
	}

	m.slept(records.Asleep)
	m.Bill(records.Others...)
	if halt = cmp.Or(records.Unsaved, halt); halt != "" && m.Goal.IsLive() {
		step = m.halt(halt, now)
	}
	if step.Notice == "" {
		return step
	}
	// The end of the run can repeat only what has been saved.
	saved := records.Unsaved == "" && m.other == nil
	step.Interim = step.Interim && saved
	step.Bell = !saved
	step.Stop = records.InRun
	step.Exit = new(1)
	return step
}

// Release puts back a goal that is another Pi's to drive, unless the user has started or resumed one here.
// It reports whether it has.
func (m *Machine) Release() bool {
	if m.other == nil || m.Goal.IsLive() {
		return false
	}
	*m = *m.other
	return true
}
