package goal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// How many more turns a run may take once its goal has left Active.
const (
	graceAfterCommand    = 1  // the turn that is under way
	graceAfterLimit      = 2  // to answer the wrap-up note
	graceAfterFailures   = 2  // the turn under way, and one to report
	graceAfterCompletion = 10 // to report, without a loop going unchecked
)

// Machine is a session's goal, and what is known of the run that works on it. The zero value has no goal.
// Each event is a method that takes the time and returns what to do.
type Machine struct {
	Goal *Goal `json:"goal,omitempty"`
	Run  Run   `json:"run,omitzero"`
}

// Run is what the goal needs to know of the agent's current run. A restore forgets it.
type Run struct {
	Since     time.Time `json:"since,omitzero"`      // time is counted up to here; zero while the clock is stopped
	Involved  bool      `json:"involved,omitempty"`  // the goal has been active in this run
	Driven    bool      `json:"driven,omitempty"`    // the model is answering a message of ours
	Answered  bool      `json:"answered,omitempty"`  // and a turn has ended since
	Acted     bool      `json:"acted,omitempty"`     // with a real tool call
	LastWords string    `json:"lastWords,omitempty"` // its latest text
	Grace     int       `json:"grace,omitempty"`     // the turns left before the run is ended; 0 for no countdown
	MidTurn   bool      `json:"midTurn,omitempty"`   // the countdown began during the turn that is under way
	BriefDue  bool      `json:"briefDue,omitempty"`  // the goal was set in mid-run, and the model has not been told
	Chat      bool      `json:"chat,omitempty"`      // a message of the person's has gone ahead of the wrap-up note
	WrapUpDue bool      `json:"wrapUpDue,omitempty"`
	Stall     Stall     `json:"stall,omitzero"`
	Failure   string    `json:"failure,omitempty"` // a digest of the last failed check
	Failures  int       `json:"failures,omitempty"`
	Unpriced  bool      `json:"unpriced,omitempty"` // the person has been told that there are no prices
}

// Step is what the host must do after an event. The zero value is nothing.
type Step struct {
	Prompt   *Prompt // for the model
	Continue bool    // send the prompt by running again
	Stop     bool    // end the run
	Ask      string  // a question for the person; the event is then repeated with the answer
	Notice   string  // for the person
	Level    Level
}

// Level is how a notice is shown.
type Level string

// The levels. An Error has changed nothing.
const (
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

func say(level Level, format string, args ...any) Step {
	return Step{Level: level, Notice: fmt.Sprintf(format, args...)}
}

// IsActive reports whether there is a goal that is being worked on.
func (m *Machine) IsActive() bool { return m.Goal != nil && m.Goal.Status == Active }

// Running reports whether the run is the goal's: it is active, or winding down.
func (m *Machine) Running() bool { return m.IsActive() || m.Run.Grace > 0 }

// move is the only place where a goal's status changes.
func (m *Machine) move(to Status, reason string, grace int, now time.Time) {
	if !slices.Contains(m.Goal.Status.Next(), to) {
		return
	}
	m.tick(now)
	m.Goal.Status, m.Goal.Reason = to, reason
	m.Run = Run{Involved: m.Run.Involved, Grace: grace, MidTurn: grace > 0 && to != BudgetLimited}
	if to == Active {
		m.Run = activeRun(now)
	}
}

func activeRun(now time.Time) Run { return Run{Since: now, Involved: true, Driven: true} }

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

func (m *Machine) pause(reason string, grace int, now time.Time) Step {
	m.move(Paused, reason, grace, now)
	return say(Warning, "%s", m.Goal.headline())
}

// Halt pauses an active goal whose limits can no longer be kept, and ends its run.
func (m *Machine) Halt(reason string, now time.Time) Step {
	if !m.IsActive() {
		return Step{}
	}
	step := m.pause(reason, 0, now)
	step.Stop = true
	return step
}

// Restore takes over a goal from an earlier run. It never resumes by itself.
func (m *Machine) Restore(g *Goal, now time.Time) Step {
	*m = Machine{Goal: g}
	if g == nil || g.Status == Complete {
		return Step{}
	}
	step := say(Info, "%s", g.headline())
	if m.IsActive() {
		step = m.pause("the session was restored", 0, now)
	}
	step.Notice += "\n" + g.details()
	return step
}

// Begin notes the start of a run. A countdown that an earlier run left must not cut this one short.
func (m *Machine) Begin(now time.Time) {
	if m.tick(now); m.IsActive() {
		m.Run.Involved = true
	} else {
		m.Run = Run{}
	}
}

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
		step.Level, step.Notice = Warning, "The model reports no prices, so the goal's cost limit cannot bind. Set another, such as /goal tokens 2M."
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
	return say(Warning, "%s", m.Goal.headline()), true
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
		step := say(Info, "The goal is no longer active, so pirules has ended the run.")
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
