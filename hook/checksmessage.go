package hook

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/steering/checks"
)

// This file words what the model and the user are told about checks.

const (
	// maxListedFiles and maxQuotedFailures bound one message. Each failure holds up to 4 KB of output.
	maxListedFiles    = 50
	maxQuotedFailures = 5
	// noticeLines is how much of a failure's output the user sees.
	noticeLines = 10

	fixTheCause = "Fix the cause in your changes, and do not weaken or bypass a check. " +
		"If the cause lies outside your task, tell the user."
)

// sendBack is the outcome that continues a run whose checks fail.
func sendBack(failures []*checks.Failure, retry int) Outcome {
	out := tellFailures(failures, fmt.Sprintf(" (try %d of %d)", retry, checks.MaxRetries),
		fmt.Sprintf("The project's checks must pass before you stop, and will run again when you do. "+
			"This is try %d of %d. %s", retry, checks.MaxRetries, fixTheCause))
	out.Decision = Continue
	return out
}

// tellEditFailures tells the model of the checks that its last turn has made fail.
// Of a check that cannot start, or could not look at the files, it tells the user.
func tellEditFailures(round checks.Round, memory *checks.Memory) Outcome {
	var ran, unstartable []checks.Check
	for _, result := range round.Results {
		if result.CannotStart {
			unstartable = append(unstartable, result.Check)
		} else {
			ran = append(ran, result.Check)
		}
	}
	out := reportChecks(memory, unstartable)
	failures := memory.Records.Failures(ran)
	for _, failure := range failures {
		failure.Retry = true
	}
	if len(failures) > 0 {
		const opening = "One of the project's checks fails after your last edits, and must pass before you stop. "
		out.Add(tellFailures(failures, "", opening+fixTheCause))
	}
	return out
}

func tellFailures(failures []*checks.Failure, note, opening string) Outcome {
	var names []string
	paragraphs := []string{opening}
	for i, failure := range failures {
		names = append(names, failure.Name)
		paragraph := fmt.Sprintf("The check %s %s.", failure.Name, failure.Cause)
		if i < maxQuotedFailures {
			paragraph += "\n" + diag.Quoted("check", failure.Run)
			if strings.Contains(failure.Run, checks.Placeholder) {
				paragraph += "\n" + quoteFiles(failure.Files.Existing())
			}
			paragraph += "\n" + diag.Quoted("output", failure.Output)
		}
		paragraphs = append(paragraphs, paragraph)
	}
	return tell("Check failed: "+strings.Join(names, ", ")+note, strings.Join(paragraphs, "\n\n"))
}

// tellRewrites tells the model which files the checks have changed since it was last told.
func tellRewrites(memory *checks.Memory) Outcome {
	var out Outcome
	for _, rewrite := range memory.Rewrites {
		text := fmt.Sprintf("The project's check %s has changed these files. Read one again before you edit it.\n%s",
			rewrite.Name, quoteFiles(rewrite.Files))
		out.Add(tell(rewriteSummary(rewrite), text))
	}
	memory.Rewrites = nil
	return out
}

func rewriteSummary(rewrite checks.Rewrite) string {
	const named = 3
	return fmt.Sprintf("The check %s rewrote %s", rewrite.Name, strings.Join(someOf(rewrite.Files, named), ", "))
}

func quoteFiles(files []string) string {
	return diag.Quoted("files", strings.Join(someOf(files, maxListedFiles), "\n"))
}

// someOf returns the first names, each on one line, and then a count of the rest.
func someOf(names []string, limit int) []string {
	var shown []string
	for _, name := range names[:min(len(names), limit)] {
		shown = append(shown, diag.OneLine(name))
	}
	if len(names) > limit {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-limit))
	}
	return shown
}

// failureNotice tells the user of a failure that stands.
func failureNotice(failure *checks.Failure) string {
	opening := fmt.Sprintf("The check %s still fails: it %s.", failure.Name, failure.Cause)
	next := "Run `pirules check` to see it all"
	if failure.CannotStart {
		opening = fmt.Sprintf("The check %s cannot start, so the changes are not checked: it %s.",
			failure.Name, failure.Cause)
		next = "Install the program or correct the check's \"run\""
	}
	lines := []string{opening}
	output := slices.Collect(strings.Lines(failure.Output))
	for _, line := range output[max(0, len(output)-noticeLines):] {
		lines = append(lines, strings.TrimRight("  "+diag.Clip(line, 200), " \r\n"))
	}
	lines = append(lines, fmt.Sprintf("%s, or switch it off for this session with /guards off %s.", next, failure.Name))
	return strings.Join(lines, "\n")
}

func warnIfBlind(memory *checks.Memory) Outcome {
	if memory.Blind == "" {
		return Outcome{}
	}
	return warnOnce("The checks have not run, because pirules cannot tell which files have changed: %s. %s",
		memory.Blind, checks.ScanAdvice)
}
