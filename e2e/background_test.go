//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pirules/hook"
	"pirules/internal/git/gittest"
)

// streamingHost takes each verdict as soon as it is printed, as the bridge does, and leaves the process to go on.
type streamingHost struct {
	*sandbox
	git gittest.Repo
}

func newStreamingHost(t *testing.T) streamingHost {
	t.Parallel()
	h := streamingHost{sandbox: newSandbox(t, map[string]string{"a.txt": "a\n"})}
	h.git = gittest.Init(t, h.repo)
	h.git.Commit("first")
	h.write("notes.md", "mine\n")
	return h
}

func (h streamingHost) send(event string, payload obj) (verdict hook.Verdict) {
	h.Helper()
	payload["sessionId"], payload["streams"] = "s1", true
	text, _ := json.Marshal(payload)
	cmd := h.command(text, "hook", event)
	stdout, _ := cmd.StdoutPipe()
	h.must(cmd.Start())
	h.Cleanup(func() { cmd.Wait() })
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	h.must(json.Unmarshal(line, &verdict))
	return verdict
}

// holdGit makes git wait, until the function that it returns is called.
func (h streamingHost) holdGit() (release func()) {
	git, _ := exec.LookPath("git")
	held := h.path("~/held")
	h.write("~/held", "")
	script := fmt.Sprintf("#!/bin/sh\nwhile [ -e %q ]; do sleep 0.05; done\nexec %q \"$@\"\n", held, git)
	h.must(os.WriteFile(h.path("~/bin/git"), []byte(script), 0o755))
	h.env = append(h.env, "PATH="+filepath.Dir(h.path("~/bin/git"))+":"+os.Getenv("PATH"))
	release = func() { os.Remove(held) }
	h.Cleanup(release)
	return release
}

func scriptTurn() obj { return obj{"calls": []obj{bashCall("sh work.sh")}} }

func TestASlowCheckpointHoldsUpNoReadAndOtherCallsBriefly(t *testing.T) {
	h := newStreamingHost(t)
	defer h.holdGit()()
	h.expect(h.send("before_agent_start", obj{}), hook.Allow)
	for _, call := range []obj{fileCall("read", "a.txt"), bashCall("git log | head")} {
		if verdict := h.send("tool_call", call); len(verdict.Notices) > 0 {
			t.Errorf("%v has waited: %v", call, verdict.Notices)
		}
	}
	began := time.Now()
	h.expect(h.send("tool_call", bashCall("sh work.sh")), hook.Allow, "only the files that calls name are kept")
	if waited := time.Since(began); waited < 2*time.Second || waited > 4*time.Second {
		t.Errorf("a script has waited for %v", waited)
	}
	if verdict := h.send("tool_call", fileCall("edit", "notes.md")); len(verdict.Notices) > 0 {
		t.Errorf("it is said again: %v", verdict.Notices)
	}
	h.write("notes.md", "edited\n")
}

func TestTheNextCallWaitsForTheCheckpoint(t *testing.T) {
	h := newStreamingHost(t)
	time.AfterFunc(300*time.Millisecond, h.holdGit())
	h.send("before_agent_start", obj{})
	h.send("tool_call", bashCall("sh work.sh"))
	h.must(os.Remove(h.path("notes.md")))

	// A glance shows the loss, so the turn's end waits, and the model hears of it in its next request.
	verdict := h.send("turn_end", scriptTurn())
	h.expect(verdict, hook.Inject, "older work: notes.md. To get it back: pirules restore", "puts it back")
	out, err := h.command(nil, "restore", "last").CombinedOutput()
	if text, _ := os.ReadFile(h.path("notes.md")); string(text) != "mine\n" {
		t.Errorf("%v: %s", err, out)
	}
}

func TestALossThatIsFoundAfterTheVerdictIsStillTold(t *testing.T) {
	h := newStreamingHost(t)
	h.write("a.txt", "idea\n")
	h.git.Git("stash", "push", "--message", "idea")
	h.send("before_agent_start", obj{})
	h.send("tool_call", bashCall("sh work.sh"))
	h.git.Git("stash", "drop")
	release := h.holdGit()
	h.expect(h.send("turn_end", scriptTurn()), hook.Allow)
	h.send("turn_end", obj{"calls": []obj{}})

	time.AfterFunc(200*time.Millisecond, release)
	h.expect(h.send("agent_settled", obj{}), hook.Allow, `older work: the stash \"On main: idea\"`)
	next := h.send("before_agent_start", obj{})
	if !strings.Contains(content(next), "On main: idea") || len(next.Notices) > 0 {
		t.Errorf("the model is told %q, and the user %v", content(next), next.Notices)
	}
}

func TestATurnThatOnlyViewsTakesNoCheckpoint(t *testing.T) {
	h := newStreamingHost(t)
	h.hook("before_agent_start", obj{})
	defer h.holdGit()()
	calls := []obj{fileCall("read", "a.txt"), bashCall("git status && cat a.txt | wc -l")}
	h.hook("tool_call", calls[1])
	// This host waits for the process, which would give up on git and say so.
	if verdict := h.hook("turn_end", obj{"calls": calls}); len(verdict.Notices) > 0 {
		t.Error(verdict.Notices)
	}
}

// The null device takes what is written to it, but cannot be flushed.
func TestTheCopyForADeleteIsFlushed(t *testing.T) {
	h := newStreamingHost(t)
	h.hook("before_agent_start", obj{})
	logs, _ := filepath.Glob(filepath.Join(h.store().CheckpointsDir(), "*.log"))
	h.must(os.Remove(logs[0]))
	h.must(os.Symlink(os.DevNull, logs[0]))
	if verdict := h.hook("tool_call", fileCall("edit", "notes.md")); verdict.Decision != hook.Allow || len(verdict.Notices) > 0 {
		t.Errorf("an edit waits for the drive: %+v", verdict)
	}
	h.expect(h.hook("tool_call", bashCall("rm notes.md")), hook.Block, "no copy can be kept: sync")
}
