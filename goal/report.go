package goal

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"pirules/internal/diag"
)

// This file holds what a report records. Every text in one is redacted and clipped, and every list is bounded.

const (
	maxEvents    = 200
	maxHistories = 50
	maxCheckRuns = 30
)

// EventKind is what has happened to a goal. Each Status but Active is one too: the goal has moved to it.
type EventKind string

// The kinds of event.
const (
	Started       EventKind = "started"
	Resumed       EventKind = "resumed"
	Woken         EventKind = "woken"
	Edited        EventKind = "edited"
	CheckAdded    EventKind = "checkAdded"
	ChecksDropped EventKind = "checksDropped"
	Checked       EventKind = "checked"
	TakenBack     EventKind = "completionTakenBack"
	Cleared       EventKind = "cleared"
	Replaced      EventKind = "replaced"
)

// Event is one line of a goal's history.
type Event struct {
	Time time.Time `json:"time"`
	Kind EventKind `json:"kind"`
	// Text is the reason, or what was changed. For a run of a check it is how that failed, or "" for a pass.
	Text string `json:"text,omitempty"`
	// Check is the command that was run, and CheckName its name if it has one.
	Check     string `json:"-"`
	CheckName string `json:"-"`
}

// News is an event that has yet to be written into the goal's report.
type News struct {
	After *Machine
	Event
}

// EndsWork reports a stop at which no report is shown, and after which the session's changes are not the goal's.
func (n News) EndsWork() bool { return n.Kind == Replaced || n.Text == restored }

// snapshot returns what a report takes from the machine, as it is now.
func (m *Machine) snapshot() *Machine {
	return &Machine{Goal: m.Goal.Copy(), LastWords: m.LastWords, Alarm: m.Alarm}
}

func (m *Machine) note(event Event) { m.news = append(m.news, News{m.snapshot(), event}) }

// TakeNews returns what has happened since it was last called.
func (m *Machine) TakeNews() []News {
	news := m.news
	m.news = nil
	return news
}

// Place is where a goal runs.
type Place struct {
	Session string `json:"session"`
	Project string `json:"project"` // its root when the session began
	Dir     string `json:"dir"`     // the working folder
	// Repository is the same for all worktrees of the project.
	Repository string `json:"repository,omitempty"`
	Driver     Driver `json:"driver,omitzero"`
}

// Driver is the process of the Pi that has last driven a goal.
type Driver struct {
	Pid int `json:"pid"`
	// Birth tells it from a later process with the same id.
	Birth string `json:"birth"`
	// Gone says that it was found to have ended, and to have left behind a goal that would go on.
	Gone bool `json:"gone,omitempty"`
}

// Report is what became of one goal.
type Report struct {
	Place
	Goal      Goal   `json:"goal"`
	LastWords string `json:"lastWords,omitempty"`
	// Until is when a waiting goal goes on by itself.
	Until time.Time `json:"until,omitzero"`
	// Dropped is Cleared or Replaced for a goal that the user gave up, and else "".
	Dropped EventKind `json:"dropped,omitempty"`
	Updated time.Time `json:"updated"`
	// Stopped is the time of the last event that found or left the goal live.
	Stopped time.Time `json:"stopped,omitzero"`

	Events []Event `json:"events,omitempty"` // the latest, without the runs of checks
	// Counts has the number of events of each kind, the forgotten ones included.
	Counts map[EventKind]int `json:"counts,omitempty"`
	Checks []CheckHistory    `json:"checks,omitempty"`
	Work   Work              `json:"work,omitzero"`
	// BeforeCheckpoints says that no checkpoint has the goal's start.
	BeforeCheckpoints bool `json:"beforeCheckpoints,omitempty"`
}

// CheckHistory is how one check has fared. Its output is not kept.
type CheckHistory struct {
	Name     string  `json:"name,omitempty"`
	Command  string  `json:"command"`
	Passes   int     `json:"passes"`
	Failures int     `json:"failures"`
	Runs     []Event `json:"runs"` // the latest
}

func kept(text string) string { return diag.Clip(Redact(text), 2*maxReason) }

func keptAll(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, kept(text))
	}
	return all
}

// Update takes in the goal as it is now.
func (r *Report) Update(now *Machine) {
	earlier := r.Goal
	r.Goal = *now.Goal
	r.Goal.catchUp(&earlier)
	r.Goal.Objective = diag.Clip(Redact(r.Goal.Objective), MaxObjective)
	r.Goal.Reason = kept(r.Goal.Reason)
	r.Goal.WeakenedReason = kept(r.Goal.WeakenedReason)
	r.Goal.Checks = keptAll(r.Goal.Checks)
	r.Goal.Unchecked = keptAll(r.Goal.Unchecked)
	r.Goal.Weakened = keptAll(r.Goal.Weakened)
	r.LastWords = cmp.Or(shownWords(now.LastWords), r.LastWords)
	r.Until = cmp.Or(now.Alarm, &Alarm{}).At
}

// Add takes in an event.
func (r *Report) Add(news News) {
	wasLive := r.IsLive()
	r.Update(news.After)
	event := Event{Time: news.Time.UTC(), Kind: news.Kind, Text: kept(news.Text)}
	r.Updated = event.Time
	if wasLive || news.After.Goal.IsLive() {
		r.Stopped = event.Time
	}
	switch event.Kind {
	case Checked:
		r.addCheckRun(kept(news.CheckName), kept(news.Check), event)
		return
	case Cleared, Replaced:
		r.Dropped = event.Kind
	default:
		r.Dropped = "" // /tree can bring a goal back
	}
	if r.Counts == nil {
		r.Counts = map[EventKind]int{}
	}
	r.Counts[event.Kind]++
	r.Events = keepLast(append(r.Events, event), maxEvents)
}

func (r *Report) addCheckRun(name, command string, run Event) {
	i := slices.IndexFunc(r.Checks, func(h CheckHistory) bool { return h.Name == name && h.Command == command })
	if i < 0 {
		r.Checks = keepLast(append(r.Checks, CheckHistory{Name: name, Command: command}), maxHistories)
		i = len(r.Checks) - 1
	}
	history := &r.Checks[i]
	if run.Text == "" {
		history.Passes++
	} else {
		history.Failures++
	}
	history.Runs = keepLast(append(history.Runs, run), maxCheckRuns)
}

// IsLive reports whether the goal was still going on when it was last heard of.
func (r *Report) IsLive() bool { return r.Dropped == "" && r.Goal.IsLive() }

// WorkIsStale reports whether the goal may have done more than Work says.
// Once a goal has stopped and its work has been seen, later changes are the user's.
func (r *Report) WorkIsStale() bool {
	return r.IsLive() || r.Work.Seen.IsZero() || r.Work.Seen.Before(r.Stopped)
}

// Span returns when the goal began and when its work was over. The end is zero while it is live.
func (r *Report) Span() (start, end time.Time) {
	switch {
	case r.IsLive():
		return r.Goal.Started, time.Time{}
	case r.WorkIsStale():
		return r.Goal.Started, r.Stopped
	}
	return r.Goal.Started, r.Work.Seen
}

// FindDriver takes in the birth of the process that has the driver's id now, which is "" for none.
func (r *Report) FindDriver(birth string) {
	r.Driver.Gone = r.IsLive() && r.Driver.Pid > 0 && birth != r.Driver.Birth
}

// ReportFromFormat1 reads a report from before checkpoints. Until it had seen the work, it listed the calls' edits.
func ReportFromFormat1(_ int, data json.RawMessage) (Report, error) {
	var old struct {
		Report
		Edited []string `json:"edited"`
	}
	err := json.Unmarshal(data, &old)
	report := old.Report
	report.BeforeCheckpoints = true
	report.Stopped = report.Updated
	if report.Work.Seen.IsZero() {
		report.Work.Unknown = beforeCheckpoints
		report.Work.FileCount = len(old.Edited)
		for _, path := range old.Edited {
			report.Work.Files = append(report.Work.Files, File{Path: report.name(path)})
		}
	}
	return report, err
}
