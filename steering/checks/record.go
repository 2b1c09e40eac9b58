package checks

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Record is how a check stands in one worktree.
type Record struct {
	// Check is the check's ID, and Worktree the root of the other worktree in which it has run, or "".
	Check    string `json:"check"`
	Worktree string `json:"worktree,omitempty"`
	// Passed holds the stamps of the changed files that the check covers, as they were when it last passed.
	Passed  []string `json:"passed,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Doubt says why that pass may not hold, or is "".
	Doubt string `json:"doubt,omitempty"`
}

// Failure is a check that did not pass, and has not passed since.
type Failure struct {
	Name   string `json:"name"` // "" for a goal's own check
	Run    string `json:"run"`
	Where  string `json:"where,omitempty"` // as in Result
	Cause  string `json:"cause"`           // completes "the check ..."
	Output string `json:"output,omitempty"`
	// Files are those that made it due, from the root of its worktree. On is a digest of all that it covered.
	Files []string `json:"files,omitempty"`
	On    string   `json:"on,omitempty"`
	// CannotStart says that the shell could not find or start a program, which no edit of the work would change.
	CannotStart bool `json:"cannotStart,omitempty"`
	// Shown is the gist of the failure that the user has been shown, or "". From then on it outlives its run.
	Shown string `json:"shown,omitempty"`
	// Told says that the user has heard of it in this run.
	Told bool `json:"told,omitempty"`
}

// gist is the same for two runs that fail in the same way. It leaves out the order of the lines, which parallel
// tests change, and each line that tells a time, since a runner's summary also counts the files that have passed.
func (f *Failure) gist() string {
	tellsTime := regexp.MustCompile(`\d ?([nµum]?s|sec|seconds?)\b|\d:\d\d:\d\d\b`).MatchString
	lines := slices.DeleteFunc(strings.Split(f.Output, "\n"), tellsTime)
	slices.Sort(lines)
	return digest(f.Cause, lines)
}

// isNew reports a failure that the user has not been shown as it now is.
func (f *Failure) isNew() bool { return f.Shown != f.gist() }

// Records holds how each check stands.
type Records []Record

// of returns the records of the given checks, in their order.
func (r Records) of(checks []Check) Records {
	var found Records
	var seen []string
	for _, check := range checks {
		id := check.ID()
		for _, record := range r {
			if record.Check == id && !slices.Contains(seen, id) {
				found = append(found, record)
			}
		}
		seen = append(seen, id)
	}
	return found
}

// Failures returns the standing failures of the given checks, in their order.
func (r Records) Failures(checks []Check) []*Failure {
	var failures []*Failure
	for _, record := range r.of(checks) {
		if record.Failure != nil {
			failures = append(failures, record.Failure)
		}
	}
	return failures
}

// forNewWork returns what outlives a run: the failures that the user has been shown and, if its changes are carried
// over, its passes.
func (r Records) forNewWork(carried time.Time) Records {
	var kept Records
	for _, record := range r {
		if record.Failure != nil && record.Failure.Shown == "" {
			record.Failure = nil
		}
		if carried.IsZero() {
			record.Passed = nil
			record.Doubt = ""
		}
		if record.Failure != nil || record.Passed != nil {
			kept = append(kept, record)
		}
	}
	return kept
}
