package goal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func noTasks() *Tasks { return nil }

func situation(now time.Time) Situation { return Situation{Now: now, Tasks: noTasks} }

func someTurn(t *rapid.T) Turn {
	call := rapid.Custom(func(t *rapid.T) Call {
		return Call{Tool: rapid.SampledFrom([]string{"read", getTool}).Draw(t, "tool"), Output: fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "output"))}
	})
	calls := rapid.SliceOfN(call, 0, 2).Draw(t, "calls")
	return Turn{Usage: Usage{Tokens: float64(rapid.IntRange(0, 400).Draw(t, "tokens"))}, Calls: calls, Continues: len(calls) > 0}
}

func TestAnyOrderOfEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, now := &Machine{}, epoch
		event := func(byPerson bool, happen func(*rapid.T) Step) func(*rapid.T) {
			return func(t *rapid.T) {
				var before Goal
				if m.Goal != nil {
					before = *m.Goal
				}
				now = now.Add(time.Minute)
				step := happen(t)

				// The machine lives in a file between events.
				saved, _ := json.Marshal(m)
				if m = (&Machine{}); json.Unmarshal(saved, m) != nil {
					t.Fatal("the machine does not survive saving")
				}
				g := m.Goal
				if step.Continue && !m.Running() {
					t.Fatal("it continues though the goal is not running")
				}
				if g == nil || !g.Started.Equal(before.Started) {
					return
				}
				switch stopped := g.Status == Paused || g.Status == BudgetLimited; {
				case g.Status != before.Status && !slices.Contains(before.Status.Next(), g.Status):
					t.Fatalf("%s became %s", before.Status, g.Status)
				case g.Status == Active && before.Status != Active && (!byPerson || g.reached() != nil):
					t.Fatal("it resumed by itself, or past its limit")
				case g.TokensUsed < before.TokensUsed || g.TurnsUsed < before.TurnsUsed || g.TimeUsed < before.TimeUsed:
					t.Fatal("a counter fell")
				case before.Status != Active && g.TimeUsed != before.TimeUsed:
					t.Fatal("time counted while the goal was not active")
				case g.TurnsUsed > before.TurnsUsed && g.Status == Active && g.reached() != nil:
					t.Fatal("a turn ended past a limit, and the goal is still active")
				case stopped && (g.Reason == "" || !strings.Contains(g.headline(), "/goal resume")):
					t.Fatal("it stopped without a reason and a way on")
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"command": event(true, func(t *rapid.T) Step {
				in := situation(now)
				in.Busy, in.Answer = rapid.Bool().Draw(t, "busy"), new(true)
				return m.Command(rapid.SampledFrom([]string{"--turns 4 x", "--tokens 1k --time 9m x", "pause", "resume", "clear", "turns 9", "tokens off", ""}).Draw(t, "text"), in)
			}),
			"begin": event(false, func(*rapid.T) Step { m.Begin(now); return Step{} }),
			"turn":  event(false, func(t *rapid.T) Step { return m.TurnEnd(someTurn(t), noTasks, now) }),
			"before settle": event(false, func(t *rapid.T) Step {
				return m.BeforeSettle(rapid.SampledFrom([]string{"completed", "completed", "error"}).Draw(t, "outcome"), rapid.Bool().Draw(t, "queued"), noTasks, now)
			}),
			"settle":  event(false, func(t *rapid.T) Step { step, _ := m.Settle(rapid.Bool().Draw(t, "aborted"), noTasks, now); return step }),
			"restore": event(false, func(*rapid.T) Step { return m.Restore(m.Goal, now) }),
			"update": event(false, func(t *rapid.T) Step {
				_, step := m.Finish(m.Goal, nil, rapid.SampledFrom([]*Failure{nil, {Command: "c"}, {Command: "c"}}).Draw(t, "failure"), now)
				return step
			}),
		})
	})
}

// Whatever the model does, the run ends within two turns of the limit, with at most one wrap-up note.
func TestNoModelOutlastsTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, limit := &Machine{}, rapid.IntRange(1, 30).Draw(t, "limit")
		m.Command(fmt.Sprint("--turns ", limit, " x"), situation(epoch))
		for turns, notes, going := 1, 0, true; going; turns++ {
			turn := someTurn(t)
			step := m.TurnEnd(turn, noTasks, epoch)
			if going = !step.Stop; !turn.Continues && going {
				step = m.BeforeSettle("completed", false, noTasks, epoch)
				going = step.Continue
			}
			if step.Prompt != nil && strings.Contains(step.Prompt.Content, "Wrap up") {
				notes++
			}
			if turns > limit+2 || notes > 1 || !going && m.Goal.Status == BudgetLimited && notes == 0 {
				t.Fatalf("%d turns and %d notes, with a limit of %d", turns, notes, limit)
			}
		}
	})
}

func TestWhatCountsAsTheSameResult(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ok pkg 0.012s", "ok pkg 1.5s", true},
		{"took 1m30.2s (12 ms)", "took 59s (7 ms)", true},
		{"real\t0m0.004s", "real\t0m1.250s", true},
		{"\x1b[31mFAIL\x1b[0m", "\x1b[1;35mFAIL", true},
		{"2027-01-02T10:00:00.123Z error", "2027-01-03T11:12:13.9Z error", true},
		{"2027-01-02 10:00:00,123 ERROR", "2027-01-02 10:00:07,954 ERROR", true},
		{"10:00:00 404", "10:00:07 200", false},
		{"at 1790000000123", "at 1790000009999", true},
		{"Finished in 2.1 seconds", "Finished in 14 seconds", true},
		{"# duration_ms 45.1", "# duration_ms 51.9", true},
		{"Full output: /tmp/pi-bash-0a1b2c.log", "Full output: /tmp/pi-bash-ffee99.log", true},
		{"12 failed in 3s", "11 failed in 3s", false},
		{"5 skipped, 3 missing", "4 skipped, 3 missing", false},
		{"a.go:10:12: oops", "a.go:11:12: oops", false},
		{"commit 3a12s", "commit 3a13s", false},
	} {
		if got := digest("", c.a) == digest("", c.b); got != c.same {
			t.Errorf("%q and %q are the same: %v", c.a, c.b, got)
		}
	}
}
