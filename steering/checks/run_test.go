package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func (w workplace) checks(entries string) []Check {
	w.T.Helper()
	checks, faults := read(w.T, w.Dir, "["+entries+"]")
	if len(faults) > 0 {
		w.T.Fatal(faults[0].Message)
	}
	return checks
}

// runner takes all that is uncommitted as changed.
func (w workplace) runner() Runner {
	return Runner{
		Scanner: w.scanner,
		Changes: (&Work{}).Changes,
		Begin: func(string, time.Duration) (context.Context, context.CancelFunc) {
			return context.WithCancel(context.Background())
		},
	}
}

// summary gives a round as "name(files)", with ! after a failure and the rewritten files after >.
func summary(round Round) string {
	var parts []string
	for _, result := range round.Results {
		part := fmt.Sprintf("%s(%s)", result.Check.Name, strings.Join(result.Files, " "))
		if !result.Passed() {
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
			{"touch a.ts", OnDemand, ""},
			{"echo 1 > b.ts", AtStop, "lint(b.ts) types(a.ts b.ts)"},
			{"git checkout -q b.ts", AtStop, "types(a.ts)"},
		}},
		"a file that is gone": {lint + "," + types, []step{{"rm a.ts", AtStop, "types(a.ts)"}}},
		"a link":              {lint, []step{{"ln -s /etc/passwd link.ts", AtStop, ""}}},
		"a failure": {lint, []step{
			{"echo bad > a.ts", AtStop, "lint(a.ts)!"},
			{"true", AtStop, ""},
			{"true", OnDemand, "lint(a.ts)!"},
			{"echo 1 > b.ts", AtStop, "lint(a.ts b.ts)!"},
			{"echo 1 > a.ts", AtStop, "lint(a.ts b.ts)"},
		}},
		"after edits": {lint + "," + edit, []step{
			{"echo bad > a.ts", AfterEdit, "edit(a.ts)!"},
			{"true", AfterEdit, ""},
			{"echo 1 > a.ts", AfterEdit, "edit(a.ts)"},
			{"echo 1 > b.ts", AtStop, "lint(a.ts b.ts) edit(b.ts)"},
		}},
		"a later formatter fixes it": {lint + "," + format, []step{
			{"echo bad > a.ts", AtStop, "lint(a.ts)! format(a.ts)>a.ts lint(a.ts)"},
			{"true", AtStop, ""},
		}},
		"a formatter that always rewrites": {stamp, []step{
			{"echo 1 > a.ts", AtStop, "stamp(a.ts)>a.ts"},
			{"true", AtStop, ""},
		}},
		"two that disagree": {format + "," + stamp, []step{
			{"echo 1 > a.ts", AtStop, "format(a.ts)>a.ts stamp(a.ts)>a.ts format(a.ts)>a.ts stamp(a.ts)>a.ts"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkplace(t)
			var records Records
			for _, step := range c.steps {
				w.sh(step.script)
				round := w.runner().Run(w.checks(c.checks), records, step.moment)
				records = round.Records
				if got := summary(round); got != step.want || round.Err != nil {
					t.Fatalf("after %s: got %q (%v), want %q", step.script, got, round.Err, step.want)
				}
			}
		})
	}
}

func TestRetriesAreBoundedAndAFixClearsThem(t *testing.T) {
	w := newWorkplace(t)
	checks := w.checks(`{"name": "lint", "run": "test -e fixed.log"}`)
	w.sh("echo 1 > a.ts")
	var memory Memory
	stop := func() int {
		memory.Note(w.runner().Run(checks, memory.Records, AtStop))
		return len(memory.SendBack(checks))
	}
	if got := []int{stop(), stop(), stop(), stop(), stop()}; !slices.Equal(got, []int{1, 1, 1, 0, 0}) {
		t.Errorf("the model was sent back %v", got)
	}
	if first, second := memory.Unreported(checks), memory.Unreported(checks); len(first) != 1 || len(second) != 0 {
		t.Errorf("the user was told %v, then %v", first, second)
	}
	w.sh("git checkout -q a.ts")
	if stop() != 0 || memory.Retries != 0 || len(memory.Records) > 0 {
		t.Errorf("with the change undone, the memory is %+v", memory)
	}

	// The fix need not be in a file that the check covers.
	w.sh("echo 1 > a.ts")
	stop()
	w.sh("touch fixed.log")
	if stop() != 0 {
		t.Error("the check was not run again")
	}
}

func TestAMissingProgramCostsNoRetry(t *testing.T) {
	w := newWorkplace(t)
	checks := w.checks(`{"name": "lint", "run": "no-such-linter {files}"}`)
	w.sh("echo 1 > a.ts")
	var memory Memory
	memory.Note(w.runner().Run(checks, nil, AtStop))
	if back, told := memory.SendBack(checks), memory.Unreported(checks); len(back) > 0 || !told[0].CannotStart {
		t.Errorf("the model got %v, and the user %v", back, told)
	}
}

func TestAScriptThatTheRunHasBrokenGoesBackToTheModel(t *testing.T) {
	for name, c := range map[string]struct{ run, work string }{
		"a misspelt command": {"sh bin/build.sh", "mkdir bin; echo ehco > bin/build.sh"},
		"no right to run":    {"./test.sh", "echo true > test.sh"},
		"a helper's fault":   {"cd lib && sh all.sh", "mkdir lib; echo 'sh one.sh' > lib/all.sh; echo ehco > lib/one.sh"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkplace(t)
			checks := w.checks(`{"name": "build", "run": "` + c.run + `"}`)
			w.sh(c.work)
			var memory Memory
			memory.Note(w.runner().Run(checks, nil, AtStop))
			if back := memory.SendBack(checks); len(back) != 1 {
				t.Errorf("the model got %v", back)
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
			result := w.runner().Run(checks, nil, AtStop).Results[0]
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
	const count = 2500 // more than are hashed, and more bytes than one argument may hold
	for i := range count {
		w.Write(fmt.Sprintf("src/%060d.ts", i), "")
	}
	checks := w.checks(`{"name": "a", "run": "sh -c \"echo $*\" | wc -w >> counts.log; : {files}"}`)
	round := w.runner().Run(checks, nil, AtStop)
	total, parts := 0, strings.Fields(w.Read("counts.log"))
	for _, part := range parts {
		var n int
		fmt.Sscan(part, &n)
		total += n
	}
	if total != count || len(parts) < 2 || len(round.Results) != 1 || !round.Results[0].Passed() {
		t.Errorf("the parts had %v files, in %d results", parts, len(round.Results))
	}
	if again := w.runner().Run(checks, round.Records, AtStop); len(again.Results) > 0 {
		t.Errorf("it ran again on %d files", len(again.Results[0].Files))
	}
}

func TestAnInterruptedCheckIsNeitherAPassNorAFailure(t *testing.T) {
	w := newWorkplace(t)
	w.sh("echo 1 > a.ts")
	runner := w.runner()
	runner.Begin = func(text string, _ time.Duration) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithCancel(context.Background())
		if text == "Checking: slow" {
			cancel()
		}
		return ctx, cancel
	}
	round := runner.Run(w.checks(`{"name": "slow", "run": "sleep 60"}, {"name": "next", "run": "true"}`), nil, AtStop)
	if !round.Interrupted || len(round.Records) > 0 || len(round.Results) > 0 {
		t.Errorf("got %+v", round)
	}
}
