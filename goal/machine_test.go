package goal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func someTurn(t *rapid.T) Turn {
	call := rapid.Custom(func(t *rapid.T) Call {
		tool := rapid.SampledFrom([]string{"read", GetTool}).Draw(t, "tool")
		return Call{Tool: tool, Output: fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "output"))}
	})
	calls := rapid.SliceOfN(call, 0, 2).Draw(t, "calls")
	return Turn{
		Usage:     Usage{Tokens: float64(rapid.IntRange(0, 400).Draw(t, "tokens"))},
		Calls:     calls,
		Text:      rapid.SampledFrom([]string{"", "words"}).Draw(t, "text"),
		Continues: len(calls) > 0,
	}
}

func someStop(t *rapid.T) Stop {
	return rapid.SampledFrom([]Stop{
		{},
		{},
		{Queued: true},
		{Aborted: true},
		{Aborted: true, Compacting: true},
		{Failure: &ProviderError{}},
		{Failure: &ProviderError{Retryable: true}},
	}).Draw(t, "stop")
}

// brokenRule returns what an event must never do, if it has.
func brokenRule(before *Goal, m *Machine, step Step, byUser bool) string {
	g := m.Goal
	_, hasTimer := m.Timer(epoch)
	switch {
	case step.Continue && !m.Running():
		return "it continues though the goal is not running"
	case m.Alarm != nil && !g.IsLive():
		return "a goal that has stopped has an alarm"
	case hasTimer && !g.IsLive() && !m.Running():
		return "a goal that has stopped has a timer"
	case !g.Is(before):
		return ""
	case g.Status != before.Status && !slices.Contains(before.Status.next(), g.Status):
		return fmt.Sprintf("%s became %s", before.Status, g.Status)
	case g.IsLive() && !before.IsLive() && (!byUser || g.reached() != nil):
		return "it resumed by itself, or past its limit"
	case g.TokensUsed < before.TokensUsed || g.TurnsUsed < before.TurnsUsed || g.TimeUsed < before.TimeUsed:
		return "a counter fell"
	case before.Status != Active && g.TimeUsed != before.TimeUsed:
		return "time counted while the goal was not active"
	case g.TurnsUsed > before.TurnsUsed && g.IsLive() && g.reached() != nil:
		return "a turn ended past a limit, and the goal goes on"
	case g.has(Paused, BudgetLimited, Waiting) && g.Reason == "":
		return "it stopped without a reason"
	}
	return ""
}

func TestAnyOrderOfEvents(t *testing.T) {
	commands := []string{
		"--turns 4 x", "--tokens 1k --time 9m x", "pause", "resume", "clear", "turns 9", "tokens off", "", "edit y", "log",
	}
	rapid.Check(t, func(t *rapid.T) {
		m, world := &Machine{}, worldAt(epoch, "")
		event := func(byUser bool, happen func(*rapid.T) Step) func(*rapid.T) {
			return func(t *rapid.T) {
				before := m.Goal.Copy()
				world.Now = world.Now.Add(time.Minute)
				step := happen(t)
				m = saved(m)
				if broken := brokenRule(before, m, step, byUser); broken != "" {
					t.Fatal(broken)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"command": event(true, func(t *rapid.T) Step {
				in := Situation{World: world, Busy: rapid.Bool().Draw(t, "busy"), Answer: new(true)}
				return m.Command(rapid.SampledFrom(commands).Draw(t, "text"), in)
			}),
			"turn": event(false, func(t *rapid.T) Step {
				turn := someTurn(t)
				turn.Prompted = rapid.Bool().Draw(t, "prompted")
				return m.TurnEnd(turn, world)
			}),
			"begin":         event(false, func(*rapid.T) Step { m.Begin(world.Now); return Step{} }),
			"before settle": event(false, func(t *rapid.T) Step { return m.BeforeSettle(someStop(t), world) }),
			"settle":        event(false, func(t *rapid.T) Step { return m.Settle(someStop(t), world) }),
			"restore":       event(false, func(*rapid.T) Step { return m.Restore(world.Now) }),
			"ring":          event(false, func(t *rapid.T) Step { return m.Ring(rapid.Bool().Draw(t, "cancelled"), world) }),
			"wait": event(false, func(t *rapid.T) Step {
				return m.Wait("y", rapid.SampledFrom([]float64{0, 60}).Draw(t, "seconds"), world)
			}),
			"update": event(false, func(t *rapid.T) Step {
				return updateGoal(m, rapid.SampledFrom([]string{"", "failed", "failed"}).Draw(t, "cause"), world)
			}),
		})
	})
}

// Whatever the model does, the run ends within two turns of the limit, with at most one wrap-up note.
func TestNoModelOutlastsTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, limit := &Machine{}, rapid.IntRange(1, 30).Draw(t, "limit")
		world := worldAt(epoch, "")
		m.Command(fmt.Sprint("--turns ", limit, " x"), Situation{World: world})
		for turns, notes, going := 1, 0, true; going; turns++ {
			turn := someTurn(t)
			step := m.TurnEnd(turn, world)
			if going = !step.Stop; !turn.Continues && going {
				step = m.BeforeSettle(Stop{}, world)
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
		{"at 1798891200123", "at 1798891209999", true},
		{"id 1500000000", "id 1500000001", false},
		{"backfilled 2024-03-01", "backfilled 2024-03-02", false},
		{"up to 2024-03-01 05:00:00", "up to 2024-03-01 06:00:00", false},
		{"up to 2024-03-01T05:00:00Z", "up to 2024-03-01T06:00:00Z", false},
		{"Finished in 2.1 seconds", "Finished in 14 seconds", true},
		{"# duration_ms 45.1", "# duration_ms 51.9", true},
		{"Full output: /tmp/pi-bash-0a1b2c.log", "Full output: /tmp/pi-bash-ffee99.log", true},
		{"12 failed in 3s", "11 failed in 3s", false},
		{"5 skipped, 3 missing", "4 skipped, 3 missing", false},
		{"a.go:10:12: oops", "a.go:11:12: oops", false},
		{"commit 3a12s", "commit 3a13s", false},
	} {
		if got := digest("", c.a, epoch) == digest("", c.b, epoch); got != c.same {
			t.Errorf("%q and %q are the same: %v", c.a, c.b, got)
		}
	}
}

func FuzzDigest(f *testing.F) {
	for _, seed := range []string{"ok 1.5s", "2027-01-02 10:00:00,123 +1798891200.5", "\x1b[1m3 ms"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if digest("", output+" _ failed", epoch) == digest("", output+" _ passed", epoch) {
			t.Fatal("a word was lost")
		}
	})
}

func BenchmarkDigest(b *testing.B) {
	output := strings.Repeat("2027-01-02 10:00:00,123 ok  pkg/orders/cart_test.go:12 passed (14 ms)\n", 900)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		digest("", output, epoch)
	}
}
