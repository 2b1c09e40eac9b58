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
	// Answered says that the last round has taken in all that was carried over.
	Answered bool `json:"answered,omitempty"`
	// Files names the config files whose checks were in force when the run began.
	Files   []string `json:"files,omitempty"`
	Retries int      `json:"retries,omitempty"`
	Records Records  `json:"records,omitempty"`
	// Tree is the state of the files after the last round of all the checks.
	Tree tree.ID `json:"tree,omitempty"`
	// Blind and Aside are those of the last round.
	Blind string   `json:"blind,omitempty"`
	Aside []string `json:"aside,omitempty"`
	// Rewrites are those of which the model has not been told.
	Rewrites []Rewrite `json:"rewrites,omitempty"`
	Consent
}

// Scene is what an event needs to know besides its own facts.
type Scene struct {
	Now    time.Time
	Config *Config
	// PromptedAt is the host's word for the user's last message, or 0. Prompted is the best guess at its time.
	PromptedAt int64
	Prompted   time.Time
	CanAsk     bool  // a user is there
	Answer     *bool // to the question of an earlier Step
	// Unsaved says that the machine will not be kept until the next event.
	Unsaved bool
	// Tree returns the state of the files now.
	Tree func() tree.ID
	Goal Goal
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
	// Due asks for the event Due, and Order for a round, which then goes to Ran.
	Due   Moment
	Order *Order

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
	m.tellRewrites(&step)

	// Checks that have been lost are forgotten only once the user, who has been told, has written again.
	woken := in.PromptedAt != 0 && in.PromptedAt == m.PromptedAt
	if !woken {
		m.Files = nil
	}
	for _, check := range m.inForce(in.Config) {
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
	m.Phase = Working
	m.Retries = 0
	for _, failure := range m.Records.Failures(m.inForce(in.Config)) {
		failure.Told = false
	}
	return step
}

// begin starts new work, whose changes are counted from a moment.
func (m *Machine) begin(since time.Time) {
	m.Started = since
	m.Activity = Unreported
	m.Answered = false
	m.Blind = ""
	m.Aside = nil
	m.Records = m.Records.forNewWork(m.carries())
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
	hasSuch := func(set Set) bool { return slices.ContainsFunc(set.Checks, runsAfterEdits) }
	if !in.Goal.Stopped && slices.ContainsFunc(in.Config.Sets, hasSuch) {
		step.Due = AfterEdit
	}
	return step
}

// Continued notes that the run goes on, and tells the model what the checks have rewritten.
func (m *Machine) Continued() (step Step) {
	m.Phase = Working
	m.tellRewrites(&step)
	return step
}

// LastTurn notes a reply with no calls. Unless it is completed, it is an error or an abort.
func (m *Machine) LastTurn(completed bool, in Scene) Step {
	m.join(in)
	m.Activity = cmp.Or(m.Activity, Reading)
	isFailing := len(m.Records.Failures(m.inForce(in.Config))) > 0
	hasNone := len(in.Config.Sets) == 0 && !in.Goal.Reporting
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
		step.Order = m.order(moment, in)
	}
	return step
}

// deciding returns the checks on which a moment depends. A goal's own decide only on its completion.
func (m *Machine) deciding(moment Moment, in Scene) []Check {
	inForce := m.inForce(in.Config)
	switch {
	case moment == AtStart:
		return slices.Concat(in.Goal.Checks, inForce) // time is short, and the user has just typed these
	case moment == OnDemand || (moment == AtStop && in.Goal.Reporting):
		return slices.Concat(inForce, in.Goal.Checks)
	}
	return inForce
}

func (m *Machine) order(moment Moment, in Scene) *Order {
	order := &Order{Moment: moment, Checks: m.deciding(moment, in)}
	if len(order.Checks) == 0 {
		return nil
	}
	if moment == AtStart {
		return order
	}
	m.join(in)
	order.Records = m.Records
	order.Span = Span{Since: m.Started, Earlier: m.CarriedSince, Owed: m.Owed, Resumed: in.Goal.isInvolved()}
	goalIsOlder := in.Goal.isInvolved() && in.Goal.Started.Before(cmp.Or(order.Earlier, order.Since))
	if goalIsOlder {
		order.Earlier = in.Goal.Started
	}
	order.Unrecorded = in.Unsaved || m.Started.IsZero()
	order.OnlyRead = moment == AtStop && m.onlyRead(in)
	checksAgain := moment == AtStop && in.Goal.Reporting
	order.Completes = moment == OnDemand || checksAgain
	if order.OnlyRead || checksAgain {
		order.Unless = m.Tree
	}
	return order
}

// Ran takes in what a round has found.
func (m *Machine) Ran(round Round) Step {
	if round.Moment == AtStart {
		return tellFirstRun(round)
	}
	m.Records = round.Records
	m.Aside = round.Aside
	m.Blind = round.Blind
	step := m.noteRewrites(round)
	if round.Work.GitFault != "" {
		step.warnOnce("Checks cannot ask git what has changed (" + round.Work.GitFault + "), " +
			"so files that git would ignore count too.")
	}
	switch {
	case round.Interrupted:
		return step
	case round.Moment == AfterEdit:
		step.tellEditFailures(round)
		m.tellRewrites(&step)
		return step
	case round.Moment == AtStop:
		m.Phase = Checked
	}
	m.Tree = round.Work.ID
	m.Answered = !round.HeldBack
	return step
}
