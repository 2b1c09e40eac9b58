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

// runFirst tries each check that needs no changed files. Its results are not recorded.
func (r Runner) runFirst(order Order) Round {
	round := Round{Order: order}
	deadline := time.Now().Add(firstRunLimit)
	for _, check := range order.Checks {
		if check.takesFiles {
			continue
		}
		if round.Results == nil {
			// The checkpoint of the goal's start may be under way, and must see the files before any check has run.
			_, _ = r.WorkSince(time.Now()) // a later round reports a look that fails
		}
		check.Timeout = max(min(check.Timeout, time.Until(deadline)), time.Nanosecond) // 0 would be no limit
		ran := r.execute(check, nil)
		if ran.Interrupted {
			return Round{Order: order, Interrupted: true}
		}
		if !ran.Passed() && time.Now().After(deadline) {
			ran.Cause = untried
		}
		round.Results = append(round.Results, check.result(ran, nil))
	}
	return round
}

// tellFirstRun tells the user how each check has come out, and gives the model the output of those that fail.
func tellFirstRun(round Round) (step Step) {
	var lines []string
	var failures []*Failure
	for _, result := range round.Results {
		finding := fmt.Sprintf("already fails, so the goal must fix it: it %s.", result.Cause)
		switch {
		case result.Passed():
			finding = "already passes, so it proves little."
		case result.Cause == untried:
			finding = untried + "."
		case result.CannotStart:
			finding = "cannot start, and the goal cannot complete until it does:\n" + lastLines(result.Output)
			fallthrough
		default:
			failures = append(failures, &Failure{Result: result})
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
