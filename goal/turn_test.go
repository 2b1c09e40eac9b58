package goal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func times(n int, do func()) {
	for range n {
		do()
	}
}

// Each case plays some events, and ends with the status, the spend, and a part of the last notice or prompt.
func TestRuns(t *testing.T) {
	same := Call{Tool: "bash", Output: "pending"}
	nap := Call{Tool: "bash", Input: map[string]any{"command": "sleep"}, Slept: time.Minute}
	failing := func(s *scene) Call { return Call{Tool: "bash", Failed: true, Output: fmt.Sprint("seed ", s.turns)} }
	continued := func(s *scene) { s.do(s.look()); s.say("more to do") }
	overloaded := Stop{Failure: &ProviderError{Message: "529 overloaded", Retryable: true}}

	for name, c := range map[string]struct {
		goal   string
		play   func(*scene)
		status Status
		turns  float64
		says   string
	}{
		"work is continued":      {"x", continued, Active, 2, "neither an answer nor an approval"},
		"the first run may talk": {"x", func(s *scene) { s.say("a plan") }, Active, 1, "Continue with the goal"},
		"narration is told to act": {"x", func(s *scene) {
			continued(s)
			s.say("Next I will do step two.")
		}, Active, 3, "Your last reply made no tool call"},
		"however often, with work between": {"x", func(s *scene) {
			times(5, func() { s.do(s.change()); s.say("one"); s.say("Next I will do step two.") })
		}, Active, 15, "Your last reply made no tool call"},
		"a second continuation that only talks waits": {"x", func(s *scene) {
			continued(s)
			s.say("I need to know.")
			s.say("Which database?")
		}, Waiting, 4, "made no tool calls, and it said: “Which database?”"},
		"reading the status is only talk": {"x", func(s *scene) {
			continued(s)
			times(2, func() { s.do(Call{Tool: GetTool}); s.say("all is well") })
		}, Waiting, 6, "made no tool calls"},
		"an empty reply and a cut one are excused": {"x", func(s *scene) {
			continued(s)
			s.say("")
			s.turn(Turn{Text: "half a", CutOff: true})
			s.stop(Stop{})
		}, Active, 4, "Continue"},
		"but not three in a row": {"x", func(s *scene) { s.say("a plan"); s.say(""); s.say("") }, Waiting, 3, "3 times in a row"},
		"an answer to the user may be only talk": {"x", func(s *scene) {
			continued(s)
			s.turn(Turn{Text: "because", Prompted: true})
			s.stop(Stop{})
		}, Active, 3, "Continue"},
		"queued work goes first": {"x", func(s *scene) { s.turn(Turn{}); s.stop(Stop{Queued: true}) }, Active, 1, ""},

		"15 fruitless continuations wait": {"x", func(s *scene) { times(16, func() { continued(s) }) }, Waiting, 32, "changed no file"},
		"14 do not":                       {"x", func(s *scene) { times(15, func() { continued(s) }) }, Active, 30, "Continue"},
		"an edit bears fruit":             {"x", func(s *scene) { times(20, func() { s.do(s.change()); s.say("on") }) }, Active, 40, "Continue"},
		"so does a script's": {"x", func(s *scene) {
			times(20, func() { s.files += "+"; continued(s) })
		}, Active, 40, "Continue"},
		"so does a wait": {"x", func(s *scene) { times(20, func() { s.do(nap); s.say("on") }) }, Active, 40, "Continue"},

		"three stale turns warn": {"x", func(s *scene) { times(4, func() { s.do(same) }) }, Active, 4, "stalling"},
		"six pause":              {"x", func(s *scene) { times(7, func() { s.do(same) }) }, Paused, 7, "6 turns in a row"},
		"a failure that varies":  {"x", func(s *scene) { times(7, func() { s.do(failing(s)) }) }, Paused, 7, "6 turns in a row"},
		"a failure that writes its log": {"x", func(s *scene) {
			times(7, func() { call := failing(s); call.Edits = true; s.do(call) })
		}, Paused, 7, "6 turns in a row"},
		"a failure after each edit": {"x", func(s *scene) { times(9, func() { s.do(s.change(), failing(s)) }) }, Active, 9, ""},
		"sleeping and looking for 2 hours": {"x", func(s *scene) {
			times(121, func() { s.do(nap); s.do(same) })
		}, Active, 242, ""},
		"and for longer": {"x", func(s *scene) {
			times(124, func() { s.do(nap); s.do(same) })
		}, Paused, 247, ""},
		"a slow call is waiting": {"x", func(s *scene) {
			times(50, func() { s.turn(Turn{Calls: []Call{same}, Took: minWait}) })
		}, Active, 50, ""},
		"an hourly look lasts the night": {"x", func(s *scene) {
			times(12, func() { s.wait(3600); s.ring(); s.do(same) })
		}, Active, 36, ""},
		"waits of a second are a stall": {"x", func(s *scene) {
			times(6, func() { s.wait(1); s.ring() })
			s.Wait("again", 1, s.world())
			s.do(Call{Tool: WaitTool})
		}, Paused, 13, "6 turns in a row"},
		"reading again after a compaction": {"x", func(s *scene) {
			read := func() {
				for i := range 8 {
					s.do(Call{Tool: "read", Output: fmt.Sprint(i)})
				}
			}
			read()
			s.AfterCompaction(s.world())
			read()
		}, Active, 16, ""},

		"the wrap-up is billed, and a steer does not lift it": {"--turns 1 x", func(s *scene) {
			s.do(s.look())
			s.turn(Turn{Calls: []Call{same}, Prompted: true})
			s.do(same)
		}, BudgetLimited, 3, "has ended the run"},
		"chat that goes before the wrap-up is not billed": {"--turns 1 x", func(s *scene) {
			s.turn(Turn{Text: "one"})
			s.turn(Turn{Calls: []Call{same}, Prompted: true})
			s.say("chat")
		}, BudgetLimited, 1, "Wrap up now"},
		"nor is chat in a later run": {"--turns 1 x", func(s *scene) {
			s.do(s.look())
			s.settle(Stop{Aborted: true})
			s.Begin(s.now)
			times(5, func() { s.do(same) })
		}, BudgetLimited, 1, ""},
		"a wait does not get round a limit": {"--turns 1 x", func(s *scene) {
			s.Wait("later", 60, s.world())
			s.do(Call{Tool: WaitTool})
		}, BudgetLimited, 1, "Wrap up now"},

		"a question waits":      {"x", func(s *scene) { s.wait(0) }, Waiting, 2, "waiting: the build. It goes on with your next message"},
		"a run wakes it":        {"x", func(s *scene) { s.wait(0); s.Begin(s.now); continued(s) }, Active, 4, "Continue"},
		"so does its timer":     {"x", func(s *scene) { s.wait(60); s.ring() }, Active, 2, "asked to wait has passed"},
		"a model that works on": {"x", func(s *scene) { s.Wait("y", 0, s.world()); s.do(same); s.do(same) }, Waiting, 2, "has ended the run"},
		"which is not Esc":      {"x", func(s *scene) { s.Wait("y", 0, s.world()); s.do(same); s.do(same); s.settle(Stop{Aborted: true}) }, Waiting, 2, "waiting: y"},
		"Esc pauses a wait":     {"x", func(s *scene) { s.Wait("y", 9, s.world()); s.settle(Stop{Aborted: true}) }, Paused, 0, "with Esc"},
		"so does a restore":     {"x", func(s *scene) { s.wait(9); s.took(s.Restore(s.now)) }, Paused, 2, "was restored"},
		"so does /goal pause":   {"x", func(s *scene) { s.wait(9); s.command("pause"); s.Begin(s.now); s.took(s.Ring(false, s.world())) }, Paused, 2, ""},
		"an earlier message is no answer": {"x", func(s *scene) {
			s.Wait("y", 0, s.world())
			s.turn(Turn{Calls: []Call{{Tool: WaitTool}}, Prompted: true})
		}, Waiting, 1, ""},
		"a message in the same run wakes it": {"x", func(s *scene) {
			s.Wait("y", 0, s.world())
			s.do(Call{Tool: WaitTool})
			s.turn(Turn{Calls: []Call{same}, Notified: true})
		}, Active, 2, ""},
		"a compaction is no pause": {"x", func(s *scene) {
			s.settle(Stop{Aborted: true, Compacting: true})
			s.ring()
		}, Active, 0, "interrupted for a compaction"},
		"unless it is cancelled": {"x", func(s *scene) {
			s.settle(Stop{Aborted: true, Compacting: true})
			s.took(s.Ring(true, s.world()))
		}, Paused, 0, "with Esc"},

		"a repeated script that changes a file is no loop": {"x", func(s *scene) {
			times(20, func() { s.files += "+"; s.do(Call{Tool: "bash", Failed: true}) })
		}, Active, 20, ""},
		"one that changes it back and forth is": {"x", func(s *scene) {
			times(9, func() { s.files = fmt.Sprint(s.turns % 2); s.do(Call{Tool: "bash", Failed: true}) })
		}, Paused, 9, "6 turns in a row"},

		"a passing error waits": {"x", func(s *scene) { s.turn(Turn{Failed: true}); s.stop(overloaded) }, Waiting, 0, "“529 overloaded”"},
		"a permanent one pauses": {"x", func(s *scene) {
			s.stop(Stop{Failure: &ProviderError{Message: "401 bad key"}})
		}, Paused, 0, "“401 bad key”"},
		"so does a retry-after of over a day": {"x", func(s *scene) {
			s.stop(Stop{Failure: &ProviderError{Message: "429", Retryable: true, RetryAfter: "90000"}})
		}, Paused, 0, "asks for a wait of 25h"},

		"a check that fails three times": {"x", func(s *scene) { times(3, func() { s.update("failed") }) }, Paused, 0, "3 times"},
		"with edits between":             {"x", func(s *scene) { times(5, func() { s.update("failed"); s.do(s.change()) }) }, Active, 5, ""},
		"with a script's between":        {"x", func(s *scene) { times(5, func() { s.update("failed"); s.files += "+" }) }, Active, 0, ""},

		"a goal set in mid-run is not billed for that turn": {"x", func(s *scene) { s.midRun("y"); s.do(same) }, Active, 0, "<objective>\ny"},
		"one that is edited is":                             {"x", func(s *scene) { s.do(same); s.midRun("edit y"); s.do(same) }, Active, 2, "changed the goal's objective"},
		"an edit wakes a waiting goal":                      {"x", func(s *scene) { s.wait(0); s.command("edit y") }, Active, 2, "<objective>\ny"},
		"but not a paused one":                              {"x", func(s *scene) { s.command("pause"); s.command("edit y") }, Paused, 0, "Objective: y"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, c.goal)
			c.play(s)
			if s.Goal.Status != c.status || s.Goal.TurnsUsed != c.turns {
				t.Errorf("want %s after %v turns, got:\n%s", c.status, c.turns, s.Status())
			}
			said := s.last.Notice + s.prompt()
			if !strings.Contains(said, c.says) || (c.says == "") != (said == "") {
				t.Errorf("got %q, want %q", said, c.says)
			}
		})
	}
}

func TestAnOutageIsRiddenOutForSixHours(t *testing.T) {
	s := newScene(t, "--time 1m x")
	fail := func(retryAfter time.Duration) {
		s.turn(Turn{Failed: true})
		s.stop(Stop{Failure: &ProviderError{Message: "429", Retryable: true, RetryAfter: fmt.Sprint(retryAfter.Seconds())}})
		s.settle(Stop{})
	}
	fail(100 * time.Second)
	if got := s.ring(); got != 100*time.Second {
		t.Errorf("it waited %v, and not as long as the provider asked", got)
	}
	s.do(s.look()) // the outage is over, and the next one starts afresh

	start := s.now
	var waits []time.Duration
	for fail(0); s.Goal.Status == Waiting; fail(0) {
		if s.last.Bell {
			t.Fatal("a retry rings the bell")
		}
		waits = append(waits, s.ring()/time.Second)
	}
	if !slices.Equal(waits[:8], []time.Duration{15, 30, 60, 120, 240, 480, 900, 900}) || s.now.Sub(start) != 6*time.Hour {
		t.Errorf("it waited %d seconds", waits)
	}
	if s.Goal.Status != Paused || !s.last.Bell || s.Goal.TimeUsed != 0 {
		t.Errorf("it ended as %+v", s.Goal)
	}
}

func TestTheTimeLimitEndsATurnThatHangs(t *testing.T) {
	s := newScene(t, "--time 10m x")
	if got := s.ring(); got != 11*time.Minute || !s.last.Stop || s.Goal.Status != BudgetLimited {
		t.Fatalf("after %v: %+v", got, s.last)
	}
	s.turn(Turn{Failed: true})
	if s.settle(Stop{Aborted: true}); !s.last.Continue || !strings.Contains(s.prompt(), "Wrap up now") {
		t.Fatalf("there is no wrap-up: %+v", s.last)
	}
	s.Begin(s.now)
	if got := s.ring(); got != time.Minute || !s.last.Stop {
		t.Fatalf("a wrap-up that hangs, after %v: %+v", got, s.last)
	}
	if s.settle(Stop{Aborted: true}); s.last.Continue || !s.last.Bell {
		t.Errorf("it ended with %+v", s.last)
	}
}

func TestSleepSpendsNoTime(t *testing.T) {
	s := newScene(t, "--time 10m x")
	s.now = s.now.Add(8*time.Hour + time.Minute)
	s.slept(8 * time.Hour)
	if step := s.Ring(false, s.world()); step.Stop || s.Goal.TimeUsed != 60 {
		t.Errorf("got %+v after %v seconds", step, s.Goal.TimeUsed)
	}
}

func TestAGoalChangedDuringItsChecksIsNotCompleted(t *testing.T) {
	for _, command := range []string{"second", "edit second", "check add false", "pause", "clear"} {
		s := newScene(t, "first")
		checked := s.Goal.Copy()
		s.now = s.now.Add(time.Second)
		s.command(command)
		result := s.Finish(checked, nil, s.world()).Result
		if !result.IsError || s.Goal.IsComplete() {
			t.Errorf("after /goal %s: %+v", command, result)
		}
	}
	s := newScene(t, "same")
	checked := s.Goal.Copy()
	s.now = s.now.Add(time.Second)
	s.command("same")
	if result := s.Finish(checked, nil, s.world()).Result; !strings.Contains(result.Text, "goal_replaced") {
		t.Errorf("after the same objective again: %+v", result)
	}
}

func TestSubagentsAreBilledOnce(t *testing.T) {
	s := newScene(t, "--tokens 10k x")
	spend := func(session string, tokens float64) Step {
		s.took(s.SubagentTurn(session, false, Turn{Usage: Usage{Tokens: tokens}, Continues: true}))
		return s.last
	}
	spend("a", 1000)
	spend("b", 300)
	spend("a", 1000)
	spend("c", 50)
	for _, reported := range []float64{2000, 2300, 2350, 7} {
		s.Bill(Usage{Tokens: reported, IsReport: true})
	}
	if s.Goal.TokensUsed != 2357 {
		t.Errorf("%v tokens were billed", s.Goal.TokensUsed)
	}
	note, grace, stop := spend("a", 9000), spend("a", 1), spend("a", 1)
	if note.Prompt == nil || note.Stop || grace != (Step{}) || !stop.Stop {
		t.Errorf("past the limit: %+v, %+v, %+v", note, grace, stop)
	}
}

func TestSubagentsInTheSameProcessAreBilledOnce(t *testing.T) {
	// A positive number is a subagent's turn, and a negative one a tool's report.
	for name, c := range map[string]struct {
		events []float64
		want   float64
	}{
		"never reported":               {[]float64{100, 200}, 300},
		"reported at the end":          {[]float64{100, 200, -300}, 300},
		"reported in pieces":           {[]float64{100, 200, -100, 50, -250}, 350},
		"reported before its turn":     {[]float64{100, -300, 200}, 300},
		"with one that has no pirules": {[]float64{100, -1100}, 1100},
	} {
		s := newScene(t, "x")
		for _, tokens := range c.events {
			if tokens > 0 {
				s.SubagentTurn("child", true, Turn{Usage: Usage{Tokens: tokens, Cost: tokens}})
			} else {
				s.Bill(Usage{Tokens: -tokens, Cost: -tokens, IsReport: true})
			}
			s.took(Step{})
		}
		s.Bill(Usage{Tokens: 7, Cost: 7}) // a compaction is no subagent's
		if s.Goal.TokensUsed != c.want+7 || s.Goal.CostUsed != c.want+7 {
			t.Errorf("%s: %+v", name, s.Goal.Spend)
		}
	}
}

func TestADialogThatHoldsTheRunCallsTheUser(t *testing.T) {
	s := newScene(t, "--time 1h x")
	for _, c := range []struct {
		after time.Duration
		says  string
		stops bool
	}{{time.Minute, "The goal needs you", false}, {62 * time.Minute, "limit of 1h", true}} {
		world := worldAt(epoch.Add(c.after), "")
		world.Dialog = new("Deploy?")
		step := s.Ring(false, world)
		named := strings.Contains(step.Notice, c.says) && strings.HasSuffix(step.Notice, "holds the run: Deploy?")
		if !named || !step.Bell || step.Interim || step.Stop != c.stops {
			t.Errorf("after %v: %+v", c.after, step)
		}
	}
}

func TestNoPromptNamesAMissingTool(t *testing.T) {
	s := newScene(t, "")
	said := s.Command("x", Situation{World: s.world(), Tools: map[string]string{WaitTool: "inactive"}}).Prompt.Content
	said += s.Update("blocked", "", false, nil).Result.Text
	times(4, func() { s.do(Call{Tool: "read"}) })
	said += s.prompt()
	s.say("on")
	if said += s.prompt(); strings.Contains(said, WaitTool) || !strings.Contains(said, "stalling") {
		t.Error(said)
	}
}

func TestAModelThatLooksTooOftenIsWarnedWhileItWaits(t *testing.T) {
	s := newScene(t, "x")
	var warnings []string
	for range 1 + staleToWarn {
		s.Wait("CI", 10, s.world())
		s.do(Call{Tool: WaitTool, Input: map[string]any{"seconds": 10.0}})
		warnings = append(warnings, s.prompt())
		s.say("waiting")
		s.settle(Stop{})
		s.ring()
	}
	early := strings.Join(warnings[:staleToWarn], "")
	last := warnings[staleToWarn]
	if early != "" || !strings.Contains(last, "15s or more") || !strings.Contains(last, "wait_goal with seconds") {
		t.Errorf("the model was told %q", warnings)
	}
}
