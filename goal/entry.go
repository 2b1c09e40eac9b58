package goal

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// This file holds the entries that record a goal in the Pi session, where it outlives its state file.

// The customTypes of the entries.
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
