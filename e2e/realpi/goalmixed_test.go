//go:build realpi

package realpi

// These tests run a goal together with other features and other extensions.

import (
	"strings"
	"testing"
)

func (w *world) spoil(how string) {
	w.extension("zz-spoiler")
	w.env = append(w.env, "SPOIL="+how)
}

func TestAGoalGoesOnWhenItsContinuationIsDropped(t *testing.T) {
	w := newWorld(t, replies(do(bash("true")), say("one"), do(complete()), say("done")), nil)
	w.spoil("veto")
	out := w.print("/goal x")
	w.equal(out.stdout, "done\n")
	w.equal(out.code, 0)
}

func TestAnotherExtensionsNoteLetsNoCheckSlip(t *testing.T) {
	w := trustedWith(t, replies(do(write("a.ts", "bad")), say("one"), do(write("a.ts", "good")), say("done")),
		checksOf(noBad), nil)
	w.spoil("note")
	w.equal(w.print("go").code, 0)
	w.equal(w.requests(4)[2].count("a.ts:bad"), 1)
}

func TestCompactionsThatLeaveNoTurnEnd(t *testing.T) {
	w := newWorld(t, func(request) reply { return reply{hang: true} }, nil)
	w.spoil("compact")
	out := w.print("/goal x")
	w.has(out.stderr, "Goal paused: 5 runs in a row")
	w.equal(out.code, 1)
}

func TestPrintModeStaysForACompactionThatAnotherExtensionDrawsOut(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}
	w := newWorld(t, replies(padded, say(filler), do(bash("echo COMPACT")), do(complete()), say("done")), nil)
	w.compactEagerly()
	w.extension("meddler")
	w.write(files{"~/.pi/agent/extensions/zz-slow.ts": `export default (pi) =>
		pi.on("session_compact", () => new Promise((resolve) => setTimeout(resolve, 300)));`})
	out := w.print("/goal x")
	w.has(out.stderr, "Goal complete")
	w.equal(w.summaries > 0, true)
}

func TestPrintModeStaysForABackgroundProcess(t *testing.T) {
	for name, c := range map[string]struct {
		onSuccess string
		code      int
		says      string
	}{"that wakes the goal": {"turn", 0, "Goal complete"}, "until it ends in silence": {"ignore", 1, "Stops: 1 wait"}} {
		t.Run(name, func(t *testing.T) {
			build := call{"process", obj{
				"action": "start", "name": "build", "notify": obj{"onSuccess": c.onSuccess},
				"command": `until grep -q "Pi stays" "$HOME/verdicts"; do sleep 0.1; done`,
			}}
			w := newWorld(t, replies(do(build), say("building"), say("still"), say("nearly"), do(complete()), say("done")), nil)
			w.hurry()
			out := w.print("-e", packageDir("@aliou/pi-processes"), "/goal x")
			w.has(out.stderr, "Pi stays while one runs", c.says)
			w.equal(out.code, c.code)
		})
	}
}

func TestPrintModeLeavesAServerForAQuestion(t *testing.T) {
	server := call{"process", obj{"action": "start", "name": "dev", "command": "sleep 600"}}
	w := newWorld(t, replies(do(server), do(ask("Which port?")), say("Which port?")), nil)
	out := w.print("-e", packageDir("@aliou/pi-processes"), "/goal x")
	w.has(out.stderr, "Goal waiting: Which port? It goes on with your next message", "Stops: 1 wait")
	w.equal(out.stdout, "Which port?\n")
	w.equal(out.code, 1)
	w.requests(3)
}

func TestAWaitForAProcessIsToldToGiveSeconds(t *testing.T) {
	build := call{"process", obj{
		"action": "start", "name": "build", "command": `until grep -q "It goes on at" "$HOME/verdicts"; do sleep 0.1; done`,
	}}
	w := newWorld(t, replies(do(build), do(ask("the build")), do(waitSeconds("the build", 3600)), say("waiting"),
		do(complete()), say("done")), nil)
	w.withFake(binary + ` "$@" | tee -a "$HOME/verdicts"`)
	w.equal(w.print("-e", packageDir("@aliou/pi-processes"), "/goal x").code, 0)
	w.has(w.requests(6)[2].lastResult(), "call wait_goal again, with seconds")
}

// One subagent loads pirules and bills the goal itself, the other loads no extension, and one report holds both.
func TestAMixedReportOfSubagentsCountsOnce(t *testing.T) {
	start := func(agent string) reply {
		return do(call{"subagent", obj{"agent": agent, "task": "count the files", "async": true}})
	}
	parent := []reply{start("delegate"), start("bare"), do(call{"bg_wait", obj{"all": true}}), do(complete()), say("done")}
	var w *world
	child := func(r request) reply {
		w.waitFor("bg_wait", func() bool { return w.file("~/waiting") != "" })
		if strings.Contains(r.messages[0], "BARE") {
			return say("two files").costing(30000)
		}
		return say("two files").costing(40000)
	}
	w = newWorld(t, withSubagent(func(r request) reply {
		if r.n == 2 {
			w.write(files{"~/waiting": "yes"})
		}
		return parent[min(r.n, 4)]
	}, child), files{
		"~/.pi/agent/agents/bare.md": "---\nname: bare\ndescription: x\nextensions:\n---\nYou are a delegated agent. BARE\n",
	})
	w.has(w.print("-e", packageDir("pi-subagents"), "/goal x").stderr, "Goal complete", "70.5k tokens")
}

func TestAGoalWithRulesChecksAndTheNudge(t *testing.T) {
	w := trustedWith(t, replies(
		do(write("a.ts", "bad")), // waits for its rule
		do(bash("echo bad > a.ts && git add . && git commit -qm 'feat: a'")), say("one"),
		do(write("a.ts", "good")), say("two"),
		do(complete()), say("done"),
		do(write("b.ts", "bad")), say("noted"), // the answer to the nudge
		do(write("b.ts", "good"), complete()), say("finished"),
	), checksOf(noBad), files{
		".pi/rules/ts.md": "---\npaths: \"*.ts\"\n---\nMARK-ts\n",
		".pi/rules.json":  `{"nudges": {"afterCommit": true}}`,
	})
	out := w.print("/goal x")
	r := w.requests(11)
	w.has(r[1].last(), "MARK-ts")
	w.has(r[3].last(), "a.ts:bad")
	w.has(r[5].last(), continuation)
	w.has(r[7].last(), "Do not commit or push")
	w.has(r[9].last(), "not complete after all", "b.ts:bad")
	w.appendOnly(r)
	w.has(out.stderr, "Goal complete", "11/500 turns", "1 commit, 2 files changed", "2 of 4 runs failed")
	w.lacks(out.stderr, "Files that a check names")
	w.equal(out.code, 0)
}

func TestAProjectsCheckEndsWithItsGoal(t *testing.T) {
	for name, c := range map[string]struct{ goal, command, says string }{
		"on /goal pause": {"/goal x", "/goal pause", "Stops: 1 pause"},
		"on /goal clear": {"/goal x", "/goal clear", "Goal cleared"},
	} {
		t.Run(name, func(t *testing.T) {
			w := trustedWith(t, replies(do(write("a.ts", "x")), say("one"), say("wrapped up")), checksOf(neverEndsAfterTheEdit), nil)
			s := w.start()
			s.send(c.goal)
			w.waitForSlowCheck()
			s.send(c.command)
			s.settle(1)
			s.untilNotice(c.says)
			w.lacks(s.notices(), "failed")
		})
	}
}

func TestAGoalsWorkIsCheckedWhateverCameBetween(t *testing.T) {
	padded := reply{text: filler, calls: []call{write("a.ts", "bad")}}
	// Each returns the Pi in which the goal goes on.
	for name, interrupt := range map[string]func(*session) *session{
		"a compaction": func(s *session) *session {
			s.rpc("compact", nil)
			return s
		},
		"Esc, a reload and a question": func(s *session) *session {
			s.escape()
			s.settle(1)
			s.send("/do-reload")
			s.prompt("QUESTION")
			s.send("/goal resume")
			return s
		},
		"a crash": func(s *session) *session {
			s.must(s.process.Process.Kill())
			next := s.start("-c")
			next.send("/goal resume")
			return next
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := trustedWith(t, func(r request) reply {
				switch {
				case r.n < 3:
					return replies(padded, do(bash("echo "+filler)), reply{hang: true})(r)
				case strings.Contains(r.last(), "QUESTION"):
					return say("an answer")
				case strings.Contains(r.last(), "The goal is"):
					return reply{status: 400, text: "the end"}
				}
				return do(complete())
			}, checksOf(noBad), nil)
			w.compactEagerly()
			w.extension("controls")
			s := w.start()
			s.send("/goal x")
			w.waitForRequests(3)
			interrupt(s).untilNotice("the end")
			requests := w.received()
			w.has(requests[len(requests)-1].last(), "not complete", "a.ts:bad")
		})
	}
}

func TestAProcessWakesAGoalThatAnAnswerHasContinued(t *testing.T) {
	build := call{"process", obj{
		"action": "start", "name": "build", "command": `until grep -q "It goes on at" "$HOME/verdicts"; do sleep 0.1; done`,
	}}
	w := newWorld(t, replies(do(ask("May I?")), say("may I?"),
		do(build), do(waitSeconds("the build", 3600)), say("waiting"), do(complete()), say("done")), nil)
	w.withFake(binary + ` "$@" | tee -a "$HOME/verdicts"`)
	out := w.print("-e", packageDir("@aliou/pi-processes"), "/goal x", "yes")
	w.equal(out.stdout, "done\n")
	w.equal(out.code, 0)
}
