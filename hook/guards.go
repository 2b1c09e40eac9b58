package hook

import (
	"sync"
	"time"

	"pirules/internal/diag"
	"pirules/internal/toolcall"
	"pirules/state"
	"pirules/steering"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// This file holds the guards' part of each event.

const (
	// overrideEntry is the customType of the session entry that records an override.
	overrideEntry = "steering-override"
	// questionTimeInGoal is how long a question holds up a goal, whose user may have walked away.
	questionTimeInGoal = 5 * time.Minute
)

func guardsAtSessionStart(e *SessionStart, config *Config, state *State) Outcome {
	var out Outcome
	if !e.Moved {
		// The guards start afresh from the files on disk.
		config.memory, config.policy = &steering.Memory{}, nil
		out = announceSwitches(&e.Facts, state, state.guardMemory().Restart(config.Policy())...)
	}
	out.Add(policyFaults(config))
	return out
}

func guardsAtRunStart(facts *Facts, config *Config, state *State) Outcome {
	out := watchGuards(facts, config, state)
	out.Add(policyFaults(config))
	return out
}

// policyFaults tells the user what is wrong with the guards, and which ones a project switches off.
func policyFaults(config *Config) Outcome {
	policy := config.Policy()
	out := warnOfFaults(config.Project, policy.Faults())
	for _, change := range policy.Changes {
		out.Add(warnOnce("%s", change))
	}
	return out
}

// judge runs every guard on the call.
func (e *ToolCall) judge(config *Config, state *State) steering.Findings {
	context := guard.Context{
		Call:       e.Call,
		Project:    config.Project,
		Git:        config.Git(),
		Bridge:     e.Bridge,
		CannotKeep: e.cannotKeep,
		IsOlder:    config.IsOlder,
		Passed:     sync.OnceValue(func() []string { return provenPasses(config, state) }),
	}
	return config.Policy().Judge(&context, config.SwitchedOff)
}

// order returns what keeps the passes for "after".
func (c *Config) order() *custom.Order {
	return custom.NewOrder(c.Policy().Custom(), c.Project, c.TreeID)
}

// provenPasses returns the "after" patterns that are met. State that cannot be saved has none.
func provenPasses(config *Config, state *State) []string {
	if saved := state.Peek(); !saved.HasPasses() {
		return nil
	}
	session := state.Session()
	session.PassesUsed++
	return config.order().Standing(&session.Passes)
}

// enforce blocks or asks as the findings require. For a call that gets past the guards, it decides nothing.
func (e *ToolCall) enforce(config *Config, saved *State, findings steering.Findings) Outcome {
	blocks := findings.Standing(guard.Block)
	asks := config.guardMemory().Questions(findings)
	switch {
	case len(blocks) > 0:
		return e.block(blocks, state.Blocked, "")
	case len(asks) == 0 || e.Answer.approves():
		return Outcome{}
	case e.Answer == No:
		return e.block(asks, state.Declined, steering.Declined)
	case e.Answer == Dismissed:
		return e.block(asks, state.Dismissed, steering.Dismissed)
	case e.HasUI && e.Answer == NotAsked:
		return question(asks, saved)
	}
	return e.block(asks, state.Blocked, steering.NobodyToAsk)
}

func question(asks steering.Findings, state *State) Outcome {
	out := decided(Ask, asks.Question())
	out.Rule = asks[0].Name
	out.Bell = true
	choices := []Choice{{"No", No}, {"Yes, once", Yes}, {"Yes, for this session", YesForSession}}
	out.Question = &Question{Choices: choices}
	machine := state.Peek().Goal
	if machine.Running() {
		out.Question.TimeoutMs = questionTimeInGoal.Milliseconds()
	}
	return out
}

// block refuses the call, and logs that as the given decision.
func (e *ToolCall) block(findings steering.Findings, logged state.Decision, closing string) Outcome {
	out := decided(Block, findings.Refusal(closing))
	out.Rule = findings[0].Name
	var lines writeAudit
	for _, finding := range findings.FirstFew() {
		lines = append(lines, auditLine(&e.Facts, logged, finding.Name, finding.Subject, ""))
	}
	out.Add(lines.outcome())
	return out
}

// admit records what follows from letting the call run.
func (e *ToolCall) admit(config *Config, saved *State, findings steering.Findings) Outcome {
	var out Outcome
	for _, finding := range findings.Standing(guard.Warn).FirstFew() {
		out.Add(tellAtTurnEnd(saved, finding.Warning()))
	}
	if order := config.order(); !order.IsEmpty() {
		order.Begin(&saved.Session().Passes, e.Call)
	}
	lines := e.noteApprovals(config, saved, findings.Standing(guard.Ask))
	// No override may go unrecorded, so these are not cut to a few.
	for _, finding := range findings.Overridden() {
		out.Add(record(overrideEntry, map[string]string{
			"rule": finding.Name, "reason": finding.Override, "tool": e.Call.Tool, "subject": finding.Subject,
		}))
		out.Add(notify(diag.Warning, finding.OverrideNotice()))
		lines = append(lines, auditLine(&e.Facts, state.Overridden, finding.Name, finding.Subject, finding.Override))
	}
	out.Add(lines.outcome())
	return out
}

// noteApprovals remembers a "Yes, for this session", and returns the lines for the audit log.
func (e *ToolCall) noteApprovals(config *Config, saved *State, asks steering.Findings) writeAudit {
	var lines writeAudit
	for _, finding := range asks.FirstFew() {
		var lasts string
		switch {
		case config.guardMemory().HasApproved(&finding.Guard):
			lasts = "earlier, for this session"
		case e.Answer == YesForSession:
			lasts = "for this session"
			saved.guardMemory().Approve(&finding.Guard)
		}
		lines = append(lines, auditLine(&e.Facts, state.Approved, finding.Name, finding.Subject, lasts))
	}
	return lines
}

// notePasses records the successes that "after" guards wait for.
func notePasses(config *Config, session *Session, calls []FinishedCall) {
	var ran, succeeded []*toolcall.Call
	for _, finished := range calls {
		if finished.Call == nil {
			continue
		}
		ran = append(ran, finished.Call)
		if !finished.IsError {
			succeeded = append(succeeded, finished.Call)
		}
	}
	config.order().End(&session.Passes, ran, succeeded)
}
