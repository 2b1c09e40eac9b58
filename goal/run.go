package goal

import (
	"fmt"
	"slices"
	"strings"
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
	if m.Goal != nil && m.Running() && !m.Run.Chat && !m.Run.BriefDue {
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
	// What the person asks for after the goal has stopped is ordinary chat. A steer does not lift a limit.
	switch asked := turn.Prompted && !m.Run.MidTurn; {
	case asked && m.Run.WrapUpDue:
		m.Run.Chat = true
	case asked && (m.Goal == nil || m.Goal.Status != BudgetLimited):
		m.Run.Grace = 0
	}
	if m.Run.MidTurn = false; !m.Running() || m.Run.Chat {
		return Step{}
	}
	if m.Run.BriefDue {
		return Step{Prompt: m.brief(turn.Continues, tasks)}
	}
	m.tick(now)
	if m.Bill(turn.Usage); turn.Failed {
		return Step{}
	}
	if m.Goal != nil {
		m.Goal.TurnsUsed++
	}
	if !m.IsActive() {
		return m.windDown(turn)
	}

	// A host that does not list the calls gets the benefit of the doubt.
	unlisted := turn.Continues && len(turn.Calls) == 0
	m.Run.Answered, m.Run.Acted = true, m.Run.Acted || unlisted || slices.ContainsFunc(turn.Calls, Call.isWork)
	if text := strings.TrimSpace(turn.Text); text != "" {
		m.Run.LastWords = diag.Clip(text, 400)
	}
	if step, limited := m.checkLimits(now); limited {
		step.Prompt = m.wrapUp(turn.Continues)
		return step
	}
	var step Step
	switch m.Run.Stall.observe(turn.Calls) {
	case staleToWarn:
		step.Prompt = stallPrompt()
	case staleToPause:
		return m.Halt(fmt.Sprintf("%d turns in a row repeated earlier calls with the same results", staleToPause), now)
	}
	if m.Goal.CostBudget > 0 && turn.Tokens > 0 && turn.Cost == 0 && !m.Run.Unpriced {
		m.Run.Unpriced = true
		step.Level, step.Notice = diag.Warning, "The model reports no prices, so the goal's cost limit cannot bind. Set another, such as /goal tokens 2M."
	}
	return step
}

func (m *Machine) checkLimits(now time.Time) (Step, bool) {
	reached := m.Goal.reached()
	if reached == nil {
		return Step{}, false
	}
	m.move(BudgetLimited, fmt.Sprintf("it reached its limit of %s", reached.limit()), graceAfterLimit, now)
	m.Run.WrapUpDue = true
	return say(diag.Warning, "%s", m.Goal.headline()), true
}

// wrapUp returns the wrap-up note, once, at a moment when the model will get to answer it.
func (m *Machine) wrapUp(answered bool) *Prompt {
	if !m.Run.WrapUpDue || !answered {
		return nil
	}
	m.Run.WrapUpDue, m.Run.Chat = false, false
	return wrapUpPrompt(m.Goal)
}

// brief is wrapUp for the brief of a goal that was set in mid-run.
func (m *Machine) brief(answered bool, tasks func() *Tasks) *Prompt {
	if !answered {
		return nil
	}
	m.Run.BriefDue = false
	return briefPrompt(m.Goal, "started", tasks())
}

func (m *Machine) windDown(turn Turn) Step {
	if m.Goal != nil && m.Goal.reached() != nil {
		m.Run.Grace = min(m.Run.Grace, graceAfterLimit+1)
	}
	if m.Run.WrapUpDue {
		return Step{Prompt: m.wrapUp(turn.Continues)}
	}
	if m.Run.Grace--; !turn.Continues {
		m.Run.Grace = 0
	} else if m.Run.Grace == 0 {
		step := say(diag.Info, "The goal is no longer active, so pirules has ended the run.")
		step.Stop = true
		return step
	}
	return Step{}
}

// BeforeSettle decides what follows a run that has ended with the given outcome. With queued work it stands down.
func (m *Machine) BeforeSettle(outcome string, queued bool, tasks func() *Tasks, now time.Time) Step {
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
	case m.Run.BriefDue:
		return Step{Prompt: m.brief(true, tasks), Continue: true}
	}
	if !m.Run.Answered {
		m.Goal.TurnsUsed++ // the host reports no turns, but a run has had at least one
	}
	if step, limited := m.checkLimits(now); limited {
		step.Prompt, step.Continue = m.wrapUp(true), true
		return step
	}
	if m.Run.Driven && m.Run.Answered && !m.Run.Acted {
		reason := "the model made no tool calls"
		if m.Run.LastWords != "" {
			reason += fmt.Sprintf(", and said: “%s”", m.Run.LastWords)
		}
		return m.pause(reason, 0, now)
	}
	m.Run.Driven, m.Run.Answered, m.Run.Acted, m.Run.LastWords = true, false, false, ""
	return Step{Prompt: continuePrompt(m.Goal, tasks()), Continue: true}
}

const interrupted = "the run was interrupted (Esc, or /compact in mid-run)"

// Settle notes that the agent is idle. It reports whether the run had anything to do with the goal.
func (m *Machine) Settle(aborted bool, tasks func() *Tasks, now time.Time) (step Step, involved bool) {
	if m.tick(now); aborted && m.IsActive() {
		step = m.pause(interrupted, 0, now)
	} else if m.Run.BriefDue {
		return Step{Prompt: m.brief(true, tasks), Continue: true}, false
	}
	involved = m.Run.Involved
	if m.IsActive() {
		m.Run.Since, m.Run.Driven = time.Time{}, false
	} else {
		m.Run = Run{}
	}
	return step, involved
}

// AfterCompaction returns the brief of an active goal, or nil.
func (m *Machine) AfterCompaction(tasks func() *Tasks) *Prompt {
	if !m.IsActive() || m.Run.BriefDue {
		return nil
	}
	return briefPrompt(m.Goal, "restated", tasks())
}
