package checks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/tree"
)

// Result is one run of one check.
type Result struct {
	Name string `json:"name"` // "" for a goal's own check
	Run  string `json:"run"`
	// Where names the other worktree in which it ran, as in " in ../fix", or is "".
	Where  string `json:"where,omitempty"`
	Cause  string `json:"cause,omitempty"` // completes "the check ...", or is "" for a pass
	Output string `json:"output"`
	// Files are those that made it due, and Rewrote those that changed while it ran. Both start from the root of
	// its worktree.
	Files   []string `json:"files"`
	Rewrote []string `json:"rewrote,omitempty"`
	// CannotStart says that the shell could not find or start a program, which no edit of the work would change.
	CannotStart bool `json:"cannotStart,omitempty"`
}

// Fails reports whether the check has failed.
func (r Result) Fails() bool { return r.Cause != "" }

// Label names the check in a sentence.
func (r Result) Label() string {
	return cmp.Or(r.Name, "`"+diag.Clip(diag.OneLine(r.Run), 100)+"`") + r.Where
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

// Record is the last run of a check in one worktree.
type Record struct {
	CheckID  string `json:"check"`
	Worktree string `json:"worktree"`
	// Saw holds the stamps of the changed files that the check covers, as a pass found them or a failure left them.
	Saw []string `json:"saw,omitempty"`
	// Restless names the files that changed yet again after the last pass that a round allows. They count as seen.
	Restless []string `json:"restless,omitempty"`
	// Result is kept only of a failure.
	Result `json:"failure,omitzero"`
	// Shown is the gist of the failure that the user has last been shown, and Told of the one in this run.
	Shown string `json:"shown,omitempty"`
	Told  string `json:"told,omitempty"`

	hasRun bool // in the round that has made the record
}

// isNew reports a failure that the user has not been shown as it now is.
func (r *Record) isNew() bool { return r.Shown != r.gist() }

// isRemembered reports a failure that outlives its run, since the user has been shown it.
func (r *Record) isRemembered() bool { return r.Shown != "" }

// pass notes that the check does not fail on some files.
func (r *Record) pass(saw files) {
	*r = Record{CheckID: r.CheckID, Worktree: r.Worktree, Saw: saw.stamps()}
}

func (r *Record) isOfAny(checks []Check) bool {
	return slices.ContainsFunc(checks, func(check Check) bool { return check.ID() == r.CheckID })
}

// Findings is what the rounds so far have found. Each round takes it from the machine, and hands it back.
type Findings struct {
	// Records are in the order in which the checks run.
	Records []Record `json:"records,omitempty"`
	// Blind says why the last look at the files has missed some changes, or is "".
	Blind string `json:"blind,omitempty"`
	// Aside lists the commits on branches that have been left, which no check can reach.
	Aside []string `json:"aside,omitempty"`
	// Tree is the state of the files after the last round of all the checks, and Answered says that this round
	// took in all the changes that were carried over.
	Tree     tree.ID `json:"tree,omitempty"`
	Answered bool    `json:"answered,omitempty"`
}

// Failures returns the standing failures of the given checks.
func (f *Findings) Failures(checks []Check) []*Record {
	var failures []*Record
	for i, record := range f.Records {
		if record.Fails() && record.isOfAny(checks) {
			failures = append(failures, &f.Records[i])
		}
	}
	return failures
}
