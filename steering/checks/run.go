package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// passes is how often a round goes through its checks. The second pass is for a check whose files have changed since
// it began. There is no third, since two formatters may disagree for ever.
const passes = 2

// Order asks for a round of checks.
type Order struct {
	Moment  Moment
	Checks  []Check
	Records Records
	Span
	// Completes says that a goal's completion rests on the round. A check without {files} then runs in any case.
	Completes bool
	// Unless is the state of the files in which nothing need run, or "".
	Unless tree.ID
}

// Runner runs the checks that some changes make due.
type Runner struct {
	Project   *project.Project
	WorkSince func(time.Time) (tree.Work, error)
	// Execute runs a command, and shows the text meanwhile.
	Execute func(text string, job proc.Job) proc.Result
	// Finished, if it is set, hears of each result as it comes.
	Finished func(Result)
}

// Round is what came of an order.
type Round struct {
	// Order has the records as they stand afterwards.
	Order
	Results []Result
	// Tree is the state in which the round has left the files.
	Tree tree.ID
	// HeldBack says that earlier changes were left out, since the run has changed nothing.
	HeldBack bool
	// Unseen says, in a sentence each, what work no check could reach.
	Unseen      []string
	Interrupted bool
	// Blind says why the changed files, or some of them, could not be told.
	Blind string
	// GitFault is as in tree.Work.
	GitFault string
}

// Result is one run of one check.
type Result struct {
	Check Check
	proc.Result
	// Where names the other worktree in which it ran, as in " in ../fix", or is "".
	Where string
	// Files are those that made the check due, and Rewrote those that changed while it ran.
	// Both start from the root of its worktree.
	Files   []string
	Rewrote []string
	// CannotStart is as in Failure.
	CannotStart bool
}

// Name is the check's name and where it ran. A goal's own check has one only in another worktree.
func (r Result) Name() string { return r.failure().Title() }

// round is a Round under way.
type round struct {
	Runner
	Round
	work      tree.Work
	changed   changes // nil before the first look
	worktrees []string
}

// task is a check in one worktree, with its folder moved there.
type task struct {
	Check
	Record
	root  string
	where string
	// insists says that it has yet to run in this round, and must even if its files are unchanged.
	insists bool
	hasRun  bool
}

// Run carries out an order. It does not change the records that it is given.
func (r Runner) Run(order Order) Round {
	if order.Moment == AtStart {
		return r.runFirst(order)
	}
	if order.Unrecorded {
		r.WorkSince = lookWithoutCheckpoint(r.Project, nil)
	}
	current := &round{Runner: r, Round: Round{Order: order}}
	current.look()
	if order.Unless == "" || order.Unless != current.work.ID {
		current.runAll()
	}
	current.Tree = current.work.ID
	current.GitFault = current.work.GitFault
	since := cmp.Or(order.Earlier, order.Since)
	current.Unseen = sideBranches(git.NewClient(r.Project.Env, tree.Budget), current.work.Checkouts, since)
	return current.Round
}

func (r *round) runAll() {
	tasks := r.plan()
	for range passes {
		isBlocked := false
		for _, t := range tasks {
			// A goal's own checks are the slow ones, so they wait until all before them pass.
			if !r.Interrupted && (!t.ofGoal || !isBlocked) {
				r.runIfDue(t)
			}
			isBlocked = isBlocked || t.Failure != nil
		}
	}
	for _, t := range tasks {
		r.doubtIfDue(t)
	}
	r.keep(tasks)
}

// plan returns a task for each check in each worktree that the session has touched.
func (r *round) plan() []*task {
	var touched []string
	for _, checkout := range r.work.Checkouts {
		touched = append(touched, checkout.Root)
	}
	for _, record := range r.Records {
		touched = append(touched, cmp.Or(record.Worktree, r.Project.Root))
	}
	r.worktrees = worktrees(r.Project.Root, touched)
	workedIn := slices.DeleteFunc(slices.Clone(r.worktrees), func(root string) bool { return len(r.in(root)) == 0 })
	if len(workedIn) == 0 {
		workedIn = []string{r.Project.Root}
	}

	var tasks []*task
	for _, check := range r.Checks {
		for _, root := range r.worktrees {
			t := r.newTask(check, root)
			runsInAnyCase := r.Completes && !check.takesFiles && slices.Contains(workedIn, root)
			t.insists = runsInAnyCase || (t.Failure != nil && r.Moment != AfterEdit && r.isDue(t))
			isWanted := r.Moment != AfterEdit || check.When == AfterEdit
			if isWanted && (root == r.Project.Root || paths.IsDir(t.Dir)) {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

func (r *round) newTask(check Check, root string) *task {
	t := &task{Check: check, Record: Record{Check: check.ID()}, root: root}
	if root != r.Project.Root {
		way, _ := filepath.Rel(r.Project.Root, root)
		t.where = " in " + filepath.ToSlash(cmp.Or(way, root))
		t.Worktree = root
		t.Dir = moved(check.Dir, r.Project.Root, root)
	}
	i := slices.IndexFunc(r.Records, t.isRecorded)
	if i >= 0 {
		t.Record = r.Records[i]
	}
	return t
}

func (t *task) isRecorded(record Record) bool {
	return record.Check == t.Record.Check && record.Worktree == t.Worktree
}

// keep puts the tasks' records in the place of the old ones. Those of a worktree that is gone go with it.
func (r *round) keep(tasks []*task) {
	r.Records = slices.DeleteFunc(slices.Clone(r.Records), func(record Record) bool {
		return !slices.Contains(r.worktrees, cmp.Or(record.Worktree, r.Project.Root))
	})
	for _, t := range tasks {
		r.Records = append(slices.DeleteFunc(r.Records, t.isRecorded), t.Record)
	}
}

// in returns the changes in one worktree.
func (r *round) in(root string) changes {
	return r.changed.where(func(change tree.Change) bool { return worktreeOf(change.Path, r.worktrees) == root })
}

func (r *round) covered(t *task) changes {
	return r.in(t.root).where(func(change tree.Change) bool { return t.ofGoal || t.Covers(change.Path) })
}

// due returns the files for which a task must run. Those of a failure that the user has been shown stay due.
func (r *round) due(t *task) []string {
	files := changes{}
	covered := r.covered(t)
	passed := slices.Sorted(slices.Values(t.Passed))
	// A command without {files} reads the whole project, so a file that was deleted or put back matters too.
	allAreDue := !t.takesFiles && (t.insists || t.Failure != nil || !slices.Equal(covered.stamps(), t.Passed))
	for path, change := range covered {
		_, hasPassed := slices.BinarySearch(passed, stamp(change))
		if allAreDue || !hasPassed {
			files[path] = change
		}
	}
	if t.Failure != nil && t.Failure.Shown != "" {
		files.include(absolute(t.root, t.Failure.Files))
	}
	// Linters refuse links, and a formatter would write to wherever one leads.
	isFile := func(change tree.Change) bool { return change.Now.Exists() && change.Now.Mode.IsRegular() }
	if t.takesFiles {
		files = files.where(isFile)
	}
	return files.paths()
}

// isDue reports a task that has files to run on, or a failure that is remembered without them.
func (r *round) isDue(t *task) bool {
	isRemembered := t.Failure != nil && t.Failure.Shown != "" && !t.takesFiles
	return isRemembered || len(r.due(t)) > 0
}

func (r *round) runIfDue(t *task) {
	covered := r.covered(t).stamps()
	switch {
	case t.insists:
	case !r.isDue(t):
		if r.Blind == "" && !t.hasRun {
			t.Failure = nil // the files that failed are gone, or are again as they once passed
		}
		return
	case t.Failure != nil && t.Failure.On == digest(covered):
		return
	}

	files := r.due(t)
	result := Result{Check: t.Check, Where: t.where, Files: relative(t.root, files), Result: r.execute(t.Check, files)}
	if result.Interrupted {
		r.Interrupted = true
		return
	}
	result.CannotStart = cannotStart(result.Result, r.changed)
	result.Rewrote = relative(t.root, r.look())
	r.Results = append(r.Results, result)
	if r.Finished != nil {
		r.Finished(result)
	}

	t.insists = false
	t.hasRun = true
	t.Doubt = ""
	if result.Passed() {
		// The pass belongs to the files as they were when it began: a background job may have changed one since.
		t.Passed = covered
		t.Failure = nil
		return
	}
	failure := result.failure()
	failure.On = digest(r.covered(t).stamps())
	if t.Failure != nil {
		failure.Shown = t.Failure.Shown
		failure.Told = t.Failure.Told && !failure.isNew()
	}
	t.Failure = failure
}

// doubtIfDue gives up on a check that has passed in this round, but whose files have changed yet again.
func (r *round) doubtIfDue(t *task) {
	if r.Interrupted || !t.hasRun || t.Failure != nil || !r.isDue(t) {
		return
	}
	t.Passed = r.covered(t).stamps()
	last := r.Results[len(r.Results)-1].Rewrote
	t.Doubt = fmt.Sprintf("Files went on changing while the checks ran (%s), so %s%s has not seen them as they are. "+
		"If a check writes them, have git ignore them.", diag.Brief(last, namedFiles), t.label(), t.where)
}

func (r Result) failure() *Failure {
	return &Failure{
		Name:        r.Check.Name,
		Run:         r.Check.Run,
		Where:       r.Where,
		Cause:       r.Cause,
		Output:      r.Output,
		Files:       r.Files,
		CannotStart: r.CannotStart,
	}
}

// cannotStart reports the statuses with which shells say that they cannot find or execute a program.
// A shell also names the script at fault. If the run has changed that, the model can put it right.
func cannotStart(result proc.Result, changed changes) bool {
	const notExecutable, notFound = 126, 127
	if result.ExitCode != notFound && result.ExitCode != notExecutable {
		return false
	}
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '/' }
	words := strings.FieldsFunc(result.Output, separates)
	isNamed := func(file string) bool { return slices.Contains(words, filepath.Base(file)) }
	return !slices.ContainsFunc(changed.paths(), isNamed)
}
