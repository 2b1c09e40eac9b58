//go:build realpi

package realpi

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// thenComplete plays a script for some requests, and then completes the goal.
func thenComplete(requests int, first script) script {
	return func(r request) reply {
		if r.n < requests {
			return first(r)
		}
		return []reply{do(complete()), say("done")}[min(r.n-requests, 1)]
	}
}

func TestWhatIsNoStall(t *testing.T) {
	for name, model := range map[string]script{
		"sleeping and looking in turn": func(r request) reply {
			return []reply{do(call{"bash", obj{"command": "sleep 15", "timeout": 0.05}}), do(bash("echo pending"))}[r.n%2]
		},
		"progress by date": func(request) reply { return do(bash("echo >> n; echo done up to 2020-03-$((10 + $(wc -l < n)))")) },
		"a check that fails between edits": func(r request) reply {
			return []reply{do(write("a", fmt.Sprint(r.n))), do(complete())}[r.n%2]
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, model, nil)
			w.has(w.print("/goal --turns 16 --check false x").stderr, "limit of 16 turns")
			w.equal(w.requests(18)[17].count("stalling"), 0)
		})
	}
}

func TestACallThatReallyTakesLongIsWaiting(t *testing.T) {
	var w *world
	w = newWorld(t, thenComplete(6, func(r request) reply {
		w.write(files{"seconds": map[bool]string{true: "15", false: "0"}[r.n == 3]})
		return do(bash("sleep $(cat seconds)"))
	}), nil)
	w.equal(w.print("/goal x").code, 0)
	w.equal(w.requests(8)[7].count("stalling"), 0)
}

func TestTimeBindsDuringAHungCommand(t *testing.T) {
	w := newWorld(t, replies(do(bash("echo $$ > pid; sleep 600")), say("out of time")), nil)
	out := w.print("/goal --time 3s x")
	w.has(out.stderr, "limit of 3s")
	w.equal(out.stdout, "out of time\n")
	w.equal(out.code, 1)
	w.has(w.requests(2)[1].last(), wrapUp)
	w.waitUntilGone(w.file("pid"))
}

func TestSleepOfTheComputerSpendsNoTime(t *testing.T) {
	var s *session
	w := newWorld(t, thenComplete(1, func(r request) reply {
		s.process.Process.Signal(syscall.SIGSTOP)
		time.Sleep(10 * time.Second)
		s.process.Process.Signal(syscall.SIGCONT)
		return busy(r)
	}), nil)
	s = w.start()
	s.prompt("/goal --time 9s x")
	w.counts(wrapUp, 0, 0, 0)
}

func TestAGoalsChecksRunInTheAgentsShell(t *testing.T) {
	w := newWorld(t, replies(do(complete()), say("done")), files{
		"~/my-shell":              "#!/bin/sh\nexport VIA=my-shell\nexec bash \"$@\"\n",
		"venv/bin/pytest":         "#!/bin/sh\necho $VIA > ran\n",
		"~/.pi/agent/bin/from-pi": "#!/bin/sh\n",
	})
	w.settings["shellPath"] = w.path("~/my-shell")
	w.settings["shellCommandPrefix"] = "export PATH=$PWD/venv/bin:$PATH"
	w.equal(w.print("/goal --check pytest --check from-pi x").code, 0)
	w.equal(w.file("ran"), "my-shell\n")
}

func TestALaterCallCannotUndoACheck(t *testing.T) {
	w := newWorld(t, replies(do(complete(), bash("rm made")), do(complete()), do(ask("help")), say("stuck")), nil)
	w.equal(w.print(`/goal --check "touch ran; test -e made" x`).code, 1)
	w.has(strings.Join(w.requests(4)[1].messages, "\n"), "not_last")
}

func TestClearEndsACheckAndTellsTheModel(t *testing.T) {
	w := newWorld(t, replies(do(bash("touch made"), complete()), say("chat")), nil)
	s := w.start()
	s.send(`/goal --check 'test -e made && timeout 300 sh -c "echo \$\$ > pids; sleep 300"; true' x`)
	w.waitFor("the check", func() bool { return w.file("pids") != "" })
	w.has(s.slash("/goal stop"), "Goal cleared")
	s.settle(1)
	w.waitUntilGone(w.file("pids"))
	s.prompt("hello")
	w.counts("The user has cleared the goal", 0, 1)
}

func TestEditAndCheckAdd(t *testing.T) {
	var s *session
	w := newWorld(t, func(r request) reply {
		if r.n == 1 {
			s.send("/goal edit make Vec<T> && more")
			s.send("/goal check add test -e made")
		}
		return replies(do(bash("true")), do(complete()), do(complete()), do(bash("touch made")), do(complete()), say("done"))(r)
	}, nil)
	s = w.start()
	s.prompt("/goal --turns 20 --check true edit the README")
	r := w.requests(6)
	w.has(r[0].last(), "<objective>\nedit the README")
	w.has(r[2].last(), "changed the goal's objective", "make Vec<T> && more", "true\ntest -e made")
	w.has(r[3].lastResult(), "exit code 1")
	w.has(s.footer(), "complete · 6/20 turns")
}

func TestAStaleStateFileDrivesNothing(t *testing.T) {
	w := newWorld(t, replies(do(ask("Which?")), say("which?"), say("chat")), nil)
	s := w.start()
	s.prompt("/goal x")
	// To the next hook, a write that failed looks like one that was undone.
	w.run("cp", "-R", w.path("~/.pi/agent/pirules"), w.path("~/before"))
	s.slash("/goal clear")
	w.must(os.RemoveAll(w.path("~/.pi/agent/pirules")))
	w.must(os.Rename(w.path("~/before"), w.path("~/.pi/agent/pirules")))
	s.prompt("hello")
	w.requests(3)
	w.equal(s.footer(), "")
}

func TestChatInAnotherPiLeavesTheGoalAlone(t *testing.T) {
	var second *session
	w := newWorld(t, func(r request) reply {
		if r.n == 2 {
			second.prompt("hello")
		}
		return replies(do(ask("Which?")), say("which?"), do(bash("true")), say("chat"), do(complete()), say("done"))(r)
	}, nil)
	first := w.start()
	first.prompt("/goal x")
	second = w.start("--continue")
	first.prompt("/goal resume")
	w.requests(6)
	w.has(first.footer(), "complete · 5/500")
	w.has(second.footer(), "paused")
}

func TestGitInitKeepsTheGoal(t *testing.T) {
	w := newWorld(t, replies(do(bash("git init -q")), do(complete()), say("done")), files{"new/a": ""})
	w.cwd = w.path("new")
	w.equal(w.print("/goal x").code, 0)
	w.has(w.run(binary, "goal"), "Goal complete")
}

func TestAPassingReminderIsNotTheUser(t *testing.T) {
	w := newWorld(t, busy, nil)
	w.extension("meddler")
	w.env = append(w.env, "REMIND=1")
	w.has(w.print("/goal --turns 2 x").stderr, "4/2 turns")
	w.equal(w.requests(4)[3].count("a passing reminder"), 1)
}

func TestTurnsDoNotRepeatTheObjective(t *testing.T) {
	w := newWorld(t, thenComplete(8, busy), nil)
	s := w.start()
	s.prompt("/goal MARK")
	w.equal(len(s.entries("pi-goal-state")), 2)
	w.lacks(strings.Join(s.entries("pi-goal-spend"), ""), "MARK")
}

func TestHugeOutputHaltsNothing(t *testing.T) {
	w := newWorld(t, replies(do(call{"flood", obj{"calls": 17, "megabytes": 4}}), do(complete()), say("done")), nil)
	w.extension("flood")
	out := w.print("/goal x")
	w.equal(out.code, 0)
	w.has(out.stderr, "3/500 turns, 330 tokens")
}

// withSubagent answers the parent from one script, and pi-subagents' "delegate" from another.
func withSubagent(parent, child script) script {
	var parents, children atomic.Int32
	return func(r request) reply {
		if strings.Contains(r.messages[0], "You are a delegated agent") {
			r.n = int(children.Add(1)) - 1
			return child(r)
		}
		r.n = int(parents.Add(1)) - 1
		return parent(r)
	}
}

func TestRealSubagentsCountOnce(t *testing.T) {
	delegate := func(async bool) reply {
		return do(call{"subagent", obj{"agent": "delegate", "task": "count the files", "async": async}})
	}
	for name, parent := range map[string][]reply{
		"in the background": {delegate(true), say("started"), do(complete()), say("done")},
		"waited for":        {delegate(true), do(call{"bg_wait", obj{"all": true}}), do(complete()), say("done")},
		"in the foreground": {delegate(false), do(bash("true")), do(complete()), say("done")},
	} {
		t.Run(name, func(t *testing.T) {
			child := replies(do(bash("ls")).costing(40000), say("two files").costing(42000))
			w := newWorld(t, withSubagent(func(r request) reply { return parent[min(r.n, 3)] }, child), nil)
			out := w.print("-e", packageDir("pi-subagents"), "/goal x")
			w.has(out.stderr, "Goal complete", "82.4k tokens")
		})
	}
}

func TestARealSubagentStopsAtTheLimit(t *testing.T) {
	var turns atomic.Int32
	w := newWorld(t, withSubagent(func(r request) reply {
		if r.n == 0 {
			return do(call{"subagent", obj{"agent": "delegate", "task": "go on for ever", "async": true}})
		}
		return say("waiting")
	}, func(r request) reply {
		turns.Add(1)
		return busy(r).costing(20000)
	}), nil)
	w.has(w.print("-e", packageDir("pi-subagents"), "/goal --tokens 50k x").stderr, "limit of 50k tokens")
	w.equal(turns.Load(), int32(5))
}
