package hook

import (
	"context"
	"sync"
	"time"

	"pirules/goal"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/internal/tree"
	"pirules/state/checkpoint"
	"pirules/steering/builtin"
	"pirules/steering/checks"
)

// This file holds the effect that runs a round of checks, with no lock held.

// afterRound decides what follows once the machine has taken a round in.
type afterRound func(checks.Round, *Config, *State) Outcome

// checksRun is the effect that carries out an order of the checks' machine.
type checksRun struct {
	facts *Facts
	order checks.Order
	// goal is the run's, or nil. With isWatched, the round ends once the user has paused, cleared or changed it.
	goal      *goal.Goal
	isWatched bool
	then      afterRound // or nil
}

func (c checksRun) carryOut(w *worker) Event {
	// One context spans all the steps, so that Esc is not lost between two of them.
	ctx, stop := untilHostLeaves()
	defer stop()
	if c.isWatched {
		go c.stopUnlessWanted(ctx, stop, w.config.Project)
	}
	masks := sync.OnceValue(func() *builtin.Masks { return w.config.Masks(MaskRequest{}) })
	timeline := w.config.timeline()
	runner := checks.Runner{
		Project: w.config.Project,
		WorkSince: func(moment time.Time) (tree.Work, error) {
			w.announce("Looking for changed files", checkpoint.LookLimit)
			return timeline.Work(moment, checkpoint.Options{})
		},
		Execute: func(text string, job proc.Job) (result proc.Result) {
			job.Shell = c.facts.Shell
			// What a check changes counts as the session's.
			timeline.Do(timeline.CheckoutsSinceMessage(), func() {
				w.announce(text, job.Timeout+checkpoint.LookLimit)
				result = proc.Run(ctx, job)
			})
			result.Output = masks().Apply(result.Output)
			return result
		},
	}
	round := runner.Run(c.order)
	var weakened []string
	judgesGoal := c.goal != nil && c.order.Completes && !round.Interrupted && round.Work.ID != c.order.Unless
	if judgesGoal {
		weakened = w.weakenedTests(c.goal, c.order.Checks)
	}

	return decision{c.facts, func(config *Config, state *State) Outcome {
		out := c.facts.takeChecks(state.checksMachine().Ran(round), config, state, nil)
		machine := &state.Session().Goal
		if machine.Goal.Is(c.goal) && round.Moment != checks.AtStart {
			if judgesGoal {
				machine.NoteWeakened(weakened)
			}
			machine.NoteChecks(c.facts.Now, goalRuns(round.Results)...)
			out.Add(fileNews(machine))
		}
		// update_goal must be answered even if its round is unfinished.
		if c.then != nil && (round.Moment == checks.OnDemand || !round.Interrupted) {
			out.Add(c.then(round, config, state))
		}
		return out
	}}
}

// stopUnlessWanted ends a check once the user has paused, cleared or changed its goal. Pi would wait for it.
func (c checksRun) stopUnlessWanted(ctx context.Context, stop context.CancelFunc, p *project.Project) {
	const interval = 250 * time.Millisecond
	for time.Sleep(interval); ctx.Err() == nil; time.Sleep(interval) {
		machine := NewState(p, c.facts).Peek().Goal
		isWanted := machine.IsActive() && machine.Goal.Is(c.goal)
		if c.order.Moment == checks.OnDemand {
			isWanted = machine.StillWants(c.goal)
		}
		if !isWanted {
			stop()
		}
	}
}

// goalRuns gives results as a goal records them. It knows its own checks by their commands.
func goalRuns(results []checks.Result) []goal.CheckRun {
	var runs []goal.CheckRun
	for _, result := range results {
		run := goal.CheckRun{Command: result.Run, Cause: result.Cause, Output: result.Output}
		if result.Name != "" || result.Where != "" {
			run.Name = result.Label()
		}
		runs = append(runs, run)
	}
	return runs
}
