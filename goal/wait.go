package goal

import (
	"fmt"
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

// delay returns how soon the host must ring.
func (a *Alarm) delay(now time.Time) time.Duration {
	delay := max(a.At.Sub(now), 0)
	if a.Why == afterJobs {
		return min(delay, jobsInterval)
	}
	return delay
}

// wake makes a waiting goal active, because a message has come.
func (m *Machine) wake(now time.Time) {
	m.activate(byMessage, now)
	m.Watch.Stall.Stale = 0 // the message is news
	m.note(Event{Time: now, Kind: Woken, Text: "a message came"})
}

// Timer says how soon the host must call Ring, or false for not at all. Each event may change that.
func (m *Machine) Timer(now time.Time) (time.Duration, bool) {
	switch {
	case m.Goal == nil:
		return 0, false
	case m.Alarm != nil && m.Run.Phase == Idle && !m.inLastTurns():
		return m.Alarm.delay(now), true
	case m.hasDeadline():
		return max(m.timeLeft()+m.overtime()-m.SinceLastEvent(now), 0), true
	}
	return 0, false
}

// inLastTurns reports whether the run in which the goal began to wait has yet to settle.
func (m *Machine) inLastTurns() bool { return m.Goal.has(Waiting) && m.Run.Involved }

func (m *Machine) hasDeadline() bool {
	return m.Goal.TimeBudget > 0 && m.Run.Phase.billable() && m.Run.Phase != Overtime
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
	_, isSet := m.Timer(world.Now)
	switch {
	case !isSet:
		return Step{}
	case m.Run.Phase != Idle:
		return m.enforceTime(world.Now)
	case cancelled:
		m.Run = Run{}
		m.pause(interrupted, 0, world.Now)
		return m.lastWord()
	case m.Alarm.Why == afterJobs:
		return m.watchJobs(world)
	}

	why := m.Alarm.Why
	if m.Goal.Status == Waiting {
		m.note(Event{Time: world.Now, Kind: Woken, Text: "its time was up"})
	}
	if why == "" {
		m.activate(byContinuation, world.Now)
	} else {
		m.activate(byAlarm, world.Now)
	}
	// Subagents and compactions spend between runs too.
	if m.Goal.reached() != nil {
		return m.wrapUpAtLimit(world.Now)
	}
	return runAgain(m.continuePrompt(why, world.Tasks()))
}

// watchJobs lets the host go once no background process is left to wake the goal, or the time for that is up.
func (m *Machine) watchJobs(world World) Step {
	if world.AwaitsJobs && world.Now.Before(m.Alarm.At) {
		return Step{}
	}
	m.Alarm = nil
	step := m.lastWord()
	step.Bell = true
	return step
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
	step := m.stopAtLimit(now)
	step.Stop = true
	m.Run.Phase = Overtime
	return step
}

const (
	firstRetry   = 15 * time.Second
	slowestRetry = 15 * time.Minute
	maxOutage    = 6 * time.Hour
)

// ProviderError is an error that has outlasted Pi's own retries.
type ProviderError struct {
	Message string
	// Passing says that Pi takes it for a rate limit, an overload or a network fault.
	Passing    bool
	RetryAfter time.Duration
}

// Outage tracks provider errors in a row.
type Outage struct {
	// Backoff is the last wait, apart from what the provider asked for.
	Backoff time.Duration `json:"backoff,omitempty"`
	Waited  time.Duration `json:"waited,omitempty"`
}

// rideOut waits for a passing error to pass, and pauses at any other.
func (m *Machine) rideOut(failure ProviderError, now time.Time) Step {
	words := "it gave no reason"
	if failure.Message != "" {
		words = "“" + diag.Clip(redact(failure.Message), maxReason) + "”"
	}
	outage := &m.Watch.Outage
	left := maxOutage - outage.Waited
	switch {
	case !failure.Passing:
		return m.pause("the provider failed: "+words, 0, now)
	case left <= 0:
		return m.pause(fmt.Sprintf("the provider kept failing for %s: %s", diag.Duration(maxOutage), words), 0, now)
	case failure.RetryAfter > left:
		asked := diag.Duration(failure.RetryAfter)
		return m.pause(fmt.Sprintf("the provider failed, and asks for a wait of %s: %s", asked, words), 0, now)
	}

	outage.Backoff = min(max(2*outage.Backoff, firstRetry), slowestRetry)
	delay := min(max(outage.Backoff, failure.RetryAfter), left)
	outage.Waited += delay
	m.move(Waiting, "the provider failed: "+words, now)
	m.Alarm = &Alarm{At: now.Add(delay), Why: afterOutage}
	return m.stopped()
}
