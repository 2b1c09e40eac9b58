package hook

import (
	"pirules/goal"
	"pirules/internal/proc"
	"pirules/steering/checks"
)

// checksBeforeGoal runs the project's checks for update_goal, and then the goal's own if they have all passed.
func checksBeforeGoal(own checkGoal, config *Config, state *State) Outcome {
	if !mayHaveChecks(config, state) {
		return do(own)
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
	run.watch = own.stopIfUnwanted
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
		refused := &goalChecked{RunFacts: own.facts, goal: own.goal, runs: next.earlier}
		return refused.decide(config, state)
	}
	out.Add(do(run))
	return out
}

// goalRuns gives a round as the goal records checks: those that have passed, then the first thing that has not.
func goalRuns(round checks.Round, inForce []checks.Check) []goal.CheckRun {
	var runs []goal.CheckRun
	for _, result := range round.Results {
		if result.Passed() {
			runs = append(runs, goal.CheckRun{Command: result.Check.Run})
		}
	}
	const all = "pirules check"
	failures := round.Records.Failures(inForce)
	switch {
	case round.Interrupted:
		result := proc.Result{Cause: "was interrupted", Interrupted: true}
		return append(runs, goal.CheckRun{Command: all, Result: result})
	case round.Err != nil:
		result := proc.Result{Cause: "could not tell which files have changed", Output: round.Err.Error()}
		return append(runs, goal.CheckRun{Command: all, Result: result})
	case len(failures) > 0:
		result := proc.Result{Cause: failures[0].Cause, Output: failures[0].Output}
		return append(runs, goal.CheckRun{Command: failures[0].Run, Result: result})
	}
	return runs
}
