package hook

import (
	"pirules/goal"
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
		world := e.world(config, session)
		switch {
		case e.Name == goal.GetTool:
			return e.take(session.Goal.Get(e.Now))
		case e.Name == goal.WaitTool:
			return e.take(session.Goal.Wait(e.Args.Reason, e.Args.Seconds, world))
		case e.Reviewed != nil:
			review := goal.Review{Text: e.Reviewed.Text, Error: e.Reviewed.Error, Usage: e.Reviewed.Usage.billed()}
			return e.take(session.Goal.Reviewed(review, world))
		}
		isFollowed := e.Followed && hasChecks(config, state)
		if refusal := session.Goal.Update(e.Args.Status, e.Args.Reason, isFollowed, world.Tasks()); refusal.Result != nil {
			return e.take(refusal)
		}
		return e.checkUpdate(session.Goal.Goal.Copy(), config, state)
	})
}

// checkUpdate has the checks run on which update_goal rests.
func (e *GoalTool) checkUpdate(checked *goal.Goal, config *Config, state *State) Outcome {
	machine, scene := e.checks(config, state)
	scene.CanAsk = false // the user has been asked for trust at the start of the run, and a tool's call is no time
	step := machine.Due(checks.OnDemand, scene)
	later := e.later()
	out := later.takeChecks(step, config, state, func(config *Config, state *State) Outcome {
		return withGoal(&later, config, state, func(*Session) Outcome {
			return later.finishUpdate(checked, step.Round, config, state)
		})
	})
	if step.Round == nil {
		out.Add(e.finishUpdate(checked, &checks.Round{}, config, state))
	}
	return out
}

// finishUpdate answers update_goal, or asks for its review. The user may have changed the goal while the checks ran.
func (f *RunFacts) finishUpdate(checked *goal.Goal, round *checks.Round, config *Config, state *State) Outcome {
	session := state.Session()
	machine, scene := f.checks(config, state)
	out := f.take(session.Goal.Finish(checked, goalRuns(machine.Obstacles(round, scene)), f.world(config, session)))
	if !session.Goal.AwaitsReview() {
		return out
	}
	out.Add(do(slowly(func(w *worker) Event {
		request := goal.ReviewOf(checked, w.diffForReview(checked), goalRuns(round.Results), f.ContextWindow)
		return w.afterwards(Outcome{Verdict: Verdict{Review: request}})
	})))
	return out
}
