package hook

import (
	"fmt"
	"strings"
	"time"

	"pirules/goal"
	"pirules/internal/proc"
	"pirules/steering/checks"
)

// allChecks stands, in a goal's report, for a failure that is no one check's.
const allChecks = "pirules check"

// checksBeforeGoal runs the project's checks for update_goal, and then the goal's own if they have all passed.
func checksBeforeGoal(own checkGoal, config *Config, state *State) Outcome {
	if !state.Session().HasChecks {
		return do(own)
	}
	lost := lostChecks(config, loadChecks(config), state.checksMemory())
	if len(lost) > 0 {
		return own.refuse([]goal.CheckRun{lostRun(lost)}, config, state)
	}
	// The user has been asked for trust at the start of the run, and a tool's call is no time to ask.
	unattended := own.facts.Facts
	unattended.HasUI = false
	inForce, out := checksToRun(&unattended, config, state)
	if len(inForce) == 0 {
		out.Add(do(own))
		return out
	}
	run := newChecksRun(&own.facts.Facts, state, inForce, checks.OnDemand)
	run.isWanted = own.isWanted
	run.then = func(round checks.Round, config *Config, state *State) Outcome {
		next := own
		next.earlier = goalRuns(round, inForce)
		failed := len(next.earlier) > 0 && !next.earlier[len(next.earlier)-1].Passed()
		if !failed {
			return do(next)
		}
		for _, failure := range state.checksMemory().Records.Failures(inForce) {
			failure.Retry = true
		}
		return own.refuse(next.earlier, config, state)
	}
	out.Add(do(run))
	return out
}

// refuse answers update_goal without the goal's own checks, since the last of the project's has failed.
func (c checkGoal) refuse(runs []goal.CheckRun, config *Config, state *State) Outcome {
	refused := &goalChecked{RunFacts: c.facts, goal: c.goal, runs: runs}
	return refused.decide(config, state)
}

func lostRun(files []string) goal.CheckRun {
	advice := fmt.Sprintf("The checks in %s were changed or removed during the goal, and the user has not agreed "+
		"to that. Put them back as they were, or ask the user and wait for the answer.", strings.Join(files, ", "))
	return goal.CheckRun{Command: allChecks, Result: proc.Result{Cause: "was changed or removed", Output: advice}}
}

// fileRound writes the checks that have run between a goal's turns into its report.
func fileRound(round checks.Round, machine *goal.Machine, now time.Time) Outcome {
	if !machine.Run.Involved || machine.Goal == nil || len(round.Results) == 0 {
		return Outcome{}
	}
	for _, result := range round.Results {
		machine.NoteCheck(goal.CheckRun{Command: result.Check.Run, Result: result.Result}, now)
	}
	return do(fileNews(machine.TakeNews()))
}

// goalRuns gives a round as the goal records checks: those that have passed, then the first thing that has not.
func goalRuns(round checks.Round, inForce []checks.Check) []goal.CheckRun {
	var runs []goal.CheckRun
	for _, result := range round.Results {
		if result.Passed() {
			runs = append(runs, goal.CheckRun{Command: result.Check.Run})
		}
	}
	failures := round.Records.Failures(inForce)
	switch {
	case round.Interrupted:
		result := proc.Result{Cause: "was interrupted", Interrupted: true}
		return append(runs, goal.CheckRun{Command: allChecks, Result: result})
	case round.Err != nil:
		result := proc.Result{Cause: "could not tell which files have changed", Output: round.Err.Error()}
		return append(runs, goal.CheckRun{Command: allChecks, Result: result})
	case len(failures) > 0:
		result := proc.Result{Cause: failures[0].Cause, Output: failures[0].Output}
		return append(runs, goal.CheckRun{Command: failures[0].Run, Result: result})
	}
	return runs
}
