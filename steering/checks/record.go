package checks

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/proc"
)

// Result is one run of one check.
type Result struct {
	Name string `json:"name"` // "" for a goal's own check
	Run  string `json:"run"`
	// Where names the other worktree in which it ran, as in " in ../fix", or is "".
	Where  string `json:"where,omitempty"`
	Cause  string `json:"cause"` // completes "the check ...", or is "" for a pass
	Output string `json:"output,omitempty"`
	// Files are those that made it due, and Rewrote those that changed while it ran. Both start from the root of
	// its worktree.
	Files   []string `json:"files,omitempty"`
	Rewrote []string `json:"-"`
	// CannotStart says that the shell could not find or start a program, which no edit of the work would change.
	CannotStart bool `json:"cannotStart,omitempty"`
}

// Passed reports whether the check has passed.
func (r Result) Passed() bool { return r.Cause == "" }

// Label names the check in a sentence.
func (r Result) Label() string {
	return cmp.Or(r.Name, "`"+diag.Clip(diag.OneLine(r.Run), 100)+"`") + r.Where
}

// result describes a run of the check. Shells have two statuses for a program that they cannot find or execute, and
// name the script at fault. If that is among the changes, the model can put it right.
func (c Check) result(ran proc.Result, changed changes) Result {
	const notExecutable, notFound = 126, 127
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '/' }
	words := strings.FieldsFunc(ran.Output, separates)
	isNamed := func(file string) bool { return slices.Contains(words, filepath.Base(file)) }
	cannotStart := (ran.ExitCode == notFound || ran.ExitCode == notExecutable) &&
		!slices.ContainsFunc(changed.paths(), isNamed)
	return Result{Name: c.Name, Run: c.Run, Cause: ran.Cause, Output: ran.Output, CannotStart: cannotStart}
}

// Failure is a check that did not pass, and has not passed since.
type Failure struct {
	Result
	// On is a digest of the changed files that the check covers, as it left them.
	On string `json:"on,omitempty"`
	// Shown is the gist of the failure that the user has been shown, or "".
	Shown string `json:"shown,omitempty"`
	// Told says that the user has heard of it in this run.
	Told bool `json:"told,omitempty"`
}

// gist is the same for two runs that fail in the same way. It leaves out the order of the lines, which parallel
// tests change, and each line that tells a time, since a runner's summary also counts the files that have passed.
// Random seeds and addresses in memory go too.
func (r Result) gist() string {
	const times = `\d ?([nµum]?s|sec|seconds?)\b|\d:\d\d:\d\d\b|(?i:duration|elapsed)\S* +\d`
	varies := regexp.MustCompile(times + `|\bseed\W+\d|\b0x[0-9a-f]{8}`).MatchString
	lines := slices.DeleteFunc(strings.Split(r.Output, "\n"), varies)
	slices.Sort(lines)
	return digest(r.Cause, lines)
}

// isNew reports a failure that the user has not been shown as it now is.
func (f *Failure) isNew() bool { return f.Shown != f.gist() }

// isRemembered reports whether there is a failure, and it outlives its run: the user has been shown it.
func (f *Failure) isRemembered() bool { return f != nil && f.Shown != "" }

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

func (r *Record) isOfAny(checks []Check) bool {
	return slices.ContainsFunc(checks, func(check Check) bool { return check.ID() == r.Check })
}

// note takes in a run, given the stamps of the covered files before and after it.
func (r *Record) note(result Result, before, after []string) {
	r.Doubt = ""
	if result.Passed() {
		r.Passed = before
		r.Failure = nil
		return
	}
	earlier := cmp.Or(r.Failure, &Failure{})
	r.Failure = &Failure{Result: result, On: digest(after), Shown: earlier.Shown}
	r.Failure.Told = earlier.Told && !r.Failure.isNew()
}

// Records holds how each check stands, in the order in which they run.
type Records []Record

// find returns the record of a check in a worktree, or a new one. The project's own root is home.
func (r Records) find(check Check, root, home string) Record {
	found := Record{Check: check.ID()}
	if root != home {
		found.Worktree = root
	}
	for _, record := range r {
		if record.Check == found.Check && record.Worktree == found.Worktree {
			return record
		}
	}
	return found
}

// Failures returns the standing failures of the given checks.
func (r Records) Failures(checks []Check) []*Failure {
	var failures []*Failure
	for _, record := range r {
		if record.Failure != nil && record.isOfAny(checks) {
			failures = append(failures, record.Failure)
		}
	}
	return failures
}

// forNewWork returns what outlives a run: the failures that are remembered and, if its changes are carried over,
// its passes.
func (r Records) forNewWork(carried bool) Records {
	var kept Records
	for _, record := range r {
		if !record.Failure.isRemembered() {
			record.Failure = nil
		}
		if record.Failure != nil || carried {
			kept = append(kept, record)
		}
	}
	return kept
}
