package hook

import (
	"context"
	"sync"
	"time"

	"pirules/goal"
	"pirules/internal/proc"
	"pirules/internal/tree"
	"pirules/state/checkpoint"
	"pirules/steering/builtin"
	"pirules/steering/checks"
)

// This file holds the effect that runs a round of checks, with no lock held.

// slowly is an effect that needs no type of its own.
type slowly func(*worker) Event

func (s slowly) carryOut(w *worker) Event { return s(w) }

// decision is the result of such an effect.
type decision struct {
	*Facts
	then func(*Config, *State) Outcome
}

func (d decision) decide(config *Config, state *State) Outcome { return d.then(config, state) }

// checksRun is the effect that carries out an order of the checks' machine.
type checksRun struct {
	facts *Facts
	order checks.Order
	// goal is that whose completion rests on the round, or nil.
	goal *goal.Goal
	// isWanted, if it is set, is asked throughout whether the session's goal still needs the checks.
	isWanted func(*goal.Machine) bool
	// then, if it is set, decides what follows once the machine has taken the round in.
	then func(checks.Round, *Config, *State) Outcome
}

func newChecksRun(facts *Facts, order checks.Order, state *State) checksRun {
	run := checksRun{facts: facts, order: order}
	machine := &state.Session().Goal
	if machine.IsActive() && state.Unsaved() == "" {
		run.isWanted = (*goal.Machine).IsActive
	}
	if order.Completes {
		run.goal = machine.Goal.Copy()
	}
	return run
}

func (c checksRun) carryOut(w *worker) Event {
	// One context spans all the steps, so that Esc is not lost between two of them.
	ctx, stop := untilHostLeaves()
	defer stop()
	if c.isWanted != nil {
		go w.stopUnless(ctx, stop, c.isWanted)
	}
	masks := sync.OnceValue(func() *builtin.Masks { return w.config.Masks(MaskRequest{}) })
	runner := checks.Runner{
		Project:   w.config.Project,
		WorkSince: w.lookSince,
		Execute: func(text string, job proc.Job) (result proc.Result) {
			job.Shell = c.facts.Shell
			w.asSession(func() {
				w.announce(text, job.Timeout+checkpoint.LookLimit)
				result = proc.Run(ctx, job)
			})
			result.Output = masks().Apply(result.Output)
			return result
		},
	}
	round := runner.Run(c.order)
	var weakened []string
	judgesGoal := c.goal != nil && !round.Interrupted && round.Work.ID != c.order.Unless
	if judgesGoal {
		weakened = w.weakenedTests(c.goal, c.order.Checks)
	}

	return decision{c.facts, func(config *Config, state *State) Outcome {
		machine := &state.Session().Goal
		out := c.facts.takeChecks(state.checksMachine().Ran(round), config, state)
		if judgesGoal && machine.Goal.Is(c.goal) {
			machine.NoteWeakened(weakened)
		}
		// update_goal records its own round, and must be answered even if that is unfinished.
		forUpdateGoal := round.Moment == checks.OnDemand
		if !forUpdateGoal && round.Moment != checks.AtStart {
			out.Add(fileRound(round, machine, c.facts.Now))
		}
		if c.then != nil && (forUpdateGoal || !round.Interrupted) {
			out.Add(c.then(round, config, state))
		}
		return out
	}}
}

// lookSince is workSince, announced to the host.
func (w *worker) lookSince(moment time.Time) (tree.Work, error) {
	w.announce("Looking for changed files", checkpoint.LookLimit)
	return w.workSince(moment)
}

// stopUnless ends a check once the user has paused, cleared or changed the goal that wanted it. Pi would wait for it.
func (w *worker) stopUnless(ctx context.Context, stop context.CancelFunc, isWanted func(*goal.Machine) bool) {
	const interval = 250 * time.Millisecond
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		session := NewState(w.config.Project, w.facts).Peek()
		if !isWanted(&session.Goal) {
			stop()
		}
	}
}

// fileRound writes the checks that have run between a goal's turns into its report.
func fileRound(round checks.Round, machine *goal.Machine, now time.Time) Outcome {
	if !machine.Run.Involved || machine.Goal == nil || len(round.Results) == 0 {
		return Outcome{}
	}
	for _, run := range goalRuns(round.Results) {
		machine.NoteCheck(run, now)
	}
	return do(fileNews(machine.TakeNews()))
}

// goalRuns gives results as a goal records them. It knows its own checks by their commands.
func goalRuns(results []checks.Result) []goal.CheckRun {
	var runs []goal.CheckRun
	for _, result := range results {
		run := goal.CheckRun{Command: result.Run, Result: proc.Result{Cause: result.Cause, Output: result.Output}}
		if result.Name != "" || result.Where != "" {
			run.Name = result.Label()
		}
		runs = append(runs, run)
	}
	return runs
}
