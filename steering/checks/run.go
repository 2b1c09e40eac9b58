package checks

import (
	"cmp"
	"slices"
	"time"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// passes is how often a round goes through its checks. The second pass is for a check whose files have changed since
// it began. There is no third, since two formatters may disagree for ever.
const passes = 2

// Runner is what a round needs of its surroundings.
type Runner struct {
	Project *project.Project
	// WorkSince finds what has changed since a moment.
	WorkSince func(time.Time) (tree.Work, error)
	// Execute runs a command, and shows the text meanwhile.
	Execute func(text string, job proc.Job) proc.Result
	// Finished, if it is set, hears of each result as it comes.
	Finished func(Result)
}

// Round runs the checks that some changes make due. The machine orders it, and Run fills in what comes of it.
type Round struct {
	Moment Moment
	Checks []Check
	span
	// Completes says that a goal's completion rests on the round. A check without {files} then runs in any case.
	Completes bool
	// IfChanged says that nothing need run while the files are as the last round left them.
	IfChanged bool

	Findings
	Results              []Result
	Skipped, Interrupted bool

	runner    Runner
	work      tree.Work // the last look at the files
	changed   files     // those of its changes that count
	worktrees []string
}

// task is a check in one worktree, with its folder moved there.
type task struct {
	Check
	Record
	passedOn files // in this round
}

// Run carries out the round. It does not change the records that it was given.
func (r *Round) Run(runner Runner) {
	r.runner = runner
	if r.Moment == AtStart {
		r.runFirst()
		return
	}
	if r.unrecorded {
		r.runner.WorkSince = lookWithoutCheckpoint(runner.Project, nil, nil)
	}
	r.look()
	r.Skipped = r.IfChanged && r.Tree != "" && r.Tree == r.work.ID
	if !r.Skipped {
		r.runAll(r.plan())
	}
	if !r.Interrupted && r.Moment != AfterEdit {
		r.Tree = r.work.ID
		r.Answered = !r.holdsBack
	}
	client := git.NewClient(runner.Project.Env, tree.Budget)
	r.Aside = commitsAside(client, r.work.Checkouts, cmp.Or(r.earlier, r.since))
}

// plan returns a task for each check, in each worktree in which the session has worked or the check still fails.
func (r *Round) plan() []*task {
	home := r.runner.Project.Root
	r.worktrees = worktrees(home, r.work.Checkouts, r.Records)
	workedIn := map[string]bool{}
	for path := range counted(r.work, tree.Session, tree.Unsure) {
		workedIn[r.worktreeOf(path)] = true
	}
	if !slices.ContainsFunc(r.worktrees, func(root string) bool { return workedIn[root] }) {
		workedIn[home] = true
	}

	var tasks []*task
	for _, check := range r.Checks {
		for _, root := range r.worktrees {
			t := &task{Check: check, Record: Record{CheckID: check.ID(), Worktree: root}}
			t.Dir = moved(check.Dir, home, root)
			isLast := func(record Record) bool { return record.CheckID == t.CheckID && record.Worktree == root }
			if i := slices.IndexFunc(r.Records, isLast); i >= 0 {
				t.Record = r.Records[i]
			}
			t.hasRun = false
			if t.isRemembered() || (workedIn[root] && (root == home || paths.IsDir(t.Dir))) {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

func (r *Round) runAll(tasks []*task) {
	for range passes {
		isBlocked := false
		for _, t := range tasks {
			// A goal's own checks are the slow ones, so they wait until all before them pass.
			mayRun := !r.Interrupted && (!t.isOfGoal() || !isBlocked)
			if mayRun && (r.Moment != AfterEdit || t.When == AfterEdit) {
				r.runIfDue(t)
			}
			isBlocked = isBlocked || t.Fails()
		}
	}

	// The records of checks that are not in force stay as they are.
	r.Records = slices.DeleteFunc(slices.Clone(r.Records), func(record Record) bool { return record.isOfAny(r.Checks) })
	for _, t := range tasks {
		if t.hasRun && !t.Fails() && !r.Interrupted && len(r.due(t)) > 0 {
			t.Restless = relative(t.Worktree, r.covered(t).unlike(t.passedOn))
			t.Saw = r.covered(t).stamps()
		}
		r.Records = append(r.Records, t.Record)
	}
}

func (r *Round) covered(t *task) files {
	return r.changed.where(func(path string, _ tree.Version) bool {
		return r.worktreeOf(path) == t.Worktree && (t.isOfGoal() || t.Covers(path))
	})
}

// due returns the files on which a task would run. Those of a failure that is remembered stay due.
func (r *Round) due(t *task) []string {
	due := r.covered(t)
	if t.isRemembered() {
		due.include(t.Worktree, t.Files)
	}
	if t.takesFiles {
		due = due.where(func(path string, now tree.Version) bool {
			_, wasSeen := slices.BinarySearch(t.Saw, stamp(path, now))
			// Linters refuse links, and a formatter would write to wherever one leads.
			return now.Exists() && now.Mode.IsRegular() && (t.Fails() || !wasSeen)
		})
	}
	return due.paths()
}

// runIfDue runs a task unless its last run was on these very files.
func (r *Round) runIfDue(t *task) {
	before := r.covered(t)
	due := r.due(t)
	needsNoFiles := !t.takesFiles && (r.Completes || t.isRemembered())
	if len(due) == 0 && !needsNoFiles {
		if t.Fails() && r.Blind == "" && !t.hasRun {
			t.pass(nil) // the files that failed are gone, or have been put back
		}
		return
	}
	// The model may have mended a cause that no covered file holds.
	insists := (t.Fails() || r.Completes) && r.Moment != AfterEdit && !t.hasRun
	if !insists && slices.Equal(before.stamps(), t.Saw) {
		return
	}

	result := r.execute(t.Check, due)
	if r.Interrupted {
		return
	}
	earlier := r.changed
	r.look()
	result.Files = relative(t.Worktree, due)
	result.Rewrote = relative(t.Worktree, r.changed.unlike(earlier))
	if home := r.runner.Project.Root; t.Worktree != home {
		result.Where = " in " + relative(home, []string{t.Worktree})[0]
	}
	r.Results = append(r.Results, result)
	if r.runner.Finished != nil {
		r.runner.Finished(result)
	}

	if result.Fails() {
		t.Result = result
		t.Restless = nil
		t.Saw = r.covered(t).stamps()
	} else {
		t.pass(before) // a background job may have changed a file since
		t.passedOn = before
	}
	t.hasRun = true
}
