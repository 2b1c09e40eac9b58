package hook

import (
	"path/filepath"
	"slices"

	"pirules/goal"
	"pirules/hook/patch"
	"pirules/internal/proc"
	"pirules/internal/textfile"
	"pirules/internal/tree"
	"pirules/steering/checks"
)

// GoalTool is the model's call of one of the goal's tools.
type GoalTool struct {
	RunFacts
	Name string       `json:"name"`
	Args GoalToolArgs `json:"args"`
	// Followed says that the model's reply has more calls after this one.
	Followed bool `json:"followed"`
	// Reviewed comes with the same call again, once the host has made the review that a verdict has asked for.
	Reviewed *Reviewed `json:"reviewed"`
}

// Reviewed is the reviewer's answer, or why there is none.
type Reviewed struct {
	Text  string `json:"text"`
	Error string `json:"error"`
	Usage *Usage `json:"usage"`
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
		if e.Reviewed != nil {
			review := goal.Review{Text: e.Reviewed.Text, Error: e.Reviewed.Error, Usage: e.Reviewed.Usage.billed()}
			return e.answer(session.Goal.Reviewed(review, e.world(config, session)))
		}
		return e.beginUpdate(config, state)
	})
}

func (f *RunFacts) answer(result goal.Result, step goal.Step) Outcome {
	out := f.take(step)
	out.Result = &result
	return out
}

// update is a call of update_goal under way. It looks for weakened tests, runs the checks, and asks for the review.
// The user may change the goal during any of these.
type update struct {
	RunFacts
	goal *goal.Goal
}

func (e *GoalTool) beginUpdate(config *Config, state *State) Outcome {
	session := state.Session()
	refusal := session.Goal.Gate(e.Args.Status, e.world(config, session).Tasks())
	if refusal != nil {
		return e.answer(*refusal, goal.Step{})
	}
	u := &update{e.later(), session.Goal.Goal.Copy()}
	session.HasChecks = session.HasChecks || noteChecks(config, session) // this very reply may have added them
	switch {
	case e.Followed && (session.HasChecks || u.goal.Review != ""):
		return e.answer(goal.NotLast(), goal.Step{})
	case !session.HasChecks:
		return u.finish(nil, config, session)
	}

	scene := e.scene(config, state)
	scene.CanAsk = false // the user has been asked for trust at the start of the run, and a tool's call is no time
	machine := state.checksMachine()
	step := machine.Due(checks.OnDemand, scene)
	out := e.takeChecks(step, config, state)
	obstacle := machine.Obstacle(nil, scene)
	if obstacle != nil || step.Order == nil {
		out.Add(u.finish(goalRuns(nil, obstacle), config, session))
		return out
	}
	out.Add(u.challenge(*step.Order, e.Args.Reason))
	return out
}

// challenge refuses once if tests have been weakened, and else goes on to the checks.
func (u *update) challenge(order checks.Order, reason string) Outcome {
	return do(slowly(func(w *worker) Event {
		weakened := w.weakenedTests(u.goal, order.Checks)
		return decision{&u.Facts, func(config *Config, state *State) Outcome {
			return withGoal(&u.RunFacts, config, state, func(session *Session) Outcome {
				if !session.Goal.StillWants(u.goal) {
					return u.finish(nil, config, session)
				}
				session.Goal.NoteWeakened(weakened)
				if refusal := session.Goal.Challenge(reason); refusal != nil {
					return u.answer(*refusal, goal.Step{})
				}
				run := newChecksRun(&u.Facts, order, state)
				run.isWanted = func(machine *goal.Machine) bool { return machine.StillWants(u.goal) }
				run.then = u.afterChecks
				return do(run)
			})
		}}
	}))
}

func (u *update) afterChecks(round checks.Round, config *Config, state *State) Outcome {
	return withGoal(&u.RunFacts, config, state, func(session *Session) Outcome {
		obstacle := state.checksMachine().Obstacle(&round, u.scene(config, state))
		return u.finish(goalRuns(round.Results, obstacle), config, session)
	})
}

// goalRuns gives a round as the goal records checks: those that have passed, then the first thing that has not.
func goalRuns(results []checks.Result, obstacle *checks.Failure) []goal.CheckRun {
	var runs []goal.CheckRun
	for _, result := range results {
		if result.Passed() {
			runs = append(runs, goalRun(result))
		}
	}
	if obstacle == nil {
		return runs
	}
	result := proc.Result{Cause: obstacle.Cause, Output: obstacle.Output}
	return append(runs, goal.CheckRun{Name: obstacle.Title(), Command: obstacle.Run, Result: result})
}

func (u *update) finish(runs []goal.CheckRun, config *Config, session *Session) Outcome {
	out := u.answer(session.Goal.Finish(u.goal, runs, u.world(config, session)))
	if !session.Goal.AwaitsReview() {
		return out
	}
	out.Add(do(slowly(func(w *worker) Event {
		request := goal.ReviewOf(u.goal, w.diffForReview(u.goal), runs, u.ContextWindow)
		return w.afterwards(Outcome{Verdict: Verdict{Review: request}})
	})))
	return out
}

// goalChanges returns what has changed since a goal started, but for ignored files and the work of other sessions.
func (w *worker) goalChanges(g *goal.Goal) ([]tree.Change, error) {
	work, err := w.lookSince(g.Started)
	var changes []tree.Change
	for _, change := range work.Changes {
		if change.Author != tree.Another && !change.Ignored && change.Checkout != "" {
			change.After = change.Now
			changes = append(changes, change)
		}
	}
	return changes, err
}

func (w *worker) weakenedTests(g *goal.Goal, deciding []checks.Check) []string {
	changes, _ := w.goalChanges(g) // the round of checks reports a look that fails
	diff := goal.Diff{Project: w.config.Project, Changes: changes, Content: w.content}
	var found []string
	for _, check := range deciding {
		manifest, _ := textfile.Read(filepath.Join(check.Dir, "package.json"))
		found = append(found, diff.Weakened(check.Run, manifest)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (w *worker) diffForReview(g *goal.Goal) string {
	changes, err := w.goalChanges(g)
	if err != nil {
		return "The changes cannot be told: " + err.Error()
	}
	return patch.Text(w.config.Project.Root, patch.Compare(changes, w.content))
}
