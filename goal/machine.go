package goal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"pirules/internal/diag"
)

// Machine is a session's goal, and what is known of the run that works on it. The zero value has no goal.
type Machine struct {
	Goal  *Goal `json:"goal,omitempty"`
	Run   Run   `json:"run,omitzero"`
	Watch Watch `json:"watch,omitzero"`
	// Claim is what has come of the model's calls of update_goal.
	Claim Claim `json:"claim,omitzero"`
	// Alarm is when a goal goes on by itself, or nil.
	Alarm *Alarm `json:"alarm,omitempty"`
	// Subagents lists those that have billed the goal themselves, the most recent last.
	Subagents []Subagent `json:"subagents,omitempty"`
	// Billed is what the subagents inside the goal's own Pi process have spent, and Reported what tools say they have.
	Billed   Usage `json:"billed,omitzero"`
	Reported Usage `json:"reported,omitzero"`
	// LastWords is the end of the last reply that had any text.
	LastWords string `json:"lastWords,omitempty"`
	// NoWaitTool says that the model does not have wait_goal, so that no prompt may name it.
	NoWaitTool bool `json:"noWaitTool,omitempty"`
	// Left is the goal that /tree has last moved away from. Its spend counts again if the user moves back.
	Left *Goal `json:"left,omitempty"`

	news []News
	// other is the state file's machine, during an event for which its goal is not this Pi's to drive.
	other *Machine
}

// Watch is what has been seen of the goal's progress since the user last started or resumed it.
type Watch struct {
	Stall  Stall  `json:"stall,omitzero"`
	Drift  Drift  `json:"drift,omitzero"`
	Outage Outage `json:"outage,omitzero"`
	// Failure is a digest of the last failed check, and Failures how often in a row it has come with no edit between.
	Failure  string `json:"failure,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// Restarts counts the runs that have been started again since the model last replied.
	Restarts int `json:"restarts,omitempty"`
	// Unpriced says that the user has been told that the model reports no prices.
	Unpriced bool `json:"unpriced,omitempty"`
}

// World is what an event may need to know besides its own facts. The functions are called only when needed.
type World struct {
	Now time.Time
	// Tasks reads the pi-tasks list. It returns nil when pi-tasks is not loaded.
	Tasks func() *Tasks
	// Files returns a value that changes whenever a file of the project does, or "" when that cannot be told.
	Files func() string
	// AwaitsJobs says that a background process is running, and that the host will exit unless it has a timer.
	AwaitsJobs bool
	// Dialog is the title of another extension's dialog that the run is waiting for, or nil.
	Dialog *string
}

// Step is what the host must do after an event. The zero value is nothing.
type Step struct {
	Prompt   *Prompt // for the model
	Continue bool    // send the prompt by running again
	Stop     bool    // end the run
	Ask      string  // a question for the user; the event is then repeated with the answer
	Notice   string  // for the user
	Level    diag.Level
	// Result answers the model's call of a tool.
	Result *Result
	// Report is how much of the report on Subject follows the notice.
	Report  Length
	Subject *Machine
	// Exit is the status with which a host that has no user ends, or nil to leave that as it is.
	Exit *int
	// Bell says that the goal has ended or needs the user, who may have walked away.
	Bell bool
	// Interim marks a notice that the end of the run will repeat.
	Interim bool
}

func say(level diag.Level, format string, args ...any) Step {
	return Step{Level: level, Notice: fmt.Sprintf(format, args...)}
}

// refuse answers a command that has changed nothing.
func refuse(format string, args ...any) Step {
	return Step{Level: diag.Error, Notice: fmt.Sprintf(format, args...), Exit: new(1)}
}

// withReport has a step show the report on the goal as it is now.
func (m *Machine) withReport(step Step, length Length) Step {
	step.Report, step.Subject = length, m.snapshot()
	step.Interim = false
	return step
}

// IsActive reports whether there is a goal that is being worked on.
func (m *Machine) IsActive() bool { return m.Goal.has(Active) }

// Running reports whether the run is the goal's: it is active, or winding down.
func (m *Machine) Running() bool {
	windingDown := m.Run.Phase != Idle && m.Run.Phase != Ending
	return m.IsActive() || windingDown
}

// OfRun returns the goal if it has been active at some moment of this run, and else nil.
func (m *Machine) OfRun() *Goal {
	if !m.Run.Involved {
		return nil
	}
	return m.Goal
}

// move is the only place where a goal's status changes. It reports whether the change is allowed.
// The run is left Idle, for the caller to give it a phase.
func (m *Machine) move(to Status, reason string, now time.Time) bool {
	if !slices.Contains(m.Goal.Status.next(), to) {
		return false
	}
	m.tick(now)
	m.Goal.Status = to
	m.Goal.Reason = Redact(reason)
	m.Run = Run{Involved: m.Run.Involved}
	m.Alarm = nil
	if !m.Goal.IsLive() {
		m.Watch = Watch{}
	}
	if to != Active {
		m.note(Event{Time: now, Kind: EventKind(to), Text: m.Goal.Reason})
	}
	return true
}

// activate makes the goal active, in a run that it starts or joins.
func (m *Machine) activate(now time.Time) {
	m.move(Active, "", now)
	m.Run = Run{Phase: Working, Since: now, Involved: true}
}

// tick counts the time that has passed while the goal was active.
func (m *Machine) tick(now time.Time) {
	if !m.IsActive() {
		return
	}
	if !m.Run.Since.IsZero() && now.After(m.Run.Since) {
		m.Goal.TimeUsed += now.Sub(m.Run.Since).Seconds()
	}
	m.Run.Since = now
}

// slept leaves out of the goal's time a span, since the last event, in which the computer was asleep.
func (m *Machine) slept(span time.Duration) {
	if span > 0 && !m.Run.Since.IsZero() {
		m.Run.Since = m.Run.Since.Add(span)
	}
}

// stopped tells the user that the goal has just left Active.
func (m *Machine) stopped() Step {
	step := say(diag.Warning, "%s", m.headline())
	step.Interim = true
	endedWell := m.Goal.IsComplete() && len(m.Goal.Unchecked) == 0 && len(m.Goal.Weakened) == 0
	if endedWell || m.Alarm != nil {
		step.Level = diag.Info
	}
	return step
}

// pause stops the goal until /goal resume. The run may take some more turns.
func (m *Machine) pause(reason string, turnsLeft int, now time.Time) Step {
	if m.move(Paused, reason, now) {
		m.Run.stopAfter(turnsLeft)
	}
	return m.stopped()
}

// halt pauses a live goal that must not take another turn, and ends its run.
func (m *Machine) halt(reason string, now time.Time) Step {
	step := m.pause(reason, 0, now)
	m.Run.Phase = Ending
	step.Stop = true
	return step
}

// Adopt replaces the goal with the one that the Pi session records. No record takes back what has been spent.
func (m *Machine) Adopt(g *Goal) {
	g.catchUp(m.Goal)
	g.catchUp(m.Left)
	if !g.Is(m.Goal) {
		*m = Machine{Left: cmp.Or(m.Goal, m.Left)}
	}
	m.Goal = g
	m.Run = Run{Involved: g.has(Active)}
	m.Watch = Watch{}
	m.Alarm = nil
}

const restored = "the session was restored"

// Restore takes over the goal from an earlier run. It never resumes by itself.
func (m *Machine) Restore(now time.Time) Step {
	m.Run = Run{}
	if !m.Goal.isUnfinished() {
		return Step{}
	}
	level := diag.Info
	if m.Goal.IsLive() {
		level = diag.Warning
		m.pause(restored, 0, now)
	}
	return say(level, "%s", m.Status())
}
