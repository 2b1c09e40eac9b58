package hook

import (
	"context"
	"time"

	"pirules/goal"
	"pirules/internal/proc"
)

// GoalTool is the model's call of one of the goal's tools.
type GoalTool struct {
	RunFacts
	Name string       `json:"name"`
	Args GoalToolArgs `json:"args"`
	// Followed says that the model's reply has more calls after this one.
	Followed bool `json:"followed"`
}

// GoalToolArgs holds the arguments of all the goal's tools.
type GoalToolArgs struct {
	Status  string  `json:"status"`
	Reason  string  `json:"reason"`
	Seconds float64 `json:"seconds"`
}

// GoalToolNames lists the goal's tools.
func GoalToolNames() []string {
	var names []string
	for _, tool := range goal.Tools() {
		names = append(names, tool.Name)
	}
	return names
}

func (e *GoalTool) decide(config *Config, state *State) Outcome {
	e.overlaps = true
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		switch e.Name {
		case goal.GetTool:
			return e.answer(session.Goal.Get(e.Now), goal.Step{})
		case goal.WaitTool:
			return e.answer(session.Goal.Wait(e.Args.Reason, e.Args.Seconds, e.world(config, session)))
		}
		return e.beginUpdate(config, state)
	})
}

func (f *RunFacts) answer(result goal.Result, step goal.Step) Outcome {
	out := f.take(step)
	out.Result = &result
	return out
}

// beginUpdate is the part of update_goal that comes before the checks.
func (e *GoalTool) beginUpdate(config *Config, state *State) Outcome {
	session := state.Session()
	refusal := session.Goal.Gate(e.Args.Status, e.world(config, session).Tasks())
	if refusal != nil {
		return e.answer(*refusal, goal.Step{})
	}
	checked := session.Goal.Goal.Copy()
	session.HasChecks = session.HasChecks || hasChecks(config) // this very reply may have added them
	runsChecks := len(checked.Checks) > 0 || session.HasChecks
	if e.Followed && runsChecks {
		return e.answer(goal.NotLast(), goal.Step{})
	}
	return checksBeforeGoal(checkGoal{facts: e.later(), goal: checked}, config, state)
}

// checkGoal is the effect that runs a goal's checks, up to the first that fails.
type checkGoal struct {
	facts RunFacts
	goal  *goal.Goal
	// earlier holds the project's checks, which have passed.
	earlier []goal.CheckRun
}

func (c checkGoal) carryOut(w *worker) Event {
	result := &goalChecked{RunFacts: c.facts, goal: c.goal, runs: c.earlier}
	for _, command := range c.goal.Checks {
		run := goal.CheckRun{Command: command, Result: c.run(w, command)}
		result.runs = append(result.runs, run)
		if !run.Passed() {
			break
		}
	}
	return result
}

func (c checkGoal) run(w *worker, command string) proc.Result {
	ctx, stop := w.begin("Checking the goal: "+command, goal.CheckTimeout)
	defer stop()
	go w.stopUnless(ctx, stop, c.isWanted)
	job := proc.Job{Shell: c.facts.Shell, Dir: w.config.Project.Dir, Command: command, Timeout: goal.CheckTimeout}
	return proc.Run(ctx, job)
}

func (c checkGoal) isWanted(machine *goal.Machine) bool { return machine.StillWants(c.goal) }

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

// goalChecked is the result of a goal's checks. The user may have changed the goal while they ran.
type goalChecked struct {
	RunFacts
	goal *goal.Goal
	runs []goal.CheckRun
}

func (e *goalChecked) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		return e.answer(session.Goal.Finish(e.goal, e.runs, e.world(config, session)))
	})
}
