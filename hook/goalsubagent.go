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

// billParent bills other usage, or a turn if there is one, in the state file of the goal that has started this session.
func (f *RunFacts) billParent(others []goal.Usage, turn *goal.Turn) Outcome {
	if f.ParentGoal == "" || len(others) == 0 && turn == nil {
		return Outcome{}
	}
	return do(slowly(func(w *worker) Event {
		ref := f.parent()
		path := w.store.Path(ref.Key)
		// A Pi with another agent folder is none of the user's agents: the project's own tests may have started it.
		if w.store.Dir == "" || !paths.Exists(path) {
			return nil
		}
		var step goal.Step
		_, err := sessionFormat.Change(w.store, path, path, 2*patience, func(parent *Session) {
			if !parent.Goal.Goal.Is(&goal.Goal{Started: ref.Started}) {
				return // it has been cleared or replaced
			}
			parent.Goal.BillOnce(others)
			if turn != nil {
				step = parent.Goal.SubagentTurn(f.SessionID, f.InParentProcess, *turn)
			}
		})
		if err != nil {
			return w.afterwards(warnOnce("What this Pi spends cannot be counted for the goal that started it: %v.", err))
		}
		return w.afterwards(f.take(step))
	}))
}
