//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// Only the system calls can show that a copy would outlast a loss of power.
func TestADeletesCopyIsOnTheDriveBeforeTheVerdict(t *testing.T) {
	a := newAgent(t)
	if exec.Command("strace", "-o", os.DevNull, "true").Run() != nil {
		t.Skip("strace cannot run here")
	}
	a.write("notes.md", "unsaved\n")
	a.prompt()

	payload := `{"sessionId": "s1", "toolName": "bash", "input": {"command": "rm notes.md"}}`
	call := a.command([]byte(payload), "hook", "tool_call")
	traced := exec.Command("strace", "-f", "-y", "-e", "trace=fsync,write", "-o", a.path("~/calls"), call.Path, "hook", "tool_call")
	traced.Dir, traced.Env, traced.Stdin = call.Dir, call.Env, call.Stdin
	a.must(traced.Run())

	calls, err := os.ReadFile(a.path("~/calls"))
	a.must(err)
	flushed := regexp.MustCompile(`(?s)fsync\(\d+<[^>]*/copies/[^>]*>.*write\(1<[^>]*>, "{\\"decision\\":\\"allow`)
	if !flushed.Match(calls) {
		t.Errorf("no copy was flushed before the verdict:\n%s", calls)
	}
}
