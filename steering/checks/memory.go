package checks

import (
	"maps"
	"slices"
	"time"
)

// MaxRetries is how often the model is sent back to work by failing checks, before the user is told.
const MaxRetries = 3

// Phase is how far the checks of a run have got.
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

// Memory is what a session knows about its checks.
type Memory struct {
	Phase    Phase    `json:"phase,omitempty"`
	Activity Activity `json:"activity,omitempty"`
	// Files names the config files whose checks were in force when the run began.
	Files []string `json:"files,omitempty"`
	// Started is when the run began. It also tells which snapshot is this run's.
	Started time.Time `json:"started,omitzero"`
	// PromptedAt tells the user's last message before the agent went idle. A run that no newer one starts goes on.
	PromptedAt int64   `json:"promptedAt,omitempty"`
	Retries    int     `json:"retries,omitempty"`
	Records    Records `json:"records,omitempty"`
	// Carried holds the changes of a run that was cut short. The next run that changes anything answers for them.
	Carried Stamps `json:"carried,omitempty"`
	// SawChanges says that the last look at the project found changes of this run.
	SawChanges bool `json:"sawChanges,omitempty"`
	// Blind is why the last look at the project failed, or "".
	Blind string `json:"blind,omitempty"`
	// Rewrites are those of which the model has not been told.
	Rewrites []Rewrite `json:"rewrites,omitempty"`

	// Asking holds the sets, by ID, that the open question shows, and Asked those on which the user has answered.
	Asking []string `json:"asking,omitempty"`
	Asked  []string `json:"asked,omitempty"`
	// Agreed holds those that the user trusts, but that could not be put on record.
	Agreed []string `json:"agreed,omitempty"`
}

// Records holds how each check last came out, by its ID.
type Records map[string]Record

// Record is how a check last came out.
type Record struct {
	// Passed holds the changed files that the check covers, as they were when it last passed.
	Passed  Stamps   `json:"passed,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is a check that did not pass, and has not passed since.
type Failure struct {
	Name   string `json:"name"`
	Run    string `json:"run"`
	Cause  string `json:"cause"` // completes "the check ..."
	Output string `json:"output,omitempty"`
	// Files holds the changed files that the check covers, as it left them.
	Files Stamps `json:"files,omitempty"`
	// CannotStart says that the shell could not find or start a program, which no edit of the work would change.
	CannotStart bool `json:"cannotStart,omitempty"`
	// Retry says that the model has had a go at it. It may have fixed a cause that no covered file holds.
	Retry bool `json:"retry,omitempty"`
	// Reported says that the user has been told.
	Reported bool `json:"reported,omitempty"`
}

// Rewrite names the files that a check has itself changed.
type Rewrite struct {
	Name  string   `json:"name"`
	Files []string `json:"files"`
}

// Begin starts a new run, whose changes are counted from now.
func (m *Memory) Begin(now time.Time) {
	m.Started = now
	m.Activity = Unreported
	m.Retries = 0
	m.SawChanges = false
	m.Blind = ""
	if len(m.Carried) == 0 {
		m.Records = nil
	}
	for id, record := range m.Records {
		m.Records[id] = Record{Passed: record.Passed}
	}
}

// NoteFiles adds the config files of the checks that are in force to Files.
func (m *Memory) NoteFiles(inForce []Check) {
	for _, check := range inForce {
		if !slices.Contains(m.Files, check.At.File) {
			m.Files = append(m.Files, check.At.File)
		}
	}
}

// NoteTurn takes in what the calls of one turn can have done.
func (m *Memory) NoteTurn(activity Activity) {
	if m.Activity != Editing {
		m.Activity = activity
	}
}

// OnlyRead reports a run that cannot have changed a file, and has no earlier run's changes to answer for.
// What has changed meanwhile is the work of the user, or of another agent.
func (m *Memory) OnlyRead(resumed bool) bool {
	answersForEarlier := resumed && len(m.Carried) > 0
	return m.Activity == Reading && !answersForEarlier
}

// Note takes in what a round of checks has found.
func (m *Memory) Note(round Round) {
	m.Records = round.Records
	m.SawChanges = round.Changed > 0
	m.Rewrites = append(m.Rewrites, round.Rewrites()...)
	m.Blind = ""
	if round.Err != nil {
		m.Blind = round.Err.Error()
	}
}

// Failures returns the standing failures of the given checks, in their order.
func (r Records) Failures(checks []Check) []*Failure {
	var failures []*Failure
	for _, check := range checks {
		failure := r[check.ID()].Failure
		if failure != nil && !slices.Contains(failures, failure) {
			failures = append(failures, failure)
		}
	}
	return failures
}

// SendBack returns the failures on which the model gets another go, now that it wants to stop.
func (m *Memory) SendBack(checks []Check) []*Failure {
	fixable := slices.DeleteFunc(m.Records.Failures(checks), func(f *Failure) bool { return f.CannotStart })
	if len(fixable) == 0 {
		m.Retries = 0
		return nil
	}
	if m.Retries >= MaxRetries {
		return nil
	}
	m.Retries++
	for _, failure := range fixable {
		failure.Retry = true
	}
	return fixable
}

// Unreported returns the standing failures of which the user has not been told, and counts them as told.
func (m *Memory) Unreported(checks []Check) []*Failure {
	failures := slices.DeleteFunc(m.Records.Failures(checks), func(f *Failure) bool { return f.Reported })
	for _, failure := range failures {
		failure.Reported = true
	}
	return failures
}

// Work is what a run answers for: its own changes, and those that an earlier run has left unchecked.
type Work struct {
	// Before is the project at the run's start. If it is nil, Started must do.
	Before  *Snapshot
	Started time.Time
	Carried Stamps
	// Resumed says that the run takes up the earlier one, as a goal does, whether or not it changes more.
	Resumed bool
}

// Changes returns the work's files as they are in a snapshot that has just been taken.
func (w *Work) Changes(scanner Scanner, now *Snapshot) (Stamps, error) {
	if w.Before == nil {
		before, err := scanner.Backdate(now, w.Started)
		if err != nil {
			return nil, err
		}
		w.Before = before
	}
	changed, err := scanner.Changes(w.Before, now)
	isChat := len(changed) == 0 && !w.Resumed
	if err != nil || isChat {
		return changed, err
	}
	// A file that the user has since edited or put back is theirs.
	untouched := scanner.Stamp(w.Carried.Names())
	maps.DeleteFunc(untouched, func(name string, stamp Stamp) bool { return !stamp.same(w.Carried[name]) })
	maps.Copy(changed, untouched)
	return changed, nil
}
