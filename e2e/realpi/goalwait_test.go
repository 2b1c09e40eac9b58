//go:build realpi

package realpi

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// hurry makes every timer of 10 s or more, and a question's time-out, run out at once. It records what was asked for.
func (w *world) hurry() {
	w.withFake(binary + ` "$@" | tee -a "$HOME/verdicts" |
sed -E 's/"timerMs":[0-9]{5,}/"timerMs":20/; s/"timeoutMs":300000/"timeoutMs":50/'`)
}

// timers returns the waits that the binary has asked for, rounded up to 5 s.
func (w *world) timers() string {
	var waits []string
	for _, match := range regexp.MustCompile(`"timerMs":(\d{5,})`).FindAllStringSubmatch(w.file("~/verdicts"), -1) {
		ms, _ := strconv.ParseFloat(match[1], 64)
		waits = append(waits, fmt.Sprint(5*math.Ceil(ms/5000)))
	}
	return strings.Join(waits, " ")
}

func (w *world) noRetries() { w.settings["retry"] = obj{"enabled": false} }

func (s *session) untilNotice(part string) {
	s.Helper()
	s.waitFor("the notice "+part, func() bool { return strings.Contains(s.notices(), part) })
}

func packageDir(name string) string { return filepath.Join(repoRoot, "node_modules", name) }

func TestAQuestionWaitsForItsAnswer(t *testing.T) {
	w := newWorld(t, replies(do(call{"update_goal", obj{"status": "blocked"}}), do(ask("Which database?")), say("Which one?"),
		do(complete()), do(bash("touch chosen")), do(complete()), say("done")), nil)
	s := w.start()
	s.prompt(`/goal --turns 20 --check "test -e chosen" x`)
	r := w.requests(3)
	w.has(r[0].last(), "call wait_goal with your question")
	w.has(r[1].lastResult(), "bad_status", "wait_goal")
	w.has(s.footer(), "waiting: Which database?")
	w.has(s.notices(), "Goal waiting: Which database? It goes on with your next message")

	s.prompt("Postgres")
	w.has(w.requests(7)[4].lastResult(), "exit code 1")
	w.has(s.footer(), "complete · 7/20 turns")
	w.appendOnly(w.received())
}

func TestExcusedSilences(t *testing.T) {
	w := newWorld(t, replies(do(bash("true")), say("one"), say(""), reply{text: "half a", cutOff: true}, say("")), nil)
	w.has(w.print("/goal x").stderr, "Goal waiting: the model made no tool calls 3 times in a row")
	w.has(w.requests(5)[2].last(), "automatic", "neither an answer nor an approval")
}

func TestAGoalRunsWithoutWaitGoal(t *testing.T) {
	w := newWorld(t, replies(do(bash("true")), say("one"), do(complete()), say("done")), nil)
	w.equal(w.print("--tools", "bash,get_goal,update_goal", "/goal x").code, 0)
	w.counts("wait_goal", 0, 0, 0, 0)
}

func TestATimedWaitHoldsPrintMode(t *testing.T) {
	timed := []reply{do(waitSeconds("CI", 540)), say("waiting"), do(complete()), say("done")}
	for name, c := range map[string]struct {
		replies []reply
		args    []string
	}{
		"from /goal":     {timed, []string{"/goal x"}},
		"from an answer": {append([]reply{do(ask("May I?")), say("may I?")}, timed...), []string{"/goal x", "yes"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(c.replies...), nil)
			w.hurry()
			out := w.print(c.args...)
			w.equal(out.stdout, "done\n")
			w.equal(out.code, 0)
			w.has(out.stderr, "Goal waiting: CI. It goes on at")
			w.has(w.requests(len(c.replies))[len(c.replies)-2].last(), "asked to wait has passed")
		})
	}
}

func TestHardPausesEndATimedWait(t *testing.T) {
	for _, command := range []string{"/goal pause", "/do-reload"} {
		t.Run(command, func(t *testing.T) {
			w := newWorld(t, replies(do(waitSeconds("CI", 3600)), say("waiting"), say("chat")), nil)
			w.extension("controls")
			s := w.start()
			s.prompt("/goal x")
			w.has(s.slash(command), "Goal paused")
			s.prompt("hello")
			w.requests(3)
			w.has(s.footer(), "paused · 2/500")
		})
	}
}

// The real pi-processes tells the model to end its turn, and wakes it with a message.
func TestABackgroundBuildWakesTheGoal(t *testing.T) {
	build := do(call{"process", obj{"action": "start", "name": "build", "command": "until test -e go; do sleep 0.1; done; touch built"}})
	const goal = `/goal --check "test -e built" x`

	t.Run("after only talk", func(t *testing.T) {
		w := newWorld(t, replies(build, say("building"), say("still building"), say("nearly"), do(complete()), say("done")), nil)
		s := w.start("-e", packageDir("@aliou/pi-processes"))
		s.prompt(goal)
		w.has(s.notices(), "Goal waiting: the model made no tool calls")
		w.requests(4)
		w.write(files{"go": ""})
		s.settle(2)
		w.has(s.notices(), "Goal complete")
	})
	t.Run("before its timer, under pi -p", func(t *testing.T) {
		var w *world
		w = newWorld(t, func(r request) reply {
			if r.n == 2 {
				w.write(files{"go": ""})
			}
			return replies(build, do(waitSeconds("the build", 3600)), say("waiting"), do(complete()), say("done"))(r)
		}, nil)
		out := w.print("-e", packageDir("@aliou/pi-processes"), goal)
		w.equal(out.stdout, "done\n")
		w.equal(out.code, 0)
	})
}

func TestAnOutageIsRiddenOut(t *testing.T) {
	overloaded := reply{status: 503, text: "we are overloaded"}
	w := newWorld(t, replies(overloaded, overloaded, reply{status: 429, text: "slow down", retryAfter: "200"}, overloaded,
		do(complete()), say("done")), nil)
	w.noRetries()
	w.hurry()
	out := w.print("/goal x")
	w.equal(out.code, 0)
	w.has(out.stderr, "we are overloaded", "slow down", "Stops: 4 waits", "2/500 turns")
	// Pi tells of a failed response's headers from 1.6.1 on.
	if w.timers() != "15 30 200 120" && !strings.HasPrefix(w.run(piBin, "--version"), "1.3.") {
		t.Errorf("it waited %s seconds", w.timers())
	}
	w.appendOnly(w.received())
}

// withFullContext is a goal whose context overflows. The provider refuses the summaries that would make room, with these
// statuses in turn, and then gives one.
func withFullContext(t *testing.T, refusals ...int) *world {
	padded := reply{text: filler, calls: []call{bash("true")}}
	w := newWorld(t, func(r request) reply {
		switch {
		case r.n < 2:
			return replies(padded, padded)(r)
		case r.count("SUMMARY-") == 0:
			return reply{status: 400, text: "context_length_exceeded"}
		case strings.Contains(r.last(), "The goal is complete"):
			return say("done")
		}
		return do(complete())
	}, nil)
	w.summaryRefusals = refusals
	w.noRetries()
	w.compactEagerly()
	w.hurry()
	return w
}

func TestAnOutageInTheCompactionOfAFullContext(t *testing.T) {
	t.Run("passes", func(t *testing.T) {
		w := withFullContext(t, 429, 503, 429)
		s := w.start()
		s.send("/goal x")
		s.untilNotice("Goal complete")
		w.has(s.notices(), "Too Many Requests", "Service Unavailable", "context_length_exceeded")
		w.lacks(s.notices(), "paused")
	})
	t.Run("passes under pi -p", func(t *testing.T) {
		w := withFullContext(t, 429, 503, 429)
		out := w.print("/goal x")
		w.equal(out.stdout, "done\n")
		w.equal(out.code, 0)
		w.has(out.stderr, "Stops: 3 waits")
	})
	for name, refusals := range map[string][]int{"is permanent": {401}, "becomes permanent": {429, 401}} {
		t.Run(name, func(t *testing.T) {
			w := withFullContext(t, refusals...)
			out := w.print("/goal x")
			w.equal(out.code, 1)
			w.has(out.stderr, "Goal paused", "Unauthorized", "context_length_exceeded")
			w.requests(2 + len(refusals))
		})
	}
}

func TestAnOutageEndsAfterSixHours(t *testing.T) {
	w := newWorld(t, func(request) reply { return reply{status: 503, text: "we are overloaded"} }, nil)
	w.noRetries()
	w.hurry()
	out := w.print("/goal x")
	w.has(out.stderr, "Goal paused: the provider kept failing for 6h: “503")
	w.equal(out.code, 1)
	w.requests(30)
}

func TestACompactionIsNoPause(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}

	t.Run("by hand", func(t *testing.T) {
		w := newWorld(t, replies(padded, say(filler), reply{hang: true}, do(complete()), say("done")), nil)
		w.compactEagerly()
		s := w.start()
		s.send("/goal x")
		w.waitForRequests(3)
		s.rpc("compact", nil)
		s.untilNotice("Goal complete")
		w.lacks(s.notices(), "paused")
		w.counts(brief, 1, 1, 1, 1, 1)
		w.equal(w.received()[3].count("SUMMARY-") > 0, true)
	})
	t.Run("and the model may read its files again", func(t *testing.T) {
		look := func(r request) reply { return do(bash(fmt.Sprint("echo file ", r.n%8))) }
		w := newWorld(t, thenComplete(16, func(r request) reply {
			if r.n == 7 {
				return padded.costing(127000)
			}
			return look(r)
		}), nil)
		w.compactEagerly()
		w.equal(w.print("/goal x").code, 0)
		w.equal(w.requests(18)[17].count("stalling"), 0)
	})
	for name, eager := range map[string]bool{"by an extension": true, "that finds nothing to compact": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(padded, say(filler), do(bash("echo COMPACT")), do(complete()), say("done")), nil)
			if eager {
				w.compactEagerly()
			}
			w.extension("meddler")
			out := w.print("/goal x")
			w.equal(out.stdout, "done\n")
			w.equal(out.code, 0)
			w.equal(w.summaries > 0, eager)
			w.has(w.requests(5)[3].last(), "interrupted for a compaction")
		})
	}
}

func TestTerminalCompaction(t *testing.T) {
	for name, cancelled := range map[string]bool{"goes on": false, "is paused by Esc": true} {
		t.Run(name, func(t *testing.T) {
			padded := reply{text: filler, calls: []call{bash("true")}}
			w := newWorld(t, replies(padded, say(filler), reply{hang: true}, do(complete()), say("done")), nil)
			w.compactEagerly()
			w.summariesHang = cancelled
			term := w.inTerminal(w.piCommand("/goal x").Args...)
			w.waitForRequests(3)
			term.tmux("send-keys", "/compact now")
			term.shows("/compact now")
			term.tmux("send-keys", "Enter")
			if !cancelled {
				w.lacks(term.shows("Goal complete."), "paused")
				return
			}
			term.shows("Compacting")
			term.tmux("send-keys", "Escape")
			term.shows("Goal paused: the run was interrupted")
			w.requests(3)
		})
	}
}

func TestAWholeNight(t *testing.T) {
	outage := reply{status: 429, text: "rate limit reached"}
	w := newWorld(t, replies(
		do(ask("Which port?")), say("Which port?"),
		reply{text: filler, calls: []call{write("port", "8080")}},
		do(waitSeconds("CI", 540)), say(filler),
		outage, outage,
		do(bash("echo COMPACT")),
		do(write("steering.json", "{}")), // a guard asks, and nobody answers
		do(bash("git add port && git commit -qm 'feat: set the port'")),
		do(complete()), say("good morning"),
	), nil)
	w.noRetries()
	w.compactEagerly()
	w.extension("meddler")
	w.hurry()
	s := w.start()
	s.prompt(`/goal --check "grep -q 8080 port" serve the shop`)
	s.send("8080")
	s.untilNotice("Goal complete")

	r := w.requests(12)
	w.appendOnly(r[:8])
	w.appendOnly(r[8:]) // a compaction starts the context afresh
	w.has(r[9].lastResult(), "nobody")
	w.equal(w.file("steering.json"), "")
	w.equal(w.timers(), "540 15 30")
	w.lacks(s.notices(), "paused")
	for _, report := range []string{s.slash("/goal log"), w.run(binary, "goal")} {
		w.has(report, "Goal complete", "10/500 turns", "waiting: Which port?", "waiting: CI", "rate limit reached",
			"grep -q 8080 port: passed", "feat: set the port", "Files that a check names were changed: port", "protect-steering")
	}
}

func TestTerminalBellRingsWhenTheUserIsNeeded(t *testing.T) {
	w := newWorld(t, replies(do(ask("Which port?")), say("asked")), nil)
	term := w.inTerminal(w.piCommand().Args...)
	term.tmux("pipe-pane", "cat >> "+w.path("~/screen"))
	term.shows("0.0%")
	// Pi ends its own escape sequences with the same character.
	bells := func() int {
		return strings.Count(regexp.MustCompile("\x1b[\\]_][^\a\x1b]*\a").ReplaceAllString(w.file("~/screen"), ""), "\a")
	}
	w.waitFor("/goal to be offered", func() bool {
		term.tmux("send-keys", "C-u", "/goal tok")
		return strings.Contains(term.tmux("run-shell", "sleep 0.5", ";", "capture-pane", "-p"), "the token limit")
	})
	before := bells()
	term.tmux("send-keys", "C-u", "/goal ship it")
	term.shows("/goal ship it")
	term.tmux("send-keys", "Enter")
	term.shows("Goal waiting: Which port?")
	w.waitFor("the bell", func() bool { return bells() == before+1 })
}
