package goal

import (
	"fmt"
	"time"

	"pirules/internal/diag"
)

// This file holds the start of a run, and the end of each of its turns.

// Turn is one model response, with the tool calls that it made.
type Turn struct {
	Usage
	Calls    []Call
	Text     string
	Took     time.Duration // how long its calls ran
	Failed   bool          // an error or an abort took the response's place
	CutOff   bool          // the response reached the length limit
	Prompted bool          // it answers a message that the user has typed
	Notified bool          // it answers a message from another extension
	// Continues says that another request follows, as it does after tool calls.
	Continues bool
}

// Begin notes the start of a run. Whoever starts one wakes a waiting goal.
func (m *Machine) Begin(now time.Time) {
	m.tick(now)
	switch {
	case m.Run.Phase == Overtime:
		m.Run.Phase = WindingDown
	case m.Goal.has(Waiting):
		m.wake(now)
	case m.IsActive():
		m.engage()
	default:
		// A countdown that an earlier run left must not cut this one short.
		m.Run = Run{}
	}
}

// SinceLastEvent returns how long an active goal's turn has taken, for a host that does not say.
func (m *Machine) SinceLastEvent(now time.Time) time.Duration {
	if m.Run.Since.IsZero() {
		return 0
	}
	return now.Sub(m.Run.Since)
}

// engage makes the run an active goal's. A host need not announce its runs, so each event of a run calls it.
func (m *Machine) engage() {
	if m.IsActive() && m.Run.Phase == Idle {
		m.Run.Phase = Working
		m.Run.Involved = true
		m.Alarm = nil
	}
}

// TurnEnd accounts for a turn, then checks the limits and looks for a stall.
func (m *Machine) TurnEnd(turn Turn, world World) Step {
	m.engage()
	m.hear(turn, world.Now)
	if m.Run.Phase == Briefing {
		return Step{Prompt: m.dueBrief(turn.Continues, world)}
	}
	if !m.Run.Phase.billable() {
		return Step{}
	}
	if m.Run.Phase == Stopping {
		m.Run.Phase = WindingDown
	}
	if m.Goal == nil {
		return m.windDown(turn) // the goal was cleared during the turn
	}

	m.tick(world.Now)
	m.Goal.add(turn.Usage)
	if turn.Failed {
		return Step{}
	}
	m.Goal.TurnsUsed++
	m.Watch.Outage = Outage{}
	m.Watch.Restarts = 0
	m.noteWords(turn.Text)
	if !m.Goal.IsLive() {
		return m.windDown(turn)
	}
	if m.Goal.reached() != nil {
		return m.stopAtLimit(turn.Continues, world.Now)
	}
	return m.judgeProgress(turn, world)
}

// hear takes note of the message that a turn answers.
func (m *Machine) hear(turn Turn, now time.Time) {
	switch {
	case m.Run.Phase == Stopping || m.Run.Phase == Ending:
		// The message came before the goal stopped.
	case m.Goal.has(Waiting):
		unexpected := m.Run.Phase == Idle // only a message can have caused this turn
		if turn.Prompted || turn.Notified || unexpected {
			m.wake(now)
		}
	case !turn.Prompted:
	case m.Run.Phase == Working:
		m.Run.Stretch = Stretch{}
		m.Watch.Drift = Drift{}
	case m.Run.Phase == WrapUpDue:
		m.Run.Phase = Chatting
	case m.Run.Phase == Idle:
		m.Run.TurnsLeft = 0
	case m.Run.Phase == WindingDown && !m.Goal.has(BudgetLimited):
		// What the user asks for after the goal has stopped is ordinary chat. But a steer does not lift a limit.
		m.Run.stopAfter(0)
	}
}

// judgeProgress is the end of a turn of a goal that is within its limits.
func (m *Machine) judgeProgress(turn Turn, world World) Step {
	seen := m.Watch.Stall.observe(turn, world)
	if seen.edited {
		m.Watch.Failure = ""
	}
	if seen.stale >= staleToPause {
		reason := fmt.Sprintf("%d turns in a row repeated earlier calls and learnt nothing new", staleToPause)
		return m.halt(reason, world.Now)
	}

	var step Step
	if m.Goal.Status == Waiting {
		step = m.windDown(turn)
	} else {
		m.Run.Stretch.add(turn, seen)
		step = m.warnIfUnpriced(turn.Usage)
	}
	switch {
	case m.Run.Phase == Revising:
		step.Prompt = m.dueBrief(turn.Continues, world)
	case seen.stale == staleToWarn:
		step.Prompt = m.stallPrompt()
	}
	return step
}

func (m *Machine) warnIfUnpriced(usage Usage) Step {
	unpriced := usage.Tokens > 0 && usage.Cost == 0
	if m.Goal.CostBudget == 0 || !unpriced || m.Watch.Unpriced {
		return Step{}
	}
	m.Watch.Unpriced = true
	return say(diag.Warning,
		"The model reports no prices, so the goal's cost limit cannot bind. Set another, such as /goal tokens 2M.")
}

// stopAtLimit stops a goal that has reached a limit. The wrap-up note comes now if it will be answered, and else is due.
func (m *Machine) stopAtLimit(answered bool, now time.Time) Step {
	m.move(BudgetLimited, "it reached its limit of "+m.Goal.reached().limit(), now)
	m.Run.Phase = WrapUpDue
	m.Run.TurnsLeft = turnsAfterLimit
	step := m.stopped()
	step.Prompt = m.dueWrapUp(answered)
	return step
}

// dueWrapUp returns the wrap-up note, once, at a moment when the model will get to answer it.
func (m *Machine) dueWrapUp(answered bool) *Prompt {
	due := m.Run.Phase == WrapUpDue || m.Run.Phase == Chatting
	if !due || !answered {
		return nil
	}
	m.Run.Phase = WindingDown
	return wrapUpPrompt(m.Goal)
}

// dueBrief is dueWrapUp for the brief of a goal that was set or edited in mid-run.
func (m *Machine) dueBrief(answered bool, world World) *Prompt {
	if !answered {
		return nil
	}
	why := Started
	if m.Run.Phase == Revising {
		why = Edited
	}
	m.Run.Phase = Working
	m.Run.Stretch = Stretch{}
	return m.briefPrompt(why, world.Tasks())
}

// windDown is the end of a turn after the goal has stopped.
func (m *Machine) windDown(turn Turn) Step {
	switch m.Run.Phase {
	case Overtime:
		return Step{}
	case WrapUpDue:
		return Step{Prompt: m.dueWrapUp(turn.Continues)}
	}
	if m.Goal != nil && m.Goal.reached() != nil {
		// The limits bind the turns in which a completed goal is reported, too.
		m.Run.TurnsLeft = min(m.Run.TurnsLeft, turnsAfterLimit+1)
	}
	m.Run.TurnsLeft--
	switch {
	case !turn.Continues:
		m.Run.Phase = Idle
		m.Run.TurnsLeft = max(m.Run.TurnsLeft, 1)
	case m.Run.TurnsLeft <= 0:
		return m.endRun()
	}
	return Step{}
}

func (m *Machine) endRun() Step {
	m.Run.Phase = Ending
	m.Run.TurnsLeft = 0
	step := say(diag.Info, "The goal is no longer active, so pirules has ended the run.")
	step.Stop = true
	return step
}
