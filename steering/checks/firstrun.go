package checks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file holds the first run of a goal's checks, which tells the user what they prove while the user is there.

// firstRunLimit is how long all of them may take together.
const firstRunLimit = 30 * time.Second

// runFirst tries each check that needs no changed files. Its results are not recorded.
func (r Runner) runFirst(order Order) Round {
	round := Round{Order: order}
	deadline := time.Now().Add(firstRunLimit)
	for _, check := range order.Checks {
		left := time.Until(deadline)
		if check.takesFiles || left <= 0 {
			continue
		}
		hurried := check
		hurried.Timeout = min(check.Timeout, left)
		result := r.execute(hurried, nil)
		round.Interrupted = result.Interrupted
		ranOutOfTime := !result.Passed() && time.Now().After(deadline)
		if result.Interrupted || ranOutOfTime {
			break
		}
		round.Results = append(round.Results, Result{Check: check, Result: result, CannotStart: cannotStart(result, nil)})
	}
	return round
}

// tellFirstRun tells the user how each check has come out, and gives the model the output of those that fail.
func tellFirstRun(round Round) Step {
	var step Step
	var lines []string
	var failures []*Failure
	for _, check := range round.Checks {
		i := slices.IndexFunc(round.Results, func(result Result) bool { return result.Check.ID() == check.ID() })
		if check.takesFiles {
			continue
		}
		var finding string
		switch {
		case i < 0:
			finding = fmt.Sprintf("was not tried to its end: a first run gets %s.", diag.Duration(firstRunLimit))
		case round.Results[i].Passed():
			finding = "already passes, so it proves little."
		case round.Results[i].CannotStart:
			finding = "cannot start, and the goal cannot complete until it does:\n" + lastLines(round.Results[i].Output)
		default:
			finding = fmt.Sprintf("already fails, so the goal must fix it: it %s.", round.Results[i].Cause)
		}
		lines = append(lines, fmt.Sprintf("The check %s %s", check.label(), finding))
		if i >= 0 && !round.Results[i].Passed() {
			failures = append(failures, round.Results[i].failure())
		}
	}
	if round.Interrupted || lines == nil {
		return step
	}
	step.notify(diag.Warning, strings.Join(lines, "\n"))
	if failures != nil {
		step.tellFailures(failures, " before any work", "The goal's checks were run before you began. "+
			"It cannot complete while these fail. Do not weaken or bypass a check.")
	}
	return step
}
