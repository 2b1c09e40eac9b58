package goal

import (
	"context"
	"time"

	"pirules/internal/proc"
)

// CheckTimeout bounds each check.
const CheckTimeout = 10 * time.Minute

// Failure is a check that did not succeed.
type Failure struct {
	Command string
	proc.Result
}

// RunChecks runs commands in dir, in order, and returns the first failure or nil.
func RunChecks(ctx context.Context, dir string, commands []string, timeout time.Duration) *Failure {
	for _, command := range commands {
		result := proc.Run(ctx, proc.Job{Dir: dir, Command: command, Timeout: timeout})
		if !result.Passed() {
			return &Failure{Command: command, Result: result}
		}
	}
	return nil
}
