package hook

import "pirules/goal"

// GoalTool is the model's call of one of the goal's tools.
type GoalTool struct {
	RunFacts
	Name string       `json:"name"`
	Args GoalToolArgs `json:"args"`
}

// GoalToolArgs holds the arguments of all the goal's tools.
type GoalToolArgs struct {
	Status string `json:"status"`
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
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		if e.Name == "get_goal" {
			return answerTool(session.Goal.Get(e.Now))
		}
		refusal := session.Goal.Gate(e.Args.Status, taskReader(config, session)())
		if refusal != nil {
			return answerTool(*refusal)
		}
		return do(checkGoal{facts: e.RunFacts, goal: *session.Goal.Goal})
	})
}

func answerTool(result goal.Result) Outcome { return Outcome{Verdict: Verdict{Result: &result}} }

// checkGoal is the effect that runs a goal's checks.
type checkGoal struct {
	facts RunFacts
	goal  goal.Goal
}

func (c checkGoal) carryOut(w *worker) Event {
	result := &goalChecked{RunFacts: c.facts, goal: c.goal}
	result.OtherUsage = nil // it has been billed
	for _, command := range c.goal.Checks {
		ctx, stop := w.begin("Checking the goal: "+command, goal.CheckTimeout)
		result.failure = goal.RunChecks(ctx, w.config.Project.Dir, []string{command}, goal.CheckTimeout)
		stop()
		if result.failure != nil {
			break
		}
	}
	return result
}

// goalChecked is the result of a goal's checks. The user may have changed the goal while they ran.
type goalChecked struct {
	RunFacts
	goal    goal.Goal
	failure *goal.Failure
}

func (e *goalChecked) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		result, step := session.Goal.Finish(&e.goal, taskReader(config, session)(), e.failure, e.Now)
		out := answerTool(result)
		out.Add(takeStep(step))
		return out
	})
}
