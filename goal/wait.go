package goal

import (
	"time"

	"pirules/internal/diag"
)

// This file holds all that happens by the clock: timed waits, and the time limit during a turn that hangs.

// Alarm is the moment at which a goal goes on by itself.
type Alarm struct {
	At time.Time `json:"at"`
	// Why is "" for an ordinary continuation. With afterJobs the goal does not go on: the host stops waiting for it.
	Why occasion `json:"why"`
}

// jobsInterval is how often a goal that keeps its host for a background process looks whether that still runs.
const jobsInterval = 2 * time.Second

// wake makes a waiting goal active, because a message has come.
func (m *Machine) wake(now time.Time) {
	m.activate(now)
	m.Watch.Stall.Stale = 0 // the message is news
	m.note(Event{Time: now, Kind: Woken, Text: "a message came"})
}

// Timer says how soon the host must call Ring, or false for not at all. Each event may change that.
func (m *Machine) Timer(now time.Time) (time.Duration, bool) {
	// An alarm is not set before the run in which the goal began to wait has settled.
	inLastTurns := m.Goal.has(Waiting) && m.Run.Involved
	isAsleep := m.Alarm != nil && m.Run.Phase == Idle && !inLastTurns
	switch {
	case m.Goal == nil:
		return 0, false
	case isAsleep && m.Alarm.Why == afterJobs:
		return min(max(m.Alarm.At.Sub(now), 0), jobsInterval), true
	case isAsleep:
		return max(m.Alarm.At.Sub(now), 0), true
	case m.Goal.TimeBudget > 0 && m.Run.Phase.billable() && m.Run.Phase != Overtime:
		return max(m.timeLeft()+m.overtime()-m.SinceLastEvent(now), 0), true
	}
	return 0, false
}

func (m *Machine) timeLeft() time.Duration {
	const longest = 24 * time.Hour // the timer is then set again
	return seconds(min(max(m.Goal.TimeBudget-m.Goal.TimeUsed, 0), longest.Seconds()))
}

// overtime is how long a turn may run past the time limit. Most turns end by themselves, with nothing cut short.
func (m *Machine) overtime() time.Duration {
	const shortest, longest = 5 * time.Second, 2 * time.Minute
	return max(seconds(min(m.Goal.TimeBudget/10, longest.Seconds())), shortest)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// Ring is the end of the time that Timer gave. With cancelled, the user has pressed Esc during a compaction.
func (m *Machine) Ring(cancelled bool, world World) Step {
	delay, isSet := m.Timer(world.Now)
	switch {
	case world.Dialog != nil && m.Run.Phase != Idle:
		return m.heldByDialog(isSet && delay < time.Second, world)
	case !isSet:
		return Step{}
	case m.Run.Phase != Idle:
		return m.enforceTime(world.Now)
	case cancelled:
		m.Run = Run{}
		m.pause(interrupted, 0, world.Now)
		return m.lastWord(false)
	case m.Alarm.Why == afterJobs && world.AwaitsJobs && world.Now.Before(m.Alarm.At):
		return Step{} // a background process can still wake the goal
	case m.Alarm.Why == afterJobs:
		m.Alarm = nil
		return m.lastWord(true)
	}

	why := m.Alarm.Why
	if m.Goal.Status == Waiting {
		m.note(Event{Time: world.Now, Kind: Woken, Text: "its time was up"})
	}
	m.activate(world.Now)
	return m.goOn(why, world) // subagents and compactions can reach a limit between runs
}

// heldByDialog calls the user to another extension's dialog. Not even the time limit can end a run that waits for one.
func (m *Machine) heldByDialog(timeIsUp bool, world World) Step {
	step := say(diag.Warning, "The goal needs you.")
	if timeIsUp {
		step = m.enforceTime(world.Now)
	}
	step.Notice += " " + sentence("Another extension's dialog holds the run", diag.Clip(*world.Dialog, maxReason))
	step.Bell = true
	return m.withReport(step, Brief)
}

// enforceTime ends a turn that is still running after the time limit.
func (m *Machine) enforceTime(now time.Time) Step {
	m.tick(now)
	if !m.IsActive() {
		return m.endRun()
	}
	if m.timeLeft() > 0 {
		return Step{} // the computer has slept, or the limit is far off
	}
	step := m.stopAtLimit(false, now)
	step.Stop = true
	m.Run.Phase = Overtime
	return step
}
