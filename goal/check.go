package goal

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	// CheckTimeout bounds each check.
	CheckTimeout = 10 * time.Minute
	keptOutput   = 4 << 10
)

// Failure is a check that did not succeed.
type Failure struct {
	Command string
	Cause   string // completes "a check ..."
	Output  string // the end of what it printed
}

// RunChecks runs commands in dir, in order, and returns the first failure or nil.
// A check's whole process group is killed when it ends, times out, or ctx is cancelled.
func RunChecks(ctx context.Context, dir string, commands []string, timeout time.Duration) *Failure {
	for _, command := range commands {
		if failure := runCheck(ctx, dir, command, timeout); failure != nil {
			return failure
		}
	}
	return nil
}

func runCheck(ctx context.Context, dir, command string, timeout time.Duration) *Failure {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output tail
	process := shellCommand(ctx, command)
	process.Dir, process.Stdout, process.Stderr = dir, &output, &output
	process.Cancel = func() error { return killGroup(process.Process) }
	// What a check leaves in the background may hold its output open.
	process.WaitDelay = time.Second
	err := process.Run()
	if process.Process != nil {
		_ = killGroup(process.Process) // usually nothing is left to kill
	}
	failure := &Failure{Command: command, Output: strings.TrimSpace(withoutColours(strings.ToValidUTF8(string(output), "")))}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Cause = "timed out after " + showDuration(timeout.Seconds())
	case ctx.Err() != nil:
		failure.Cause = "was interrupted"
	case exited && exit.Exited():
		failure.Cause = fmt.Sprintf("failed with exit code %d", exit.ExitCode())
	default:
		failure.Cause = fmt.Sprintf("could not run to its end (%v)", err)
	}
	return failure
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-keptOutput):]
	return len(data), nil
}
