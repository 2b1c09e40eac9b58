package goal

import (
	"cmp"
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
	TakenBack     EventKind = "takenBack"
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

// Snapshot is a goal at one moment.
type Snapshot struct {
	Goal *Goal
	// LastWords is as in Machine, and Until is the time of its alarm.
	LastWords string
	Until     time.Time
}

// News is an event that has yet to be written into the goal's report.
type News struct {
	Snapshot
	Event
}

// EndsWork reports a stop at which no report is shown, and after which the session's changes are not the goal's.
func (n News) EndsWork() bool { return n.Kind == Replaced || n.Text == restored }

// Snapshot returns the goal as it is now.
func (m *Machine) Snapshot() Snapshot {
	now := Snapshot{Goal: m.Goal.Copy(), LastWords: m.LastWords}
	if m.Alarm != nil {
		now.Until = m.Alarm.At
	}
	return now
}

func (m *Machine) note(event Event) { m.news = append(m.news, News{m.Snapshot(), event}) }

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

// Locate notes where the goal runs now.
func (r *Report) Locate(place Place) { r.Place = place }

// Update takes in the goal as it is now.
func (r *Report) Update(now Snapshot) {
	spend := r.Goal.Spend
	r.Goal = *now.Goal
	r.Goal.raiseTo(spend)
	r.Goal.Objective = diag.Clip(Redact(r.Goal.Objective), MaxObjective)
	r.Goal.Reason = kept(r.Goal.Reason)
	r.Goal.WeakenedReason = kept(r.Goal.WeakenedReason)
	r.Goal.Checks = keptAll(r.Goal.Checks)
	r.Goal.Unchecked = keptAll(r.Goal.Unchecked)
	r.Goal.Weakened = keptAll(r.Goal.Weakened)
	r.LastWords = cmp.Or(shownWords(now.LastWords), r.LastWords)
	r.Until = now.Until
}

// Add takes in an event.
func (r *Report) Add(news News) {
	wasLive := r.IsLive()
	r.Update(news.Snapshot)
	event := Event{Time: news.Time.UTC(), Kind: news.Kind, Text: kept(news.Text)}
	r.Updated = event.Time
	if wasLive || news.Goal.IsLive() {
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
