package hook

import (
	"cmp"
	"fmt"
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
	out := billParent(&e.RunFacts, nil, &turn)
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
	machine := &session.Goal
	stop := goal.Stop{Aborted: e.Aborted, Compacting: e.Compacting}
	step, stopped := machine.Settle(stop, e.world(config, session))
	// After Esc the user is waiting for the prompt, and the host does not wait long.
	out := e.takeWithReport(step, machine.Snapshot(), e.Aborted)
	if stopped {
		out.Add(e.exitForGoal(machine.Goal))
	}
	return out
}

// exitForGoal gives a script the outcome of a goal that has stopped with nobody watching.
func (f *RunFacts) exitForGoal(g *goal.Goal) Outcome {
	switch {
	case f.HasUI:
		return Outcome{}
	case g.IsComplete():
		return exitWith(0)
	}
	return exitWith(1)
}

// Timer comes when the time in GoalView.TimerMs has passed.
type Timer struct {
	RunFacts
	// Cancelled says that the timer had to wait for a compaction, and that this was cancelled.
	Cancelled bool `json:"cancelled"`
}

func (e *Timer) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		machine := &session.Goal
		step := machine.Ring(e.Cancelled, e.world(config, session))
		out := e.takeWithReport(step, machine.Snapshot(), false)
		if step.Report != goal.NoReport {
			out.Add(e.exitForGoal(machine.Goal))
		}
		return out
	})
}

// goalCommand answers /goal.
func goalCommand(e *Command, config *Config, state *State) Outcome {
	session := state.Session()
	waitTool := e.GoalTools[goal.WaitTool]
	situation := goal.Situation{
		World:      e.world(config, session),
		Busy:       e.Busy,
		CanAsk:     e.HasUI,
		Obstacle:   cmp.Or(toolObstacle(e.GoalTools), state.Unsaved()),
		NoWaitTool: e.GoalTools != nil && waitTool != "active",
	}
	if e.Answer != NotAsked {
		situation.Answer = new(e.Answer.approves())
	}
	subject := session.Goal.Snapshot()
	step := session.Goal.Command(e.Args, situation)
	if session.Goal.Goal != nil {
		subject = session.Goal.Snapshot() // else the report is of the goal that was cleared
	}
	out := e.takeWithReport(step, subject, false)
	if fault := NotifyFault(config.Project); step.Continue && fault != "" {
		out.Add(notify(diag.Warning, fault))
	}
	if step.Level == diag.Error && !e.HasUI {
		out.Add(exitWith(1))
	}
	return out
}

// toolObstacle says why the model could not finish a goal, or returns "". It can do without wait_goal.
func toolObstacle(standings map[string]string) string {
	for _, name := range []string{goal.GetTool, goal.UpdateTool} {
		switch standings[name] {
		case "foreign":
			return fmt.Sprintf("another extension owns the tool %s. Remove that extension, then /reload", name)
		case "inactive":
			return fmt.Sprintf("the tool %s is not active, so the model could not finish. "+
				"If you use --tools, add get_goal, update_goal and wait_goal; else /reload", name)
		}
	}
	return ""
}
