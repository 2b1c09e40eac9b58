package goal

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

var epoch = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// scene plays the host for a machine. Time passes only when a test says so.
type scene struct {
	*Machine
	t     *testing.T
	now   time.Time
	files string
	turns int
	last  Step
}

func newScene(t *testing.T, command string) *scene {
	s := &scene{Machine: &Machine{}, t: t, now: epoch, files: "clean"}
	s.command(command)
	return s
}

func worldAt(now time.Time, files string) World {
	return World{Now: now, Tasks: func() *Tasks { return nil }, Files: func() string { return files }}
}

func (s *scene) world() World { return worldAt(s.now, s.files) }

// saved does what happens to a machine between any two events.
func saved(m *Machine) *Machine {
	text, _ := json.Marshal(m)
	loaded := &Machine{}
	json.Unmarshal(text, loaded)
	return loaded
}

func (s *scene) took(step Step) {
	s.Machine, s.last = saved(s.Machine), step
}

func (s *scene) command(text string) {
	s.took(s.Command(text, Situation{World: s.world(), Answer: new(true)}))
}

func (s *scene) midRun(text string) {
	s.took(s.Command(text, Situation{World: s.world(), Answer: new(true), Busy: true}))
}

// turn ends a turn of 100 tokens.
func (s *scene) turn(turn Turn) {
	s.turns++
	turn.Tokens = 100
	turn.Continues = len(turn.Calls) > 0
	s.took(s.TurnEnd(turn, s.world()))
}

func (s *scene) do(calls ...Call) { s.turn(Turn{Calls: calls}) }

// look is a call that has never been made before, and changes nothing.
func (s *scene) look() Call { return Call{Tool: "read", Output: fmt.Sprint("file ", s.turns)} }

func (s *scene) change() Call {
	return Call{Tool: "edit", Output: fmt.Sprint("edit ", s.turns), Edits: true}
}

// say ends the model's stretch with some text.
func (s *scene) say(text string) {
	s.turn(Turn{Text: text})
	s.stop(Stop{})
}

func (s *scene) stop(how Stop) { s.took(s.BeforeSettle(how, s.world())) }

func (s *scene) settle(how Stop) { s.took(s.Settle(how, s.world())) }

func (s *scene) wait(seconds float64) {
	s.Wait("the build", seconds, s.world())
	s.do(Call{Tool: WaitTool, Input: map[string]any{"seconds": seconds}})
	s.say("waiting")
	s.settle(Stop{})
}

// ring lets the timer run out, and returns how long that took.
func (s *scene) ring() time.Duration {
	s.t.Helper()
	delay, isSet := s.Timer(s.now)
	if !isSet {
		s.t.Fatalf("there is no timer: %s", s.Status())
	}
	s.now = s.now.Add(delay)
	s.took(s.Ring(false, s.world()))
	return delay
}

// update is update_goal, with a check that fails for a cause or passes for "".
func (s *scene) update(cause string) { s.took(updateGoal(s.Machine, cause, s.world())) }

func updateGoal(m *Machine, cause string, world World) Step {
	if refused := m.Update("complete", "", false, nil); refused.Result != nil {
		return refused
	}
	var failures []CheckRun
	if cause != "" {
		failures = []CheckRun{{Command: "make", Cause: cause}}
	}
	return m.Finish(m.Goal.Copy(), failures, world)
}

func (s *scene) prompt() string {
	if s.last.Prompt == nil {
		return ""
	}
	return s.last.Prompt.Content
}
