package hook

import (
	"encoding/json"
	"time"

	"pirules/goal"
	"pirules/internal/paths"
	"pirules/state"
)

// This file is the side of a subagent: a session that a goal's run has started, and that spends for that goal.

// goalRef names a goal to another process.
type goalRef struct {
	state.Key
	Started time.Time
	// ShellSeconds binds a subagent too, since the goal may be waiting for it.
	ShellSeconds float64
}

func (r goalRef) String() string {
	text, _ := json.Marshal(r) // plain data cannot fail
	return string(text)
}

// parent returns the goal that has started this session. It is the zero value for none.
func (f *RunFacts) parent() (ref goalRef) {
	if f.ParentGoal != "" {
		_ = json.Unmarshal([]byte(f.ParentGoal), &ref) // what is no ref names no goal
	}
	return ref
}

// billParent bills other usage, or a turn if there is one, to the goal that has started this session.
func billParent(facts *RunFacts, other []Usage, turn *goal.Turn) Outcome {
	if facts.ParentGoal == "" || len(other) == 0 && turn == nil {
		return Outcome{}
	}
	return do(parentBill{facts, other, turn})
}

// parentBill is the effect that does so, in the state file of the parent's session.
type parentBill struct {
	facts *RunFacts
	other []Usage
	turn  *goal.Turn
}

func (c parentBill) carryOut(w *worker) Event {
	step, err := c.apply(w.store)
	if err != nil {
		return w.afterwards(warnOnce("What this Pi spends cannot be counted for the goal that started it: %v.", err))
	}
	return w.afterwards(c.facts.take(step))
}

func (c parentBill) apply(store state.Store) (goal.Step, error) {
	ref := c.facts.parent()
	// A Pi with another agent folder is none of the user's agents: the project's own tests may have started it.
	if store.Dir == "" || !paths.Exists(store.Path(ref.Key)) {
		return goal.Step{}, nil
	}
	unlock, err := store.LockSession(ref.Key)
	if err != nil {
		return goal.Step{}, err
	}
	defer unlock()
	doc, err := sessionFormat.Load(store.Path(ref.Key))
	if err != nil {
		return goal.Step{}, err
	}
	parent := &doc.Data.Goal
	if !parent.Goal.Is(&goal.Goal{Started: ref.Started}) {
		return goal.Step{}, nil // it has been cleared or replaced
	}
	for _, usage := range c.other {
		parent.BillOnce(usage.billed(), usage.Own)
	}
	var step goal.Step
	if c.turn != nil {
		step = parent.SubagentTurn(c.facts.SessionID, c.facts.InParentProcess, *c.turn)
	}
	return step, doc.Save()
}
