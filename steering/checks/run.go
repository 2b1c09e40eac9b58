package checks

import (
	"cmp"
	"fmt"
	"slices"
	"time"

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

// Look finds what has changed since a moment.
type Look func(since time.Time) (tree.Work, error)

// Runner runs the checks that some changes make due.
type Runner struct {
	Project   *project.Project
	WorkSince Look
	// Execute runs a command, and shows the text meanwhile.
	Execute func(text string, job proc.Job) proc.Result
	// Finished, if it is set, hears of each result as it comes.
	Finished func(Result)
}

// Round is what came of an order.
type Round struct {
	// Order has the records as they stand afterwards.
	Order
	Results     []Result
	Interrupted bool
	// Work is the last look at the files. Blind says why that has missed some changes, or is "".
	Work  tree.Work
	Blind string
	// HeldBack says that earlier changes were left out, since the run has changed nothing.
	HeldBack bool
	// Aside lists the commits on branches that have been left, which no check can reach.
	Aside []string
}

// round is a Round under way.
type round struct {
	Runner
	Round
	changed   changes // nil before the first look
	worktrees []string
}

// task is a check in one worktree, with its folder moved there.
type task struct {
	Check
	Record
	root string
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
		r.WorkSince = lookWithoutCheckpoint(r.Project, func(string) bool { return true }, nil)
	}
	current := &round{Runner: r, Round: Round{Order: order}}
	current.look()
	if order.Unless == "" || order.Unless != current.Work.ID {
		current.runAll()
	}
	client := git.NewClient(r.Project.Env, tree.Budget)
	current.Aside = commitsAside(client, current.Work.Checkouts, cmp.Or(order.Earlier, order.Since))
	return current.Round
}

func (r *round) runAll() {
	tasks := r.plan()
	for range passes {
		isBlocked := false
		for _, t := range tasks {
			// A goal's own checks are the slow ones, so they wait until all before them pass.
			mayRun := !r.Interrupted && (!t.isOfGoal() || !isBlocked)
			if mayRun && (r.Moment != AfterEdit || t.When == AfterEdit) {
				r.runIfDue(t)
			}
			isBlocked = isBlocked || t.Failure != nil
		}
	}

	// The records of checks that are not in force stay as they are.
	isOrdered := func(record Record) bool { return record.isOfAny(r.Checks) }
	r.Records = slices.DeleteFunc(slices.Clone(r.Records), isOrdered)
	for _, t := range tasks {
		r.doubtIfDue(t)
		r.Records = append(r.Records, t.Record)
	}
}

// plan returns a task for each check, in each worktree in which the session has worked or the check still fails.
func (r *round) plan() []*task {
	home := r.Project.Root
	var touched []string
	for _, checkout := range r.Work.Checkouts {
		touched = append(touched, checkout.Root)
	}
	for _, record := range r.Records {
		touched = append(touched, cmp.Or(record.Worktree, home))
	}
	r.worktrees = worktrees(home, touched)
	isOwn := func(change tree.Change) bool { return change.Author != tree.Nobody }
	isIdle := func(root string) bool { return len(r.in(root).where(isOwn)) == 0 }
	workedIn := slices.DeleteFunc(slices.Clone(r.worktrees), isIdle)
	if len(workedIn) == 0 {
		workedIn = []string{home}
	}

	var tasks []*task
	for _, check := range r.Checks {
		for _, root := range r.worktrees {
			t := &task{Check: check, root: root, Record: r.Records.find(check, root, home)}
			t.Dir = moved(check.Dir, home, root)
			isWorkedIn := slices.Contains(workedIn, root) && (root == home || paths.IsDir(t.Dir))
			// The model may have mended a cause that no covered file holds.
			mayBeFixed := t.Failure != nil && r.Moment != AfterEdit && r.isDue(t)
			t.insists = mayBeFixed || (r.Completes && !t.takesFiles)
			if isWorkedIn || t.Failure.isRemembered() {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

// in returns the changes in one worktree.
func (r *round) in(root string) changes {
	return r.changed.where(func(change tree.Change) bool { return worktreeOf(change.Path, r.worktrees) == root })
}

func (r *round) covered(t *task) changes {
	return r.in(t.root).where(func(change tree.Change) bool { return t.isOfGoal() || t.Covers(change.Path) })
}

// due returns the files for which a task must run. Those of a failure that is remembered stay due.
func (r *round) due(t *task) []string {
	files := r.covered(t)
	switch {
	case t.takesFiles:
		files = files.where(func(change tree.Change) bool {
			_, hasPassed := slices.BinarySearch(t.Passed, stamp(change))
			return !hasPassed
		})
	// The command reads the whole project, so a file that was deleted or put back matters too.
	case !t.insists && t.Failure == nil && slices.Equal(files.stamps(), t.Passed):
		return nil
	}
	if t.Failure.isRemembered() {
		files.include(absolute(t.root, t.Failure.Files))
	}
	// Linters refuse links, and a formatter would write to wherever one leads.
	isFile := func(change tree.Change) bool { return change.Now.Exists() && change.Now.Mode.IsRegular() }
	if t.takesFiles {
		files = files.where(isFile)
	}
	return files.paths()
}

func (r *round) isDue(t *task) bool {
	return len(r.due(t)) > 0 || (t.Failure.isRemembered() && !t.takesFiles)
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
	ran := r.execute(t.Check, files)
	if ran.Interrupted {
		r.Interrupted = true
		return
	}
	result := t.result(ran, r.changed)
	result.Files = relative(t.root, files)
	result.Rewrote = relative(t.root, r.look())
	if t.Worktree != "" {
		result.Where = " in " + relative(r.Project.Root, []string{t.root})[0]
	}
	r.Results = append(r.Results, result)
	if r.Finished != nil {
		r.Finished(result)
	}

	t.insists = false
	t.hasRun = true
	// A pass belongs to the files as they were when it began: a background job may have changed one since.
	t.note(result, covered, r.covered(t).stamps())
}

// doubtIfDue gives up on a check that has passed in this round, but whose files have changed yet again.
func (r *round) doubtIfDue(t *task) {
	if r.Interrupted || !t.hasRun || t.Failure != nil || !r.isDue(t) {
		return
	}
	t.Passed = r.covered(t).stamps()
	last := r.Results[len(r.Results)-1].Rewrote
	t.Doubt = fmt.Sprintf("Files went on changing while the checks ran (%s), so one has not seen them as they are. "+
		"If a check writes them, have git ignore them.", diag.Brief(last, namedFiles))
}
