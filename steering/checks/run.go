package checks

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"pirules/internal/proc"
)

// passes is how often a round goes through its checks. The second pass is for a check whose files a later one has
// rewritten. There is no third, since two formatters may disagree for ever.
const passes = 2

// Runner runs the checks that some changes make due.
type Runner struct {
	Scanner Scanner
	Shell   proc.Shell
	// Changes returns the files to check, given a snapshot that has just been taken.
	Changes func(Scanner, *Snapshot) (Stamps, error)
	// Begin announces a step that may take up to limit, and returns the context that can interrupt it.
	Begin func(text string, limit time.Duration) (context.Context, context.CancelFunc)
	// KeepOutput is how many bytes of a command's output are kept, or 0 for the runner's default.
	KeepOutput int
	// Finished, if it is set, hears of each result as it comes.
	Finished func(Result)
}

// Round is what came of running the checks that were due at one moment.
type Round struct {
	Results []Result
	// Records holds how every check stands afterwards.
	Records Records
	// Changed counts the changed files, whether or not a check covers them.
	Changed     int
	Interrupted bool
	// Err is why the changed files could not be told. The round stops there.
	Err error
	// GitFault is why the changes were found without git, or nil.
	GitFault error
}

// Result is one run of one check.
type Result struct {
	Check Check
	proc.Result
	// Files are those that made the check due, and Rewrote those that it changed. Both start from the root.
	Files   []string
	Rewrote []string
	// CannotStart is as in Failure.
	CannotStart bool
}

// cannotStart reports the statuses with which shells say that they cannot find or execute a program.
// A shell also names the script at fault. If the run has changed that, the model can put it right.
func cannotStart(result proc.Result, changed Stamps) bool {
	const notExecutable, notFound = 126, 127
	if result.ExitCode != notFound && result.ExitCode != notExecutable {
		return false
	}
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '/' }
	words := strings.FieldsFunc(result.Output, separates)
	isNamed := func(file string) bool { return slices.Contains(words, path.Base(file)) }
	return !slices.ContainsFunc(changed.Names(), isNamed)
}

// Rewrites returns which checks have changed which files.
func (r Round) Rewrites() []Rewrite {
	var rewrites []Rewrite
	for _, result := range r.Results {
		if len(result.Rewrote) > 0 {
			rewrites = append(rewrites, Rewrite{Name: result.Check.Name, Files: result.Rewrote})
		}
	}
	return rewrites
}

// round is a Round under way.
type round struct {
	Runner
	Round
	snapshot *Snapshot
	changed  Stamps
}

// Run runs, in order, the checks that are due at a moment. It does not change the records that it is given.
func (r Runner) Run(checks []Check, records Records, moment Moment) Round {
	current := &round{Runner: r, Round: Round{Records: Records{}}}
	maps.Copy(current.Records, records)
	current.look()
	for pass := range passes {
		for _, check := range checks {
			if current.Err != nil || current.Interrupted {
				return current.Round
			}
			// On demand a standing failure is tried again, even on the same files.
			insist := moment == OnDemand && pass == 0
			if moment != AfterEdit || check.When == AfterEdit {
				current.runIfDue(check, insist, moment)
			}
		}
	}
	return current.Round
}

// look takes a new snapshot, and returns the files that have changed since the last.
func (r *round) look() (sinceLast Stamps) {
	ctx, done := r.Begin(Looking, LookLimit)
	defer done()
	last := r.snapshot
	r.snapshot, r.Err = r.Scanner.Snapshot()
	if r.Err == nil && last != nil {
		sinceLast, r.Err = r.Scanner.Changes(last, r.snapshot)
	}
	if r.Err == nil {
		r.GitFault = r.snapshot.GitFault
		r.changed, r.Err = r.Changes(r.Scanner, r.snapshot)
		r.Changed = len(r.changed)
	}
	r.Interrupted = ctx.Err() != nil
	return sinceLast
}

func (r *round) runIfDue(check Check, insist bool, moment Moment) {
	id := check.ID()
	record := r.Records[id]
	covered := check.covered(r.Scanner.Root, r.changed)
	due := check.due(covered, record.Passed)
	if len(due) == 0 {
		record.Failure = nil // the files that failed are gone, or are again as they once passed
		r.keep(id, record)
		return
	}
	failure := record.Failure
	if failure != nil && covered.same(failure.Files) {
		mayBeFixed := failure.Retry && moment != AfterEdit
		if !insist && !mayBeFixed {
			return
		}
	}

	result := Result{Check: check, Files: due, Result: r.execute(check, due)}
	if result.Interrupted {
		r.Interrupted = true
		return
	}
	result.CannotStart = cannotStart(result.Result, r.changed)
	result.Rewrote = r.look().Names()
	r.Results = append(r.Results, result)
	if r.Finished != nil {
		r.Finished(result)
	}
	// The files are taken as the check has left them, so that its own rewrites do not make it due again.
	r.keep(id, record.after(result, check.covered(r.Scanner.Root, r.changed)))
}

func (r *round) keep(id string, record Record) {
	if record.Failure == nil && len(record.Passed) == 0 {
		delete(r.Records, id)
		return
	}
	r.Records[id] = record
}

// due returns the files for which the check must run, out of the changed ones that it covers.
func (c Check) due(covered, passed Stamps) []string {
	if !c.takesFiles {
		// The command reads the whole project, so a file that was deleted or put back matters too.
		if covered.same(passed) {
			return nil
		}
		return covered.Names()
	}
	return covered.unlike(passed).Existing()
}

// after returns the record once a check has run, and has left its files in the given state.
func (r Record) after(result Result, files Stamps) Record {
	if result.Passed() {
		return Record{Passed: files}
	}
	failure := &Failure{
		Name:        result.Check.Name,
		Run:         result.Check.Run,
		Cause:       result.Cause,
		Output:      result.Output,
		Files:       files,
		CannotStart: result.CannotStart,
		Reported:    r.Failure != nil && r.Failure.Reported,
	}
	return Record{Passed: r.Passed, Failure: failure}
}
