package goal

import (
	"fmt"
	"time"

	"pirules/internal/diag"
)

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

const (
	interrupted = "the run was interrupted with Esc"
	// handover is how long an active goal whose run has ended leaves to another extension's run, before it goes on.
	handover = time.Second
	// maxRestarts is how many runs in a row are started again with no reply between. No limit would count those.
	maxRestarts = 5
)

// isEsc reports whether the user has ended the run, and not pirules or a compaction.
func (m *Machine) isEsc(stop Stop) bool {
	return stop.Aborted && !stop.Compacting && m.Run.Phase != Ending
}

// BeforeSettle decides whether a run that is about to end goes on. With queued work the goal stands down.
func (m *Machine) BeforeSettle(stop Stop, world World) Step {
	m.engage()
	m.tick(world.Now)
	switch {
	case m.isEsc(stop) && m.Goal.IsLive():
		return m.pause(interrupted, 0, world.Now)
	case stop.Aborted:
		return Step{}
	case stop.Failure != nil && m.Run.Phase == Working:
		return m.rideOut(*stop.Failure, world.Now)
	case stop.Failure != nil || stop.Queued:
		return Step{}
	case !m.IsActive():
		return runAgain(m.dueWrapUp(true))
	case m.Run.Phase.briefDue():
		return runAgain(m.dueBrief(true, world))
	}

	if m.Run.Stretch.Turns == 0 {
		m.Goal.TurnsUsed++ // the host reports no turns, but a run has had at least one
	}
	if m.Goal.reached() == nil && m.waitIfAdrift(world) {
		return m.stopped()
	}
	return m.goOn("", world)
}

// waitIfAdrift judges the stretch that has ended, and reports whether the goal now waits for the user.
func (m *Machine) waitIfAdrift(world World) bool {
	reason := m.Watch.Drift.observe(m.Run.Stretch, world.Files())
	if reason == "" {
		return false
	}
	if m.LastWords != "" {
		reason += fmt.Sprintf(", and it said: “%s”", shownWords(m.LastWords))
	}
	return m.move(Waiting, reason, world.Now)
}

// Prolong notes that pirules itself has sent the model back to work, for a failing check or the commit nudge.
// After a completed goal's last reply, that work is still billed, and the goal's limits still end it.
func (m *Machine) Prolong() {
	hasReported := m.Run.Phase == Idle && m.Run.TurnsLeft > 0
	if hasReported && m.Goal.IsComplete() {
		m.Run.Phase = WindingDown
		m.Run.TurnsLeft = defaultTurns
	}
}

func runAgain(prompt *Prompt) Step { return Step{Prompt: prompt, Continue: prompt != nil} }

// goOn prompts an active goal's model to continue or, at a limit, to wrap up.
func (m *Machine) goOn(why occasion, world World) Step {
	if m.Goal.reached() == nil {
		m.Run.Stretch = Stretch{Continued: why == ""}
		return runAgain(m.continuePrompt(why, world.Tasks()))
	}
	step := m.stopAtLimit(true, world.Now)
	step.Continue = true
	return step
}

// Settle notes that the agent is idle. It gives the outcome of a goal that was active in the run.
func (m *Machine) Settle(stop Stop, world World) Step {
	m.tick(world.Now)
	byUser := m.isEsc(stop)
	switch {
	case m.Run.Phase == Overtime:
		return runAgain(wrapUpPrompt(m.Goal))
	case byUser && m.Goal.IsLive():
		m.pause(interrupted, 0, world.Now)
	case stop.Compacting && m.IsActive():
		m.restart(Alarm{At: world.Now, Why: afterCompaction}, world.Now)
	case m.Run.Phase.briefDue():
		return runAgain(m.dueBrief(true, world))
	case m.Run.Phase == Working && !m.waitIfAdrift(world):
		// The goal stood down for a run that never came, or another extension has dropped its continuation.
		m.restart(Alarm{At: world.Now.Add(handover)}, world.Now)
	}

	ended := m.Run
	m.Run = Run{Involved: ended.Involved && m.IsActive() && stop.Compacting}
	if !ended.Involved || m.Run.Involved {
		return Step{}
	}
	if m.Goal == nil || m.IsActive() {
		return Step{Exit: new(1)}
	}

	if m.Goal.has(Waiting) && m.Alarm == nil && world.AwaitsJobs && !ended.Asked {
		m.Alarm = &Alarm{At: world.Now.Add(maxWaiting), Why: afterJobs}
	}
	if m.Alarm != nil {
		return say(diag.Info, "%s", m.headline())
	}
	return m.lastWord(!byUser && m.Goal.Reason != userAsked)
}

// restart has an active goal, whose run has ended, go on in another.
func (m *Machine) restart(alarm Alarm, now time.Time) {
	m.Watch.Restarts++
	if m.Watch.Restarts <= maxRestarts {
		m.Alarm = &alarm
		return
	}
	reason := fmt.Sprintf("%d runs in a row were ended before the model had replied, probably by another extension",
		maxRestarts)
	m.pause(reason, 0, now)
}

// lastWord is the notice, the report and the exit status of a goal that will not go on by itself.
func (m *Machine) lastWord(ringsBell bool) Step {
	step := m.withReport(m.stopped(), Brief)
	step.Bell = ringsBell
	step.Exit = new(1)
	if m.Goal.IsComplete() {
		step.Exit = new(0)
	}
	return step
}

// AfterCompaction returns the brief of a goal that goes on, or nil.
func (m *Machine) AfterCompaction(world World) *Prompt {
	// The model has lost what it had read, so reading it again is no stall.
	m.Watch.Stall.Recent = nil
	m.Watch.Stall.Stale = 0
	m.Watch.Stall.Looked = false
	if !m.Goal.IsLive() || m.Run.Phase.briefDue() {
		return nil
	}
	return m.briefPrompt("restated", world.Tasks())
}
