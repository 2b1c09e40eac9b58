package goal

import "time"

// This file holds the end of a run, and compaction.

// Stop is how a run has come to a stop.
type Stop struct {
	Aborted bool
	// Compacting says that it was aborted only to make way for a compaction.
	Compacting bool
	// Failure is the provider's error, or nil.
	Failure *ProviderError
	// Queued says that other messages are waiting to run.
	Queued bool
}

const interrupted = "the run was interrupted with Esc"

// BeforeSettle decides whether a run that is about to end goes on. With queued work the goal stands down.
func (m *Machine) BeforeSettle(stop Stop, world World) Step {
	m.engage()
	m.tick(world.Now)
	switch {
	case stop.Aborted:
		return Step{} // Settle learns why
	case stop.Failure != nil && m.Run.Phase == Working:
		return m.rideOut(*stop.Failure, world.Now)
	case stop.Failure != nil || stop.Queued:
		return Step{}
	case !m.IsActive():
		prompt := m.dueWrapUp(true)
		return Step{Prompt: prompt, Continue: prompt != nil}
	case m.Run.Phase.briefDue():
		return runAgain(m.dueBrief(true, world))
	}

	if m.Run.Stretch.Turns == 0 {
		m.Goal.TurnsUsed++ // the host reports no turns, but a run has had at least one
	}
	if m.Goal.reached() != nil {
		return m.wrapUpAtLimit(world.Now)
	}
	reason := m.Watch.Drift.observe(m.Run.Stretch, world.Files)
	if reason != "" {
		m.move(Waiting, reason, world.Now)
		return m.stopped()
	}
	m.Run.Stretch = Stretch{Cause: byContinuation}
	return runAgain(m.continuePrompt("", world.Tasks()))
}

func runAgain(prompt *Prompt) Step { return Step{Prompt: prompt, Continue: true} }

// wrapUpAtLimit stops a goal that is found at a limit between turns, and has the model wrap up.
func (m *Machine) wrapUpAtLimit(now time.Time) Step {
	step := m.stopAtLimit(now)
	step.Prompt = m.dueWrapUp(true)
	step.Continue = true
	return step
}

// Settle notes that the agent is idle. It reports whether this leaves a goal stopped that was active in the run.
func (m *Machine) Settle(stop Stop, world World) (step Step, stopped bool) {
	m.tick(world.Now)
	byUser := stop.Aborted && !stop.Compacting && m.Run.Phase != Ending
	switch {
	case m.Run.Phase == Overtime:
		return runAgain(wrapUpPrompt(m.Goal)), false
	case byUser && m.Goal.IsLive():
		m.pause(interrupted, 0, world.Now)
	case stop.Compacting && m.IsActive():
		m.Alarm = &Alarm{At: world.Now, Why: afterCompaction}
		m.Run = Run{Involved: true}
		return Step{}, false
	case m.Run.Phase.briefDue():
		return runAgain(m.dueBrief(true, world)), false
	}

	involved := m.Run.Involved
	m.Run = Run{}
	switch {
	case !involved:
		return Step{}, false
	case m.Goal == nil || m.IsActive():
		return Step{}, true
	}
	step = m.stopped()
	step.Interim = false
	if m.Alarm != nil {
		return step, false
	}
	step.Report = Brief
	step.Bell = !byUser && m.Goal.Reason != userAsked
	return step, true
}

// AfterCompaction returns the brief of a goal that goes on, or nil.
func (m *Machine) AfterCompaction(world World) *Prompt {
	// The model has lost what it had read, so reading it again is no stall.
	m.Watch.Stall.Recent = nil
	m.Watch.Stall.Stale = 0
	if !m.Goal.IsLive() || m.Run.Phase.briefDue() {
		return nil
	}
	return m.briefPrompt(restated, world.Tasks())
}
