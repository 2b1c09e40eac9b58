package goal

import (
	"strings"
	"testing"
	"time"
)

func (s *scene) hasStatus(want Status, reason string) {
	s.t.Helper()
	if s.Goal.Status != want || !strings.Contains(s.Goal.Reason, reason) {
		s.t.Fatalf("want %s with %q, got: %s", want, reason, s.Status())
	}
}

func TestAnActiveGoalIsNeverLeftIdle(t *testing.T) {
	s := newScene(t, "x")
	s.do(s.change())
	s.stop(Stop{Queued: true}) // and nothing comes of it
	s.settle(Stop{})
	if s.ring() != handover || !s.last.Continue {
		t.Fatalf("the goal does not go on: %+v", s.last)
	}

	// That is a continuation like any other.
	s.say("I must ask.")
	s.turn(Turn{Text: "Which one?"})
	s.stop(Stop{Queued: true})
	s.settle(Stop{})
	s.hasStatus(Waiting, "Which one?")
}

func TestRestartsWithNoReplyEnd(t *testing.T) {
	for name, how := range map[string]Stop{"compactions": {Aborted: true, Compacting: true}, "empty runs": {}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "x")
			for range 2 * maxRestarts {
				s.do(s.change())
				s.settle(how)
				s.ring()
			}
			s.do(s.change())
			for range maxRestarts {
				s.settle(how)
				s.ring()
			}
			s.settle(how)
			s.hasStatus(Paused, "before the model had replied")
			if !s.last.Bell || s.last.Report != Brief {
				t.Errorf("the user is not called: %+v", s.last)
			}
		})
	}
}

func TestALimitReachedDuringAWaitBindsAtOnce(t *testing.T) {
	s := newScene(t, "--tokens 1k x")
	s.wait(60)
	s.SubagentTurn("child", false, Turn{Usage: Usage{Tokens: 1000}})
	s.ring()
	s.hasStatus(BudgetLimited, "1k tokens")
	if !strings.Contains(s.prompt(), "Wrap up") {
		t.Errorf("the model is told %q", s.prompt())
	}
}

func TestWorkThatPirulesAsksForAfterCompletion(t *testing.T) {
	for name, c := range map[string]struct {
		userWrote bool
		turns     float64
	}{"is within the goal's limits": {false, 22}, "is chat once the user has written": {true, 2}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "--turns 20 x")
			s.update("")
			s.do(Call{Tool: UpdateTool})
			s.say("done")
			if c.userWrote {
				s.turn(Turn{Prompted: true, Text: "an answer"})
			}
			s.Prolong()
			for i := 0; i < 50 && !s.last.Stop; i++ {
				s.do(s.change())
			}
			if s.Goal.TurnsUsed != c.turns || s.last.Stop == c.userWrote {
				t.Errorf("after %v turns: %+v", s.Goal.TurnsUsed, s.last)
			}
		})
	}
}

func TestTheHostStaysForABackgroundProcess(t *testing.T) {
	for name, c := range map[string]struct {
		after   time.Duration
		running bool
		stays   bool
	}{
		"while it runs":       {time.Hour, true, true},
		"not once it is gone": {time.Hour, false, false},
		"not for ever":        {maxWaiting, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "x")
			times(3, func() { s.say("waiting for the build") })
			world := s.world()
			world.AwaitsJobs = true
			stopped := s.Settle(Stop{}, world).Exit != nil

			world.Now = s.now.Add(c.after)
			world.AwaitsJobs = c.running
			step := s.Ring(false, world)
			_, stays := s.Timer(world.Now)
			reported := step.Report == Brief
			if stopped || stays != c.stays || reported == c.stays || step.Prompt != nil {
				t.Errorf("stopped %v, stays %v: %+v", stopped, stays, step)
			}
			s.hasStatus(Waiting, "the build")
		})
	}
}

func TestALimitInOtherWordsStartsNothing(t *testing.T) {
	for text, refused := range map[string]bool{
		"time=2 hours": true, "turns=50": true, "tokens 5 k": true, "cost = 5 dollars": true,
		"time 2 queries": false, "check 3 files": false,
	} {
		_, err := parseGoal(text)
		if (err != nil) != refused {
			t.Errorf("/goal %s gives %v", text, err)
		}
	}
}

func TestTheHostDoesNotStayForAQuestion(t *testing.T) {
	s := newScene(t, "x")
	world := s.world()
	world.AwaitsJobs = true
	result := s.Wait("Which port?", 0, world).Result
	s.do(Call{Tool: WaitTool})
	s.say("Which port?")
	step := s.Settle(Stop{}, world)
	stopped := step.Exit != nil
	_, stays := s.Timer(world.Now)
	if !stopped || stays || step.Report != Brief || !strings.Contains(result.Text, "again, with seconds") {
		t.Errorf("stopped %v, stays %v, after %q: %+v", stopped, stays, result.Text, step)
	}
}

// Each event replaces the host's timer, also one that has nothing to do with the goal, such as /guards.
func TestAnEventDuringAHungTurnDoesNotPutOffTheTimeLimit(t *testing.T) {
	s := newScene(t, "--time 1h x")
	s.now = s.now.Add(59 * time.Minute)
	if delay := s.ring(); delay != 3*time.Minute || !s.last.Stop {
		t.Errorf("after %v: %+v", delay, s.last)
	}
}
