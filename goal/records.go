package goal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"pirules/internal/diag"
)

// A goal is kept in two places. The Pi session says what the user has asked for, and the state file counts the spend
// and follows the run. They disagree after a failed write or a lost file, and when two Pis have one session open.
// This file settles which is right. No goal is driven unless both say that it goes on.

// The customTypes of the entries that record a goal in the Pi session, where it outlives its state file.
const (
	// EntryType records the whole goal, whenever more than its spend has changed.
	EntryType = "pi-goal-state"
	// SpendEntryType records only the spend, so that a turn does not repeat the objective.
	SpendEntryType = "pi-goal-spend"
)

const (
	// entryVersion 2 added the status "waiting".
	entryVersion      = 2
	spendEntryVersion = 1
	// maxTurnsBehind bounds what a host that does not send SpendEntry back can lose with its state file.
	maxTurnsBehind = 10
)

// Entry is the data of an entry of EntryType. Its goal is nil after /goal clear.
type Entry struct {
	Version int   `json:"version"`
	Goal    *Goal `json:"goal"`
}

// SpendEntry is the data of an entry of SpendEntryType.
type SpendEntry struct {
	Version int       `json:"version"`
	Started time.Time `json:"started,omitzero"`
	Spend
}

// EntryFor returns the entry that records a change to a goal, or no type when nothing has changed.
func EntryFor(before, after *Goal) (customType string, data any) {
	if reflect.DeepEqual(before, after) {
		return "", nil
	}
	if before.Is(after) && after.TurnsUsed-before.TurnsUsed < maxTurnsBehind {
		spentMore := before.Copy()
		spentMore.Spend = after.Spend
		if reflect.DeepEqual(spentMore, after) {
			return SpendEntryType, SpendEntry{Version: spendEntryVersion, Started: after.Started, Spend: after.Spend}
		}
	}
	return EntryType, Entry{Version: entryVersion, Goal: after.Copy()}
}

// ParseEntry returns the goal in an entry, or nil for none. Its spend is raised to that in a SpendEntry, if any.
func ParseEntry(data, spendData json.RawMessage) (*Goal, error) {
	var entry Entry
	err := json.Unmarshal(data, &entry)
	g := entry.Goal
	switch {
	case entry.Version > entryVersion:
		return nil, fmt.Errorf("it was saved by a newer pirules (format %d)", entry.Version)
	case err != nil || g == nil:
		return nil, err
	case g.Objective == "" || !g.has(statuses...):
		return nil, fmt.Errorf("it has no objective, or the unknown status %q", g.Status)
	case entry.Version == 0:
		// pi-goal writes entries of this type too, and knows no limit on turns.
		g.TurnBudget = defaultTurns
	}

	var later SpendEntry
	if json.Unmarshal(spendData, &later) == nil && later.Version == spendEntryVersion {
		g.catchUp(&Goal{Started: later.Started, Spend: later.Spend})
	}
	return g, nil
}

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
