package checks

import (
	"fmt"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file holds the first run of a goal's checks, which tells the user what they prove while the user is there.

const (
	// firstRunLimit is how long all of them may take together, and untried the cause of one that it cuts off.
	firstRunLimit = 30 * time.Second
	untried       = "was not tried to its end: a first run gets 30s"
)

// runFirst tries each check, and records nothing.
func (r *Round) runFirst() {
	deadline := time.Now().Add(firstRunLimit)
	// The checkpoint of the goal's start may be under way, and must see the files before any check has run.
	_, _ = r.runner.WorkSince(time.Now()) // a later round reports a look that fails
	for _, check := range r.Checks {
		check.Timeout = max(min(check.Timeout, time.Until(deadline)), time.Nanosecond) // 0 would be no limit
		result := r.execute(check, nil)
		if r.Interrupted {
			r.Results = nil
			return
		}
		if result.Fails() && time.Now().After(deadline) {
			result.Cause = untried
		}
		r.Results = append(r.Results, result)
	}
}

// tellFirstRun tells the user how each check has come out, and gives the model the output of those that fail.
func tellFirstRun(results []Result) (step Step) {
	var lines []string
	var failures []*Record
	for _, result := range results {
		finding := fmt.Sprintf("already fails, so the goal must fix it: it %s.", result.Cause)
		switch {
		case !result.Fails():
			finding = "already passes, so it proves little."
		case result.Cause == untried:
			finding = untried + "."
		case result.CannotStart:
			finding = "cannot start, and the goal cannot complete until it does:\n" + lastLines(result.Output)
			fallthrough
		default:
			failures = append(failures, &Record{Result: result})
		}
		lines = append(lines, fmt.Sprintf("The check %s %s", result.Label(), finding))
	}
	if lines != nil {
		step.notify(diag.Warning, strings.Join(lines, "\n"))
	}
	step.tellFailures(failures, " before any work", "The goal's checks were run before you began. "+
		"It cannot complete while these fail. Do not weaken or bypass a check.")
	return step
}
