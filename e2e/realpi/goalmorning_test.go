//go:build realpi

package realpi

// These tests are of what the report tells of a night's work.

import (
	"regexp"
	"strings"
	"testing"
)

// withHistory commits all files, and returns that commit.
func (w *world) withHistory() string {
	w.run("sh", "-ec", "git add .; git commit -qm Start")
	return w.run("git", "rev-parse", "--short=12", "HEAD")
}

func TestTheReportBeginsWithWhatWasLostOrCommitted(t *testing.T) {
	w := newWorld(t, replies(
		do(bash("sh clean.sh")), do(write("cart.js", "one\n2\nthree\n")), do(bash("sh save.sh")), do(complete()), say("All is in cents."),
	), files{"cart.js": "one\ntwo\n", "clean.sh": "rm 'my plan.md'", "save.sh": "git add -A; git commit -qm 'Use cents'"})
	base := w.withHistory()
	w.write(files{"my plan.md": "the plan\n", "tax.js": "half done\n"})
	out := w.print("/goal use cents")
	w.has(out.stderr, "Goal complete.\nLost my plan.md: pirules restore ", "Your own uncommitted work was committed: tax.js\n",
		"Work: 1 commit, 2 files changed, +2 -2 lines", "Commit before the goal: "+base,
		"Last words: “All is in cents.”", "`pirules diff --goal`", "`pirules undo --goal`")

	command := regexp.MustCompile(`Lost my plan.md: pirules (.*)`).FindStringSubmatch(w.run(binary, "goal"))
	w.run("sh", "-c", binary+" "+command[1])
	w.equal(w.file("my plan.md"), "the plan\n")
}

func TestTheReportFollowsTheWork(t *testing.T) {
	const work = "echo x > a_test.js && git add a_test.js && git commit -qm 'test: add one' && git commit -q --amend -m 'test: add the first'"
	for name, c := range map[string]struct{ command, says string }{
		"to a worktree":          {"git worktree add -q ../f && cd ../f && " + work, "In other checkouts: ../f\n"},
		"to an ignored one":      {"git worktree add -q .worktrees/f && cd .worktrees/f && " + work, ".worktrees/f/a_test.js"},
		"to a side branch":       {"git switch -qc side && " + work + " && git switch -q main", "add the first (not on the current branch)"},
		"to a nested repository": {"git init -q app && cd app && " + work, "app/a_test.js"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(do(bash(c.command)), do(complete()), say("done")), files{".gitignore": ".worktrees/\n"})
			w.withHistory()
			w.has(w.print("/goal x").stderr, "Work: 1 commit (1 not on the current branch)")
			w.has(w.run(binary, "goal"), c.says)
		})
	}
}

func TestAWorktreeThatWasMergedAndRemoved(t *testing.T) {
	w := newWorld(t, replies(
		do(bash("git worktree add -q ../f && cd ../f && echo x > a.js && git add a.js && git commit -qm 'feat: add a'")),
		do(bash("git merge -q f && git worktree remove ../f")), do(complete()), say("done"),
	), nil)
	w.withHistory()
	w.has(w.print("/goal x").stderr, "Goal complete.\nObjective", "Work: 1 commit, 1 file changed, +1 -0 lines\n")
	w.lacks(w.run(binary, "goal"), "../f")
}

func TestARepeatedScriptThatChangesAFileIsNoLoop(t *testing.T) {
	w := newWorld(t, thenComplete(10, func(request) reply { return do(bash("sh fix.sh; sh t.sh")) }),
		files{"fix.sh": "echo x >> fixed", "t.sh": "echo failed; exit 1"})
	w.equal(w.print("/goal x").code, 0)
	w.equal(w.requests(12)[11].count("stalling"), 0)
}

func TestAKilledPisGoalIsLeftBehind(t *testing.T) {
	w := newWorld(t, replies(do(write("a.js", "x\n")), reply{hang: true}), nil)
	w.withHistory()
	w.run("git", "worktree", "add", "-q", w.path("~/side"))
	w.cwd = w.path("~/side")
	s := w.start()
	s.send("/goal ship it")
	w.waitForRequests(2)
	firstLine := func() string { return strings.SplitN(w.run(binary, "goal"), "\n", 2)[0] }

	w.cwd = w.repo
	w.equal(strings.HasSuffix(firstLine(), "“ship it”  running"), true)
	w.must(s.process.Process.Kill())
	w.waitFor("Pi's end", func() bool { return strings.HasSuffix(firstLine(), "left behind by a Pi that has died") })
	w.has(w.run(binary, "goal"), "1 file changed, +1 -0 lines", "pi --session ")
	w.run("git", "worktree", "remove", "--force", w.path("~/side"))
	w.has(w.run(binary, "goal"), "Goal left behind")
}
