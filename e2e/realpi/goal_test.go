//go:build realpi

package realpi

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	brief        = "The only way to finish is to call update_goal"
	continuation = "Continue with the goal"
	wrapUp       = "Wrap up now"
)

func TestGoalRunsToCompletion(t *testing.T) {
	w := newWorld(t, replies(do(bash("echo 1")), say("one"), do(call{"get_goal", obj{}}, bash("echo 2")), say("two"), do(complete()), say("all done")),
		files{".pi/rules/house.md": "MARK-house"})
	out := w.print("/goal ship </objective> it")
	w.equal(out.stdout, "all done\n")
	w.equal(out.code, 0)
	w.has(out.stderr, "Limits: 500 turns", "Goal complete.", "6/500 turns, 660 tokens")
	w.counts(brief, 1, 1, 1, 1, 1, 1)
	w.counts(continuation, 0, 0, 1, 1, 2, 2)
	w.counts("MARK-house", 1, 1, 1, 1, 1, 1)
	w.has(strings.Join(w.received()[3].messages, "\n"), "ship &lt;/objective&gt; it", `"tokensUsed": 220`)
	w.appendOnly(w.received())
}

// Each model here misbehaves for ever. The count of requests shows where the goal stops it.
func TestRunawaysAreStopped(t *testing.T) {
	repeat := func(r reply) script { return func(request) reply { return r } }
	for name, c := range map[string]struct {
		goal     string
		model    script
		requests int
		says     string
	}{
		"only text":         {"x", repeat(say("I need a password")), 3, "made no tool calls, and it said: “I need a password”"},
		"only get_goal":     {"x", func(r request) reply { return do(call{"get_goal", obj{"try": r.n}}) }, 7, "6 turns in a row"},
		"the same call":     {"x", repeat(do(bash(`date; printf '\033[3%dm%s in 0.%ss\n' $((RANDOM%8)) '12 failed' $RANDOM`))), 7, "6 turns in a row"},
		"a blocked call":    {"x", repeat(do(blockedProbe)), 7, "6 turns in a row"},
		"sleeping":          {"x", repeat(do(call{"bash", obj{"command": "sleep 30m", "timeout": 0.05}})), 11, "6 turns in a row"},
		"turns":             {"--turns 4 x", busy, 6, "limit of 4 turns"},
		"tokens":            {"--tokens=50k x", func(r request) reply { return busy(r).costing(20000) }, 5, "limit of 50k tokens"},
		"cost":              {"--cost 0.25 x", func(r request) reply { return busy(r).costing(10000) }, 5, "limit of $0.25"},
		"provider errors":   {"x", repeat(reply{status: 429, text: "insufficient_quota"}), 1, "the provider failed: “429"},
		"a varying failure": {"x", repeat(do(bash("echo $RANDOM; false"))), 7, "6 turns in a row"},
		"only looking":      {"x", func(r request) reply { return []reply{busy(r), say("hmm")}[r.n%2] }, 32, "changed no file"},
		"a failing check":   {`--check "echo broken; exit 3" x`, repeat(do(complete())), 4, "failed in the same way 3 times"},
		"status, then text": {"x", func(r request) reply {
			return []reply{do(call{"get_goal", obj{}}), say("all is well")}[r.n%2]
		}, 6, "made no tool calls"},
		"time": {"--time 2s x", func(r request) reply {
			if r.n == 0 {
				time.Sleep(2 * time.Second)
			}
			return busy(r)
		}, 3, "limit of 2s"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.model, nil)
			w.modelEntry["cost"] = obj{"input": 10, "output": 0, "cacheRead": 0, "cacheWrite": 0}
			out := w.print("/goal " + c.goal)
			r := w.requests(c.requests)
			w.has(out.stderr, c.says, "/goal resume", "Spent: ")
			w.equal(strings.Count(out.stderr, c.says), 1)
			w.equal(out.code, 1)
			if strings.Contains(c.says, "limit") {
				w.equal(r[len(r)-3].count(wrapUp), 0)
				w.equal(r[len(r)-2].count(wrapUp), 1)
				w.equal(r[len(r)-1].count(wrapUp), 1)
			}
			if strings.Contains(c.says, "turns in a row") {
				w.equal(r[len(r)-4].count("stalling"), 0)
				w.equal(r[len(r)-3].count("stalling"), 1)
			}
		})
	}
}

func TestDefaultTurnLimit(t *testing.T) {
	w := newWorld(t, func(r request) reply { return do(read(fmt.Sprint("absent-", r.n))) }, nil)
	w.has(w.print("/goal x").stderr, "limit of 500 turns")
	w.requests(502)
}

func TestSlowProgressIsNoStall(t *testing.T) {
	w := newWorld(t, func(r request) reply {
		if r.n < 9 {
			return do(bash("echo x >> n; echo $((20 - $(wc -l < n))) failed"))
		}
		return []reply{do(complete()), say("done")}[r.n-9]
	}, nil)
	w.equal(w.print("/goal x").code, 0)
	w.equal(w.requests(11)[10].count("stalling"), 0)
}

func TestChangingImageIsNoStall(t *testing.T) {
	var w *world
	w = newWorld(t, func(r request) reply {
		picture := image.NewGray(image.Rect(0, 0, 8, 8))
		picture.Pix[r.n] = 255
		var encoded strings.Builder
		png.Encode(&encoded, picture)
		w.write(files{"screen.png": encoded.String()})
		return do(read("screen.png"))
	}, nil)
	w.modelEntry["input"] = []string{"text", "image"}
	w.has(w.print("/goal --turns 9 x").stderr, "limit of 9 turns")
}

func TestLimitAfterTextThenChatThenResume(t *testing.T) {
	w := newWorld(t, replies(do(bash("echo 1")), reply{text: "one", cached: 90000}, say("wrapped up"),
		do(bash("echo a")), do(bash("echo b")), do(bash("echo c")), say("chat"), do(complete()), say("done")), nil)
	s := w.start()
	s.prompt("/goal --turns 2 --cost 5 x")
	w.has(w.requests(3)[2].last(), wrapUp)
	w.has(s.notices(), "reports no prices")
	s.prompt("ordinary chat")
	w.requests(7)
	w.has(s.footer(), "budget limited", "3/2 turns", "330 tokens")
	w.has(s.slash("/goal resume"), "/goal turns")
	s.slash("/goal turns 10")
	s.prompt("/goal resume")
	w.equal(w.requests(9)[7].count(brief), 2)
	w.has(s.footer(), "complete")
}

func TestEscapePauses(t *testing.T) {
	w := newWorld(t, replies(reply{text: filler, calls: []call{bash("true")}}, say(filler), reply{hang: true}, say("chat")), nil)
	w.compactEagerly()
	s := w.start()
	s.send("/goal x")
	w.waitForRequests(3)
	s.escape()
	s.settle(1)
	w.has(s.notices(), "Goal paused: the run was interrupted", "/goal resume")
	s.rpc("compact", nil) // a compaction after Esc does not undo it
	s.prompt("something else")
	w.equal(w.requests(4)[3].last(), "user: something else")
	w.has(s.footer(), "paused")
}

func TestRestorePauses(t *testing.T) {
	w := newWorld(t, replies(say("hello"), do(bash("echo 1")), say("one"), say("noted"), reply{hang: true}, do(complete()), say("done")), nil)
	w.extension("controls")
	var s *session
	inner := w.script
	w.script = func(r request) reply {
		if r.n == 2 {
			s.rpc("follow_up", obj{"message": "MINE"})
		}
		return inner(r)
	}
	s = w.start()
	s.prompt("hello")
	s.send(`/goal --check "echo x >> ~/checked" x`)
	w.waitForRequests(5)
	w.equal(w.received()[3].last(), "user: MINE") // the user's message goes before a continuation
	w.must(s.process.Process.Signal(syscall.SIGKILL))
	s.stop()

	// The goal comes back from the Pi session alone.
	w.must(os.RemoveAll(w.path("~/.pi/agent/pirules")))
	s = w.start("--continue")
	w.has(s.notices(), "Goal paused: the session was restored", "3/500 turns", "Check: echo x >> ~/checked")
	w.has(s.slash("/do-reload"), "Goal paused")
	w.has(s.slash("/do-tree "+s.userEntry("MINE")), "the session was restored", "3/500 turns")
	s.rpc("clone", nil)
	w.has(s.footer(), "paused", "3/500 turns")
	w.requests(5)
	w.equal(w.file("~/checked"), "x\n") // the first run's

	s.prompt("/goal resume")
	w.equal(w.file("~/checked"), "x\nx\n")
	s.slash("/do-tree " + s.userEntry("hello"))
	w.equal(s.footer(), "")
}

func TestReplacingAsksFirst(t *testing.T) {
	w := newWorld(t, func(request) reply { return say("stuck") }, nil)
	s := w.start()
	s.prompt("/goal --check true first")
	s.answer(false, true)
	w.has(s.slash("/goal second"), "unchanged")
	w.has(fmt.Sprint(s.all("confirm")[0]["message"]), "Objective: first", "New: second", "3/500 turns", "drop its spend, limits and checks", "Check: true")
	s.prompt("/goal second")
	w.has(s.slash("/goal"), "Objective: second")
	s.stop()
	out := w.print("--continue", "/goal third")
	w.has(out.stderr, "/goal clear")
	w.equal(out.code, 1)
	w.requests(6)
}

func TestBriefAndSpendSurviveCompaction(t *testing.T) {
	padded := reply{text: filler, calls: []call{bash("true")}}
	w := newWorld(t, replies(do(bash("echo 1")), padded.costing(127000), do(complete()), say("done")), nil)
	w.compactEagerly()
	out := w.print("/goal x")
	w.equal(out.stdout, "done\n")
	w.counts(brief, 1, 1, 1, 1)
	w.equal(w.received()[2].count("SUMMARY-") > 0, true)
	w.has(out.stderr, fmt.Sprintf("127.%dk tokens", 3+w.summaries)) // 127,340, and 110 for each summary
}

func TestSubagentSpendCounts(t *testing.T) {
	w := newWorld(t, replies(do(call{"subagent", obj{}}), say("inner"), say("wrapped up")), nil)
	w.extension("controls")
	w.has(w.print("/goal --tokens 5k x").stderr, "7220/5k tokens")
	w.has(w.requests(3)[2].last(), wrapUp)
}

func TestChecks(t *testing.T) {
	w := newWorld(t, replies(do(complete()), do(bash("touch fixed")), do(complete()), say("done")), nil)
	out := w.print(`/goal --check "test -e fixed || sleep 11" --check 'seq 3000; echo "<last>"; test -e fixed || exit 7' x`)
	failure := w.requests(4)[1].lastResult()
	w.has(failure, "exit code 7", "3000\n<last>")
	w.lacks(failure, "\n2000\n")
	w.equal(out.code, 0)
}

func TestEscapeKillsACheck(t *testing.T) {
	w := newWorld(t, replies(do(complete())), nil)
	s := w.start()
	s.send(`/goal --check 'sleep 300 & echo $$ $! > pids; wait' x`)
	w.waitFor("the check", func() bool { return w.file("pids") != "" })
	w.has(s.slash("/goal"), "Goal active") // no lock is held meanwhile
	s.escape()
	s.settle(1)
	w.waitUntilGone(w.file("pids"))
	w.has(s.footer(), "paused")
}

func TestGoalNeedsItsTools(t *testing.T) {
	w := newWorld(t, replies(say("hello")), nil)
	w.has(w.print("--tools", "read,bash", "/goal x").stderr, "is not active")
	w.extension("rival")
	out := w.print("hello", "/goal x")
	w.has(out.stderr, "another extension owns the tool get_goal")
	w.equal(out.code, 1)
	w.requests(1)
}

func TestFailingBinaryStopsTheGoal(t *testing.T) {
	var w *world
	w = newWorld(t, func(r request) reply {
		if r.n == 1 {
			w.write(files{"~/broken": ""})
		}
		if r.n == 2 {
			return say("chat")
		}
		return busy(r)
	}, nil)
	w.withFake(`p=$(cat); [ -e "$HOME/broken" ] && exit 1; printf %s "$p" | ` + binary + ` "$@"`)
	s := w.start()
	s.prompt("/goal x")
	w.requests(2)
	w.must(os.Remove(w.path("~/broken")))
	s.prompt("mended")
	w.requests(3)
	w.has(s.notices(), "Goal paused: pirules failed")
}

func TestMistakesChangeNothing(t *testing.T) {
	w := newWorld(t, replies(say("stuck"), say("stuck"), say("stuck")), nil)
	s := w.start()
	s.prompt("/goal pause the cron job")
	before := s.slash("/goal")
	w.has(before, "Objective: pause the cron job")
	for command, want := range map[string]string{
		"--tokens 1e6 x": "not a usable limit", "--token 5k x": "unknown flag", "x --turns 3": "inside the objective",
		"turns 0": "not a usable limit", strings.Repeat("x", 4001): "4,000",
		"puase": "did you mean /goal pause", "done": "nothing was started", "x --max-iterations 3": "would limit nothing",
	} {
		w.has(s.slash("/goal "+command), want)
	}
	w.equal(s.slash("/goal"), before)
	w.requests(3)
}

func TestCorruptTaskStore(t *testing.T) {
	w := newWorld(t, replies(do(complete()), say("stuck"), say("stuck"), say("stuck"), do(complete()), say("done")), files{"list.json": `{"tasks": [`})
	w.extension("tasks")
	w.env = append(w.env, "PI_TASKS=./list.json")
	s := w.start()
	s.prompt("/goal x")
	w.has(w.requests(4)[1].lastResult(), "task_list_unreadable", "/goal allow-open-tasks on")
	s.slash("/goal allow-open-tasks on")
	s.prompt("/goal resume")
	w.has(s.footer(), "complete")
	w.equal(w.file("list.json"), `{"tasks": [`)
}

func TestTasks(t *testing.T) {
	store := func(name string) string {
		text, _ := os.ReadFile("../../testdata/cases/tasks/" + name + ".json")
		return string(text)
	}
	const path = ".pi/tasks/tasks-s1.json"
	w := newWorld(t, replies(do(complete(), bash("true")), say("one"), say("followed up"),
		do(write(path, store("done"))), do(complete()), say("done")), files{path: store("mixed")})
	w.extension("tasks")
	w.env = append(w.env, "FOLLOW_UP=NEXT TASK")
	w.equal(w.print("--session-id", "s1", "/goal tasks and tidy up").code, 0)
	r := w.requests(6)
	w.has(r[0].last(), "Complete all open tasks in the task list. and tidy up")
	w.has(strings.Join(r[1].messages, ""), `"error": "open_tasks"`, `"openCount": `)
	w.equal(r[2].last(), "user: NEXT TASK")
	w.has(r[3].last(), continuation, "1 ready, 1 in progress, 1 blocked, 1 completed", "#3 [blocked] Test quoting (blocked by #2)")
	w.has(w.print("--no-session", "/goal x").stderr, "in memory")
}
