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

// afterRound decides what follows once the machine has taken a round in.
type afterRound func(*Config, *State) Outcome

// runChecks is the effect that runs a round which the machine has ordered. Then may be nil.
func (f *Facts) runChecks(round *checks.Round, state *State, then afterRound) slowly {
	g := state.Session().Goal.OfRun().Copy()
	isForUpdate := round.Moment == checks.OnDemand
	isWatched := (state.Session().Goal.IsActive() || isForUpdate) && state.Unsaved() == ""
	return func(w *worker) Event {
		// One context spans all the steps, so that Esc is not lost between two of them.
		ctx, stop := untilHostLeaves()
		defer stop()
		if isWatched {
			go w.stopUnlessWanted(ctx, stop, g, isForUpdate)
		}
		round.Run(w.checksRunner(ctx))
		var weakened []string
		judgesGoal := g != nil && round.Completes && !round.Interrupted && !round.Skipped
		if judgesGoal {
			weakened = w.weakenedTests(g, round.Checks)
		}

		return decision{f, func(config *Config, state *State) Outcome {
			out := f.takeChecks(state.checksMachine().Ran(round), config, state, nil)
			machine := &state.Session().Goal
			if machine.Goal.Is(g) && round.Moment != checks.AtStart {
				if judgesGoal {
					machine.NoteWeakened(weakened)
				}
				machine.NoteChecks(f.Now, goalRuns(round.Results)...)
				out.Add(fileNews(machine))
			}
			// update_goal must be answered even if its round is unfinished.
			if then != nil && (isForUpdate || !round.Interrupted) {
				out.Add(then(config, state))
			}
			return out
		}}
	}
}

func (w *worker) checksRunner(ctx context.Context) checks.Runner {
	masks := sync.OnceValue(func() *builtin.Masks { return w.config.Masks(MaskRequest{}) })
	timeline := w.config.timeline()
	return checks.Runner{
		Project: w.config.Project,
		WorkSince: func(moment time.Time) (tree.Work, error) {
			w.announce("Looking for changed files", checkpoint.LookLimit)
			return timeline.Work(moment, checkpoint.Options{})
		},
		Execute: func(text string, job proc.Job) (result proc.Result) {
			job.Shell = w.facts.Shell
			// What a check changes counts as the session's.
			timeline.Do(timeline.CheckoutsSinceMessage(), func() {
				w.announce(text, job.Timeout+checkpoint.LookLimit)
				result = proc.Run(ctx, job)
			})
			result.Output = masks().Apply(result.Output)
			return result
		},
	}
}

// stopUnlessWanted ends a check once the user has paused, cleared or changed its goal. Pi would wait for it.
func (w *worker) stopUnlessWanted(ctx context.Context, stop context.CancelFunc, g *goal.Goal, isForUpdate bool) {
	const interval = 250 * time.Millisecond
	for time.Sleep(interval); ctx.Err() == nil; time.Sleep(interval) {
		machine := NewState(w.config.Project, w.facts).Peek().Goal
		isWanted := machine.IsActive() && machine.Goal.Is(g)
		if isForUpdate {
			isWanted = machine.StillWants(g)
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
