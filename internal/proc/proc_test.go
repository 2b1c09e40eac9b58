//go:build unix

package proc

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestResults(t *testing.T) {
	bin := t.TempDir()
	os.WriteFile(filepath.Join(bin, "only-here"), []byte("#!/bin/sh\necho found\n"), 0o755)
	for name, c := range map[string]struct {
		job           Job
		cause, output string
	}{
		"a pass":       {Job{Command: "echo out; echo err >&2"}, "", "out\nerr"},
		"a failure":    {Job{Command: `printf '\033[31mred\033[0m'; exit 3`}, "failed with exit code 3", "red"},
		"a signal":     {Job{Command: "kill -9 $$"}, "could not run to its end (signal: killed)", ""},
		"no input":     {Job{Command: "cat"}, "", ""},
		"a time-out":   {Job{Command: "sleep 300", Timeout: 50 * time.Millisecond}, "timed out after 50ms", ""},
		"a prefix":     {Job{Shell: Shell{Prefix: "A=1 # note"}, Command: "echo $A"}, "", "1"},
		"a bin folder": {Job{Shell: Shell{BinDir: bin}, Command: "only-here | cat"}, "", "found"},
		"another shell": {
			Job{Shell: Shell{Path: "/bin/sh", Args: []string{"-e", "-c"}}, Command: "echo $0; false; echo on"},
			"failed with exit code 1", "/bin/sh",
		},
		"arguments stay whole": {
			Job{Command: `printf '[%s]' "$@"`, Args: []string{"a b", "$(echo c)", "*"}}, "", "[a b][$(echo c)][*]",
		},
		"long output": {Job{Command: "printf 'é%.0s' $(seq 9000); printf x"}, "", strings.Repeat("é", 2047) + "x"},
	} {
		got := Run(t.Context(), c.job)
		if got.Cause != c.cause || got.Output != c.output || got.Passed() != (c.cause == "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// Every process of a job inherits the writing end of a named pipe. The pipe ends when the last of them has.
func TestNoChildSurvives(t *testing.T) {
	const child = `sh -c 'echo up >&3; exec sleep 300'`
	for name, c := range map[string]struct {
		command string
		cancel  bool
	}{
		"in the background":     {child + " & wait", true},
		"under timeout":         {"timeout 300 " + child + "; true", true},
		"in another group":      {"set -m; " + child + " & wait", true},
		"an orphan":             {"set -m; (" + child + " &); sleep 300", true},
		"in another session":    {`perl -MPOSIX -e 'setsid; exec @ARGV' ` + child + " & wait", true},
		"left behind by a pass": {"set -m; echo up >&3; sleep 300 >/dev/null 2>&1 &", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			results := make(chan Result)
			go func() { results <- Run(ctx, Job{Dir: dir, Command: "exec 3>pipe; " + c.command}) }()

			pipe, _ := os.Open(filepath.Join(dir, "pipe"))
			defer pipe.Close()
			if _, err := pipe.Read(make([]byte, 3)); err != nil {
				t.Fatal(err)
			}
			if c.cancel {
				cancel()
			}
			if got := <-results; got.Interrupted != c.cancel {
				t.Errorf("got %+v", got)
			}
			pipe.SetReadDeadline(time.Now().Add(30 * time.Second))
			if _, err := pipe.Read(make([]byte, 1)); os.IsTimeout(err) {
				t.Error("a process is still running")
			}
		})
	}
}
