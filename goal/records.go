package goal

import (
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
}

// Standing is what Reconcile has found.
type Standing struct {
	// halt is why the goal cannot go on, or "".
	halt string
	// stoppedElsewhere says that another Pi has stopped the goal that this one is driving.
	stoppedElsewhere bool
	unsaved          bool
	// other is the state file's machine, when its goal is not this Pi's to drive.
	other *Machine
}

// Reconcile leaves in the machine the goal that an event is to be decided on. Enforce and Release must follow.
func (m *Machine) Reconcile(records Records) Standing {
	recorded := records.Session
	inUse := m.Goal.IsLive() || m.Running()
	unknownToSession := m.Goal.IsLive() && (!recorded.IsLive() || !m.Goal.Is(recorded))
	changeType, _ := EntryFor(recorded, m.Goal)

	var standing Standing
	switch {
	case records.Lost:
		standing.halt = "its state file was lost"
		m.Adopt(recorded.Copy())
	case (inUse && records.OtherPi) || unknownToSession:
		standing.halt = "another Pi has taken over this session's goal"
		standing.other = new(*m)
		m.Adopt(recorded.Copy())
	case inUse || records.Dated:
		// The file is right, and the session gets an entry if it has missed one.
	case recorded.IsLive():
		standing.stoppedElsewhere = true
	case changeType == EntryType:
		m.Adopt(recorded.Copy())
	}

	switch {
	case records.Unsaved != "":
		standing.halt = records.Unsaved
		standing.unsaved = true
	case records.Missed && standing.halt == "":
		standing.halt = "pirules failed during the run"
	}
	return standing
}

// Enforce stops a goal whose limits could not be kept. The step has Stop only if there is a run to end.
func (m *Machine) Enforce(standing Standing, inRun bool, now time.Time) (step Step) {
	switch {
	case standing.stoppedElsewhere && !standing.unsaved:
		step = say(diag.Warning, "Another Pi has opened this session.\n%s", m.Status())
	case standing.halt != "" && m.Goal.IsLive():
		step = m.Halt(standing.halt, now)
	default:
		return Step{}
	}

	// The end of the run can repeat only what has been saved.
	saved := !standing.unsaved && standing.other == nil
	step.Interim = step.Interim && saved
	step.Bell = !saved
	step.Stop = inRun
	step.Exit = new(1)
	return step
}

// Release puts back a goal that is another Pi's to drive, unless the user has started or resumed one here.
// It reports whether it has.
func (m *Machine) Release(standing Standing) bool {
	if standing.other == nil || m.Goal.IsLive() {
		return false
	}
	*m = *standing.other
	return true
}
