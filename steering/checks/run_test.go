package checks

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pirules/internal/git/gittest"
	"pirules/internal/proc"
	"pirules/internal/project"
)

// workplace is a repository with a.ts and b.ts committed.
type workplace struct{ gittest.Repo }

func newWorkplace(t *testing.T) workplace {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write("a.ts", "a\n")
	repo.Write("b.ts", "b\n")
	repo.Write(".gitignore", "dist\n*.log\n")
	repo.Commit("Start")
	return workplace{repo}
}

func (w workplace) sh(script string) {
	w.T.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = w.Dir
	shell.Env = []string{"PATH=" + os.Getenv("PATH")}
	if output, err := shell.CombinedOutput(); err != nil {
		w.T.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (w workplace) checks(entries string) []Check {
	w.T.Helper()
	checks, faults := read(w.T, w.Dir, "["+entries+"]")
	if len(faults) > 0 {
		w.T.Fatal(faults[0].Message)
	}
	return checks
}

// round takes all that is uncommitted as changed.
func (w workplace) round(round Round, execute func(string, proc.Job) proc.Result) Round {
	p, _ := project.Open(w.Dir, gittest.Env)
	if err := round.RunByHand(Runner{Project: p, Execute: execute}, nil); err != nil {
		w.T.Fatal(err)
	}
	return round
}

func (w workplace) run(checks []Check, records []Record, moment Moment) Round {
	round := Round{Moment: moment, Checks: checks, Findings: Findings{Records: records}, Completes: moment == OnDemand}
	return w.round(round, func(_ string, job proc.Job) proc.Result { return proc.Run(context.Background(), job) })
}

// summary gives a round as "name(files)", with ! after a failure and the rewritten files after >.
func summary(round Round) string {
	var parts []string
	for _, result := range round.Results {
		part := fmt.Sprintf("%s(%s)", result.Name, strings.Join(result.Files, " "))
		if result.Fails() {
			part += "!"
		}
		if len(result.Rewrote) > 0 {
			part += ">" + strings.Join(result.Rewrote, ",")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestWhatRunsWhen(t *testing.T) {
	const (
		lint   = `{"name": "lint", "paths": "*.ts", "run": "! grep -q bad {files}"}`
		types  = `{"name": "types", "paths": "*.ts", "run": "true"}`
		edit   = `{"name": "edit", "when": "edit", "run": "! grep -q bad {files}"}`
		format = `{"name": "format", "run": "for f in {files}; do echo good > \"$f\"; done"}`
		stamp  = `{"name": "stamp", "run": "for f in {files}; do echo . >> \"$f\"; done"}`
	)
	type step struct {
		script string
		moment Moment
		want   string
	}
	for name, c := range map[string]struct {
		checks string
		steps  []step
	}{
		"a pass is not repeated": {lint + "," + types, []step{
			{"echo > notes.md", AtStop, ""},
			{"echo 1 > a.ts", AtStop, "lint(a.ts) types(a.ts)"},
			{"touch a.ts", AtStop, ""},
			{"echo 1 > b.ts", AtStop, "lint(b.ts) types(a.ts b.ts)"},
			{"git checkout -q b.ts", AtStop, "types(a.ts)"},
		}},
		"a completion": {lint + "," + types, []step{
			{"true", OnDemand, "types()"},
			{"echo 1 > a.ts", OnDemand, "lint(a.ts) types(a.ts)"},
			{"true", OnDemand, "types(a.ts)"},
		}},
		"a file that is gone": {lint + "," + types, []step{{"rm a.ts", AtStop, "types(a.ts)"}}},
		"a link":              {lint, []step{{"ln -s b.ts link.ts", AtStop, ""}}},
		"a failure": {lint, []step{
			{"echo bad > a.ts", AtStop, "lint(a.ts)!"},
			{"true", AtStop, "lint(a.ts)!"},
			{"echo 1 > b.ts", AtStop, "lint(a.ts b.ts)!"},
			{"git checkout -q .", AtStop, ""},
		}},
		"a failure that is undone and made again": {lint, []step{
			{"echo bad > a.ts", AtStop, "lint(a.ts)!"},
			{"git checkout -q .", AtStop, ""},
			{"echo bad > a.ts", AtStop, "lint(a.ts)!"},
		}},
		"a failure after a pass": {lint, []step{
			{"echo 1 > a.ts", AtStop, "lint(a.ts)"},
			{"echo bad > b.ts", AtStop, "lint(b.ts)!"},
			{"echo 1 > b.ts", AtStop, "lint(a.ts b.ts)"},
		}},
		"a fix that no covered file holds": {`{"name": "env", "run": "test -e fixed.log"}`, []step{
			{"echo 1 > a.ts", AtStop, "env(a.ts)!"},
			{"touch fixed.log", AtStop, "env(a.ts)"},
		}},
		"after edits": {lint + "," + edit, []step{
			{"echo bad > a.ts", AfterEdit, "edit(a.ts)!"},
			{"true", AfterEdit, ""},
			{"echo 1 > a.ts", AfterEdit, "edit(a.ts)"},
			{"echo 1 > b.ts", AtStop, "lint(a.ts b.ts) edit(b.ts)"},
		}},
		"a later formatter fixes it": {lint + "," + format, []step{
			{"echo bad > a.ts", AtStop, "lint(a.ts)! format(a.ts)>a.ts lint(a.ts) format(a.ts)"},
			{"true", AtStop, ""},
		}},
		"a formatter that always rewrites": {stamp, []step{
			{"echo 1 > a.ts", AtStop, "stamp(a.ts)>a.ts stamp(a.ts)>a.ts"},
			{"true", AtStop, ""},
		}},
		"two that disagree": {format + "," + stamp, []step{
			{"echo 1 > a.ts", AtStop, "format(a.ts)>a.ts stamp(a.ts)>a.ts format(a.ts)>a.ts"},
			{"true", AtStop, ""},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkplace(t)
			var records []Record
			for _, step := range c.steps {
				w.sh(step.script)
				round := w.run(w.checks(c.checks), records, step.moment)
				records = round.Records
				if got := summary(round); got != step.want || round.Blind != "" {
					t.Fatalf("after %s: got %q (%v), want %q", step.script, got, round.Blind, step.want)
				}
			}
		})
	}
}

func TestAGoalsOwnChecksWaitUntilAllBeforeThemPass(t *testing.T) {
	w := newWorkplace(t)
	checks := append(w.checks(`{"name": "lint", "run": "! grep bad a.ts"}`),
		OfGoal("test -e done", w.Dir, 0), OfGoal("true", w.Dir, 0))
	var records []Record
	for _, step := range []struct {
		script string
		runs   int
	}{{"echo bad > a.ts", 1}, {"echo good > a.ts", 2}, {"touch done", 3}} {
		w.sh(step.script)
		round := w.run(checks, records, OnDemand)
		records = round.Records
		if len(round.Results) != step.runs {
			t.Errorf("after %s: %s", step.script, summary(round))
		}
	}
}

func TestOnlyAProgramThatTheRunHasNotBrokenCannotStart(t *testing.T) {
	for name, c := range map[string]struct {
		run, work string
		want      bool
	}{
		"a missing program":  {"no-such-linter {files}", "echo 1 > a.ts", true},
		"a misspelt command": {"sh bin/build.sh", "mkdir bin; echo ehco > bin/build.sh", false},
		"no right to run":    {"./test.sh", "echo true > test.sh", false},
		"a helper's fault":   {"cd lib && sh all.sh", "mkdir lib; echo 'sh 1.sh' > lib/all.sh; echo ehco > lib/1.sh", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkplace(t)
			w.sh(c.work)
			result := w.run(w.checks(`{"name": "build", "run": "`+c.run+`"}`), nil, AtStop).Results[0]
			if !result.Fails() || result.CannotStart != c.want {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestEachNameStaysOneArgument(t *testing.T) {
	names := []string{
		"$(touch pwned)", "'; touch pwned; '", "+x", "--write", "@options", "*", `"q"`, "a b", "a=b", "new\nline", "é",
	}
	for _, placeholder := range []string{`{files}`, `\"{files}\"`, `'{files}'`} {
		t.Run(placeholder, func(t *testing.T) {
			w := newWorkplace(t)
			for _, name := range names {
				w.Write("web/"+name, "")
			}
			w.Write("outside", "")
			checks, _ := read(t, w.Path("web"), `[{"name": "a", "run": "printf '<%s>' `+placeholder+`"}]`)
			result := w.run(checks, nil, AtStop).Results[0]
			want := `<./"q"><./$(touch pwned)><./'; touch pwned; '><./*><./+x><./--write><./@options><a b><./a=b>` +
				"<new\nline><é>"
			if result.Output != want || len(result.Rewrote) > 0 {
				t.Errorf("the command got %s, and wrote %q", result.Output, result.Rewrote)
			}
		})
	}
}

func TestVeryManyFilesAreSplit(t *testing.T) {
	w := newWorkplace(t)
	const count = 2500 // more bytes than one argument may hold
	for i := range count {
		w.Write(fmt.Sprintf("src/%060d.ts", i), "")
	}
	checks := w.checks(`{"name": "a", "run": "sh -c \"echo $*\" | wc -w >> counts.log; : {files}"}`)
	round := w.run(checks, nil, AtStop)
	total, parts := 0, strings.Fields(w.Read("counts.log"))
	for _, part := range parts {
		var n int
		fmt.Sscan(part, &n)
		total += n
	}
	if total != count || len(parts) < 2 || len(round.Results) != 1 || round.Results[0].Fails() {
		t.Errorf("the parts had %v files, in %d results", parts, len(round.Results))
	}
	if again := w.run(checks, round.Records, AtStop); len(again.Results) > 0 {
		t.Errorf("it ran again on %d files", len(again.Results[0].Files))
	}
}

func TestAnInterruptedCheckIsNeitherAPassNorAFailure(t *testing.T) {
	w := newWorkplace(t)
	w.sh("echo 1 > a.ts")
	interrupt := func(string, proc.Job) proc.Result { return proc.Result{Cause: "was interrupted", Interrupted: true} }
	checks := w.checks(`{"name": "slow", "run": "sleep 60"}, {"name": "next", "run": "true"}`)
	round := w.round(Round{Moment: AtStop, Checks: checks}, interrupt)
	if !round.Interrupted || len(round.Results) > 0 || round.Failures(checks) != nil || round.Records[0].Saw != nil {
		t.Errorf("got %+v", round)
	}
}
