//go:build unix

package e2e

import (
	"maps"
	"os/exec"
	"testing"
	"time"

	"pirules/goal"
	"pirules/hook"
)

// agent plays Pi and the bridge: each method sends the events that they send, with their facts and in their order,
// and returns all the verdicts joined.
type agent struct {
	checked
	facts obj
	// answers are the user's to the coming questions, and reviews the reviewer's.
	answers []string
	reviews []obj
	// sent lists the events so far, and asked the reviews.
	sent  []string
	asked []*goal.ReviewRequest
}

func newAgent(t *testing.T, entries ...string) *agent { return agentIn(newChecked(t, entries...)) }

func agentIn(c checked) *agent {
	a := &agent{checked: c, facts: obj{"sessionId": "s1", "goalEntry": nil}}
	a.restart()
	return a
}

// another starts a second Pi in the same folder.
func (a *agent) another(session string) *agent {
	other := &agent{checked: a.checked, facts: obj{"sessionId": session, "goalEntry": nil}}
	other.restart()
	return other
}

// restart starts Pi on the session, as `pi -c` does.
func (a *agent) restart() {
	a.facts["hostId"] = time.Now().String()
	a.facts["checksApart"] = true
	delete(a.facts, "promptedAt")
	a.facts["sessionRoot"] = a.send("session_start", obj{}).Setup.SessionRoot
}

func joined(verdicts ...hook.Verdict) hook.Verdict {
	var all hook.Outcome
	for _, verdict := range verdicts {
		// The bridge takes each verdict's exit status as it comes.
		if verdict.ExitCode != nil {
			all.ExitCode = nil
		}
		all.Add(hook.Outcome{Verdict: verdict})
	}
	return all.Verdict
}

func (a *agent) send(event string, fields obj) hook.Verdict {
	a.Helper()
	payload := maps.Clone(a.facts)
	maps.Copy(payload, fields)
	a.sent = append(a.sent, event)
	verdict := a.hook(event, payload)
	if verdict.Decision == hook.Ask && len(a.answers) > 0 {
		payload["answer"], a.answers = a.answers[0], a.answers[1:]
		verdict = a.hook(event, payload)
	}
	for _, entry := range verdict.Entries {
		switch entry.CustomType {
		case goal.EntryType:
			a.facts["goalEntry"] = entry.Data
		case "pi-goal-spend":
			a.facts["goalSpend"] = entry.Data
		}
	}
	return verdict
}

// withChecks follows a verdict with the event "checks", if it asks for that.
func (a *agent) withChecks(verdict hook.Verdict, fields obj) hook.Verdict {
	if verdict.ChecksDue == "" {
		return verdict
	}
	fields["when"] = verdict.ChecksDue
	return joined(verdict, a.send("checks", fields))
}

// prompt is a message of the user's.
func (a *agent) prompt() hook.Verdict {
	a.facts["promptedAt"] = time.Now().UnixMilli()
	return a.wake(true)
}

// wake is a run that an extension starts, in the user's role or not.
func (a *agent) wake(asUser bool) hook.Verdict {
	verdict := a.send("before_agent_start", obj{"asUser": asUser})
	a.facts["busy"] = true
	return verdict
}

// goal is /goal, and the start of the run that it asks for.
func (a *agent) goal(text string) hook.Verdict {
	verdict := a.withChecks(a.send("command", goalCommand(text)), obj{})
	if verdict.Decision != hook.Continue {
		return verdict
	}
	a.facts["promptedAt"] = time.Now().UnixMilli()
	return joined(verdict, a.wake(false))
}

func (a *agent) endTurn(turn, checks obj) hook.Verdict {
	return a.withChecks(a.send("turn_end", turn), checks)
}

// call is a turn with one call, which has the given effect.
func (a *agent) call(call obj, effect func()) hook.Verdict {
	a.Helper()
	a.expect(a.send("tool_call", call), hook.Allow)
	effect()
	return a.endTurn(obj{"calls": []obj{call}}, obj{})
}

func (a *agent) edit(name, text string) hook.Verdict {
	a.Helper()
	call := obj{"toolName": "write", "input": obj{"path": name, "content": text}}
	return a.call(call, func() { a.write(name, text) })
}

// sh is a turn that runs a script in the repository.
func (a *agent) sh(script string) hook.Verdict {
	a.Helper()
	return a.call(bashCall(script), func() {
		const git = `git() { command git -c user.name=T -c user.email=t@example.com "$@"; }; `
		shell := exec.Command("sh", "-ec", git+script)
		shell.Dir, shell.Env = a.repo, a.env
		if output, err := shell.CombinedOutput(); err != nil {
			a.Fatalf("%s: %v\n%s", script, err, output)
		}
	})
}

// tool is a turn that calls one of the goal's tools.
func (a *agent) tool(fields obj) hook.Verdict {
	a.Helper()
	var answer hook.Verdict
	call := obj{"toolName": fields["name"], "input": fields["args"]}
	ended := a.call(call, func() {
		answer = a.send("tool", fields)
		if answer.Review != nil && len(a.reviews) > 0 {
			a.asked = append(a.asked, answer.Review)
			fields["reviewed"], a.reviews = a.reviews[0], a.reviews[1:]
			answer = a.send("tool", fields)
		}
	})
	return joined(answer, ended)
}

func (a *agent) complete(reason ...string) hook.Verdict {
	a.Helper()
	args := obj{"status": "complete"}
	for _, text := range reason {
		args["reason"] = text
	}
	return a.tool(obj{"name": "update_goal", "args": args})
}

// stop is a reply with no calls. The run goes on if the verdict says so.
func (a *agent) stop() hook.Verdict {
	return joined(a.endTurn(obj{"calls": []obj{}, "text": "Done."}, obj{}), a.send("agent_before_settle", obj{}))
}

func (a *agent) settle() hook.Verdict {
	a.facts["busy"] = false
	return a.send("agent_settled", obj{})
}

// finish is the last reply of a run, and its end.
func (a *agent) finish() hook.Verdict { return joined(a.stop(), a.settle()) }

// escape is Esc while the model answers.
func (a *agent) escape() hook.Verdict {
	ended := a.endTurn(obj{"calls": []obj{}, "outcome": "aborted"}, obj{})
	a.facts["busy"] = false
	return joined(ended, a.send("agent_settled", obj{"aborted": true}))
}
