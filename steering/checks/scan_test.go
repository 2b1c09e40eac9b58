package checks

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"pirules/internal/git"
	"pirules/internal/git/gittest"
)

// workplace is a repository with a.ts and b.ts committed.
type workplace struct {
	gittest.Repo
	scanner Scanner
}

func newWorkplace(t *testing.T) workplace {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write("a.ts", "a\n")
	repo.Write("b.ts", "b\n")
	repo.Write(".gitignore", "dist\n*.log\n")
	repo.Commit("Start")
	return workplace{repo, Scanner{Root: repo.Dir, Skip: repo.Path("agent"), Env: gittest.Env, Budget: time.Minute}}
}

func (w workplace) sh(script string) {
	w.T.Helper()
	const git = `git() { command git -c user.name=T -c user.email=t@example.com -c protocol.file.allow=always "$@"; }; `
	shell := exec.Command("sh", "-ec", git+script)
	shell.Dir = w.Dir
	shell.Env = []string{"PATH=" + os.Getenv("PATH")}
	if output, err := shell.CombinedOutput(); err != nil {
		w.T.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// snapshot takes one, and passes it through JSON as the state file does.
func (w workplace) snapshot() *Snapshot {
	w.T.Helper()
	taken, err := w.scanner.Snapshot()
	if err != nil {
		w.T.Fatal(err)
	}
	text, _ := json.Marshal(taken)
	var stored Snapshot
	if err := json.Unmarshal(text, &stored); err != nil {
		w.T.Fatal(err)
	}
	return &stored
}

func (w workplace) changes(work Work) []string {
	w.T.Helper()
	now, err := w.scanner.Snapshot()
	if err != nil {
		w.T.Fatal(err)
	}
	changed, err := work.Changes(w.scanner, now)
	if err != nil {
		w.T.Fatal(err)
	}
	return changed.Names()
}

func TestWhatCountsAsChanged(t *testing.T) {
	const commit = "git add .; git commit -qm x"
	const submodule = `git init -q ../lib; (cd ../lib; echo x > x.ts; git add .; git commit -qm x)
		git submodule -q add ../lib lib; git commit -qm lib`
	for name, c := range map[string]struct {
		before, during string
		want           []string
	}{
		"nothing":                {"", "true", nil},
		"edited, new and gone":   {"", "echo x > a.ts; echo > c.ts; rm b.ts", []string{"a.ts", "b.ts", "c.ts"}},
		"committed":              {"", "echo x > a.ts; git rm -q b.ts; git commit -qam x", []string{"a.ts", "b.ts"}},
		"renamed":                {"", "git mv a.ts c.ts", []string{"a.ts", "c.ts"}},
		"made executable":        {"echo x > a.ts", "chmod +x a.ts", []string{"a.ts"}},
		"dirty before":           {"echo x > a.ts; echo > new.ts; rm b.ts", "true", nil},
		"dirty, then again":      {"echo x > a.ts; echo x > b.ts", "echo y > a.ts", []string{"a.ts"}},
		"dirty, then put back":   {"echo x > a.ts", "git checkout -q a.ts", []string{"a.ts"}},
		"dirty, then committed":  {"echo x > a.ts; echo > new.ts", commit, nil},
		"dirty, then stashed":    {"echo x > a.ts", "git stash -q; git stash pop -q", nil},
		"untracked, then gone":   {"echo > new.ts", "rm new.ts", []string{"new.ts"}},
		"same size and time":     {"echo x > a.ts", "cp -p a.ts t; echo y >a.ts; touch -r t a.ts; rm t", []string{"a.ts"}},
		"edited and put back":    {"", "echo x > a.ts; echo a > a.ts; touch b.ts", nil},
		"ignored":                {"", "mkdir dist; echo > dist/a.ts", nil},
		"the agent's own folder": {"", "mkdir agent; echo > agent/session.jsonl", nil},
		"odd names":              {"", `echo > '-a "b"'; echo > "$(printf 'c\nd')"`, []string{`-a "b"`, "c\nd"}},
		"the first commit":       {"rm -rf .git; git init -q", "echo x > a.ts; " + commit, []string{"a.ts"}},
		"in a submodule":         {submodule, "echo y > lib/x.ts", []string{"lib/x.ts"}},
		"committed in one":       {submodule, "cd lib; echo y > x.ts; git commit -qam y", []string{"lib/x.ts"}},
		"a worktree appears":     {"", "git worktree add -q w; echo x > w/a.ts", []string{"w/a.ts"}},
		"no git":                 {"rm -rf .git", "echo x > a.ts; rm b.ts; touch .gitignore", []string{"a.ts", "b.ts"}},
		"no git, dependencies":   {"rm -rf .git", "mkdir node_modules; echo > node_modules/a.ts", nil},
		"no git, then git":       {"rm -rf .git", "echo > c.ts; git init -q; " + commit, []string{"c.ts"}},
		"no git, a scaffold":     {"rm -rf .git", "git init -q x; cd x; echo > c.ts; " + commit, []string{"x/c.ts"}},
		"a damaged .git":         {"rm -rf .git/objects", "echo x > a.ts", []string{"a.ts"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkplace(t)
			w.sh(c.before)
			before := w.snapshot()
			w.sh(c.during)
			if got := w.changes(Work{Before: before}); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestStampsKeepNamesThatAreNotUTF8(t *testing.T) {
	stamps := Stamps{"caf\xe9/100%.ts": {Exists: true}}
	text, _ := json.Marshal(stamps)
	var stored Stamps
	if err := json.Unmarshal(text, &stored); err != nil || !stored.same(stamps) {
		t.Errorf("%s came back as %v (%v)", text, stored, err)
	}
}

func TestWithoutASnapshotTimesDecide(t *testing.T) {
	w := newWorkplace(t)
	started := time.Now().Add(time.Hour)
	w.sh(`echo > old.ts; echo x > a.ts; GIT_COMMITTER_DATE=2099-01-01T00:00:00Z; export GIT_COMMITTER_DATE
		git commit -qam x; touch -t 209901010000 new.ts`)
	if got, want := w.changes(Work{Started: started}), []string{"a.ts", "new.ts"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := w.changes(Work{}), []string{"new.ts", "old.ts"}; !slices.Equal(got, want) {
		t.Errorf("with no start, got %q, want %q", got, want)
	}
}

func TestWorkThatBearsATimeJustBeforeItsRunIsStillChecked(t *testing.T) {
	w := newWorkplace(t)
	started := time.Date(2099, 1, 1, 0, 0, 0, int(500*time.Millisecond), time.UTC)
	w.sh(`echo x > a.ts; GIT_COMMITTER_DATE=2098-12-31T23:59:59Z; export GIT_COMMITTER_DATE; git commit -qam before
		echo x > b.ts; GIT_COMMITTER_DATE=2099-01-01T00:00:00Z; git commit -qam during`)
	for name, lag := range map[string]time.Duration{
		"tick.ts": 4 * time.Millisecond, "whole-second.ts": 500 * time.Millisecond, "users.ts": 200 * time.Millisecond,
	} {
		w.Write(name, "x\n")
		os.Chtimes(w.Path(name), time.Time{}, started.Add(-lag))
	}
	want := []string{"b.ts", "tick.ts", "whole-second.ts"}
	if got := w.changes(Work{Started: started}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCarriedChangesCountOnlyWithWork(t *testing.T) {
	w := newWorkplace(t)
	w.sh("echo x > a.ts; echo x > b.ts")
	carried := w.snapshot().Files
	w.sh("echo the user > b.ts")
	work := Work{Before: w.snapshot(), Carried: carried}
	if got := w.changes(work); got != nil {
		t.Errorf("a run that changes nothing answers for %q", got)
	}
	resumed := Work{Before: work.Before, Carried: carried, Resumed: true}
	if got := w.changes(resumed); !slices.Equal(got, []string{"a.ts"}) {
		t.Errorf("a resumed goal answers for %q", got)
	}
	w.sh("echo > c.ts")
	if got := w.changes(work); !slices.Equal(got, []string{"a.ts", "c.ts"}) {
		t.Errorf("a run that goes on working answers for %q", got)
	}
}

func TestSlowGitIsAnErrorAndNoPass(t *testing.T) {
	w := newWorkplace(t)
	w.scanner.Budget = time.Nanosecond
	round := w.runner().Run(w.checks(`{"name": "a", "run": "true"}`), nil, AtStop)
	if !errors.Is(round.Err, git.ErrTimeout) || len(round.Results) > 0 {
		t.Errorf("got %+v, want a time-out", round)
	}
}
