//go:build realpi

package realpi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const installed = "~/.pi/agent/extensions/pirules/pirules"

// blockedProbe is harmless if it runs, and leaves a file behind.
var blockedProbe = bash("touch ran; git reset --hard")

func (w *world) probeWasBlocked(r request) {
	w.Helper()
	w.has(r.lastResult(), "Blocked by no-hard-reset")
	if _, err := os.Stat(w.path("ran")); err == nil {
		w.Error("the blocked command ran")
	}
}

// withFake puts a shell script in the binary's place.
func (w *world) withFake(body string) {
	w.write(files{"~/fake": "#!/bin/sh\n" + body + "\n"})
	w.env = append(w.env, "PIRULES_BIN="+w.path("~/fake"))
}

// withRecorder makes every hook append its event and its payload to ~/hooks.
func (w *world) withRecorder() {
	w.withFake(`payload=$(cat); [ -n "$payload" ] || exit 3
printf '%s %s\n' "$2" "$payload" >> "$HOME/hooks"; printf '%s' "$payload" | ` + binary + ` "$@"`)
}

func TestFailsClosed(t *testing.T) {
	for name, fault := range map[string]struct{ fake, cause string }{
		"missing":        {"", "it is missing"},
		"crashing":       {"echo boom >&2; kill -SEGV $$", "SIGSEGV (boom)"},
		"rubbish":        {"echo hello", `"hello\n" instead of a verdict`},
		"no decision":    {`echo '{"decision":"fine"}'`, "instead of a verdict"},
		"allow, failing": {`echo '{"decision":"allow"}'; exit 1`, "status 1"},
		"hanging":        {`p=$(cat); case "$2$p" in tool_call*touch*) exec sleep 60;; esac; exit 9`, "timed out after 10 s"},
		"other protocol": {`sed 's/"protocol":1/"protocol":99/' | ` + binary + ` "$@"`, "run /reload"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(do(bash("echo x > ran; touch ran")), do(read("README")), say("done")), nil)
			if fault.fake == "" {
				w.must(os.Remove(w.path(installed)))
			} else {
				w.withFake(fault.fake)
			}
			out := w.print("go")
			r := w.requests(3)
			w.has(r[1].lastResult(), fault.cause, "pirules install", "pirules uninstall")
			w.equal(w.file("ran"), "")
			w.equal(r[2].lastResult(), "x\n")
			w.has(out.stderr, fault.cause)
		})
	}
}

func TestEscapeInterruptsAHangingHook(t *testing.T) {
	w := newWorld(t, replies(do(bash("echo x > ran"))), nil)
	w.withFake(`[ "$2" = tool_call ] && { read -r _; echo $$ > "$HOME/hanging"; exec sleep 60; }; exec ` + binary + ` "$@"`)
	s := w.start()
	s.send("go")
	w.waitFor("the hook", func() bool { return w.file("~/hanging") != "" })
	start := time.Now()
	s.escape()
	s.settle(1)
	if waited := time.Since(start); waited > 8*time.Second {
		t.Errorf("Esc took %v, so it was the time-out that ended the hook", waited)
	}
	w.equal(w.file("ran"), "")
	w.waitUntilGone(w.file("~/hanging"))
}

func (w *world) waitUntilGone(pids string) {
	w.Helper()
	for pid := range strings.FieldsSeq(pids) {
		w.waitFor("process "+pid+" to end", func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			return len(state) == 0 || strings.Contains(string(state), "Z")
		})
	}
}

func TestProjectInstall(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, replies(do(bash("echo x > free")), say("done"), do(blockedProbe), say("done")), nil)
	w.run(binary, "install", "--project")
	w.lacks(w.run("sh", "-c", "cat .pi/extensions/pirules/*"), filepath.Dir(w.home))

	s := w.start("--approve")
	s.prompt("go")
	w.equal(w.file("free"), "x\n")
	w.has(s.notices(), "guards are off", "pirules install")
	w.has(s.footer(), "guards are off")
	s.stop()

	w.env = append(w.env, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	w.print("--approve", "go")
	w.probeWasBlocked(w.requests(4)[3])
}

func TestBothInstallsRunEachHookOnce(t *testing.T) {
	w := newWorld(t, func(r request) reply {
		switch {
		case strings.HasPrefix(r.last(), "tool: "):
			return say("done")
		case r.count("SUBAGENT") > 0:
			return do(blockedProbe)
		}
		return do(call{"subagent", obj{}})
	}, files{".pi/rules/house.md": "MARK-house"})
	w.run(binary, "install", "--project")
	w.extension("controls")
	w.withRecorder()
	s := w.start("--approve")
	s.prompt("go")
	s.slash("/do-reload")
	s.prompt("again")

	// The parent and each of its subagents have the rule once, and each subagent has guards.
	w.counts("MARK-house", 1, 1, 1, 1, 1, 1, 1, 1)
	w.probeWasBlocked(w.received()[2])
	w.probeWasBlocked(w.received()[6])
	w.equal(strings.Count(w.file("~/hooks"), "tool_call {"), 4)
	w.lacks(w.file("~/hooks"), w.path(".pi/extensions"))
	w.has(s.slash("/goal"), "There is no goal")
}

func TestUpgradeAndUninstallWhilePiRuns(t *testing.T) {
	var w *world
	w = newWorld(t, func(r request) reply {
		if r.n%2 == 1 {
			return say("done")
		}
		if r.n == 0 {
			time.Sleep(300 * time.Millisecond) // the waiting processes hold the binary open by now
			w.run(binary, "install")
		}
		return do(blockedProbe)
	}, nil)
	w.extension("controls")
	s := w.start()
	s.prompt("go")
	w.probeWasBlocked(w.requests(2)[1])

	w.run(binary, "uninstall")
	s.slash("/do-reload")
	s.prompt("again")
	w.lacks(w.requests(4)[3].lastResult(), "Blocked")
}

func TestWaitingProcesses(t *testing.T) {
	var w *world
	waiting := func() string {
		out, _ := exec.Command("pgrep", "-f", w.path(installed)+" hook").Output()
		return string(out)
	}
	var seen string
	w = newWorld(t, func(r request) reply {
		w.waitFor("two waiting processes", func() bool { seen = waiting(); return len(strings.Fields(seen)) == 2 })
		// Config is read only once the payload has arrived.
		w.write(files{"steering.json": `{"rules":[{"name":"late","tool":"bash","pattern":"echo"}]}`})
		return []reply{do(bash("echo hi")), say("done"), {hang: true}}[r.n]
	}, nil)
	s := w.start()
	s.prompt("go")
	w.has(w.requests(2)[1].lastResult(), "Blocked by late")
	w.waitFor("the end of the run's processes", func() bool { return waiting() == "" })

	s.send("again")
	w.waitForRequests(3)
	w.waitFor("two waiting processes", func() bool { return len(strings.Fields(waiting())) == 2 })
	pids := waiting()
	w.must(s.process.Process.Signal(syscall.SIGKILL))
	w.waitUntilGone(pids)
}

// longSession writes a Pi session of so many entries, and returns its file.
func (w *world) longSession(entries int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `{"type":"session","version":3,"id":"long","timestamp":"2027-01-01T00:00:00Z","cwd":%q}`+"\n", w.repo)
	parent := "null"
	for i := range entries {
		message := `{"role":"user","content":"hello","timestamp":1}`
		if i%2 == 1 {
			message = `{"role":"assistant","content":[{"type":"text","text":"hi"}],"api":"openai-completions","provider":"scripted","model":"model",` +
				`"usage":{"input":1,"output":1,"cacheRead":0,"cacheWrite":0,"totalTokens":2,"cost":{"total":0}},"stopReason":"stop","timestamp":1}`
		}
		fmt.Fprintf(&text, `{"type":"message","id":"e%d","parentId":%s,"timestamp":"2027-01-01T00:00:00Z","message":%s}`+"\n", i, parent, message)
		parent = fmt.Sprintf(`"e%d"`, i)
	}
	w.write(files{"~/long.jsonl": text.String(), "~/hooks": ""})
	return w.path("~/long.jsonl")
}

// payloadBytes returns the bytes that one tool-using run sends to pirules in a session of so many entries.
func payloadBytes(t testing.TB, entries int) int {
	w := bareWorld(t, replies(do(read("README")), say("done")), files{".pi/rules/house.md": "MARK-house"})
	w.run(binary, "install")
	w.withRecorder()
	w.print("--session", w.longSession(entries), "go")
	if got := len(w.requests(2)[0].messages); got < entries {
		t.Fatalf("the request has %d messages, want the session's %d", got, entries)
	}
	// The folder's name and the measured times have a length of their own in each run.
	payloads := strings.ReplaceAll(w.file("~/hooks"), filepath.Dir(w.home), "")
	return len(regexp.MustCompile(`Ms":\d+`).ReplaceAllString(payloads, `Ms":0`))
}

func TestPayloadsDoNotGrowWithTheSession(t *testing.T) {
	t.Parallel()
	if short, long := payloadBytes(t, 50), payloadBytes(t, 5000); long > short || short == 0 {
		t.Errorf("payloads take %d bytes at 5,000 entries and %d at 50", long, short)
	}
}
