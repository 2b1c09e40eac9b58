package hook

import (
	"cmp"
	"slices"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/steering"
)

// sessionStart reports config faults, and restores the goal paused. It answers session_tree too.
func (x *exchange) sessionStart() error {
	if x.piOlderThan(OldestPi) {
		x.warn("pirules needs Pi %s or newer, and this is %s: rules and goals may not work. Run `pi update`.", OldestPi, x.PiVersion)
	}
	x.reportPolicy()
	x.rules().Always()
	if x.event == "session_start" {
		x.verdict.Setup = &Setup{Tools: goal.Tools(), Completions: goal.Completions()}
	}
	x.withSession(func(s *session) {
		s.Rules.Renew()
		s.Rules.Pending, s.Rules.Nudge, s.Warnings = nil, "", nil
		x.carryOut(s.Goal.Restore(s.Goal.Goal, x.host.Now()))
	})
	if x.event == "session_start" && x.SessionID != "" {
		x.store.Prune(x.host.Now(), x.key())
	}
	return nil
}

func (x *exchange) reportPolicy() {
	policy := x.policy()
	x.report(policy.Faults())
	for _, change := range policy.Changes {
		x.warn("%s", change)
	}
}

func (x *exchange) beforeAgentStart() error {
	x.reportPolicy()
	x.rules().Always()
	x.withSession(func(s *session) {
		s.Goal.Begin(x.host.Now())
		s.Rules.EndRun()
		x.tellRules(x.rules().Deliver(&s.Rules, false))
	})
	return nil
}

func (x *exchange) turnEnd() error {
	// A message after the last reply would go unanswered, and would keep pi -p from printing that reply.
	continues := x.Calls == nil || len(x.Calls) > 0
	calls := make([]*steering.Call, len(x.Calls))
	for i, call := range x.Calls {
		if !call.Blocked && (call.ToolName == "bash" || !call.IsError) {
			calls[i] = x.readCall(call.ToolName, call.Input)
		}
	}
	if continues {
		// Read the config and the headers before taking the lock.
		x.policy()
		x.rules().Always()
	}
	x.withSession(func(s *session) {
		if continues {
			x.noteCalls(s, calls)
			x.tellWarnings(s.Warnings)
			s.Warnings = nil
		}
		// Without a record of what is loaded, every turn would send the rules again.
		if continues && (s.unsaved == "" || x.Loaded != nil) {
			x.tellRules(x.rules().Deliver(&s.Rules, true))
		}
		x.carryOut(s.Goal.TurnEnd(x.turn(calls, continues), x.tasks(s), x.host.Now()))
	})
	return nil
}

// noteCalls records the successes that "after" guards wait for, and the commits that call for a nudge.
func (x *exchange) noteCalls(s *session, calls []*steering.Call) {
	for i, call := range calls {
		if call == nil {
			continue
		}
		call.Passed = s.Passed
		s.Passed = x.policy().Passes(call, !x.Calls[i].IsError)
		if x.rules().Nudges() && committed(call.Script, x.Calls[i].IsError, x.Calls[i].Output) {
			s.Rules.NoteCommit()
		}
	}
}

func (x *exchange) turn(calls []*steering.Call, continues bool) goal.Turn {
	turn := goal.Turn{
		Usage: x.Usage.billed(), Text: x.Text, Prompted: x.Prompted, Continues: continues,
		Failed: cmp.Or(x.Outcome, "completed") != "completed",
	}
	parents := map[string]bool{}
	for _, call := range x.Calls {
		parents[call.ParentID] = call.ParentID != ""
	}
	for i, call := range x.Calls {
		// A script's work is the calls that it makes.
		if parents[call.ID] {
			continue
		}
		done := goal.Call{Tool: call.ToolName, Input: call.Input, Output: call.Output, Failed: call.IsError}
		if calls[i] != nil {
			done.Slept = calls[i].Script.Sleeps()
		}
		turn.Calls = append(turn.Calls, done)
	}
	return turn
}

func (x *exchange) sessionCompact() error {
	x.rules().Always()
	x.withSession(func(s *session) {
		s.Rules.Loaded = slices.Clone(x.Loaded)
		s.Rules.Renew()
		s.Goal.Bill(x.Usage.billed())
		x.tellRules(x.rules().Deliver(&s.Rules, false))
		x.carryOut(goal.Step{Prompt: s.Goal.AfterCompaction(x.tasks(s))})
	})
	return nil
}

func (x *exchange) beforeSettle() error {
	outcome := cmp.Or(x.Outcome, "completed")
	x.withSession(func(s *session) {
		step := s.Goal.BeforeSettle(outcome, x.Queued, x.tasks(s), x.host.Now())
		x.carryOut(step)
		// A run that the goal has cut short gets no further turn for a nudge.
		cutShort := s.Goal.Run.Involved && (s.Goal.Goal == nil || s.Goal.Goal.Status != goal.Complete)
		if step.Continue || x.Queued || outcome != "completed" || cutShort || s.Rules.Nudge == "" {
			return
		}
		if nudge := x.rules().Nudge(&s.Rules); nudge != nil {
			x.tellRules(nudge)
			x.verdict.Decision = Continue
		}
	})
	return nil
}

func (x *exchange) settled() error {
	x.withSession(func(s *session) {
		s.Rules.EndRun()
		step, involved := s.Goal.Settle(x.Aborted, x.tasks(s), x.host.Now())
		// With nobody watching, a script needs the outcome.
		if involved && !x.HasUI {
			step.Level, step.Notice = diag.Info, s.Goal.Report()
			x.verdict.ExitCode = new(1)
			if g := s.Goal.Goal; g != nil && g.Status == goal.Complete {
				x.verdict.ExitCode = new(0)
			}
		}
		x.carryOut(step)
	})
	return nil
}
