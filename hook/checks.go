package hook

import (
	"cmp"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/toolcall"
	"pirules/state"
	"pirules/steering/checks"
)

// This file holds the checks' part of each event of a run.
//
// Pi lets Esc reach a turn's end, but not agent_before_settle. The checks therefore run after the model's last reply,
// and agent_before_settle acts on what they have found. It runs them itself only if that has not happened.

var checksFormat = state.Format[checks.Memory]{Version: 1}

// checksMemory locks what the session knows about its checks, and returns it to be changed.
// It has a file of its own, which a project with no checks never gets.
func (s *State) checksMemory() *checks.Memory {
	if s.checks == nil {
		s.Session()
		s.checks, _ = open(s, checksFormat, s.store.Path(s.key)+".checks")
	}
	return s.checks
}

// checksInRun is checksMemory for an event in mid-run. Checks that were added since have missed the run's start.
func checksInRun(facts *Facts, state *State) *checks.Memory {
	memory := state.checksMemory()
	if memory.Phase == checks.Idle {
		memory.Begin(promptedAt(facts, state))
		memory.Phase = checks.Working
	}
	return memory
}

// noteChecks records whether the project has checks, for an event that reads the config files anyway.
func noteChecks(config *Config, session *Session) bool {
	session.HasChecks = hasChecks(config)
	return session.HasChecks
}

// mayHaveChecks spares the events at a run's end from reading the config files of a project that has no checks.
func mayHaveChecks(config *Config, state *State) bool {
	if state.Session().HasChecks {
		return true
	}
	mayHaveForgotten := state.Unsaved() != "" || state.lost
	return mayHaveForgotten && hasChecks(config)
}

// checksStandDown reports a run whose goal is paused, waiting or out of budget. Nothing may continue it.
func checksStandDown(session *Session) bool {
	return cutShortByGoal(session) && !session.Goal.IsActive()
}

// checksAtRunStart asks for trust while the user is still there, and notes the state of the project's files.
func checksAtRunStart(e *RunStart, config *Config, state *State) Outcome {
	session := state.Session()
	if !noteChecks(config, session) {
		return Outcome{}
	}
	inForce, out := checksToRun(&e.Facts, config, state)
	if out.Decision == Ask {
		return out
	}
	memory := state.checksMemory()
	out.Add(tellRewrites(memory))

	woken := e.PromptedAt != 0 && e.PromptedAt == memory.PromptedAt
	resumedAfterCrash := memory.Phase != checks.Idle && session.Goal.IsActive()
	memory.Phase = checks.Working
	memory.Retries = 0
	if woken || resumedAfterCrash {
		return out
	}
	memory.Begin(e.Now)
	if len(inForce) > 0 && state.Unsaved() == "" {
		out.Add(do(takeSnapshot{facts: &e.Facts, started: e.Now}))
	}
	return out
}

// checksAtTurnEnd has the checks run that the turn may have made due.
func checksAtTurnEnd(e *TurnEnd, config *Config, state *State) Outcome {
	if e.continues() {
		return checksBetweenTurns(e, config, state)
	}
	mayStop := e.Outcome.orCompleted() == completed && !checksStandDown(state.Session())
	// Without state the results would not reach agent_before_settle.
	if e.ChecksApart && mayStop && mayHaveChecks(config, state) && state.Unsaved() == "" {
		return Outcome{Verdict: Verdict{ChecksDue: checks.AtStop}}
	}
	return Outcome{}
}

func checksBetweenTurns(e *TurnEnd, config *Config, state *State) Outcome {
	if !noteChecks(config, state.Session()) {
		return Outcome{}
	}
	memory := checksInRun(&e.Facts, state)
	memory.Phase = checks.Working
	out := tellRewrites(memory)

	mayHaveEdited := e.Calls == nil || slices.ContainsFunc(e.Calls, FinishedCall.mayChangeFiles)
	if !mayHaveEdited || checksStandDown(state.Session()) || !loadChecks(config).hasEditChecks() {
		return out
	}
	if e.ChecksApart {
		out.ChecksDue = checks.AfterEdit
		return out
	}
	// A question would have the host send the turn again, and so bill it twice.
	unattended := e.Facts
	unattended.HasUI = false
	out.Add((&ChecksDue{Facts: unattended, When: checks.AfterEdit}).decide(config, state))
	return out
}

// mayChangeFiles is true of any script or unknown tool, since what they change need not be named in the call.
func (c FinishedCall) mayChangeFiles() bool {
	return c.Call != nil && c.Call.Kind != toolcall.Read && c.Call.Kind != toolcall.Search
}

// ChecksDue follows a turn's end whose verdict asks for it. As an event of its own it can take long and be
// interrupted, while the turn's account is safe and the user's commands are answered.
type ChecksDue struct {
	Facts
	When checks.Moment `json:"when"`
	// Queued says that a message is waiting, so that the agent is not about to stop after all.
	Queued bool `json:"queued"`
}

func (e *ChecksDue) decide(config *Config, state *State) Outcome {
	moment := cmp.Or(e.When, checks.AtStop)
	if !hasChecks(config) || (e.Queued && moment == checks.AtStop) {
		return Outcome{}
	}
	inForce, out := checksToRun(&e.Facts, config, state)
	if out.Decision == Ask || len(inForce) == 0 {
		return out
	}
	run := newChecksRun(&e.Facts, state, inForce, moment)
	run.then = func(round checks.Round, _ *Config, state *State) Outcome {
		memory := state.checksMemory()
		if moment == checks.AtStop {
			memory.Phase = checks.Checked
			return Outcome{}
		}
		out := tellEditFailures(round, inForce, memory)
		out.Add(tellRewrites(memory))
		out.Add(warnIfBlind(memory))
		return out
	}
	out.Add(do(run))
	return out
}

// checksBeforeSettle sends the model back to work while a check fails. It comes before all else that may continue
// a run, which must stand down if the result is true.
func checksBeforeSettle(e *BeforeSettle, config *Config, state *State) (out Outcome, takesOver bool) {
	isStopping := !e.Queued && e.Outcome.orCompleted() == completed && !checksStandDown(state.Session())
	if !isStopping || !mayHaveChecks(config, state) {
		return Outcome{}, false
	}
	inForce, out := checksToRun(&e.Facts, config, state)
	if out.Decision == Ask || len(inForce) == 0 {
		return out, out.Decision == Ask
	}
	memory := state.checksMemory()
	if memory.Phase != checks.Checked {
		run := newChecksRun(&e.Facts, state, inForce, checks.AtStop)
		run.then = e.afterChecks
		out.Add(do(run))
		return out, true
	}

	// Retries that cannot be counted would never end.
	if state.Unsaved() == "" {
		failures := memory.SendBack(inForce)
		if len(failures) > 0 {
			memory.Phase = checks.Working
			out.Add(sendBack(failures, memory.Retries))
			out.Add(tellRewrites(memory))
			return out, true
		}
	}
	memory.Phase = checks.Concluded
	out.Add(reportChecks(memory, inForce))
	if state.Unsaved() != "" {
		out.Add(exitForChecks(&e.Facts, memory, inForce)) // agent_settled will not know
	}
	return out, false
}

// afterChecks takes the event up again, once the checks that it had to run itself have run.
func (e *BeforeSettle) afterChecks(_ checks.Round, config *Config, state *State) Outcome {
	state.checksMemory().Phase = checks.Checked
	state.Session().HasChecks = true
	again := *e
	again.RunFacts = e.later()
	again.Answer = NotAsked
	return again.decide(config, state)
}

// checksOnContinuing tells the model what the checks have rewritten, when something else has continued the run.
func checksOnContinuing(state *State) Outcome {
	if !state.Session().HasChecks {
		return Outcome{}
	}
	memory := state.checksMemory()
	memory.Phase = checks.Working
	return tellRewrites(memory)
}

// checksSettled gives the user the outcome, and keeps the changes of a run that was cut short for the next.
func checksSettled(e *Settled, config *Config, state *State) Outcome {
	if !mayHaveChecks(config, state) || state.Unsaved() != "" {
		return Outcome{}
	}
	memory := state.checksMemory()
	inForce := loadChecks(config).inForce(config, memory)
	finished := memory.Phase == checks.Concluded && !cutShortByGoal(state.Session())
	wasRunning := memory.Phase != checks.Idle
	memory.Phase = checks.Idle
	memory.PromptedAt = e.PromptedAt
	if len(inForce) == 0 {
		return Outcome{}
	}

	var out Outcome
	goesOnLater := e.Compacting || state.Session().Goal.Goal.IsLive()
	if !goesOnLater {
		out.Add(exitForChecks(&e.Facts, memory, inForce))
	}
	if !goesOnLater && !e.Aborted {
		out.Add(reportChecks(memory, inForce))
	}
	switch {
	case finished && memory.SawChanges:
		memory.Carried = nil
	case !finished && wasRunning:
		out.Add(do(carryChanges{facts: &e.Facts, work: workOf(state), hurried: e.Aborted}))
	}
	return out
}

// exitForChecks makes `pi -p` fail while a check fails, or could not be run.
func exitForChecks(facts *Facts, memory *checks.Memory, inForce []checks.Check) Outcome {
	failing := memory.Blind != "" || len(memory.Records.Failures(inForce)) > 0
	if !failing || facts.HasUI {
		return Outcome{}
	}
	return exitWith(1)
}

// reportChecks tells the user of the failures that the model is no longer asked to fix.
func reportChecks(memory *checks.Memory, inForce []checks.Check) Outcome {
	out := warnIfBlind(memory)
	for _, failure := range memory.Unreported(inForce) {
		out.Add(notify(diag.Error, failureNotice(failure)))
		out.Bell = true
	}
	return out
}
