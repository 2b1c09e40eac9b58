// Package proc runs a user's command in the agent's own shell, and leaves none of its processes behind.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// outputWait is how long to go on reading once the shell has ended.
// A process that it left in the background may hold the output open for ever.
const outputWait = time.Second

// Shell is how the agent runs commands. The zero value is bash, or sh where there is no bash.
type Shell struct {
	// Path is the program, as Pi resolves its setting shellPath.
	Path string `json:"path,omitempty"`
	// Args come between the program and the command. The default is -c.
	Args []string `json:"args,omitempty"`
	// Prefix is Pi's setting shellCommandPrefix, which runs on a line before the command.
	Prefix string `json:"prefix,omitempty"`
	// BinDir goes at the front of PATH. Pi keeps rg and fd there.
	BinDir string `json:"binDir,omitempty"`
}

// Job is one command to run.
type Job struct {
	Shell
	Dir     string
	Command string
	// Args become "$@", so they reach the command whole and are never read as shell text.
	Args []string
	// Input is what it reads on stdin.
	Input string
	// Timeout ends the job. Zero is no limit.
	Timeout time.Duration
	// KeepOutput is how many bytes of the output's end are kept. Zero is 4 KB.
	KeepOutput int
}

// Result is how a job ended.
type Result struct {
	// Cause completes "a check ...", as in "failed with exit code 2". It is "" for a job that passed.
	Cause string
	// Output is the end of stdout and stderr together, without colours.
	Output string
	// ExitCode is the status with which the command failed, or 0 if it passed or never exited.
	ExitCode int
	// Interrupted says that the caller cancelled the job, so that its failure says nothing about the work.
	Interrupted bool
}

// Passed reports whether the command exited with status 0.
func (r Result) Passed() bool { return r.Cause == "" }

// Run runs a job, and waits for it. When the job times out or ctx is cancelled, every process that
// it started is killed. When it ends by itself, only a daemon, which has left the job's session, lives on.
func Run(ctx context.Context, job Job) Result {
	limited := ctx
	if job.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, job.Timeout)
		defer cancel()
	}

	output := tail{limit: cmp.Or(job.KeepOutput, keptOutput)}
	process := job.process(limited)
	process.Stdout = &output
	process.Stderr = &output
	process.WaitDelay = outputWait
	process.Cancel = func() error { return killTree(process.Process) }
	isolate(process)

	err := process.Run()
	// Windows finds descendants only through a leader that is alive, and may have given its number to another program.
	if process.Process != nil && runtime.GOOS != "windows" {
		_ = killTree(process.Process) // elsewhere it never fails
	}

	result := Result{Output: output.text()}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		result.Cause = "was interrupted"
		result.Interrupted = true
	case limited.Err() != nil:
		result.Cause = "timed out after " + diag.Duration(job.Timeout)
	case ran && exit.Exited():
		result.ExitCode = exit.ExitCode()
		result.Cause = fmt.Sprintf("failed with exit code %d", result.ExitCode)
	default:
		result.Cause = fmt.Sprintf("could not run to its end (%v)", err)
	}
	return result
}

func (j Job) process(ctx context.Context) *exec.Cmd {
	if j.Path == "" {
		bash, _ := exec.LookPath("bash")
		j.Path = cmp.Or(bash, "sh")
	}
	if len(j.Shell.Args) == 0 {
		j.Shell.Args = []string{"-c"}
	}
	if j.Prefix != "" {
		j.Command = j.Prefix + "\n" + j.Command
	}
	// The word after the command becomes $0, and the rest become "$@".
	process := exec.CommandContext(ctx, j.Path, slices.Concat(j.Shell.Args, []string{j.Command, j.Path}, j.Args)...)
	process.Dir = j.Dir
	if j.BinDir != "" {
		folders := append([]string{j.BinDir}, filepath.SplitList(os.Getenv("PATH"))...)
		// Of two values for one name, os/exec keeps the later.
		process.Env = append(process.Environ(), "PATH="+strings.Join(folders, string(os.PathListSeparator)))
	}
	if j.Input != "" {
		process.Stdin = strings.NewReader(j.Input)
	}
	return process
}
