package goal

import (
	"slices"

	"pirules/internal/diag"
)

// maxSubagents is how many subagents are remembered. Older ones stay billed.
const maxSubagents = 64

// Subagent is a session that the goal's run has started.
type Subagent struct {
	Session string `json:"session"`
	// Tokens is what it has billed from a process of its own.
	Tokens float64 `json:"tokens"`
	// TurnsOver counts its turns since the goal reached its limit on tokens or cost.
	TurnsOver int `json:"turnsOver,omitempty"`
}

// addOnce adds to one of two accounts of the same spend. An extension may report what its subagents have billed
// themselves, in any pieces and at any time, or never. So the goal is billed the higher of the two.
func (g *Goal) addOnce(usage Usage, account *Usage, other Usage) {
	paid := Usage{Tokens: max(account.Tokens, other.Tokens), Cost: max(account.Cost, other.Cost)}
	account.Tokens += max(usage.Tokens, 0)
	account.Cost += max(usage.Cost, 0)
	g.add(Usage{Tokens: account.Tokens - paid.Tokens, Cost: account.Cost - paid.Cost})
}

// Bill adds requests that are no turns, such as a compaction's, unless the run is ordinary chat.
func (m *Machine) Bill(usages ...Usage) {
	betweenRuns := m.Goal.IsLive() && m.Run.Phase == Idle
	if m.Goal != nil && (betweenRuns || m.Run.Phase.billable()) {
		m.BillOnce(usages)
	}
}

// BillOnce is Bill whatever the run is. Of a report, it leaves out what subagents have billed already.
func (m *Machine) BillOnce(usages []Usage) {
	for _, usage := range usages {
		switch {
		case !usage.IsReport:
			m.Goal.add(usage)
		case !m.billedBySubagents(usage):
			m.Goal.addOnce(usage, &m.Reported, m.Billed)
		}
	}
}

// billedBySubagents reports whether a tool only repeats what subagents have billed themselves.
// A report does not say whose it is. But a tool that waits for subagents reports exactly the total of those that
// have finished meanwhile, and these stand next to each other in the list.
func (m *Machine) billedBySubagents(usage Usage) bool {
	for first := range m.Subagents {
		total := 0.0
		for _, subagent := range m.Subagents[first:] {
			total += subagent.Tokens
			if total > 0 && total == usage.Tokens {
				return true
			}
		}
	}
	return false
}

// SubagentTurn bills a subagent's turn. The step is for the subagent:
// at a limit on tokens or cost it gets the note and the turns that the goal's own run gets.
func (m *Machine) SubagentTurn(session string, inProcess bool, turn Turn) Step {
	subagent := m.latestSubagent(session)
	if inProcess {
		m.Goal.addOnce(turn.Usage, &m.Billed, m.Reported)
	} else {
		m.Goal.add(turn.Usage)
		subagent.Tokens += max(turn.Tokens, 0)
	}

	limit := m.Goal.reachedOf(tokensMeter, costMeter)
	if limit == nil || !turn.Continues {
		subagent.TurnsOver = 0
		return Step{}
	}
	subagent.TurnsOver++
	switch {
	case subagent.TurnsOver == 1:
		return Step{Prompt: subagentWrapUpPrompt(limit.limit())}
	case subagent.TurnsOver > turnsAfterLimit:
		step := say(diag.Warning, "The goal that started this run has reached its limit of %s.", limit.limit())
		step.Stop = true
		return step
	}
	return Step{}
}

// latestSubagent moves a session's record to the end of the list, making one if need be, and returns it.
func (m *Machine) latestSubagent(session string) *Subagent {
	record := Subagent{Session: session}
	index := slices.IndexFunc(m.Subagents, func(other Subagent) bool { return other.Session == session })
	if index >= 0 {
		record = m.Subagents[index]
		m.Subagents = slices.Delete(m.Subagents, index, index+1)
	}
	m.Subagents = keepLast(append(m.Subagents, record), maxSubagents)
	return &m.Subagents[len(m.Subagents)-1]
}

func keepLast[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
