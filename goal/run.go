package goal

import (
	"fmt"
	"time"

	"pirules/internal/diag"
)

// This file holds the events of a run: its turns, its end, and compaction.

// Usage is what one request to a model has cost.
type Usage struct {
	Tokens float64 // input, cache writes and output
	Cost   float64
}

// Bill adds usage to a running goal.
func (m *Machine) Bill(usage Usage) {
	betweenRuns := m.IsActive() && m.Run.Phase == Idle
	if m.Goal == nil {
		return
	}
	if betweenRuns || m.Run.Phase.billable() {
		m.Goal.TokensUsed += max(usage.Tokens, 0)
		m.Goal.CostUsed += max(usage.Cost, 0)
	}
}

// Turn is one model response, with the tool calls that it made.
type Turn struct {
	Usage
	Calls    []Call
	Text     string
	Failed   bool // an error or an abort took the response's place
	Prompted bool // it answers a message that the person has typed
	// Continues says that another request follows, as it does after tool calls.
	Continues bool
}

// TurnEnd accounts for a turn, then checks the limits and looks for a stall.
func (m *Machine) TurnEnd(turn Turn, tasks func() *Tasks, now time.Time) Step {
	m.engage()
	if turn.Prompted {
		m.hearUser()
	}
	switch m.Run.Phase {
	case Idle, Chatting:
		return Step{}
	case Briefing:
		return Step{Prompt: m.brief(turn.Continues, tasks)}
	case Stopping:
		m.Run.Phase = WindingDown
	}

	m.tick(now)
	m.Bill(turn.Usage)
	if turn.Failed {
		return Step{}
	}
	if m.Goal != nil {
		m.Goal.TurnsUsed++
	}
	if m.Run.Phase != Working {
		return m.windDown(turn)
	}

	m.Run.Stretch.add(turn)
	if step, limited := m.checkLimits(now); limited {
		step.Prompt = m.wrapUp(turn.Continues)
		return step
	}
	var step Step
	switch m.Watch.Stall.observe(turn.Calls) {
	case staleToWarn:
		step.Prompt = stallPrompt()
	case staleToPause:
		return m.Halt(fmt.Sprintf("%d turns in a row repeated earlier calls with the same results", staleToPause), now)
	}
	if m.Goal.CostBudget > 0 && turn.Tokens > 0 && turn.Cost == 0 && !m.Watch.Unpriced {
		m.Watch.Unpriced = true
		step.Level, step.Notice = diag.Warning, "The model reports no prices, so the goal's cost limit cannot bind. Set another, such as /goal tokens 2M."
	}
	return step
}

// hearUser hands the run back to the user: what they ask for after the goal has stopped is ordinary chat.
func (m *Machine) hearUser() {
	// A steer does not lift a limit.
	limited := m.Goal != nil && m.Goal.Status == BudgetLimited
	switch {
	case m.Run.Phase == WrapUpDue:
		m.Run.Phase = Chatting
	case m.Run.Phase == WindingDown && !limited:
		m.Run.stopAfter(0)
	}
}

func (m *Machine) checkLimits(now time.Time) (Step, bool) {
	reached := m.Goal.reached()
	if reached == nil {
		return Step{}, false
	}
	m.move(BudgetLimited, fmt.Sprintf("it reached its limit of %s", reached.limit()), turnsAfterLimit, now)
	m.Run.Phase = WrapUpDue
	return say(diag.Warning, "%s", m.Goal.headline()), true
}

// wrapUp returns the wrap-up note, once, at a moment when the model will get to answer it.
func (m *Machine) wrapUp(answered bool) *Prompt {
	due := m.Run.Phase == WrapUpDue || m.Run.Phase == Chatting
	if !due || !answered {
		return nil
	}
	m.Run.Phase = WindingDown
	return wrapUpPrompt(m.Goal)
}

// brief is wrapUp for the brief of a goal that was set in mid-run.
func (m *Machine) brief(answered bool, tasks func() *Tasks) *Prompt {
	if !answered {
		return nil
	}
	m.Run.Phase = Working
	return briefPrompt(m.Goal, "started", tasks())
}

func (m *Machine) windDown(turn Turn) Step {
	if m.Goal != nil && m.Goal.reached() != nil {
		m.Run.TurnsLeft = min(m.Run.TurnsLeft, turnsAfterLimit+1)
	}
	if m.Run.Phase == WrapUpDue {
		return Step{Prompt: m.wrapUp(turn.Continues)}
	}
	m.Run.TurnsLeft--
	if !turn.Continues {
		m.Run.stopAfter(0)
	} else if m.Run.TurnsLeft == 0 {
		m.Run.stopAfter(0)
		step := say(diag.Info, "The goal is no longer active, so pirules has ended the run.")
		step.Stop = true
		return step
	}
	return Step{}
}

// BeforeSettle decides what follows a run that has ended with the given outcome. With queued work it stands down.
func (m *Machine) BeforeSettle(outcome string, queued bool, tasks func() *Tasks, now time.Time) Step {
	m.engage()
	m.tick(now)
	switch {
	case outcome != "completed" && !m.IsActive():
		return Step{}
	case outcome == "aborted":
		return m.pause(interrupted, 0, now)
	case outcome != "completed":
		return m.pause("the provider kept failing", 0, now)
	case queued:
		return Step{}
	case !m.IsActive():
		prompt := m.wrapUp(true)
		return Step{Prompt: prompt, Continue: prompt != nil}
	case m.Run.Phase == Briefing:
		return Step{Prompt: m.brief(true, tasks), Continue: true}
	}
	if m.Run.Stretch.Turns == 0 {
		m.Goal.TurnsUsed++ // the host reports no turns, but a run has had at least one
	}
	if step, limited := m.checkLimits(now); limited {
		step.Prompt, step.Continue = m.wrapUp(true), true
		return step
	}
	if m.Run.Stretch.Cause != byMessage && m.Run.Stretch.onlyTalked() {
		reason := "the model made no tool calls"
		if m.Run.Stretch.LastWords != "" {
			reason += fmt.Sprintf(", and said: “%s”", m.Run.Stretch.LastWords)
		}
		return m.pause(reason, 0, now)
	}
	m.Run.Stretch = Stretch{Cause: byContinuation}
	return Step{Prompt: continuePrompt(m.Goal, tasks()), Continue: true}
}

const interrupted = "the run was interrupted (Esc, or /compact in mid-run)"

// Settle notes that the agent is idle. It reports whether the run had anything to do with the goal.
func (m *Machine) Settle(aborted bool, tasks func() *Tasks, now time.Time) (step Step, involved bool) {
	if m.tick(now); aborted && m.IsActive() {
		step = m.pause(interrupted, 0, now)
	} else if m.Run.Phase == Briefing {
		return Step{Prompt: m.brief(true, tasks), Continue: true}, false
	}
	involved = m.Run.Involved
	if m.IsActive() {
		m.Run = Run{Involved: involved}
	} else {
		m.Run = Run{}
	}
	return step, involved
}

// AfterCompaction returns the brief of an active goal, or nil.
func (m *Machine) AfterCompaction(tasks func() *Tasks) *Prompt {
	if !m.IsActive() || m.Run.Phase == Briefing {
		return nil
	}
	return briefPrompt(m.Goal, "restated", tasks())
}
