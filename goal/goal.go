package goal

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Status is the state of a goal.
type Status string

// The statuses.
const (
	Active        Status = "active"
	Paused        Status = "paused"
	BudgetLimited Status = "budgetLimited"
	Complete      Status = "complete"
)

// Next lists the statuses that a goal may move to. Only the person makes one Active.
func (s Status) Next() []Status {
	switch s {
	case Active:
		return []Status{Paused, BudgetLimited, Complete}
	case Paused:
		return []Status{Active}
	case BudgetLimited:
		return []Status{Active, Complete}
	default:
		return nil
	}
}

// Goal is all that a session entry records. A budget of 0 is no limit.
type Goal struct {
	Objective string    `json:"objective"`
	Status    Status    `json:"status"`
	Reason    string    `json:"reason,omitempty"` // why it is paused or limited
	Started   time.Time `json:"started,omitzero"` // tells one goal from the next

	TokensUsed  float64 `json:"tokensUsed"`
	TokenBudget float64 `json:"tokenBudget,omitempty"`
	CostUsed    float64 `json:"costUsed"`
	CostBudget  float64 `json:"costBudget,omitempty"`
	TimeUsed    float64 `json:"timeUsedSeconds"`
	TimeBudget  float64 `json:"timeBudgetSeconds,omitempty"`
	TurnsUsed   float64 `json:"turnsUsed"`
	TurnBudget  float64 `json:"turnBudget,omitempty"`

	Checks         []string `json:"checks,omitempty"`
	AllowOpenTasks bool     `json:"allowOpenTasks,omitempty"`
}

// EntryType is the customType of the Pi session entries that record the goal.
const EntryType = "pi-goal-state"

const entryVersion = 1

// Entry is the data of one session entry. Its goal is nil after /goal clear.
type Entry struct {
	Version int   `json:"version"`
	Goal    *Goal `json:"goal"`
}

// Entry returns the session entry that records the goal as it is now.
func (m *Machine) Entry() Entry { return Entry{Version: entryVersion, Goal: m.Goal} }

// ParseEntry returns the goal in a session entry, or nil for none.
func ParseEntry(data json.RawMessage) (*Goal, error) {
	var entry Entry
	err := json.Unmarshal(data, &entry)
	switch g := entry.Goal; {
	case entry.Version > entryVersion:
		return nil, fmt.Errorf("it was saved by a newer pirules (format %d)", entry.Version)
	case err != nil || g == nil:
		return nil, err
	case g.Objective == "" || !slices.Contains([]Status{Active, Paused, BudgetLimited, Complete}, g.Status):
		return nil, fmt.Errorf("it has no objective, or the unknown status %q", g.Status)
	case entry.Version == 0:
		// pi-goal writes entries of this type too, and knows no limit on turns.
		g.TurnBudget = defaultTurns
	}
	return entry.Goal, nil
}
