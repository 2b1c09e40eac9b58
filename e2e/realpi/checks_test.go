//go:build realpi

package realpi

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pirules/internal/shell"
)

// noBad fails on the word "bad", and logs the files of each of its runs in a file that git ignores.
const noBad = `{"name": "lint", "paths": "*.ts", "run": "echo {files} >> runs.log; ! grep -H bad {files}"}`

// neverEnds starts children that a plain kill of its process group would miss, and lists them all in pids.log.
const neverEnds = `{"name": "slow", "run": "timeout 900 sh -c 'echo $$ >> pids.log; exec sleep 900' & ` +
	`echo $$ $! >> pids.log; wait"}`

// neverEndsAfterTheEdit passes a goal's first run, and hangs once there is an a.ts.
var neverEndsAfterTheEdit = strings.Replace(neverEnds, `"run": "`, `"run": "test -e a.ts || exit 0; `, 1)

func checksOf(entries ...string) string { return `{"checks": [` + strings.Join(entries, ",") + `]}` }

// cloneWith is a committed project with this steering.json.
func cloneWith(t *testing.T, s script, config string, more files) *world {
	w := newWorld(t, s, more)
	w.write(files{"steering.json": config, ".gitignore": "*.log\nnode_modules\n"})
	w.run("git", "add", ".")
	w.run("git", "commit", "-qm", "Start")
	return w
}

func trustedWith(t *testing.T, s script, config string, more files) *world {
	w := cloneWith(t, s, config, more)
	w.run(binary, "trust")
	return w
}

// withRealTools gives the project this repository's Biome and TypeScript.
func (w *world) withRealTools() {
	w.must(os.Symlink(filepath.Join(repoRoot, "node_modules"), w.path("node_modules")))
	w.env = append(w.env, "npm_config_offline=true", "npm_config_update_notifier=false")
}

func (w *world) waitForSlowCheck() {
	w.waitFor("the check's processes", func() bool { return len(strings.Fields(w.file("pids.log"))) == 3 })
}

func (s *session) showedInFooter(text string) bool {
	return slices.ContainsFunc(s.all("setStatus"), func(event obj) bool { return event["statusText"] == text })
}

func TestChecksWithRealBiome(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("src/cart.ts", "debugger;\n")), say("done"),
		do(write("src/cart.ts", "export const total = 1;\n")), say("fixed"),
	), codeBlocks(t, "checks.md", "Checks", "json")[0], nil)
	w.withRealTools()
	w.write(files{"src/users.ts": "debugger;\n"})

	out := w.print("go")
	w.equal(out, printed{stdout: "fixed\n"})
	requests := w.requests(4)
	w.has(requests[2].last(), "The check lint failed with exit code 1", "src/cart.ts:1:1 lint/suspicious/noDebugger")
	w.lacks(requests[2].last(), "users.ts")
	w.appendOnly(requests)
}

func TestChecksRecipeFormatAndTypeCheck(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("cart.ts", "export const  total:number='one'")), say("done"),
		do(write("cart.ts", "export const  total:number=1")), say("fixed"),
		say("you are welcome"),
	), codeBlocks(t, "checks.md", "Recipe: format and type-check before stopping", "json")[0],
		files{"tsconfig.json": `{"compilerOptions": {"types": [], "lib": ["es5"]}, "include": ["*.ts"]}`})
	w.withRealTools()
	s := w.start()
	s.prompt("go")
	w.has(w.requests(4)[2].last(), "The check types failed", "TS2322", "format has changed these files", "cart.ts")
	w.equal(w.file("cart.ts"), "export const total: number = 1;\n")
	w.has(s.notices(), "The check format rewrote cart.ts.")
	w.equal(s.showedInFooter("Checking: types"), true)
	w.equal(s.footer(), "")

	// The second rewrite came with a pass, so the model hears of it with the next message.
	s.prompt("thanks")
	w.counts("format has changed these files", 0, 0, 1, 1, 2)
}

func TestChecksRecipeCI(t *testing.T) {
	const heading = "Recipe: pirules in CI with `pi -p`"
	for name, c := range map[string]struct {
		answer           string
		requests, status int
		subject          string
	}{
		"fixed":       {"right", 2, 0, "Fix the rounding of tax"},
		"still wrong": {"also wrong", 5, 1, "Start"},
	} {
		t.Run(name, func(t *testing.T) {
			w := cloneWith(t, func(r request) reply {
				if r.n == 0 {
					return do(write("tax.txt", c.answer))
				}
				return say("done")
			}, codeBlocks(t, "checks.md", heading, "json")[0], files{
				"package.json": `{"scripts": {"test": "grep -x right tax.txt"}}`,
				"tax.txt":      "wrong",
			})
			w.run(binary, "uninstall")
			var scriptedPi []string
			for _, arg := range w.piCommand().Args {
				scriptedPi = append(scriptedPi, shell.Quote(arg))
			}
			w.write(files{"~/bin/pi": fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", strings.Join(scriptedPi, " "))})
			w.env = append(w.env, "npm_config_update_notifier=false",
				"PATH="+w.path("~/bin")+":"+filepath.Dir(binary)+":"+os.Getenv("PATH"))

			job := w.command("sh", "-c", codeBlocks(t, "checks.md", heading, "sh")[0])
			output, _ := job.CombinedOutput()
			w.logOnFailure("%s", output)
			w.equal(job.ProcessState.ExitCode(), c.status)
			w.requests(c.requests)
			w.has(string(output), "\ndone\n")
			w.equal(strings.Contains(string(output), "[pirules] The check test still fails"), c.status == 1)
			w.equal(w.run("git", "log", "-1", "--format=%s"), c.subject)
		})
	}
}

func TestChecksSeeWhatAScriptChangesAndCommits(t *testing.T) {
	w := trustedWith(t, replies(do(bash("./generate")), say("done")), checksOf(noBad), files{
		"generate": "echo good > -a.ts; echo good >> again.ts; rm gone.ts; git add ./-a.ts; git commit -qm generated\n",
		"gone.ts":  "",
	})
	w.write(files{"users.ts": "bad\n", "again.ts": "dirty before\n"})
	w.equal(w.print("go"), printed{stdout: "done\n"})
	w.equal(w.file("runs.log"), "./-a.ts again.ts\n")
	// A pass costs no tokens: the model gets its own call and the result, and nothing else.
	requests := w.requests(2)
	w.equal(len(requests[1].messages), len(requests[0].messages)+2)
	w.counts("check", 0, 0)
}

func TestChecksLeaveOutWhatTheUserChangedBeforeAnExtensionsPrompt(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "good")), say("one"), do(write("b.ts", "good")), say("two")),
		checksOf(noBad), nil)
	w.write(files{"~/.pi/agent/extensions/prompter.ts": `export default (pi) =>
		pi.registerCommand("do-prompt", { handler: async (text) => pi.sendUserMessage(text) });`})
	s := w.start()
	s.prompt("go")
	w.write(files{"users.ts": "bad, and the user's own"})
	s.prompt("/do-prompt review it")
	w.equal(w.file("runs.log"), "a.ts\nb.ts\n")
	w.requests(4)
}

func TestChecksAfterEdits(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "bad")), do(read("a.ts")), do(write("a.ts", "good")), say("done")),
		checksOf(strings.Replace(noBad, `"run"`, `"when": "edit", "run"`, 1)), nil)
	w.equal(w.print("go"), printed{stdout: "done\n"})
	w.counts("a.ts:bad", 0, 1, 1, 1)
	w.equal(w.file("runs.log"), "a.ts\na.ts\n")
}

func TestChecksRunInTheAgentsShell(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "")), say("done")),
		checksOf(`{"name": "lint", "run": "linter \"$VENV\" {files}"}`),
		files{"~/.pi/agent/bin/linter": "#!/bin/sh\necho \"$@\" > runs.log\n"})
	w.settings["shellCommandPrefix"] = "export VENV=active"
	w.equal(w.print("go").code, 0)
	w.equal(w.file("runs.log"), "active a.ts\n")
}

func TestChecksWaitForAQueuedMessage(t *testing.T) {
	queued := make(chan struct{})
	w := trustedWith(t, func(r request) reply {
		switch r.n {
		case 0:
			return do(write("a.ts", "good"))
		case 1:
			<-queued
		case 2:
			return do(write("b.ts", "good"))
		}
		return say("done")
	}, checksOf(noBad), nil)
	s := w.start()
	s.send("go")
	w.waitForRequests(2)
	s.rpc("follow_up", obj{"message": "and b.ts"})
	close(queued)
	s.settle(1)
	w.requests(4)
	w.equal(w.file("runs.log"), "a.ts b.ts\n")
}

func TestChecksGateAGoal(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("a.ts", "bad")), do(complete()), say("stopping"),
		do(write("a.ts", "good")), do(complete()), say("finished"),
	), checksOf(noBad), nil)
	w.equal(w.print("/goal ship it").code, 0)
	requests := w.requests(6)
	w.has(requests[2].lastResult(), "The goal is not complete", "a.ts:bad")
	w.has(requests[3].last(), "must pass before you stop")
	w.lacks(requests[3].last(), "ship it")
	w.has(requests[5].lastResult(), "The goal is complete")
	w.equal(w.file("runs.log"), "a.ts\na.ts\na.ts\n")
}

func TestChecksComeBeforeTheCommitNudge(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("a.ts", "bad")), do(bash("git add a.ts && git commit -m 'feat: a'")), say("done"),
		do(write("a.ts", "good")), say("fixed"), say("nothing to add"),
	), checksOf(noBad), files{".pi/rules.json": `{"nudges":{"afterCommit":true}}`})
	w.equal(w.print("go").code, 0)
	w.counts("a.ts:bad", 0, 0, 0, 1, 1, 1)
	w.counts("You have just committed", 0, 0, 0, 0, 0, 1)
	w.equal(w.file("runs.log"), "a.ts\na.ts\n")
}

func TestChecksEndOnEscWithAllTheirChildren(t *testing.T) {
	for name, c := range map[string]struct {
		prompt string
		last   reply
	}{
		"at a stop":                      {"go", say("done")},
		"in update_goal":                 {"/goal ship it", do(complete())},
		"after a tool has ended the run": {"go", do(call{"finish", obj{}})},
	} {
		t.Run(name, func(t *testing.T) {
			w := trustedWith(t, replies(do(write("a.ts", "")), c.last), checksOf(neverEndsAfterTheEdit), nil)
			w.extension("finisher")
			s := w.start()
			s.send(c.prompt)
			w.waitForSlowCheck()
			w.waitFor("the footer", func() bool { return s.showedInFooter("Checking: slow") })
			w.has(s.slash("/rules"), "In context now") // a command does not wait for the check
			s.escape()
			s.settle(1)
			w.waitUntilGone(w.file("pids.log"))
			w.requests(2)
			w.lacks(s.notices(), "fail")
		})
	}
}

func TestChecksEndAtTheirTimeOutWithAllTheirChildren(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "")), say("done"), do(bash("rm a.ts")), say("undone")),
		checksOf(strings.Replace(neverEnds, `"run"`, `"timeout": "11s", "run"`, 1)), nil)
	w.equal(w.print("go"), printed{stdout: "undone\n"})
	w.has(w.requests(4)[2].last(), "The check slow timed out after 11s") // longer than the bridge waits for a hook
	w.waitUntilGone(w.file("pids.log"))
}

func TestChecksInARealTerminal(t *testing.T) {
	w := cloneWith(t, replies(do(write("a.ts", "")), say("all done"), say("an answer")), checksOf(neverEnds), nil)
	term := w.inTerminal(w.piCommand("go").Args...)
	w.has(term.shows("→ No, skip them"), "are not trusted yet", "timeout 900 sh -c")
	term.tmux("send-keys", "Down")
	term.shows("→ Yes, trust them")
	term.tmux("send-keys", "Enter")

	term.shows("Checking: slow")
	w.waitForSlowCheck()
	term.tmux("send-keys", "Escape")
	w.waitUntilGone(w.file("pids.log"))
	w.waitFor("the run to end", func() bool {
		screen := term.tmux("capture-pane", "-p")
		return !strings.Contains(screen, "Checking: slow") && !strings.Contains(screen, "Working")
	})

	// A question after Esc does not start the check again.
	term.tmux("send-keys", "a question", "Enter")
	w.lacks(term.shows("an answer"), "pirules failed")
	w.equal(len(strings.Fields(w.file("pids.log"))), 3)
}

func TestChecksOfACloneWaitForTheUser(t *testing.T) {
	w := cloneWith(t, func(r request) reply {
		if r.n%2 == 0 {
			return do(write("a.ts", fmt.Sprint("good ", r.n)))
		}
		return say("done")
	}, checksOf(noBad), nil)

	out := w.print("--approve", "go")
	w.has(out.stderr, "The checks in steering.json are not trusted yet, so they are skipped", "pirules trust")
	w.equal(out.code, 0)

	declining := w.start()
	declining.answer("No, skip them in this session")
	declining.prompt("go")
	declining.prompt("again")
	w.equal(len(declining.all("select")), 1)
	w.equal(w.file("runs.log"), "")

	agreeing := w.start()
	agreeing.answer("Yes, trust them", "No, skip them in this session")
	agreeing.prompt("go")
	w.equal(w.print("go").stderr, "")
	w.equal(w.file("runs.log"), "a.ts\na.ts\n")

	w.write(files{"steering.json": checksOf(strings.Replace(noBad, "echo", "echo changed", 1))})
	agreeing.prompt("again")
	w.has(fmt.Sprint(agreeing.all("select")[1]["title"]), "have changed since you trusted them", "echo changed")
	w.equal(w.file("runs.log"), "a.ts\na.ts\n")
}

func TestChecksCannotBeTrustedByTheModel(t *testing.T) {
	w := cloneWith(t, replies(
		do(bash("pirules trust")), do(write("~/.pi/agent/pirules/trust.json", "{}")), do(bash("pirules check .")),
		say("done"),
	), checksOf(noBad), files{"a.ts": ""})
	w.env = append(w.env, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	w.print("go")
	requests := w.requests(4)
	w.has(requests[1].lastResult(), "protect-steering")
	w.has(requests[2].lastResult(), "protect-steering")
	w.has(requests[3].lastResult(), "not trusted yet")
	w.equal(w.file("~/.pi/agent/pirules/trust.json")+w.file("runs.log"), "")
}

func TestChecksOfAGoalThatWaitsRunWhenItIsWoken(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("a.ts", "bad")), do(call{"wait_goal", obj{"reason": "a build", "seconds": 1}}), say("waiting"),
		do(complete()), do(write("a.ts", "good")), do(complete()), say("finished"),
	), checksOf(noBad), nil)
	w.equal(w.print("/goal ship it").code, 0)
	w.has(w.requests(7)[4].lastResult(), "The goal is not complete", "a.ts:bad")
	w.equal(w.file("runs.log"), "a.ts\na.ts\n")
}

func TestChecksAreListedAndSwitchedOffByGuards(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "bad")), say("done"), do(write("b.ts", "good")), say("done")),
		checksOf(noBad), nil)
	s := w.start()
	w.has(s.slash("/guards"), "lint (steering.json:1)")
	w.has(s.slash("/rules a.ts"), "lint (steering.json:1) runs before the agent stops")
	s.slash("/guards off lint")
	w.has(s.slash("/guards"), "lint (steering.json:1), switched off")
	s.prompt("go")
	s.slash("/guards on lint")
	s.prompt("again")
	w.requests(4)
	w.equal(w.file("runs.log"), "b.ts\n")
}

func TestChecksOfTheGlobalFileNeedNoTrust(t *testing.T) {
	w := cloneWith(t, replies(do(write("a.ts", "good")), say("done")), "{}",
		files{"~/.pi/agent/steering.json": checksOf(noBad)})
	w.equal(w.print("go"), printed{stdout: "done\n"})
	w.equal(w.file("runs.log"), "a.ts\n")
}
