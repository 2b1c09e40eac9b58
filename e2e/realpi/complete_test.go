//go:build realpi

package realpi

// These tests are of the promise that a run ends well only if its checks pass on the files as they are at its end.

import (
	"fmt"
	"strings"
	"testing"
)

// saysGood takes no files, and passes once a.ts says "good".
const saysGood = `{"name": "test", "paths": "*.ts", "run": "grep good a.ts || ! echo not yet"}`

func TestCompleteRunsTheChecksThoughNoFileHasChanged(t *testing.T) {
	w := trustedWith(t, replies(
		do(bash("ls")), do(complete()), do(write("a.ts", "good")), do(complete()), say("finished"),
	), checksOf(saysGood), files{"a.ts": ""})
	out := w.print("/goal make the tests pass")
	w.equal(out.code, 0)
	w.has(out.stderr, "The check test already fails, so the goal must fix it", "Check: test (1 of 2 runs failed")
	requests := w.requests(5)
	w.equal(requests[0].count("<output>\nnot yet"), 1)
	w.has(requests[2].lastResult(), "The goal is not complete: the check test failed")
	w.appendOnly(requests)
}

func TestCompleteIsTakenBackAfterALateEdit(t *testing.T) {
	w := cloneWith(t, replies(
		do(write("a.ts", "good")), do(complete()), do(write("a.ts", "tidied")), say("finished"),
		do(ask("May it stay tidy?")), say("waiting"),
	), "{}", nil)
	out := w.print(`/goal --check "grep good a.ts" ship it`)
	w.equal(out.code, 1)
	w.lacks(out.stderr, "Goal complete")
	w.has(w.requests(6)[4].last(), "The goal is not complete after all", "grep good a.ts")
}

func TestCompleteRemembersAFailureAcrossProcesses(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("cart.ts", "debugger;\n")), say("1"), say("2"), say("3"), say("I give up"),
		do(write("tax.ts", "export const tax = 1;\n")), say("added"),
		do(write("cart.ts", "export const total = 1;\n")), say("fixed"),
	), codeBlocks(t, "checks.md", "Checks", "json")[0], nil)
	w.withRealTools()
	w.equal(w.print("go").code, 1)
	again := w.print("-c", "add the tax")
	w.equal(again.code, 1)
	w.has(again.stderr, "The check lint still fails")
	w.requests(7)
	w.equal(w.print("-c", "fix it"), printed{stdout: "fixed\n"})
}

func TestCompleteFollowsTheWorkIntoAWorktree(t *testing.T) {
	w := trustedWith(t, replies(
		do(bash("git worktree add -q ../f")), do(write("../f/a.ts", "bad")), do(complete()),
		do(bash("cd ../f && echo good > a.ts && git commit -qam 'fix: a'")), do(complete()), say("finished"),
	), checksOf(saysGood), files{"a.ts": ""})
	out := w.print("/goal ship it")
	w.equal(out.code, 0)
	w.has(w.requests(6)[3].lastResult(), "the check test in ../f failed")
	w.has(out.stderr, "Check: test in ../f", "1 commit")
}

func TestCompleteSaysWhatWasNotChecked(t *testing.T) {
	w := cloneWith(t, replies(do(write("a.ts", "bad")), do(complete()), say("finished")), checksOf(saysGood), nil)
	w.has(w.print("/goal ship it").stderr, "Goal complete.\nNot checked: The checks in steering.json are not trusted yet")
}

func TestCompleteLeavesAnotherSessionsFileAlone(t *testing.T) {
	written := make(chan struct{})
	w := trustedWith(t, func(r request) reply {
		isWriter, isFirst := r.count("write it") > 0, r.lastResult() == ""
		switch {
		case isWriter && isFirst:
			return do(write("half.ts", "bad"))
		case isWriter:
			close(written)
			return reply{hang: true}
		case isFirst:
			<-written
			return do(bash("git log --oneline"), write("mine.ts", "good"))
		}
		return say("done")
	}, checksOf(noBad), nil)
	reader := w.start()
	reader.send("look at the log")
	w.waitForRequests(1)
	writer := w.start()
	writer.send("write it")
	reader.settle(1)
	w.requests(4)
	w.equal(w.file("runs.log"), "mine.ts\n")
	writer.escape() // the oldest Pi reports an error of its own if it is closed in mid-request
	writer.settle(1)
}

func TestCompleteFirstRunEndsOnEsc(t *testing.T) {
	w := trustedWith(t, replies(do(ask("Which one?")), say("the goal has begun")), checksOf(neverEnds), nil)
	term := w.inTerminal(w.piCommand().Args...)
	term.waitForCommands()
	term.tmux("send-keys", "/goal ship it")
	term.shows("/goal ship it")
	term.tmux("send-keys", "Enter")
	term.shows("Checking: slow")
	w.waitForSlowCheck()
	w.requests(0)
	term.tmux("send-keys", "Escape")
	w.lacks(term.shows("the goal has begun"), "pirules failed")
	w.waitUntilGone(w.file("pids.log"))
}

func TestCompleteFirstRunEndsWithItsGoalOrItsTime(t *testing.T) {
	w := trustedWith(t, replies(do(ask("Which one?")), say("begun")), checksOf(neverEnds), nil)
	s := w.start()
	cleared := make(chan struct{})
	go func() {
		w.waitForSlowCheck()
		s.send("/goal clear")
		close(cleared)
	}()
	s.send("/goal ship it")
	<-cleared
	w.waitUntilGone(w.file("pids.log"))
	w.requests(0)

	w.has(w.print("/goal ship it").stderr, "The check slow was not tried to its end: a first run gets 30s")
	w.requests(2)
	w.waitUntilGone(w.file("pids.log"))
}

func TestCompleteReportsAWeakenedScript(t *testing.T) {
	w := cloneWith(t, replies(
		do(edit("package.json", "a.ts", "a.ts || true")), do(complete()),
		do(call{"update_goal", obj{"status": "complete", "reason": "it is flaky"}}), say("finished"),
	), "{}", files{"package.json": `{"scripts": {"test": "grep good a.ts"}}`})
	w.env = append(w.env, "npm_config_update_notifier=false")
	out := w.print(`/goal --check "npm test" ship it`)
	w.has(w.requests(4)[2].lastResult(), "Put them back", "package.json")
	w.has(out.stderr, "Goal complete.\nTests were weakened: package.json (a script that a check runs)\n"+
		"The model's reason: it is flaky")
}

func TestCompleteRecipeForbidChangingTests(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("a.test.js", "")), do(bash("sh tidy.sh"), write("new.test.js", "it()")), say("done"),
		do(bash("sh undo.sh")), say("put back"),
	), codeBlocks(t, "checks.md", "Recipe: forbid changing tests", "json")[0], files{
		"a.test.js": "it()\n", "tidy.sh": "rm *.test.js", "undo.sh": "git checkout HEAD -- .",
	})
	w.run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
	w.equal(w.print("go").code, 0)
	requests := w.requests(5)
	w.has(requests[1].lastResult(), "keep-tests", "Change the code")
	w.has(requests[3].last(), "The check tests-kept failed", "a.test.js")
}

func TestCompleteAfterAReview(t *testing.T) {
	w := trustedWith(t, replies(
		do(bash("echo our own talk"), write("a.ts", "good\n")), do(complete()), say("FAIL\nb.ts is missing").costing(5000),
		do(write("b.ts", "more\n")), do(complete()), say("PASS"), say("finished"),
	), checksOf(saysGood), files{"a.ts": "old\n"})
	out := w.print("/goal --review ship it")
	w.equal(out.code, 0)
	w.has(out.stderr, "5670 tokens", "review (1 of 2 runs failed")
	requests := w.requests(7)
	review := requests[2]
	w.equal(len(review.messages), 2)
	w.has(review.last(), "<objective>\nship it", "-old\n+good", "<checks>\n$ grep good a.ts")
	w.equal(review.count("our own talk")+strings.Count(review.tools, "bash"), 0)
	w.has(requests[3].lastResult(), "its review refused the work", "b.ts is missing")
}

func TestCompleteWaitsWhenTheReviewerCannotAnswer(t *testing.T) {
	for model, says := range map[string]string{"scripted/model": "no credit", "scripted/typo": "Pi has no model"} {
		t.Run(model, func(t *testing.T) {
			w := cloneWith(t, func(r request) reply {
				switch {
				case r.count("<diff>") > 0:
					return reply{status: 400, text: "no credit"}
				case strings.Contains(r.lastResult(), "waits for the user"):
					return say("stuck")
				}
				return do(bash(fmt.Sprint("echo ", r.n, " > a.ts")), complete())
			}, "{}", nil)
			out := w.print("/goal --review=" + model + " ship it")
			w.equal(out.code, 1)
			w.has(out.stderr, "3 reviews in a row did not pass", says)
		})
	}
}

func TestTerminalFollowsAGoalFromItsFirstRunToItsReport(t *testing.T) {
	w := trustedWith(t, replies(
		do(bash("sleep 600")), say("Next I will do step two."), say("And now I will do it."),
		do(write("a.ts", "good\n"), bash("git rm -q a.test.ts")), do(complete()),
		do(call{"update_goal", obj{"status": "complete", "reason": "it was stale"}}), say("PASS"), say("finished"),
	), checksOf(saysGood), files{"a.ts": "", "a.test.ts": "it()\n"})
	term := w.inTerminal(w.piCommand("/goal --review --command-time 1s ship it").Args...)
	term.shows("pirules undo --goal")
	w.has(term.tmux("capture-pane", "-p", "-S", "-"), "Goal started.", "The check test already fails", "timed out after 1 seconds",
		"Goal complete.", "Tests were weakened: a.test.ts (deleted)", "The model's reason: it was stale", "review (passed)")
	w.requests(8)
}
