//go:build realpi

package realpi

import (
	"os"
	"strings"
	"testing"
)

// Each case does something to a running goal while the model, which would go on for ever, answers request n.
func TestInterferenceInMidRun(t *testing.T) {
	steer := func(s *session) { s.rpc("steer", obj{"message": "also this"}) }
	pause := func(s *session) { s.send("/goal PAUSE") }
	for name, c := range map[string]struct {
		during   map[int]func(*session)
		model    script
		requests int
		footer   string
	}{
		"pause":                {map[int]func(*session){2: pause}, busy, 3, "Goal · paused · 3/9"},
		"clear":                {map[int]func(*session){2: func(s *session) { s.send("/goal clear") }}, busy, 3, ""},
		"pause during a steer": {map[int]func(*session){1: steer, 2: pause}, busy, 3, "Goal · paused · 3/9"},
		"a steer at the limit": {map[int]func(*session){8: steer}, busy, 11, "Goal · budget limited · 11/9"},
		"a second Pi":          {map[int]func(*session){2: func(s *session) { s.start("--continue").stop() }}, busy, 3, "Goal · paused · 2/9"},
		"lost state": {
			map[int]func(*session){2: func(s *session) { os.RemoveAll(s.path("~/.pi/agent/pirules")) }},
			func(request) reply { return do(call{"get_goal", obj{}}) }, 3, "Goal · paused · 2/9",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var s *session
			w := newWorld(t, func(r request) reply {
				if act := c.during[r.n]; act != nil {
					act(s)
				}
				return c.model(r)
			}, nil)
			s = w.start()
			s.prompt("/goal --turns 9 x")
			w.requests(c.requests)
			footer, _, _ := strings.Cut(s.footer(), " turns")
			w.equal(footer, c.footer)
		})
	}
}

func TestGoalSetInMidRun(t *testing.T) {
	var s *session
	w := newWorld(t, func(r request) reply {
		switch r.n {
		case 0:
			s.send("/goal WITHDRAWN")
			s.send("/goal clear")
		case 1:
			s.send("/goal FIRST")
		case 2:
			s.answer(true)
			s.send("/goal SECOND")
		}
		return replies(say("chat"), say("chat"), do(complete()), do(complete()), say("done"))(r)
	}, nil)
	s = w.start()
	s.prompt("hello")
	s.prompt("hello again")
	w.counts("WITHDRAWN", 0, 0, 0, 0, 0)
	w.counts("FIRST", 0, 0, 1, 1, 1)
	w.counts("SECOND", 0, 0, 0, 1, 1)
	w.has(w.received()[3].lastResult(), "goal_replaced")
	w.has(s.footer(), "complete · 2/500")
}

func TestQueuedMessageGoesBeforeTheWrapUp(t *testing.T) {
	var s *session
	w := newWorld(t, func(r request) reply {
		if r.n == 1 {
			s.rpc("follow_up", obj{"message": "MINE"})
		}
		if r.n == 1 || r.n >= 6 {
			return say("text")
		}
		return busy(r)
	}, nil)
	s = w.start()
	s.prompt("/goal --turns 2 x")
	w.counts(wrapUp, 0, 0, 0, 0, 0, 0, 0, 1)
	w.has(s.footer(), "3/2 turns")
}

func TestCheckWaitsForEarlierCalls(t *testing.T) {
	w := newWorld(t, replies(do(bash("sleep 1; rm README"), complete()), say("stuck"), say("stuck")), nil)
	w.equal(w.print(`/goal --check "test -e README" x`).code, 1)
	w.has(w.received()[1].lastResult(), "exit code 1")
}

func TestLimitsBindAfterCompletion(t *testing.T) {
	w := newWorld(t, func(r request) reply {
		if r.n == 0 {
			return do(complete())
		}
		return busy(r)
	}, nil)
	w.equal(w.print("/goal --turns 2 x").code, 0)
	w.requests(4)
}
