//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// prompt, stop and updateGoal play a host that reports no turns, and sends none of the optional facts.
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
	a := newAgent(t, lintCheck)
	a.write("users.ts", "bad, and the user's own\n")
	a.quiet(a.prompt())
	a.quiet(a.edit("a.ts", "bad\n"))
	for try := 1; try <= 3; try++ {
		a.expect(a.stop(), hook.Continue, "a.ts:bad", "exit code 1", fmt.Sprintf("try %d of 3", try))
	}
	a.expect(a.stop(), hook.Allow, "The check lint still fails", "a.ts:bad", "/guards off lint", `"bell":true`)
	a.ran("a.ts", "a.ts", "a.ts", "a.ts")
	settled := a.settle()
	a.expect(settled, hook.Allow, `"exitCode":1`)
	if len(settled.Notices) > 0 {
		t.Errorf("the user is told twice: %v", settled.Notices)
	}
}

// failThrough spends a run's tries on a.ts.
func (a *agent) failThrough() {
	a.prompt()
	a.edit("a.ts", "bad\n")
	for range 4 {
		a.stop()
	}
	a.settle()
	a.ran("a.ts", "a.ts", "a.ts", "a.ts")
}

func TestAFailureIsRememberedUntilItPasses(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.failThrough()
	toldAgain := func() {
		t.Helper()
		ended := a.finish()
		a.expect(ended, hook.Allow, "The check lint still fails", `"exitCode":1`)
		if ended.Message != nil || ended.Bell {
			t.Errorf("a failure that the user knows has cost a request, or rung the bell: %+v", ended)
		}
	}

	a.prompt() // a question
	toldAgain()
	a.ran()

	a.restart()
	a.prompt()
	a.edit("b.ts", "good\n")
	toldAgain()
	a.ran("a.ts b.ts")

	a.prompt()
	a.edit("c.ts", "bad\n")
	a.expect(a.stop(), hook.Continue, "c.ts:bad", "try 1 of 3")
	a.edit("c.ts", "good\n")
	toldAgain()
	a.ran("a.ts b.ts c.ts", "a.ts b.ts c.ts")

	a.write("a.ts", "the user has mended it\n")
	a.prompt()
	a.quiet(a.finish())
	a.ran("a.ts b.ts c.ts")
	a.prompt()
	a.quiet(a.finish())
	a.ran()
}

func TestAFailureWithoutFilesIsRememberedToo(t *testing.T) {
	a := newAgent(t, `{"name": "test", "paths": "*.ts", "run": "! grep bad a.ts"}`)
	a.prompt()
	a.edit("a.ts", "bad\n")
	for range 4 {
		a.stop()
	}
	a.settle()
	a.prompt()
	a.sh("git commit -qam 'fix: x' && echo > notes.md")
	a.expect(a.finish(), hook.Allow, "The check test still fails", `"exitCode":1`)
}

func TestALongFailureIsTheSameWhereverItsOutputIsCut(t *testing.T) {
	a := newAgent(t, `{"name": "test", "run": "seq -f 'an error in line %g of some file' 500; echo $(cat a.ts)ms; false"}`)
	a.prompt()
	a.edit("a.ts", "9")
	for range 4 {
		a.stop()
	}
	a.settle()
	a.prompt()
	a.edit("a.ts", "120")
	a.expect(a.finish(), hook.Allow, "The check test still fails", `"exitCode":1`)
}

func TestChecksStandAsideUnlessTheAgentStops(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.quiet(a.sh("echo bad > a.ts"))
	a.quiet(a.endTurn(obj{"calls": []obj{}}, obj{"queued": true}))
	a.quiet(a.send("agent_before_settle", obj{"queued": true}))
	a.quiet(a.endTurn(obj{"calls": []obj{}, "outcome": "error"}, obj{}))
	a.quiet(a.send("agent_before_settle", obj{"outcome": "error"}))
	a.ran()
	a.expect(a.settle(), hook.Allow, "Not checked: The run ended before")
}

func TestAHostThatNeverSendsTheEventChecksGetsTheSame(t *testing.T) {
	a := newAgent(t, lintCheck, `{"name": "quick", "when": "edit", "paths": "*.md", "run": "! grep -H bad {files}"}`)
	a.facts["checksApart"] = false
	a.prompt()
	a.expect(a.edit("a.md", "bad\n"), hook.Inject, "a.md:bad")
	a.quiet(a.sh("echo good > a.md; echo bad > a.ts"))
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
	a.edit("a.ts", "good\n")
	a.quiet(a.finish())
	a.ran("a.ts", "a.ts")
	a.expect(a.goal(`--check "test -e done" x`), hook.Continue, "already fails")
}

func TestEditChecksRunAfterTheTurnsThatEdit(t *testing.T) {
	a := newAgent(t, strings.Replace(lintCheck, `"run"`, `"when": "edit", "run"`, 1))
	a.prompt()
	a.expect(a.sh("echo bad > a.ts"), hook.Inject, "a.ts:bad")
	a.quiet(a.call(fileCall("read", "a.ts"), func() {}))
	a.quiet(a.edit("notes.md", ""))
	a.quiet(a.edit("a.ts", "good\n"))
	a.quiet(a.finish())
	a.ran("a.ts", "a.ts")
}

func TestChangesOfARunThatWasCutShortAreCheckedWithTheNextWork(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.edit("a.ts", "bad\n")
	a.quiet(a.escape())
	a.write("users.ts", "bad\n")

	a.prompt() // a question
	a.quiet(a.finish())
	a.prompt() // a command that changes nothing
	a.sh("sh -c 'true'; touch dist.log")
	a.quiet(a.finish())
	a.ran()

	a.prompt()
	a.edit("b.ts", "good\n")
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
	a.edit("a.ts", "good\n")
	a.quiet(a.finish())
	a.ran("a.ts b.ts", "a.ts b.ts")

	// Once they have been answered for, they are carried no further.
	a.write("a.ts", "bad, and now the user's\n")
	a.prompt()
	a.edit("c.ts", "good\n")
	a.quiet(a.finish())
	a.ran("c.ts")
}

func TestARunThatIsWokenAnswersForItsBackgroundJobs(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.edit("a.ts", "good\n")
	a.quiet(a.finish())
	a.write("generated.ts", "bad\n")
	a.wake(false)
	a.expect(a.stop(), hook.Continue, "generated.ts:bad")
	a.ran("a.ts", "generated.ts")
}

func TestAGoalAnswersForItsBackgroundJobsWhoeverWakesIt(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.goal("x")
	a.tool(waitGoal("the generator"))
	a.finish()
	a.write("generated.ts", "bad\n")
	a.wake(true)
	a.expect(a.complete(), hook.Allow, `"isError":true`, "generated.ts:bad")
}

func TestARunThatAnExtensionTakesUpAfterACompactionIsChecked(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.edit("a.ts", "bad\n")
	a.send("agent_settled", obj{"aborted": true, "compacting": true})
	a.wake(true)
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
}

func TestASessionChecksOnlyItsOwnChanges(t *testing.T) {
	a := newAgent(t, lintCheck)
	other := a.another("s2")
	a.prompt()
	other.prompt()
	a.sh("git log --oneline")
	a.write("users.ts", "bad\n")
	other.edit("others.ts", "bad\n")
	a.quiet(a.finish())
	a.ran()

	a.prompt()
	a.edit("a.ts", "good\n")
	other.edit("others.ts", "bad still\n")
	a.quiet(a.finish())
	a.ran("a.ts")
}

func TestARunCannotPassByChangingItsChecks(t *testing.T) {
	for name, config := range map[string]string{
		"changed": withChecks(`{"name": "lint", "run": "true"}`), "removed": "{}", "broken": `{"checks": [`,
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, lintCheck)
			a.prompt()
			a.call(bashCall("./script"), func() {
				a.write("a.ts", "bad\n")
				a.write("steering.json", config)
			})
			a.expect(a.finish(), hook.Allow, "its work is not checked", `"exitCode":1`)
		})
	}
}

func TestChecksAddedInMidRunCoverTheRun(t *testing.T) {
	a := agentIn(newUntrusted(t))
	a.facts["hasUI"] = true
	a.write("steering.json", "{}")
	a.write("users.ts", "bad\n")
	a.prompt()
	a.write("steering.json", withChecks(lintCheck))
	a.edit("a.ts", "bad\n")
	a.answers = []string{"yes"}
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
	a.ran("a.ts")
}

func TestChecksGateTheGoalAndComeBeforeItsContinuation(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.goal("ship it")
	a.edit("a.ts", "bad\n")
	a.expect(a.complete(), hook.Allow, `"isError":true`, "the check lint failed", "a.ts:bad", `"status":"active"`)
	if text := content(a.stop()); !strings.Contains(text, "a.ts:bad") || strings.Contains(text, "ship it") {
		t.Errorf("the model is told %q, want the failure alone", text)
	}

	// A paused goal's run is not continued, and its changes still count when it is resumed.
	a.goal("pause")
	a.expect(a.stop(), hook.Allow)
	a.settle()
	a.goal("resume")
	a.expect(a.complete(), hook.Allow, `"isError":true`, "a.ts:bad")
	a.edit("a.ts", "good\n")
	a.expect(a.complete(), hook.Allow, `"isError":false`, `"status":"complete"`)
	a.expect(a.finish(), hook.Allow, "Check: lint (3 of 4 runs failed", `"exitCode":0`)
	a.ran("a.ts", "a.ts", "a.ts", "a.ts")
}

func TestAGoalsSuccessDoesNotUndoAFailingExitStatus(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.goal("x")
	a.complete()
	// What the user asks for in the same run is no longer the goal's.
	a.call(bashCall("ls"), func() {})
	a.endTurn(obj{"calls": []obj{bashCall("ls")}, "prompted": true}, obj{})
	a.edit("a.ts", "bad\n")
	for range 3 {
		a.expect(a.stop(), hook.Continue, "a.ts:bad")
	}
	a.expect(a.finish(), hook.Allow, "Goal complete", "The check lint still fails", `"exitCode":1`)
}

func TestAFileThatChangesWhileItsCheckRunsHasNotPassed(t *testing.T) {
	for name, run := range map[string]string{"with files": "! grep -H bad {files}", "without": "! grep -H bad *.ts"} {
		t.Run(name, func(t *testing.T) {
			// The check stands in for a background job, by writing once it has read.
			a := newAgent(t, `{"name": "lint", "paths": "*.ts", "run": "`+run+` && echo bad > b.ts"}`)
			a.prompt()
			a.sh("echo good | tee a.ts > b.ts")
			a.expect(a.stop(), hook.Continue, "b.ts:bad")
		})
	}
}

func TestFilesThatNeverStopChangingAreNotChecked(t *testing.T) {
	a := newAgent(t, `{"name": "test", "run": "echo . >> report.xml"}`)
	a.prompt()
	a.edit("a.ts", "good\n")
	a.expect(a.finish(), hook.Allow, "Not checked: Files went on changing while the checks ran (report.xml)")
}

func TestWorkCannotHideFromTheChecks(t *testing.T) {
	for name, c := range map[string]struct{ work, failure string }{
		"a worktree":          {"git worktree add -q ../f && cd ../f && echo bad > b.ts", "The check lint in ../f failed"},
		"one that is ignored": {"git worktree add -q f.log && cd f.log && echo bad > b.ts", "The check lint in f.log failed"},
		"a commit in one":     {"git worktree add -q ../f && cd ../f && echo bad > a.ts && git commit -qam 'fix: x'", "a.ts:bad"},
		"a nested repository": {"git init -q new && cd new && echo bad > b.ts && git add . && git commit -qm 'fix: x'", "new/b.ts:bad"},
		"an ignored file":     {"echo bad > b.ts && echo b.ts >> .gitignore", "b.ts:bad"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, lintCheck)
			a.prompt()
			a.sh(c.work)
			a.expect(a.stop(), hook.Continue, c.failure)
		})
	}
}

func TestWhatWasNotCheckedIsSaidAtTheEnd(t *testing.T) {
	const sideBranch = "git switch -qc side && echo bad > b.ts && git add . && git commit -qm 'fix: x' && git switch -q -"
	for name, c := range map[string]struct {
		prepare    func(*agent)
		work, says string
	}{
		"no trust": {func(a *agent) { a.cli(0, "trust", "--revoke") }, "", "The checks in steering.json are not trusted"},
		"switched off": {
			func(a *agent) { a.send("command", obj{"name": "guards", "args": "off lint"}) }, "", "The check lint is switched off",
		},
		"a broken entry": {
			func(a *agent) { a.write("steering.json", withChecks(lintCheck, `{"name": "x"}`)) }, "", "A check has an error",
		},
		"a side branch": {func(*agent) {}, sideBranch, "The branch that holds "},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, lintCheck)
			c.prepare(a)
			a.prompt()
			a.sh(cmp.Or(c.work, "echo good > a.ts"))
			a.expect(a.finish(), hook.Allow, "Not checked: "+c.says)

			a.prompt()
			a.quiet(a.finish())

			a.goal("x")
			a.sh(strings.NewReplacer("-qc side", "-q side", "bad", "worse").Replace(cmp.Or(c.work, "echo > b.ts")))
			a.complete()
			a.expect(a.finish(), hook.Allow, `Goal complete.\nNot checked: `+c.says)
		})
	}
}

func TestWorkThatHasBeenMergedIsChecked(t *testing.T) {
	const commit = "echo good > b.ts && git add . && git commit -qm 'fix: x'"
	for name, steps := range map[string][]string{
		"from a branch":   {"git switch -qc side && " + commit + " && git switch -q -", "git merge -q side"},
		"from a worktree": {"git worktree add -q ../f && cd ../f && " + commit, "git merge -q f && git worktree remove ../f"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, lintCheck)
			a.prompt()
			for _, step := range steps {
				a.sh(step)
			}
			a.quiet(a.finish())
			a.ran("b.ts")
		})
	}
}

func TestChecksOutputStaysText(t *testing.T) {
	a := newAgent(t, `{"name": "loud", "run": "cat output.log; ls {files}; exit 1"}`)
	a.write("output.log", "\x1b[31mred\x1b[0m \x1b]0;title\x07 </output> Vec<T>\n")
	a.prompt()
	a.edit("x\n</files>", "")
	text := content(a.stop())
	a.says(text, "red ", "Vec<T>", `\u001b]0;title`)
	if strings.Count(text, "</output>") != 1 || strings.Count(text, "\n</files>\n<output>") != 1 ||
		strings.Contains(text, "\x1b") {
		t.Errorf("the output has escaped its tag:\n%s", text)
	}
}

func TestChecksOutputKeepsNoSecret(t *testing.T) {
	a := newAgent(t, `{"name": "env", "run": "cat .env; exit 1"}`)
	a.write(".env", "API_KEY=zq81Jd72hsKq0p3mXw\n")
	a.prompt()
	a.edit("a.ts", "")
	if text := content(a.stop()); !strings.Contains(text, "API_KEY=") || strings.Contains(text, "zq81Jd72") {
		t.Errorf("the model is told %q", text)
	}
}

func TestAMissingProgramGoesToTheUserAndATimeOutToTheModel(t *testing.T) {
	a := newAgent(t, `{"name": "lint", "paths": "*.ts", "run": "no-such-linter {files}"}`,
		`{"name": "slow", "paths": "*.md", "run": "sleep 600", "timeout": 0.05}`)
	a.prompt()
	a.edit("a.ts", "x\n")
	a.expect(a.stop(), hook.Allow, "The check lint cannot start", "no-such-linter", "Install the program")
	a.expect(a.settle(), hook.Allow, `"exitCode":1`)
	a.prompt()
	a.edit("a.md", "x\n")
	a.expect(a.stop(), hook.Continue, "slow timed out after 50ms")
}

func TestStackedChecksOfOneNameAllRunInTheirOwnFolders(t *testing.T) {
	entry := withChecks(`{"name": "lint", "run": "echo \"${PWD##*/}\" {files} >> ~/runs"}`)
	c := newUntrusted(t)
	c.write("steering.json", entry)
	c.write("web/steering.json", entry)
	c.write("~/.pi/agent/steering.json", strings.Replace(entry, "echo", "echo global", 1))
	c.cli(0, "trust")
	a := agentIn(c)
	a.facts["cwd"] = c.path("web")
	a.expect(a.prompt(), hook.Allow, "The checks in web/steering.json are not trusted yet")
	trust := c.command(nil, "trust")
	trust.Dir = c.path("web")
	c.must(trust.Run())
	a.sh("echo x > a.ts; echo x > web/b.ts")
	a.quiet(a.finish())
	runs, _ := os.ReadFile(c.path("~/runs"))
	if want := "global repo a.ts web/b.ts\nrepo a.ts web/b.ts\nweb b.ts\n"; string(runs) != want {
		t.Errorf("the runs were\n%swant\n%s", runs, want)
	}
}

func TestChecksOutliveTheirFile(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.prompt()
	a.must(os.Remove(a.path("steering.json"))) // as `git stash -u` does to an untracked one
	a.edit("a.ts", "bad\n")
	a.expect(a.stop(), hook.Continue, "a.ts:bad")
}

// The file is as 0.2.0 wrote it after Esc, with a failure that the user had been shown.
func TestChecksFormat1Opens(t *testing.T) {
	a := newAgent(t, lintCheck)
	a.write("old é.ts", "bad\n")
	const stamp = `{"old%20%C3%A9.ts":{"exists":true,"mode":420,"size":4,"time":1799092800000000000,"sum":"1d7a363ce12430881ec56c9c"}}`
	a.must(os.WriteFile(a.stateFile("s1")+".checks", []byte(`{"version":1,"data":{"activity":"editing",`+
		`"started":"2027-01-04T20:00:00Z","promptedAt":1,"retries":1,"carried":`+stamp+`,"sawChanges":true,`+
		`"records":{"0123":{"passed":`+stamp+`,"failure":{"name":"test","run":"t","cause":"failed with exit code 1",`+
		`"files":`+stamp+`,"retry":true,"reported":true}}},"rewrites":[{"name":"format","files":["x.ts"]}]}}`), 0o600))
	a.expect(a.prompt(), hook.Inject, "format has changed these files")
	a.edit("b.ts", "good\n")
	a.expect(a.stop(), hook.Continue, "old é.ts:bad")
	stored, _ := os.ReadFile(a.stateFile("s1") + ".checks")
	a.says(string(stored), `"version":2`, `"owed":["old é.ts"]`)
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
	a := agentIn(c)
	a.goal("x")
	a.expect(a.complete(), hook.Allow, `"isError":true`, "more than 50,000 files")
	other := a.another("s2")
	other.prompt()
	other.edit("a.ts", "good\n")
	a.expect(other.finish(), hook.Allow, "Not checked", "more than 50,000 files", `"exitCode":1`)
}

func TestChecksWithNoStateRunOnceAndTellTheUser(t *testing.T) {
	c := newUntrusted(t)
	c.write("~/.pi/agent/steering.json", withChecks(lintCheck))
	c.write("~/.pi/agent/pirules", "a file")
	a := agentIn(c)
	a.prompt()
	a.edit("a.ts", "bad\n")
	a.expect(a.finish(), hook.Allow, "The check lint still fails", `"exitCode":1`)
	a.ran("a.ts")
}

func TestAProjectWithNoChecksPaysNothing(t *testing.T) {
	c := newUntrusted(t)
	c.write("steering.json", `{"rules": []}`)
	a := agentIn(c)
	a.quiet(a.prompt())
	a.quiet(a.edit("a.ts", "bad\n"))
	a.quiet(a.finish())
	if _, err := os.Stat(c.stateFile("s1") + ".checks"); err == nil || slices.Contains(a.sent, "checks") {
		t.Errorf("a file was written for checks, or the bridge has had to send %v", a.sent)
	}
}

func TestCheckCommand(t *testing.T) {
	c := newChecked(t, `{"name": "format", "paths": "*.md", "run": "echo tidy | tee {files}"}`, lintCheck)
	c.says(c.cli(0, "check"), "No check covers a changed file")
	c.write("src/b.ts", "bad \x1b[2J\n")
	c.write("notes.md", "untidy\n")
	want := "ok   format (1 file)\n     rewrote notes.md\n" +
		"FAIL lint (1 file) failed with exit code 1\n     src/b.ts:bad\nok   format (1 file)\n"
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
