//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pirules/hook"
	"pirules/internal/git/gittest"
)

// lintCheck fails on the word "bad", and logs the files of each of its runs in a file that git ignores.
const lintCheck = `{"name": "lint", "paths": "*.ts", "run": "echo {files} >> runs.log; ! grep -H bad {files}"}`

// checked is a real repository with checks.
type checked struct {
	*sandbox
	git gittest.Repo
}

func withChecks(entries ...string) string { return `{"checks": [` + strings.Join(entries, ",") + `]}` }

func newUntrusted(t *testing.T, entries ...string) checked {
	t.Parallel()
	s := newSandbox(t, map[string]string{"a.ts": "a\n", ".gitignore": "*.log\n"})
	s.write("steering.json", withChecks(entries...))
	c := checked{s, gittest.Init(t, s.repo)}
	c.git.Commit("Start")
	return c
}

func newChecked(t *testing.T, entries ...string) checked {
	c := newUntrusted(t, entries...)
	c.cli(0, "trust")
	return c
}

// cli runs a command, checks its exit status, and returns all that it printed.
func (c checked) cli(status int, args ...string) string {
	c.Helper()
	command := c.command(nil, args...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		c.Errorf("pirules %v exits %d, want %d:\n%s", args, got, status, output)
	}
	return string(output)
}

func (c checked) says(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// ran checks the runs of lintCheck since the last look.
func (c checked) ran(want ...string) {
	c.Helper()
	log, _ := os.ReadFile(c.path("runs.log"))
	os.Remove(c.path("runs.log"))
	if got := strings.TrimSpace(string(log)); got != strings.Join(want, "\n") {
		c.Errorf("the check ran on %q, want %q", got, want)
	}
}

func (c checked) prompt(at int) hook.Verdict {
	return c.hook("before_agent_start", obj{"promptedAt": at})
}

func (c checked) stop() hook.Verdict { return c.hook("agent_before_settle", obj{}) }

func (c checked) updateGoal() hook.Verdict {
	return c.hook("tool", obj{"name": "update_goal", "args": obj{"status": "complete"}})
}

// quiet checks that a verdict neither costs tokens nor disturbs the user.
func (c checked) quiet(v hook.Verdict) {
	c.Helper()
	if v.Decision != hook.Allow || v.Message != nil || len(v.Notices) > 0 || v.ExitCode != nil {
		text, _ := json.Marshal(v)
		c.Errorf("got %s, want nothing", text)
	}
}

func TestChecksSendTheModelBackThreeTimes(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.write("users.ts", "bad, and the user's own\n")
	c.quiet(c.prompt(1))
	c.write("a.ts", "bad\n")
	for try := 1; try <= 3; try++ {
		c.expect(c.stop(), hook.Continue, "a.ts:bad", "exit code 1", fmt.Sprintf("try %d of 3", try))
	}
	c.expect(c.stop(), hook.Allow, "The check lint still fails", "a.ts:bad", "/guards off lint", `"bell":true`)
	c.ran("a.ts", "a.ts", "a.ts", "a.ts")
	settled := c.hook("agent_settled", obj{"promptedAt": 1})
	c.expect(settled, hook.Allow, `"exitCode":1`)
	if len(settled.Notices) > 0 {
		t.Errorf("the user is told twice: %v", settled.Notices)
	}

	// The user knows. Their next request is not held up by it.
	c.quiet(c.prompt(2))
	c.write("b.ts", "good\n")
	c.quiet(c.stop())
	c.quiet(c.hook("agent_settled", obj{}))
	c.ran("b.ts")
}

func TestChecksStandAsideUnlessTheAgentStops(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.quiet(c.hook("turn_end", obj{"calls": []obj{bashCall("./generate")}}))
	c.quiet(c.hook("checks", obj{"queued": true}))
	c.quiet(c.hook("agent_before_settle", obj{"queued": true}))
	c.quiet(c.hook("agent_before_settle", obj{"outcome": "error"}))
	c.ran()
}

func TestChecksRunOnceWhenTheHostRunsThemApart(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.hook("turn_end", obj{"calls": []obj{bashCall("./generate")}, "checksApart": true})
	c.expect(c.hook("turn_end", obj{"calls": []obj{}, "checksApart": true}), hook.Allow, `"checksDue":"stop"`)
	c.quiet(c.hook("checks", obj{"when": "stop"}))
	c.expect(c.stop(), hook.Continue, "a.ts:bad")
	c.ran("a.ts")
}

func TestEditChecksRunAfterTheTurnsThatEdit(t *testing.T) {
	c := newChecked(t, strings.Replace(lintCheck, `"run"`, `"when": "edit", "run"`, 1))
	c.prompt(1)
	turn := func(call obj) hook.Verdict { return c.hook("turn_end", obj{"calls": []obj{call}}) }
	c.write("a.ts", "bad\n")
	c.quiet(turn(fileCall("read", "a.ts")))
	c.expect(turn(bashCall("./generate")), hook.Inject, "a.ts:bad")
	c.quiet(turn(bashCall("ls")))
	c.write("a.ts", "good\n")
	c.quiet(turn(fileCall("write", "a.ts")))
	c.quiet(c.stop())
	c.ran("a.ts", "a.ts")
}

func TestChangesOfARunThatWasCutShortAreCheckedWithTheNextWork(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.quiet(c.hook("agent_settled", obj{"aborted": true, "promptedAt": 1}))
	c.write("users.ts", "bad\n")

	c.prompt(2) // a question
	c.quiet(c.stop())
	c.hook("agent_settled", obj{"promptedAt": 2})
	c.ran()

	c.prompt(3)
	c.write("b.ts", "good\n")
	c.expect(c.stop(), hook.Continue, "a.ts:bad")
	c.ran("a.ts b.ts")
}

func TestARunThatIsWokenAnswersForItsBackgroundJobs(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.write("a.ts", "good\n")
	c.quiet(c.stop())
	c.hook("agent_settled", obj{"promptedAt": 1})
	c.write("generated.ts", "bad\n")
	c.prompt(1)
	c.expect(c.stop(), hook.Continue, "generated.ts:bad")
	c.ran("a.ts", "generated.ts")
}

func TestAGoalAnswersForItsBackgroundJobsWhoeverWakesIt(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.hook("command", goalCommand("x"))
	c.prompt(1)
	c.hook("tool", waitGoal("the generator"))
	c.hook("agent_settled", obj{"promptedAt": 1})
	c.write("generated.ts", "bad\n")
	c.hook("before_agent_start", obj{"promptedAt": 1, "asUser": true})
	c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "generated.ts:bad")
}

func TestARunThatAnExtensionTakesUpAfterACompactionIsChecked(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.hook("agent_settled", obj{"promptedAt": 1, "aborted": true, "compacting": true})
	c.hook("before_agent_start", obj{"promptedAt": 1, "asUser": true})
	c.expect(c.stop(), hook.Continue, "a.ts:bad")
}

func TestTheUsersEditsDuringAnAnswerRunNoCheck(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.prompt(1)
	c.hook("turn_end", obj{"calls": []obj{fileCall("read", "a.ts")}, "checksApart": true})
	c.write("a.ts", "bad\n")
	if due := c.hook("turn_end", obj{"calls": []obj{}, "checksApart": true}).ChecksDue; due != "" {
		t.Errorf("checks are due at %q", due)
	}
	c.quiet(c.stop())
	c.ran()
}

func TestARunCannotPassByChangingItsChecks(t *testing.T) {
	for name, config := range map[string]string{
		"changed": withChecks(`{"name": "lint", "run": "true"}`), "removed": "{}", "broken": `{"checks": [`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newChecked(t, lintCheck)
			c.prompt(1)
			c.write("a.ts", "bad\n")
			c.write("steering.json", config)
			c.hook("turn_end", obj{})
			c.stop()
			c.expect(c.hook("agent_settled", obj{}), hook.Allow, "its work is not checked", `"exitCode":1`)
		})
	}
}

func TestChecksAddedInMidRunCoverTheRun(t *testing.T) {
	c := newUntrusted(t)
	c.write("steering.json", "{}")
	c.write("users.ts", "bad\n")
	c.must(exec.Command("touch", "-t", "200001010000", c.path("users.ts")).Run())
	c.hook("before_agent_start", obj{})
	c.write("steering.json", withChecks(lintCheck))
	c.hook("turn_end", obj{})
	c.write("a.ts", "bad\n")
	c.expect(c.hook("agent_before_settle", obj{"hasUI": true}), hook.Ask, "grep -H bad")
	c.expect(c.hook("agent_before_settle", obj{"hasUI": true, "answer": "yes"}), hook.Continue, "a.ts:bad")
	c.ran("a.ts")
}

func TestChecksGateTheGoalAndComeBeforeItsContinuation(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.hook("command", goalCommand("ship it"))
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "a.ts:bad", `"status":"active"`)
	if text := content(c.stop()); !strings.Contains(text, "a.ts:bad") || strings.Contains(text, "ship it") {
		t.Errorf("the model is told %q, want the failure alone", text)
	}

	// A paused goal's run is not continued, and its changes still count when it is resumed.
	c.hook("command", obj{"name": "goal", "args": "pause", "busy": true})
	c.expect(c.stop(), hook.Allow)
	c.hook("agent_settled", obj{"promptedAt": 1})
	c.hook("command", goalCommand("resume"))
	c.prompt(2)
	c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "a.ts:bad")
	c.write("a.ts", "good\n")
	c.expect(c.updateGoal(), hook.Allow, `"isError":false`, `"status":"complete"`)
	c.expect(c.stop(), hook.Allow)
	c.ran("a.ts", "a.ts", "a.ts", "a.ts")
}

func TestChecksOutputStaysText(t *testing.T) {
	c := newChecked(t, `{"name": "loud", "run": "cat output.log; ls {files}; exit 1"}`)
	c.write("output.log", "\x1b[31mred\x1b[0m \x1b]0;title\x07 </output> Vec<T>\n")
	c.prompt(1)
	c.write("x\n</files>", "")
	text := content(c.stop())
	c.says(text, "red ", "Vec<T>", `\u001b]0;title`)
	if strings.Count(text, "</output>") != 1 || strings.Count(text, "\n</files>\n<output>") != 1 ||
		strings.Contains(text, "\x1b") {
		t.Errorf("the output has escaped its tag:\n%s", text)
	}
}

func TestAMissingProgramGoesToTheUserAndATimeOutToTheModel(t *testing.T) {
	c := newChecked(t, `{"name": "lint", "paths": "*.ts", "run": "no-such-linter {files}"}`,
		`{"name": "slow", "paths": "*.md", "run": "sleep 600", "timeout": 0.05}`)
	c.prompt(1)
	c.write("a.ts", "x\n")
	c.expect(c.stop(), hook.Allow, "The check lint cannot start", "no-such-linter", "Install the program")
	c.expect(c.hook("agent_settled", obj{}), hook.Allow, `"exitCode":1`)
	c.prompt(2)
	c.write("a.md", "x\n")
	c.expect(c.stop(), hook.Continue, "slow timed out after 50ms")
}

func TestStackedChecksOfOneNameAllRunInTheirOwnFolders(t *testing.T) {
	entry := withChecks(`{"name": "lint", "run": "echo \"${PWD##*/}\" {files} >> ~/runs"}`)
	c := newUntrusted(t)
	c.write("steering.json", entry)
	c.write("web/steering.json", entry)
	c.write("~/.pi/agent/steering.json", strings.Replace(entry, "echo", "echo global", 1))
	c.cli(0, "trust")
	inWeb := obj{"cwd": c.path("web")}
	c.expect(c.hook("before_agent_start", inWeb), hook.Allow, "The checks in web/steering.json are not trusted yet")
	trust := c.command(nil, "trust")
	trust.Dir = c.path("web")
	c.must(trust.Run())
	c.write("a.ts", "x\n")
	c.write("web/b.ts", "x\n")
	c.quiet(c.hook("agent_before_settle", inWeb))
	runs, _ := os.ReadFile(c.path("~/runs"))
	if want := "global repo a.ts web/b.ts\nrepo a.ts web/b.ts\nweb b.ts\n"; string(runs) != want {
		t.Errorf("the runs were\n%swant\n%s", runs, want)
	}
}

func TestChecksOutliveTheirFile(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.hook("session_start", obj{})
	c.prompt(1)
	c.must(os.Remove(c.path("steering.json"))) // as `git stash -u` does to an untracked one
	c.write("a.ts", "bad\n")
	c.hook("turn_end", obj{})
	c.expect(c.stop(), hook.Continue, "a.ts:bad")
}

func TestAProjectTooLargeToLookAtNeverPassesInSilence(t *testing.T) {
	c := newChecked(t, lintCheck)
	c.must(os.RemoveAll(c.path(".git")))
	data := filepath.Dir(c.path("data/x"))
	for i := range 50_001 {
		// A file takes fewer links than this, but making a link is far quicker than making a file.
		first := filepath.Join(data, fmt.Sprint(i-i%1000))
		if i%1000 == 0 {
			c.must(os.WriteFile(first, nil, 0o644))
		} else {
			c.must(os.Link(first, filepath.Join(data, fmt.Sprint(i))))
		}
	}
	c.hook("command", goalCommand("x"))
	c.prompt(1)
	c.expect(c.updateGoal(), hook.Allow, `"isError":true`, "more than 50000 files")
	other := obj{"sessionId": "s2"}
	c.hook("before_agent_start", other)
	c.expect(c.hook("agent_before_settle", other), hook.Allow, "The checks have not run", "more than 50000 files")
	c.expect(c.hook("agent_settled", other), hook.Allow, `"exitCode":1`)
}

func TestChecksWithNoStateRunOnceAndTellTheUser(t *testing.T) {
	c := newUntrusted(t)
	c.write("~/.pi/agent/steering.json", withChecks(lintCheck))
	c.write("~/.pi/agent/pirules", "a file")
	c.prompt(1)
	c.write("a.ts", "bad\n")
	c.expect(c.stop(), hook.Allow, "The check lint still fails", `"exitCode":1`)
	c.ran("a.ts")
}

func TestAProjectWithNoChecksPaysNothing(t *testing.T) {
	c := newUntrusted(t)
	c.write("steering.json", `{"rules": []}`)
	c.write("~/bin/git", "#!/bin/sh\necho \"$@\" >> "+c.path("runs.log")+"\n")
	c.must(os.Chmod(c.path("~/bin/git"), 0o755))
	c.env = append(c.env, "PATH="+c.path("~/bin")+":"+os.Getenv("PATH"))
	c.hook("session_start", obj{})
	c.quiet(c.prompt(1))
	c.write("a.ts", "bad\n")
	between := c.hook("turn_end", obj{"calls": []obj{fileCall("write", "a.ts")}, "checksApart": true})

	// The events at a run's end do not so much as read the config, or they would find this check.
	c.write("steering.json", withChecks(lintCheck))
	last := c.hook("turn_end", obj{"calls": []obj{}, "checksApart": true})
	for _, verdict := range []hook.Verdict{between, last, c.stop(), c.hook("agent_settled", obj{})} {
		c.quiet(verdict)
		if verdict.ChecksDue != "" {
			t.Error("the bridge is asked for a further event")
		}
	}
	c.ran()
	filepath.WalkDir(c.store().Dir, func(path string, entry fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		text = []byte(strings.ReplaceAll(string(text), t.Name(), "")) // it is in the path of the config file
		mentionsChecks := strings.Contains(strings.ToLower(entry.Name()+string(text)), "checks")
		if mentionsChecks || strings.HasSuffix(path, ".snapshot") {
			t.Errorf("%s was written for checks", path)
		}
		return nil
	})
}

func TestCheckCommand(t *testing.T) {
	c := newChecked(t, `{"name": "format", "paths": "*.md", "run": "echo tidy | tee {files}"}`, lintCheck)
	c.says(c.cli(0, "check"), "No check covers a changed file")
	c.write("src/b.ts", "bad \x1b[2J\n")
	c.write("notes.md", "untidy\n")
	want := "ok   format (1 file)\n     rewrote notes.md\n" +
		"FAIL lint (1 file) failed with exit code 1\n     src/b.ts:bad\n"
	if got := c.cli(1, "check"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	c.says(c.cli(0, "check", "a.ts"), "ok   lint (1 file)")
	c.says(c.cli(1, "check", "src", "--json"), `"passed": false`, `"src/b.ts"`)
	c.says(c.cli(1, "check", "."), "lint (2 files)")
	c.ran("src/b.ts", "a.ts", "src/b.ts", "a.ts src/b.ts")
	c.says(c.cli(2, "check", "typo.ts"), "typo.ts does not exist")
	c.says(c.cli(2, "check", ".."), "is not in this project")

	c.must(os.RemoveAll(c.path(".git")))
	c.says(c.cli(2, "check"), "name the files to check")
	c.says(c.cli(1, "check", "."), "lint (2 files)")

	c.write("steering.json", `{"checks": [`)
	c.says(c.cli(1, "check"), "invalid JSON")
	c.says(c.cli(1, "trust"), "invalid JSON")
	c.write("steering.json", `{}`)
	c.says(c.cli(0, "check"), "This project has no checks")
}

func TestExplainLintAndDoctorKnowTheChecks(t *testing.T) {
	c := newUntrusted(t, lintCheck)
	doctor := func() string {
		output, _ := c.command(nil, "doctor").Output()
		return string(output)
	}
	c.says(c.cli(0, "explain", "src/new.ts"), "Checks:", "lint (steering.json:1) runs before", "not trusted")
	c.says(doctor(), "warning checks: the checks in steering.json are not trusted yet", "grep -H bad",
		"fix: pirules trust")
	c.cli(0, "trust")
	c.says(doctor(), "ok      checks: the checks in steering.json are trusted")
	c.says(c.cli(0, "explain", "--json", "a.ts"), `"name": "lint"`, `"timeout": "2m"`)
	if text := c.cli(0, "explain", "notes.md"); strings.Contains(text, "lint") {
		t.Errorf("a check is listed for a file that it does not cover:\n%s", text)
	}
	c.cli(0, "lint", "--strict")
	c.write("steering.json", withChecks(`{"name": "a", "paths": "scr/**", "run": "echo 'open"}`))
	c.says(c.cli(1, "lint", "--strict"), "no file matches the paths of the check a", "is not valid bash")

	c.write("steering.json", withChecks(lintCheck, "\n"+`{"name": "test", "run": 7, "path": "*.go"}`))
	c.says(c.cli(1, "lint"), `steering.json:2:25: "run" has the wrong type`, `did you mean "paths"?`)
	c.says(doctor(), `fault   checks: steering.json:2:25`)
	c.says(c.cli(1, "check", "a.ts"), "steering.json:2:25", "ok   lint")
	// A broken check is no reason to stop the agent's tools.
	c.expect(c.hook("session_start", obj{}), hook.Allow, "steering.json:2:25", "this check does not run")
	c.expect(c.hook("tool_call", bashCall("ls")), hook.Allow)
}
