package hook

import (
	"cmp"

	"pirules/goal"
	"pirules/internal/toolcall"
)

// This file holds the events of a session and of its runs, in the order in which they come.
// Each only joins the engines' parts, which are in guards.go, rules.go and goal.go.

// SessionStart is the start of a session, or a move to another branch of it.
type SessionStart struct {
	RunFacts
	// Moved says that the session goes on, on another branch.
	Moved bool `json:"-"`
	// Warning is something that the user must know about the host, or "".
	Warning string `json:"-"`
}

func (e *SessionStart) decide(config *Config, state *State) Outcome {
	var out Outcome
	if e.Warning != "" {
		out.Add(warnOnce("%s", e.Warning))
	}
	out.Add(guardsAtSessionStart(e, config, state))
	readRules(config)

	session := state.Session()
	session.Warnings = nil
	rulesAtSessionStart(config, session)
	out.Add(checksAtSessionStart(config))
	out.Add(restoreGoal(e, config, state))
	if !e.Moved {
		out.Setup = &Setup{Tools: goal.Tools(), Commands: slashCommands(), Completions: goal.Completions()}
		out.Setup.SessionRoot = config.Project.Root
		out.Setup.SessionRef = config.timeline().Ref()
		out.Add(do(slowly(pruneSessions)))
		out.Add(pruneCopies(false))
	}
	return out
}

// pruneSessions removes the state of old sessions.
func pruneSessions(w *worker) Event {
	if w.facts.SessionID != "" {
		w.store.Prune(w.Now(), w.facts.key(w.config.Project))
	}
	return nil
}

// RunStart comes before the first request of a run.
type RunStart struct {
	RunFacts
	// AsUser says that the run begins with a message in the user's role, as an extension's command can send too.
	AsUser bool `json:"asUser"`
	// Prompt is the start of that message.
	Prompt string `json:"prompt"`
}

func (e *RunStart) decide(config *Config, state *State) Outcome {
	out := guardsAtRunStart(&e.Facts, config, state)
	readRules(config)
	out.Add(withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		forChecks := checksAtRunStart(e, config, state)
		if forChecks.Decision == Ask {
			return forChecks // the event comes again with the answer
		}
		out := checkpointAtRunStart(e, session)
		out.Add(forChecks)
		out.Add(state.heldNotices())
		out.Add(tellDueLines(session))
		out.Add(tellOfUndos(&e.Facts, config, session))
		session.Goal.Begin(e.Now)
		out.Add(rulesAtRunStart(config, session))
		return out
	}))
	return out
}

// TurnEnd comes after each reply of the model, once its calls have run.
type TurnEnd struct {
	RunFacts
	Usage    *Usage         `json:"usage"`
	Calls    []FinishedCall `json:"calls"` // nil when they are not sent
	Text     string         `json:"text"`
	Prompted bool           `json:"prompted"`
	Notified bool           `json:"notified"` // the turn answers a message from another extension
	CutOff   bool           `json:"cutOff"`   // the reply reached the length limit
	ToolMs   *int64         `json:"toolMs"`   // how long its calls ran
	Outcome  Ending         `json:"outcome"`
}

// FinishedCall is a tool call of the turn that has ended.
type FinishedCall struct {
	ID       string         `json:"toolCallId"`
	ParentID string         `json:"parentToolCallId"`
	ToolName string         `json:"toolName"`
	Input    map[string]any `json:"input"`
	IsError  bool           `json:"isError"`
	Output   string         `json:"output"`
	Blocked  bool           `json:"blocked"` // it never ran
	// OutputDigest stands for the whole of a long output, of which Output is then the start and the end.
	OutputDigest string `json:"outputDigest"`

	// Call is what it did. It is nil for a call that has done nothing: a blocked one, or a failed edit.
	Call *toolcall.Call `json:"-"`
}

// Ending is how a turn or a run has ended: "completed", "error" or "aborted". A host that does not say means the first.
type Ending string

const completed Ending = "completed"

func (e Ending) orCompleted() Ending { return cmp.Or(e, completed) }

// continues reports whether another request follows the turn.
func (e *TurnEnd) continues() bool { return e.Calls == nil || len(e.Calls) > 0 }

func (e *TurnEnd) decide(config *Config, state *State) Outcome {
	onlyViewed := !e.mayHaveWritten(config)
	if e.continues() && !onlyViewed {
		config.Policy()
		readRules(config)
	}
	e.inTurn = true
	if onlyViewed && e.Masks != nil && len(e.Masks.Files) > 0 {
		e.Masks = nil // those that the host has still hold
	}
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		out := checkpointAtTurnEnd(e, config)
		out.Add(state.heldNotices())
		// A message after the last reply would go unanswered, and would keep pi -p from printing that reply.
		if e.continues() {
			notePasses(config, session, e.Calls)
			out.Add(watchGuards(&e.Facts, config, state))
			out.Add(tellDueLines(session))
			// Reading every rule's header is most of what such a turn would cost.
			hasNoNews := onlyViewed && e.Loaded != nil && session.Rules.OwesNothing()
			if !hasNoNews {
				out.Add(rulesAtTurnEnd(e, config, state))
			}
		}
		out.Add(goalAtTurnEnd(e, config, session))
		out.Add(checksAtTurnEnd(e, config, state))
		return out
	})
}

// Compacted comes after the context has been compacted.
type Compacted struct {
	RunFacts
	Usage *Usage `json:"usage"`
}

func (e *Compacted) decide(config *Config, state *State) Outcome {
	readRules(config)
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		out := rulesAfterCompaction(e, config, session)
		out.Add(goalAfterCompaction(e, config, session))
		return out
	})
}

// BeforeSettle comes when the agent is about to stop. It is the last moment at which the run can be continued.
type BeforeSettle struct {
	RunFacts
	Outcome Ending             `json:"outcome"`
	Queued  bool               `json:"queued"`
	Error   goal.ProviderError `json:"error"` // when Outcome is "error"
	// Compacting is as in Settled.
	Compacting bool `json:"compacting"`
}

func (e *BeforeSettle) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		out, takesOver := checksBeforeSettle(e, config, state)
		if takesOver {
			return out
		}
		out.Add(goalBeforeSettle(e, config, session))
		endsHere := out.Decision != Continue && !e.Queued && e.Outcome.orCompleted() == completed
		if endsHere && !cutShortByGoal(session) {
			out.Add(nudge(config, session))
		}
		if out.Decision == Continue {
			session.Goal.Prolong()
			out.Add(checksOnContinuing(e, config, state))
		}
		return out
	})
}

// Settled comes when the agent is idle.
type Settled struct {
	RunFacts
	Aborted bool `json:"aborted"`
	// Compacting says that the run was aborted to make way for a compaction.
	Compacting bool `json:"compacting"`
}

func (e *Settled) decide(config *Config, state *State) Outcome {
	return withGoal(&e.RunFacts, config, state, func(session *Session) Outcome {
		session.Rules.EndRun()
		out := do(slowly(awaitCheckpoints))
		out.Add(checksSettled(e, config, state))
		out.Add(goalSettled(e, config, session))
		return out
	})
}
