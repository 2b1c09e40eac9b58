//go:build realpi

package realpi

// These tests are of what would end a night's work too early, or hold it up in silence.

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// refusing has Pi's own client for an API talk to a provider that answers first with a limit, and then with a bad key.
func (w *world) refusing(api string, limit func() string) (args []string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		status, body := http.StatusTooManyRequests, limit()
		if requests.Add(1) > 1 {
			status, body = http.StatusUnauthorized, `{"error":{"code":401,"message":"the key is bad"}}`
		}
		out.Header().Set("Content-Type", "application/json")
		if strings.HasPrefix(body, "data:") {
			status = http.StatusOK
			out.Header().Set("Content-Type", "text/event-stream")
		}
		out.WriteHeader(status)
		fmt.Fprint(out, body)
	}))
	w.Cleanup(server.Close)
	w.modelEntry["api"] = api
	w.modelEntry["baseUrl"] = server.URL
	w.settings["transport"] = "sse"
	// The ChatGPT client reads an account from its key.
	claims := base64.StdEncoding.EncodeToString([]byte(`{"https://api.openai.com/auth":{"chatgpt_account_id":"none"}}`))
	return []string{"--api-key", "a." + claims + ".c"}, requests
}

func TestAPlansUsageLimitIsWaitedOut(t *testing.T) {
	fixed := func(body string) func() string { return func() string { return body } }
	chatGPT := func(format string, wait time.Duration) func() string {
		const limit = `{"type":"usage_limit_reached","message":"The usage limit has been reached","resets_at":%d}`
		return func() string { return fmt.Sprintf(format, fmt.Sprintf(limit, time.Now().Add(wait).Unix())) }
	}
	zai := func() string {
		reset := time.Now().Add(3 * time.Hour).In(time.FixedZone("Beijing", 8*60*60)).Format(time.DateTime)
		return `{"error":{"code":"1308","message":"Usage limit reached for 5 hour. Your limit will reset at ` + reset + `"}}`
	}
	const pauses = 0
	for name, c := range map[string]struct {
		api   string
		body  func() string
		waits time.Duration
	}{
		"ChatGPT":             {"openai-codex-responses", chatGPT(`{"error":%s}`, 9*time.Hour), 9 * time.Hour},
		"ChatGPT, in a week":  {"openai-codex-responses", chatGPT(`{"error":%s}`, 7*24*time.Hour), pauses},
		"ChatGPT, in a reply": {"openai-codex-responses", chatGPT("data: {\"type\":\"error\",\"error\":%s}\n\n", time.Hour), time.Hour},
		"Sign in with ChatGPT": {
			"openai-responses", fixed(`{"error":{"code":"subscription_sharing_usage_limit_exceeded","message":"Used up."}}`), 15 * time.Second,
		},
		"Gemini": {"google-generative-ai", fixed(`{"error":{"code":429,"status":"RESOURCE_EXHAUSTED",` +
			`"message":"You exceeded your current quota, please check your plan and billing details. Please retry in 41.5s."}}`), 41 * time.Second},
		"Z.ai": {"openai-completions", zai, 3 * time.Hour},
		"OpenCode Go": {"openai-completions", fixed(`{"type":"error","error":{"type":"GoUsageLimitError",` +
			`"message":"5-hour usage limit reached. Resets in 20min. Enable usage from your available balance."}}`), 20 * time.Minute},
		"Alibaba": {"anthropic-messages", fixed(`{"error":{"code":"throttling",` +
			`"message":"hour allocated quota exceeded. please try again later."}}`), 15 * time.Second},
		"an empty account": {"openai-completions", fixed(`{"error":{"code":"insufficient_quota",` +
			`"message":"You exceeded your current quota, please check your plan and billing details."}}`), pauses},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(), nil)
			args, requests := w.refusing(c.api, c.body)
			w.noRetries()
			w.hurry()
			out := w.print(append(args, "/goal x")...)
			w.equal(out.code, 1)
			if c.waits == pauses {
				w.has(out.stderr, "Goal paused: the provider failed")
				w.equal(requests.Load(), int32(1))
				return
			}
			w.has(out.stderr, "Goal waiting: the provider failed", "It goes on at ", "Goal paused", "the key is bad")
			w.equal(requests.Load(), int32(2))
			waited, err := time.ParseDuration(w.timers() + "s")
			if err != nil || (waited-c.waits).Abs() > 10*time.Second {
				t.Errorf("it waited %s seconds, want %v", w.timers(), c.waits)
			}
		})
	}
}

func TestTerminalShowsWhenALimitIsLifted(t *testing.T) {
	limit := reply{status: 429, text: "GoUsageLimitError: Resets in 2hr 5min."}
	w := newWorld(t, replies(limit, do(complete()), say("done")), nil)
	term := w.inTerminal(w.piCommand("/goal x").Args...)
	term.shows("Goal · waiting until ")
	w.has(w.run(binary, "goal"), "waiting until ")
	term.tmux("send-keys", "now", "Enter")
	term.shows("Goal complete.")
}

func TestAHungCommandIsEnded(t *testing.T) {
	slow := call{"bash", obj{"command": "sleep 2; echo FINISHED", "timeout": 60}}
	w := newWorld(t, replies(do(bash("sleep 600")), do(slow), do(complete()), say("done"), do(bash("sleep 2; echo CHAT")), say("ok")), nil)
	w.equal(w.print("/goal --command-time 1s x", "and now chat").code, 0)
	r := w.requests(6)
	w.has(r[0].last(), "ended after 1s", "give timeout in seconds")
	w.has(r[1].lastResult(), "timed out after 1 seconds")
	w.has(r[2].lastResult(), "FINISHED")
	w.has(r[5].lastResult(), "CHAT")
	w.appendOnly(r)
}

func TestShellCallsGetHalfAnHour(t *testing.T) {
	w := newWorld(t, replies(do(bash("true"), read("README")), do(complete()), say("done")), nil)
	w.withRecorder()
	w.equal(w.print("/goal x").code, 0)
	w.has(w.file("~/hooks"), `"input":{"command":"true","timeout":1800}`, `"input":{"path":"README"}`)
}

func TestNarrationDoesNotStopAGoal(t *testing.T) {
	w := newWorld(t, replies(do(bash("true")), say("Step one is done."), say("Next I will do step two."), do(complete()), say("done")), nil)
	w.equal(w.print("/goal x").code, 0)
	w.counts("Your last reply made no tool call", 0, 0, 0, 1, 1)
}

// withAgent answers the parent from one script, and the Agent of @tintinweb/pi-subagents from another.
func withAgent(t *testing.T, background bool, parent []reply, child script, given files) *world {
	start := do(call{"Agent", obj{
		"subagent_type": "general-purpose", "description": "count", "prompt": "CHILD-TASK", "run_in_background": background,
	}})
	parent = append([]reply{start}, parent...)
	var parents, children atomic.Int32
	return newWorld(t, func(r request) reply {
		if strings.Contains(r.messages[1], "CHILD-TASK") {
			r.n = int(children.Add(1)) - 1
			return child(r)
		}
		return parent[min(int(parents.Add(1)), len(parent))-1]
	}, given)
}

func TestASubagentInPisProcessCountsOnce(t *testing.T) {
	for name, settings := range map[string]string{"unreported": `{}`, "reported too": `{"reportUsage": true}`} {
		t.Run(name, func(t *testing.T) {
			child := replies(do(bash("sleep 600")).costing(40000), say("two files").costing(42000))
			w := withAgent(t, false, []reply{do(complete()), say("done")}, child, files{"~/.pi/agent/subagents.json": settings})
			out := w.print("-e", packageDir("@tintinweb/pi-subagents"), "/goal --command-time 1s x")
			w.has(out.stderr, "Goal complete", "82.3k tokens")
			w.has(w.requests(5)[2].lastResult(), "timed out after 1 seconds")
		})
	}
}

func TestASubagentInPisProcessStopsAtTheLimit(t *testing.T) {
	for name, background := range map[string]bool{"in the foreground": false, "in the background": true} {
		t.Run(name, func(t *testing.T) {
			var turns, told atomic.Int32
			w := withAgent(t, background, []reply{do(waitSeconds("the agent", 600)), say("wrapped up")}, func(r request) reply {
				turns.Add(1)
				told.Add(int32(r.count("that you are working for")))
				return busy(r).costing(10000)
			}, nil)
			s := w.start("-e", packageDir("@tintinweb/pi-subagents"))
			s.send("/goal --tokens 20k x")
			s.untilNotice("Goal budget limited: it reached its limit of 20k tokens")
			w.equal(turns.Load(), int32(4))
			w.equal(told.Load(), int32(2))
			w.equal(regexp.MustCompile(`Spent: .* 40\.\dk/20k tokens`).MatchString(s.notices()), true)
		})
	}
}

const notifyToFile = `{"notify": "cat >> ~/notes; echo END >> ~/notes"}`

func (w *world) notified(count int) string {
	w.Helper()
	w.waitFor("a notification", func() bool { return strings.Count(w.file("~/notes"), "END\n") >= count })
	return w.file("~/notes")
}

func TestNotifyRunsWhenAGoalEnds(t *testing.T) {
	w := newWorld(t, replies(do(complete()), say("All is $(touch ~/ran) done.")), files{
		"~/.pi/agent/steering.json": notifyToFile,
		"steering.json":             `{"notify": "touch ~/ran"}`,
	})
	out := w.print("/goal ship `touch ~/ran`")
	w.equal(out.code, 0)
	w.has(out.stderr, `"notify" is ignored in a project's file`)
	w.has(w.notified(1), "Goal complete.\n", "Objective: ship `touch ~/ran`", "Folder: "+w.repo)
	w.lacks(w.run("ls", w.home), "ran")
}

func TestTerminalNotifiesOfAQuestionWithoutDelayingIt(t *testing.T) {
	w := newWorld(t, replies(do(write("steering.json", "{}")), do(ask("Which port?")), say("Which port?")), files{
		"~/.pi/agent/steering.json": `{"notify": "until test -e ~/go; do sleep 0.1; done; cat >> ~/notes; echo END >> ~/notes"}`,
	})
	term := w.inTerminal(w.piCommand("/goal x").Args...)
	term.shows("Yes, once")
	w.write(files{"~/go": ""})
	w.has(w.notified(1), "pirules needs an answer", "protect-steering")
	term.tmux("send-keys", "Enter")
	w.has(w.notified(2), "Goal waiting: Which port?")
}

func TestNotifyRunsWhenACheckFinallyFails(t *testing.T) {
	w := trustedWith(t, func(r request) reply {
		return []reply{do(write("a.ts", fmt.Sprint("bad ", r.n))), say("done")}[r.n%2]
	}, checksOf(noBad), files{"~/.pi/agent/steering.json": notifyToFile})
	w.equal(w.print("go").code, 1)
	w.has(w.notified(1), "fail")
}

func TestAFailingNotifyIsToldAndHarmsNothing(t *testing.T) {
	w := newWorld(t, replies(do(complete()), say("done"), do(complete()), say("done")), files{
		"~/.pi/agent/steering.json": `{"notify": "echo no display; exit 3"}`,
	})
	w.equal(w.print("/goal x").code, 0)
	const fault = `"notify" command failed with exit code 3. no display`
	w.waitFor("the fault", func() bool { return strings.Contains(w.run(binary, "goal"), fault) })
	w.has(w.print("/goal y").stderr, fault, "Goal complete")
}

func TestAnotherExtensionsDialogCallsTheUser(t *testing.T) {
	for goal, says := range map[string]string{"x": "The goal needs you", "--time 1s x": "limit of 1s"} {
		t.Run(goal, func(t *testing.T) {
			w := newWorld(t, replies(do(bash("true"))), files{
				"~/.pi/agent/steering.json": notifyToFile,
				"~/.pi/agent/extensions/asker.ts": `export default (pi) =>
					pi.on("tool_call", async (_, ctx) => { await ctx.ui.confirm("May it run?", ""); });`,
			})
			s := w.start()
			s.send("/goal " + goal)
			s.untilNotice("dialog holds the run: May it run?")
			w.has(w.notified(1), says, "May it run?", "Objective: x")
		})
	}
}

func TestAGoalRunsInAPiWithNoAgentSession(t *testing.T) {
	w := newWorld(t, replies(do(complete()), say("done")), nil)
	const file, imported = "~/.pi/agent/extensions/pirules/compaction.ts", `import * as host from "`
	w.has(w.file(file), imported+"@earendil-works/pi-coding-agent")
	w.write(files{file: strings.Replace(w.file(file), imported+"@earendil-works/pi-coding-agent", imported+"node:os", 1)})
	w.has(w.print("/goal x").stderr, "Goal complete")
}
