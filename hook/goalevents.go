package hook

import (
	"cmp"
	"slices"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// This file holds the goal's part of each event of a run, its timer, and /goal.

func goalAtTurnEnd(e *TurnEnd, config *Config, session *Session) Outcome {
	machine := &session.Goal
	turn := goal.Turn{
		Usage:     e.Usage.billed(),
		Text:      e.Text,
		Failed:    e.Outcome.orCompleted() != completed,
		CutOff:    e.CutOff,
		Prompted:  e.Prompted,
		Notified:  e.Notified,
		Continues: e.continues(),
		Took:      machine.SinceLastEvent(e.Now),
	}
	if e.ToolMs != nil {
		turn.Took = milliseconds(*e.ToolMs)
	}
	out := e.billParent(nil, &turn)
	if machine.Goal != nil {
		turn.Calls = goalCalls(e.Calls)
	}
	out.Add(e.take(machine.TurnEnd(turn, e.world(config, session))))
	return out
}

func goalCalls(finished []FinishedCall) []goal.Call {
	isParent := map[string]bool{}
	for _, call := range finished {
		isParent[call.ParentID] = call.ParentID != ""
	}
	var calls []goal.Call
	for _, call := range finished {
		// A script's work is the calls that it makes.
		if isParent[call.ID] {
			continue
		}
		done := goal.Call{
			Tool:   call.ToolName,
			Input:  call.Input,
			Output: cmp.Or(call.OutputDigest, call.Output),
			Failed: call.IsError,
		}
		if call.Call != nil && call.Call.Kind != toolcall.Shell {
			done.Edits = slices.ContainsFunc(call.Call.Files, func(file shell.File) bool { return file.Use.Changes() })
		}
		if call.Call != nil && !call.Call.Background {
			done.Slept = call.Call.Script.Sleeps()
		}
		calls = append(calls, done)
	}
	return calls
}

func goalAfterCompaction(e *Compacted, config *Config, session *Session) Outcome {
	session.Goal.Bill(e.Usage.billed())
	return e.take(goal.Step{Prompt: session.Goal.AfterCompaction(e.world(config, session))})
}

func goalBeforeSettle(e *BeforeSettle, config *Config, session *Session) Outcome {
	stop := goal.Stop{Queued: e.Queued, Compacting: e.Compacting}
	switch e.Outcome.orCompleted() {
	case completed:
	case "aborted":
		stop.Aborted = true
	default:
		stop.Failure = &e.Error
	}
	return e.take(session.Goal.BeforeSettle(stop, e.world(config, session)))
}

// cutShortByGoal reports a run that ends because its goal was stopped, or waits. Nothing else may continue it.
func cutShortByGoal(session *Session) bool {
	machine := &session.Goal
	return machine.Run.Involved && !machine.Goal.IsComplete()
}

func goalSettled(e *Settled, config *Config, session *Session) Outcome {
	e.isHurried = e.Aborted
	stop := goal.Stop{Aborted: e.Aborted, Compacting: e.Compacting}
	return e.take(session.Goal.Settle(stop, e.world(config, session)))
}

// Timer comes when the time in GoalView.TimerMs has passed.
type Timer struct {
	RunFacts
	// Cancelled says that the timer had to wait for a compaction, and that this was cancelled.
	Cancelled bool `json:"cancelled"`
}

func (e *Timer) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		return e.take(session.Goal.Ring(e.Cancelled, e.world(config, session)))
	})
}

// goalCommand answers /goal.
func goalCommand(e *Command, config *Config, state *State) Outcome {
	session := state.Session()
	step := session.Goal.Command(e.Args, goal.Situation{
		World:   e.world(config, session),
		Busy:    e.Busy,
		CanAsk:  e.HasUI,
		Answer:  e.Answer.given(),
		Tools:   e.GoalTools,
		Unsaved: state.Unsaved(),
	})
	out := e.take(step)
	if fault := NotifyFault(config.Project); step.Continue && fault != "" {
		out.Add(notify(diag.Warning, fault))
	}
	return out
}

// given returns whether the user approves, or nil if they have not been asked.
func (a Answer) given() *bool {
	if a == NotAsked {
		return nil
	}
	return new(a.approves())
}
