package hook

import (
	"fmt"
	"strings"
	"time"

	"pirules/steering"
	"pirules/steering/guard"
)

// This file holds the guards' part of each event.

// overrideEntry is the customType of the session entry that records an override.
const overrideEntry = "steering-override"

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
	policy := config.Policy()
	context := guard.Context{
		Call:       e.Call,
		Project:    config.Project,
		Git:        config.Git(),
		CannotKeep: e.cannotKeep,
		Bridge:     e.Bridge,
		PromptedAt: func() time.Time { return promptedAt(&e.Facts, state) },
	}
	if policy.Ordered() {
		context.Passed = state.Peek().Passed
	}
	return policy.Judge(&context)
}

// promptedAt returns when the user last sent a message, or the zero time when no run is on record.
func promptedAt(facts *Facts, state *State) time.Time {
	if facts.PromptedAt > 0 {
		return time.UnixMilli(facts.PromptedAt)
	}
	return state.Peek().PromptedAt
}

// enforce blocks or asks as the findings require. For a call that gets past the guards, it decides nothing.
func (e *ToolCall) enforce(findings steering.Findings) Outcome {
	blocks := findings.Standing(guard.Block)
	asks := findings.Standing(guard.Ask)
	switch {
	case len(blocks) > 0:
		return e.block(blocks, "block", "")
	case len(asks) == 0 || e.Answer.approves():
		return Outcome{}
	case e.Answer == No || e.Answer == Dismissed:
		return e.block(asks, "declined", "The user was asked, and declined. Do not try another way to the same end.")
	case e.HasUI && e.Answer == NotAsked:
		out := refusal(Ask, asks, "Guard", "Allow this call?")
		out.Question = &Question{Choices: []Choice{{"No", No}, {"Yes, once", Yes}}}
		return out
	}
	return e.block(asks, "block",
		"This needs the user's approval, and nobody is here to ask. Tell the user what you need, and why.")
}

// block refuses the call, and logs that under the given word.
func (e *ToolCall) block(findings steering.Findings, logged, closing string) Outcome {
	out := refusal(Block, findings, "Blocked by", closing)
	out.Add(audit(&e.Facts, logged, findings))
	return out
}

func refusal(decision Decision, findings steering.Findings, lead, closing string) Outcome {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", lead, finding.Name, finding.Reason))
		if finding.Hint != "" {
			lines = append(lines, finding.Hint)
		}
	}
	lines = append(lines, closing)
	out := decided(decision, strings.TrimSpace(strings.Join(lines, "\n")))
	out.Rule = findings[0].Name
	return out
}

// admit records what follows from letting the call run.
func (e *ToolCall) admit(config *Config, state *State, findings steering.Findings) Outcome {
	var out Outcome
	for _, finding := range findings.Standing(guard.Warn) {
		line := fmt.Sprintf("Warning from the guard %s, which let the call run: %s", finding.Name, finding.Reason)
		out.Add(tellAtTurnEnd(state, line))
	}
	if config.Policy().Ordered() && steering.Edits(e.Call, config.Project) {
		state.Session().Passed = nil
	}
	out.Add(audit(&e.Facts, "approved", findings.Standing(guard.Ask)))

	overridden := findings.Overridden()
	for _, finding := range overridden {
		out.Add(record(overrideEntry, map[string]string{
			"rule": finding.Name, "reason": finding.Override, "tool": e.Call.Tool, "subject": finding.Subject,
		}))
	}
	out.Add(audit(&e.Facts, "override", overridden))
	return out
}

// notePasses records the successes that "after" guards wait for.
func notePasses(config *Config, session *Session, calls []FinishedCall) {
	for _, finished := range calls {
		if finished.Call != nil {
			session.Passed = config.Policy().Passes(finished.Call, config.Project, session.Passed, !finished.IsError)
		}
	}
}
