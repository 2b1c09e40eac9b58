package hook

import (
	"cmp"
	"slices"

	"pirules/internal/toolcall"
	"pirules/state"
	"pirules/steering/checks"
)

// This file holds the checks' part of a run's start and of its turns. checksstop.go holds that of its end.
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
		memory.Activity = checks.Editing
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
	startUnreported := state.Session().PromptedAt.IsZero()
	mayNotKnow := mayHaveForgotten || startUnreported
	return mayNotKnow && hasChecks(config)
}

// checksStandDown reports a run whose goal is paused, waiting or out of budget. Nothing may continue it.
func checksStandDown(session *Session) bool {
	return cutShortByGoal(session) && !session.Goal.IsActive()
}

// checksAtRunStart asks for trust while the user is still there, and notes the state of the project's files.
func checksAtRunStart(e *RunStart, config *Config, state *State) Outcome {
	session := state.Session()
	hadChecks := session.HasChecks
	if !noteChecks(config, session) && !hadChecks {
		return Outcome{}
	}
	inForce, out := checksToRun(&e.Facts, config, state)
	if out.Decision == Ask {
		return out
	}
	memory := state.checksMemory()
	out.Add(tellRewrites(memory))

	// Checks that have been lost are forgotten only once the user, who has been told, has written again.
	woken := e.PromptedAt != 0 && e.PromptedAt == memory.PromptedAt
	if !woken {
		memory.Files = nil
	}
	memory.NoteFiles(inForce)
	session.HasChecks = session.HasChecks || len(memory.Files) > 0

	// An extension's prompt sets new work once the earlier work is over. Any other message is news of that work.
	isOver := !session.Goal.Goal.IsLive() && len(memory.Carried) == 0
	setsNewWork := e.AsUser && isOver
	goesOn := woken && !setsNewWork
	resumedAfterCrash := memory.Phase != checks.Idle && session.Goal.IsActive()
	memory.Phase = checks.Working
	memory.Retries = 0
	if goesOn || resumedAfterCrash {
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
	if !e.ChecksApart || !mayHaveChecks(config, state) || state.Unsaved() != "" {
		return Outcome{}
	}
	memory := checksInRun(&e.Facts, state)
	memory.NoteTurn(checks.Reading)
	switch {
	case !mayStop:
	case memory.OnlyRead(state.Session().Goal.Run.Involved):
		memory.Phase = checks.Checked
	default:
		return Outcome{Verdict: Verdict{ChecksDue: checks.AtStop}}
	}
	return Outcome{}
}

func checksBetweenTurns(e *TurnEnd, config *Config, state *State) Outcome {
	// Checks that vanish in mid-run are not forgotten until its end has told the user.
	session := state.Session()
	if !session.HasChecks && !noteChecks(config, session) {
		return Outcome{}
	}
	memory := checksInRun(&e.Facts, state)
	memory.Phase = checks.Working
	out := tellRewrites(memory)

	mayHaveEdited := e.Calls == nil || slices.ContainsFunc(e.Calls, FinishedCall.mayChangeFiles)
	if mayHaveEdited {
		memory.NoteTurn(checks.Editing)
	}
	if !mayHaveEdited || checksStandDown(session) || !loadChecks(config).hasEditChecks() {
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

// ChecksDue follows a turn's end whose verdict asks for it, or a turn in which a tool has ended the run.
// As an event of its own it can take long and be interrupted, while the turn's account is safe and the user's
// commands are answered.
type ChecksDue struct {
	Facts
	When checks.Moment `json:"when"`
	// Queued says that a message is waiting, so that the agent is not about to stop after all.
	Queued bool `json:"queued"`
}

func (e *ChecksDue) decide(config *Config, state *State) Outcome {
	moment := cmp.Or(e.When, checks.AtStop)
	goesOn := e.Queued && moment == checks.AtStop
	if goesOn || !mayHaveChecks(config, state) || checksStandDown(state.Session()) {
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
		out := tellEditFailures(round, memory)
		out.Add(tellRewrites(memory))
		return out
	}
	out.Add(do(run))
	return out
}
