//go:build unix

package e2e

// These tests play a host that sends none of the optional facts which the bridge sends.

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"pirules/goal"
	"pirules/hook"
)

func TestAnAbortBeforeTheRunSettlesPauses(t *testing.T) {
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("x"))
	s.expect(s.hook("agent_before_settle", obj{"outcome": "aborted", "compacting": true}), hook.Allow, `"active"`)
	s.expect(s.hook("agent_before_settle", obj{"outcome": "aborted"}), hook.Allow, "Goal paused", "Esc")
}

func TestTheSpendOutlivesTreeAndTheStateFile(t *testing.T) {
	s := newSandbox(t, nil)
	first := s.hook("command", goalCommand("x")).Entries[0].Data
	latest := first
	for range 12 {
		entry := s.hook("turn_end", obj{"goalEntry": latest}).Entries[0]
		if entry.CustomType == goal.EntryType {
			latest = entry.Data
		}
	}
	s.hook("session_tree", obj{"goalEntry": nil})
	s.expect(s.hook("session_tree", obj{"goalEntry": first}), hook.Allow, "12/500")
	s.expect(s.hook("session_start", obj{"goalEntry": latest, "sessionId": "fork"}), hook.Allow, "10/500")
}

// backdateTurn makes the turn under way begin earlier.
func (s *sandbox) backdateTurn(span time.Duration) {
	var file struct {
		Version int          `json:"version"`
		Data    hook.Session `json:"data"`
	}
	text, _ := os.ReadFile(s.stateFile("s1"))
	s.must(json.Unmarshal(text, &file))
	file.Data.Goal.Run.Since = time.Now().Add(-span)
	text, _ = json.Marshal(file)
	s.must(os.WriteFile(s.stateFile("s1"), text, 0o600))
}

func TestASlowTurnIsWaitingThoughTheHostDoesNotTimeIt(t *testing.T) {
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("x"))
	for range 8 {
		s.backdateTurn(20 * time.Second)
		s.expect(s.hook("turn_end", obj{"calls": []obj{bashCall("gh run watch")}}), hook.Allow)
	}
}

func TestAScriptsChangesCountAsProgressOutsideGit(t *testing.T) {
	s := newSandbox(t, nil)
	s.must(os.RemoveAll(s.path(".git")))
	s.hook("command", goalCommand("x"))
	for step := range 20 {
		text := time.Duration(step).String()
		s.write("generated", text)
		s.hook("turn_end", obj{"calls": []obj{bashCall("./generate " + text)}})
		s.expect(s.hook("agent_before_settle", obj{}), hook.Continue)
	}
}

func TestChecksNeedNoWordOfTheRunsStart(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.write("a.ts", "bad\n")
	c.expect(c.hook("agent_before_settle", obj{"sessionId": "chat"}), hook.Continue, "a.ts:bad")
	c.hook("command", goalCommand("x"))
	c.write("b.ts", "bad\n")
	c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "b.ts:bad")
}

func TestAGoalCannotCompleteByChangingTheProjectsChecks(t *testing.T) {
	for name, config := range map[string]string{
		"changed": withChecks(`{"name": "lint", "run": "true"}`), "removed": "{}", "broken": `{"checks": [`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newChecked(t, lintCheck)
			c.hook("command", goalCommand("x"))
			c.prompt(1)
			c.write("steering.json", config)
			c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "changed or removed")

			// A wait that ends by itself is no consent.
			c.hook("tool", obj{"name": "wait_goal", "args": obj{"reason": "CI", "seconds": 60}})
			c.hook("agent_settled", obj{"promptedAt": 1})
			c.hook("timer", obj{})
			c.prompt(1)
			c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "changed or removed")

			c.hook("tool", waitGoal("May the checks go?"))
			c.expect(c.hook("agent_settled", obj{"promptedAt": 1}), hook.Allow, "its work is not checked")
			c.prompt(2)
			c.expect(c.updateGoal(), hook.Allow, `"status":"complete"`)
		})
	}
}

func TestAGoalsOwnCheckRunsThoughTheRunWasNotAnnounced(t *testing.T) {
	a := newAgent(t)
	a.goal("--check false x")
	a.tool(waitGoal("an answer"))
	a.finish()
	a.expect(a.complete(), hook.Allow, refused, "failed with exit code 1")
}
