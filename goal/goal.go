package goal

import (
	"slices"
	"time"
)

// Status is the state of a goal.
type Status string

// The statuses.
const (
	Active Status = "active"
	// Waiting sends no requests, but needs no /goal resume: the next message, or its timer, makes it active.
	Waiting       Status = "waiting"
	Paused        Status = "paused"
	BudgetLimited Status = "budgetLimited"
	Complete      Status = "complete"
)

var statuses = []Status{Active, Waiting, Paused, BudgetLimited, Complete}

// next lists the statuses that a goal may move to. Only the user makes a paused or limited one active,
// and only a check that fails takes a completion back.
func (s Status) next() []Status {
	switch s {
	case Active, Waiting:
		return statuses
	case BudgetLimited:
		return []Status{Active, Complete}
	default:
		return []Status{Active}
	}
}

// Goal is what the user has asked for, and what has been spent on it. A budget of 0 is no limit.
type Goal struct {
	Objective string    `json:"objective"`
	Status    Status    `json:"status"`
	Reason    string    `json:"reason,omitempty"` // why it is waiting, paused or limited
	Started   time.Time `json:"started,omitzero"` // tells one goal from the next

	Spend
	TokenBudget float64 `json:"tokenBudget,omitempty"`
	CostBudget  float64 `json:"costBudget,omitempty"`
	TimeBudget  float64 `json:"timeBudgetSeconds,omitempty"`
	TurnBudget  float64 `json:"turnBudget,omitempty"`

	// CommandTime bounds each shell call and each check, in seconds. With 0, each has its default.
	CommandTime float64 `json:"commandTimeSeconds,omitempty"`

	Checks         []string `json:"checks,omitempty"`
	AllowOpenTasks bool     `json:"allowOpenTasks,omitempty"`
	// Review is the model that reviews the work: SessionModel, "provider/model", or "" for none.
	Review string `json:"review,omitempty"`

	// Unchecked says, in a sentence each, what was not checked and why.
	Unchecked []string `json:"unchecked,omitempty"`
	// Weakened lists the files whose change makes the checks prove less, and WeakenedReason is the model's account.
	Weakened       []string `json:"weakened,omitempty"`
	WeakenedReason string   `json:"weakenedReason,omitempty"`
}

// SessionModel stands, in Goal.Review, for the model that does the work.
const SessionModel = "session"

// Spend is a goal's counters. They only ever rise.
type Spend struct {
	TokensUsed float64 `json:"tokensUsed"`
	CostUsed   float64 `json:"costUsed"`
	TimeUsed   float64 `json:"timeUsedSeconds"`
	TurnsUsed  float64 `json:"turnsUsed"`
}

// catchUp takes each counter from another record, if that is of the same goal and has it higher.
func (g *Goal) catchUp(other *Goal) {
	if g.Is(other) {
		g.TokensUsed = max(g.TokensUsed, other.TokensUsed)
		g.CostUsed = max(g.CostUsed, other.CostUsed)
		g.TimeUsed = max(g.TimeUsed, other.TimeUsed)
		g.TurnsUsed = max(g.TurnsUsed, other.TurnsUsed)
	}
}

// Usage is what one request to a model has cost.
type Usage struct {
	Tokens float64 `json:"tokens"` // input, cache writes and output
	Cost   float64 `json:"cost"`
	// IsReport says that a tool tells what others have spent, who may have billed it themselves.
	IsReport bool `json:"-"`
}

func (s *Spend) add(usage Usage) {
	s.TokensUsed += max(usage.Tokens, 0)
	s.CostUsed += max(usage.Cost, 0)
}

// has reports whether there is a goal, and it has one of the statuses.
func (g *Goal) has(wanted ...Status) bool { return g != nil && slices.Contains(wanted, g.Status) }

// IsLive reports whether there is a goal that goes on with no command from the user.
func (g *Goal) IsLive() bool { return g.has(Active, Waiting) }

// IsComplete reports whether there is a goal, and it is complete.
func (g *Goal) IsComplete() bool { return g.has(Complete) }

func (g *Goal) isUnfinished() bool { return g != nil && g.Status != Complete }

// Is reports whether both are records of one goal.
func (g *Goal) Is(other *Goal) bool {
	return g != nil && other != nil && g.Started.Equal(other.Started)
}

// Copy returns a goal that later changes to this one leave alone, or nil for none. No list is changed in place.
func (g *Goal) Copy() *Goal {
	if g == nil {
		return nil
	}
	return new(*g)
}
