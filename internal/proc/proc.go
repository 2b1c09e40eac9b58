// Package proc runs a user's command in the agent's own shell, and leaves none of its processes behind.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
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
	process := exec.CommandContext(limited, job.program(), job.arguments()...)
	process.Dir = job.Dir
	process.Env = job.environment(process.Environ())
	if job.Input != "" {
		process.Stdin = strings.NewReader(job.Input)
	}
	process.Stdout = &output
	process.Stderr = &output
	process.WaitDelay = outputWait
	process.Cancel = func() error { return killTree(process.Process) }
	isolate(process)

	err := process.Run()
	if process.Process != nil {
		killLeftovers(process.Process)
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

func (s Shell) program() string {
	if s.Path != "" {
		return s.Path
	}
	bash, err := exec.LookPath("bash")
	if err != nil {
		return "sh"
	}
	return bash
}

func (j Job) arguments() []string {
	script := j.Command
	if j.Prefix != "" {
		script = j.Prefix + "\n" + script
	}
	var arguments []string
	arguments = append(arguments, j.Shell.Args...)
	if len(arguments) == 0 {
		arguments = append(arguments, "-c")
	}
	// The word after the script becomes $0, and the rest become "$@".
	arguments = append(arguments, script, j.program())
	return append(arguments, j.Args...)
}

func (s Shell) environment(inherited []string) []string {
	if s.BinDir == "" {
		return inherited
	}
	folders := []string{s.BinDir}
	path := os.Getenv("PATH")
	if path != "" {
		folders = append(folders, path)
	}
	// Of two values for one name, os/exec keeps the later.
	return append(inherited, "PATH="+strings.Join(folders, string(os.PathListSeparator)))
}
