package checks

import (
	"cmp"
	"slices"
	"time"

	"pirules/internal/diag"
	"pirules/internal/tree"
)

// maxTries is how often a new failure sends the model back to work, before the user is told.
const maxTries = 3

// Phase is how far the checks of a run have got. The package comment lists the transitions.
type Phase string

// The phases.
const (
	Idle      Phase = ""          // there is no run
	Working   Phase = "working"   // the model may have changed files since the checks last ran
	Checked   Phase = "checked"   // the checks have run after the model's last reply
	Concluded Phase = "concluded" // and they have let the agent stop
)

// Activity is what the calls of a run can have done.
type Activity string

// The activities.
const (
	Unreported Activity = "" // the host has not told of every turn
	Reading    Activity = "reading"
	Editing    Activity = "editing" // a call may have changed a file
)

// Machine is what a session knows about its checks. The zero value has seen no run.
type Machine struct {
	Phase    Phase    `json:"phase,omitempty"`
	Activity Activity `json:"activity,omitempty"`
	// Started is when the run began.
	Started time.Time `json:"started,omitzero"`
	// PromptedAt tells the user's last message before the agent went idle. A run that no newer one starts goes on.
	PromptedAt int64 `json:"promptedAt,omitempty"`
	// CarriedSince is the start of the first run that was cut short and has not been answered for, or zero.
	// Owed names such a run's files, from the project's root, where there is no checkpoint of its start.
	CarriedSince time.Time `json:"carriedSince,omitzero"`
	Owed         []string  `json:"owed,omitempty"`
	// Files names the config files whose checks were in force when the run began.
	Files   []string `json:"files,omitempty"`
	Retries int      `json:"retries,omitempty"`
	// Untold says what the checks have rewritten. The model gets it with its next request.
	Untold []Message `json:"untold,omitempty"`
	Findings
	Consent
}

// Scene is what an event needs to know besides its own facts.
type Scene struct {
	Config
	Now time.Time
	// Display words a path for the user.
	Display func(path string) string
	// PromptedAt is the host's word for the user's last message, or 0. Prompted is the best guess at its time.
	PromptedAt int64
	Prompted   time.Time
	CanAsk     bool  // a user is there
	Answer     *bool // to the question of an earlier Step
	// Unsaved says that the machine will not be kept until the next event.
	Unsaved bool
	// TreeNow returns the state of the files.
	TreeNow func() tree.ID
	Goal    Goal
}

// Goal is what the checks need to know of the session's goal. The zero value is none.
type Goal struct {
	Checks []Check
	// Started is set if the goal has been active in this run.
	Started time.Time
	Active  bool
	// Live says that it goes on with no command from the user, and Timed that it will by itself.
	Live, Timed bool
	// Stopped says that the run ends because the goal is paused, waiting or out of budget. Nothing may continue it.
	Stopped bool
	// Reporting says that it has completed in this run, and that the user has not written since.
	Reporting bool
}

func (g Goal) isInvolved() bool { return !g.Started.IsZero() }

// Step is what the host must do after an event. The zero value is nothing.
type Step struct {
	// Ask holds the sets on whose trust the user is asked. The event is then repeated with the answer.
	Ask    []Set
	Agreed []Set // to be put on record
	// Due asks for the event Due, and Round is to be run and given to Ran.
	Due   Moment
	Round *Round

	Messages []Message // for the model
	Continue bool      // send them by running again
	Notices  []Notice  // for the user
	Faults   []*diag.Diagnostic
	Bell     bool
	// Fails says that a host with no user exits with status 1.
	Fails bool
	// TakeBack is why the goal is not complete after all, or "".
	TakeBack string
	// Unchecked says what was not checked, in a sentence each, once a run has ended.
	Unchecked []string
}

// Start notes the start of a run, and asks for trust while the user is still there.
// With asUser it begins with a message in the user's role, whoever sent it.
func (m *Machine) Start(asUser bool, in Scene) Step {
	step := m.seek(in)
	if step.Ask != nil {
		return step
	}

	// Checks that have been lost are forgotten only once the user, who has been told, has written again.
	woken := in.PromptedAt != 0 && in.PromptedAt == m.PromptedAt
	if !woken {
		m.Files = nil
	}
	for _, check := range m.inForce(in) {
		if !slices.Contains(m.Files, check.At.File) {
			m.Files = append(m.Files, check.At.File)
		}
	}

	m.carryIfCutShort() // by a crash
	// An extension's prompt sets new work once the earlier work is over. Any other message is news of that work.
	setsNewWork := asUser && !in.Goal.Live && !m.carries()
	if !woken || setsNewWork {
		m.begin(in.Now)
	}
	m.resume(&step)
	m.Retries = 0
	for i := range m.Records {
		m.Records[i].Told = ""
	}
	return step
}

// begin starts new work, whose changes are counted from a moment.
func (m *Machine) begin(since time.Time) {
	m.Started = since
	m.Activity = Unreported
	// The failures that are remembered outlive a run, and so do the passes of one whose changes are carried over.
	isOver := func(record Record) bool { return !record.isRemembered() && (record.Fails() || !m.carries()) }
	m.Findings = Findings{Records: slices.DeleteFunc(m.Records, isOver), Tree: m.Tree}
}

// join makes up for a start that was missed, as when checks are added in mid-run.
func (m *Machine) join(in Scene) {
	if m.Phase == Idle {
		m.begin(in.Prompted)
		m.Phase = Working
		m.Activity = Editing
	}
}

func (m *Machine) carries() bool { return !m.CarriedSince.IsZero() || len(m.Owed) > 0 }

func (m *Machine) carryIfCutShort() {
	isUnfinished := m.Phase == Working || m.Phase == Checked
	if isUnfinished && m.Activity != Reading {
		m.CarriedSince = cmp.Or(m.CarriedSince, m.Started)
	}
}

// onlyRead reports a run that cannot have changed a file, and has no earlier run's changes to answer for.
// What has changed meanwhile is the work of the user, or of another agent.
func (m *Machine) onlyRead(in Scene) bool {
	answersForEarlier := in.Goal.isInvolved() && m.carries()
	return m.Activity == Reading && !answersForEarlier && !in.Goal.Reporting
}

// Turn notes the end of a turn that another follows.
func (m *Machine) Turn(mayHaveWritten bool, in Scene) Step {
	m.join(in)
	step := m.Continued()
	if !mayHaveWritten {
		return step
	}
	m.Activity = Editing
	runsAfterEdits := func(check Check) bool { return check.When == AfterEdit }
	if !in.Goal.Stopped && slices.ContainsFunc(in.All(), runsAfterEdits) {
		step.Due = AfterEdit
	}
	return step
}

// Continued notes that the run goes on.
func (m *Machine) Continued() (step Step) {
	m.resume(&step)
	return step
}

// resume notes that the model is at work, and tells it what the checks have rewritten since it was last told.
func (m *Machine) resume(step *Step) {
	m.Phase = Working
	step.Messages = append(step.Messages, m.Untold...)
	m.Untold = nil
}

// LastTurn notes a reply with no calls. Unless it is completed, it is an error or an abort.
func (m *Machine) LastTurn(completed bool, in Scene) Step {
	m.join(in)
	m.Activity = cmp.Or(m.Activity, Reading)
	isFailing := len(m.Failures(m.inForce(in))) > 0
	hasNone := len(in.Sets) == 0 && !in.Goal.Reporting
	switch {
	// With no state, the results would not reach BeforeSettle.
	case !completed || in.Goal.Stopped || in.Unsaved:
		return Step{}
	case (m.onlyRead(in) && !isFailing) || hasNone:
		m.Phase = Checked
		return Step{}
	}
	return Step{Due: AtStop}
}

// Due orders the round for a moment, once the user has been asked for trust.
func (m *Machine) Due(moment Moment, in Scene) Step {
	if in.Goal.Stopped && moment != OnDemand {
		return Step{}
	}
	step := m.seek(in)
	if step.Ask == nil {
		step.Round = m.order(moment, in)
	}
	return step
}

// deciding returns the checks on which a moment depends. A goal's own decide only on its completion.
func (m *Machine) deciding(moment Moment, in Scene) []Check {
	inForce := m.inForce(in)
	switch {
	case moment == AtStart:
		// No file has changed yet. Time is short, so those come first that the user has just typed.
		return slices.DeleteFunc(slices.Concat(in.Goal.Checks, inForce), func(check Check) bool { return check.takesFiles })
	case moment == OnDemand || (moment == AtStop && in.Goal.Reporting):
		return slices.Concat(inForce, in.Goal.Checks)
	}
	return inForce
}

// order returns the round for a moment, or nil if no check decides on it.
func (m *Machine) order(moment Moment, in Scene) *Round {
	round := &Round{Moment: moment, Checks: m.deciding(moment, in)}
	if len(round.Checks) == 0 {
		return nil
	}
	if moment == AtStart {
		return round
	}
	m.join(in)
	round.Findings = m.Findings
	round.span = span{since: m.Started, earlier: m.CarriedSince, owed: m.Owed, resumes: in.Goal.isInvolved()}
	goalIsOlder := in.Goal.isInvolved() && in.Goal.Started.Before(cmp.Or(round.earlier, round.since))
	if goalIsOlder {
		round.earlier = in.Goal.Started
	}
	round.unrecorded = in.Unsaved || m.Started.IsZero()
	round.onlyRead = moment == AtStop && m.onlyRead(in)
	checksAgain := moment == AtStop && in.Goal.Reporting
	round.Completes = moment == OnDemand || checksAgain
	round.IfChanged = round.onlyRead || checksAgain
	return round
}

// Ran takes in what a round has found.
func (m *Machine) Ran(round *Round) (step Step) {
	if round.Moment == AtStart {
		return tellFirstRun(round.Results)
	}
	m.Findings = round.Findings
	for _, result := range round.Results {
		m.noteRewrite(&step, result.Label(), result.Rewrote)
	}
	if round.work.GitFault != "" {
		step.warnOnce("Checks cannot ask git what has changed (" + round.work.GitFault + "), " +
			"so files that git would ignore count too.")
	}
	switch {
	case round.Interrupted:
	case round.Moment == AfterEdit:
		step.tellEditFailures(m.Failures(round.Checks))
		m.resume(&step)
	case round.Moment == AtStop:
		m.Phase = Checked
	}
	return step
}
