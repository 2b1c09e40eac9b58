package hook

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pirules/goal"
	"pirules/internal/diag"
)

// This file holds the goal's part of each event of a run, and /goal.

func goalAtTurnEnd(e *TurnEnd, config *Config, session *Session) Outcome {
	machine := &session.Goal
	var out Outcome
	believed, _ := goal.ParseEntry(e.GoalEntry)
	believedActive := believed != nil && believed.Status == goal.Active
	if believedActive && !machine.Running() && !e.halting {
		notice := "Another Pi has opened this session.\n" + machine.Report()
		out.Add(takeStep(goal.Step{Stop: true, Level: diag.Warning, Notice: notice}))
		out.Add(record(goal.EntryType, machine.Entry()))
	}
	out.Add(takeStep(machine.TurnEnd(e.turn(), taskReader(config, session), e.Now)))
	return out
}

func (e *TurnEnd) turn() goal.Turn {
	turn := goal.Turn{
		Usage:     e.Usage.billed(),
		Text:      e.Text,
		Prompted:  e.Prompted,
		Continues: e.continues(),
		Failed:    e.Outcome.orCompleted() != completed,
	}
	isParent := map[string]bool{}
	for _, call := range e.Calls {
		isParent[call.ParentID] = call.ParentID != ""
	}
	for _, call := range e.Calls {
		// A script's work is the calls that it makes.
		if isParent[call.ID] {
			continue
		}
		done := goal.Call{Tool: call.ToolName, Input: call.Input, Output: call.Output, Failed: call.IsError}
		if call.Call != nil {
			done.Slept = call.Call.Script.Sleeps()
		}
		turn.Calls = append(turn.Calls, done)
	}
	return turn
}

func goalAfterCompaction(e *Compacted, config *Config, session *Session) Outcome {
	session.Goal.Bill(e.Usage.billed())
	return takeStep(goal.Step{Prompt: session.Goal.AfterCompaction(taskReader(config, session))})
}

func goalBeforeSettle(e *BeforeSettle, config *Config, session *Session) Outcome {
	ending := string(e.Outcome.orCompleted())
	return takeStep(session.Goal.BeforeSettle(ending, e.Queued, taskReader(config, session), e.Now))
}

// cutShortByGoal reports a run that ends because its goal was stopped. Nothing else may continue it.
func cutShortByGoal(session *Session) bool {
	machine := &session.Goal
	isComplete := machine.Goal != nil && machine.Goal.Status == goal.Complete
	return machine.Run.Involved && !isComplete
}

func goalSettled(e *Settled, config *Config, session *Session) Outcome {
	machine := &session.Goal
	step, involved := machine.Settle(e.Aborted, taskReader(config, session), e.Now)
	if !involved || e.HasUI {
		return takeStep(step)
	}
	// With nobody watching, a script needs the outcome.
	step.Level = diag.Info
	step.Notice = machine.Report()
	out := takeStep(step)
	if machine.Goal != nil && machine.Goal.Status == goal.Complete {
		out.Add(exitWith(0))
	} else {
		out.Add(exitWith(1))
	}
	return out
}

// goalCommand answers /goal.
func goalCommand(e *Command, config *Config, state *State) Outcome {
	session := state.Session()
	situation := goal.Situation{
		Now:      e.Now,
		Busy:     e.Busy,
		CanAsk:   e.HasUI,
		Obstacle: cmp.Or(toolObstacle(e.GoalTools), state.Unsaved()),
		Tasks:    taskReader(config, session),
	}
	if e.Answer != NotAsked {
		situation.Answer = new(e.Answer.approves())
	}
	step := session.Goal.Command(e.Args, situation)
	out := takeStep(step)
	if step.Level == diag.Error && !e.HasUI {
		out.Add(exitWith(1))
	}
	return out
}

// toolObstacle says why the model could not use the goal's tools, or returns "".
func toolObstacle(standings map[string]string) string {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(standings))) {
		switch standings[name] {
		case "foreign":
			return fmt.Sprintf("another extension owns the tool %s. Remove that extension, then /reload", name)
		case "inactive":
			return fmt.Sprintf("the tool %s is not active, so the model could not finish. "+
				"If you use --tools, add get_goal and update_goal; else /reload", name)
		}
	}
	return ""
}
