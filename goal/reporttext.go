package goal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file words a report for the user.

// Length is how much of a report is shown.
type Length int

// The lengths.
const (
	NoReport Length = iota
	Brief
	Full
)

const (
	// shownInBrief is how many overrides, and how many files of a role, a brief report names.
	shownInBrief = 5
	stampLayout  = "Jan 2 15:04:05"
)

// Outcome returns the goal's status in a word or two.
func (r *Report) Outcome() string {
	if r.Dropped != "" {
		return string(r.Dropped)
	}
	return r.Goal.Status.label()
}

// Headline returns the outcome, and the reason for it.
func (r *Report) Headline() string {
	switch {
	case r.Dropped != "":
		return sentence("Goal "+r.Outcome(), "")
	case r.IsLeftBehind():
		return sentence("Goal left behind by its Pi", r.Goal.Reason)
	}
	return sentence("Goal "+r.Outcome(), r.Goal.Reason)
}

// Text returns the report without its headline.
func (r *Report) Text(length Length) string {
	lines := r.summary(length)
	if length == Full {
		lines = slices.Concat(lines,
			section("History", r.eventLines()),
			section("Runs of checks", r.checkRunLines()),
			section("Commits", r.commitLines()),
			section("Files changed", r.fileLines()),
			section("Guards", r.guardLines()))
	}
	for i, line := range lines {
		lines[i] = diag.OneLine(line)
	}
	return strings.Join(lines, "\n")
}

func (r *Report) summary(length Length) []string {
	return slices.Concat(
		r.Goal.doubts(),
		[]string{"Objective: " + r.Goal.shortObjective(), "Spent: " + r.Goal.spend(", ")},
		r.checksSummary(),
		r.Goal.reviewLine(),
		r.stopsLine(length),
		r.workLines(),
		r.guardsSummary(),
		r.lastWordsLine())
}

func (r *Report) lastWordsLine() []string {
	quoted := "“" + r.LastWords + "”"
	inHeadline := r.Dropped == "" && strings.HasSuffix(r.Goal.Reason, quoted)
	if r.LastWords == "" || inHeadline {
		return nil
	}
	return []string{"Last words: " + quoted}
}

// doubts says why the checks prove less than they seem to.
func (g *Goal) doubts() []string {
	var lines []string
	for _, sentence := range g.Unchecked {
		lines = append(lines, "Not checked: "+sentence)
	}
	if len(g.Weakened) == 0 {
		return lines
	}
	return append(lines,
		"Tests were weakened: "+strings.Join(g.Weakened, ", "),
		"The model's reason: "+cmp.Or(g.WeakenedReason, "it gave none"))
}

func (r *Report) checksSummary() []string {
	var lines []string
	for _, history := range r.Checks {
		lines = append(lines, fmt.Sprintf("Check: %s (%s)", history.label(), history.summary()))
	}
	for _, command := range r.Goal.Checks {
		if r.history("", command) == nil {
			lines = append(lines, fmt.Sprintf("Check: %s (not run)", command))
		}
	}
	return lines
}

func (h CheckHistory) label() string { return cmp.Or(h.Name, h.Command) }

func (h CheckHistory) summary() string {
	if len(h.Runs) == 0 {
		return "not run"
	}
	last := h.Runs[len(h.Runs)-1].result()
	runs := h.Passes + h.Failures
	if runs == 1 {
		return last
	}
	return fmt.Sprintf("%d of %d runs failed, and the last %s", h.Failures, runs, last)
}

func (e Event) result() string {
	if e.Text == "" {
		return "passed"
	}
	return e.Text
}

func (r *Report) stopsLine(length Length) []string {
	var parts []string
	waits := r.Counts[EventKind(Waiting)]
	if waits > 0 {
		parts = append(parts, diag.Count(waits, "wait"))
	}
	pauses := r.Counts[EventKind(Paused)] + r.Counts[EventKind(BudgetLimited)]
	if pauses > 0 {
		parts = append(parts, diag.Count(pauses, "pause"))
	}
	if parts == nil {
		return nil
	}
	line := "Stops: " + strings.Join(parts, ", ")
	if length == Brief {
		line += " (/goal log gives the reasons)"
	}
	return []string{line}
}

func (r *Report) workLines() []string {
	work := r.Work
	files := diag.Count(work.FileCount, "file")
	line := fmt.Sprintf("Work: %s, %s changed", diag.Count(work.CommitCount, "commit"), files)
	if work.Unknown != "" {
		line = fmt.Sprintf("Work: at least %s changed (%s)", files, work.Unknown)
	}
	return slices.Concat([]string{line},
		work.pointOut(NamedByCheck, "Files that a check names were changed: "),
		work.pointOut(Test, "Tests were changed: "))
}

func (w Work) pointOut(role Role, lead string) []string {
	var names []string
	for _, file := range w.Files {
		if file.Role == role {
			names = append(names, file.String())
		}
	}
	if names == nil {
		return nil
	}
	if len(names) > shownInBrief {
		names = append(names[:shownInBrief], "and more")
	}
	return []string{lead + strings.Join(names, ", ")}
}

func (f File) String() string {
	if f.Deleted {
		return f.Path + " (deleted)"
	}
	return f.Path
}

func (r *Report) guardsSummary() []string {
	var counts []string
	for _, decision := range slices.Sorted(maps.Keys(r.Work.GuardCounts)) {
		count := r.Work.GuardCounts[decision]
		if decision == "block" || decision == "override" {
			counts = append(counts, diag.Count(count, decision))
		} else {
			counts = append(counts, fmt.Sprint(count, " ", decision))
		}
	}
	if counts == nil {
		return nil
	}
	var overrides []string
	for _, event := range r.Work.Guards {
		if event.Decision == "override" {
			overrides = append(overrides, fmt.Sprintf("Override of %s: %s", event.Guard, event.Reason))
		}
	}
	return append([]string{"Guards: " + strings.Join(counts, ", ")}, keepLast(overrides, shownInBrief)...)
}

func section(title string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return append([]string{"", title}, lines...)
}

func stamped(moment time.Time, text, reason string) string {
	if reason != "" {
		text += ": " + reason
	}
	return moment.Local().Format(stampLayout) + "  " + text
}

// leftOut returns the line that ends a list which is shorter than its count, if it is.
func leftOut(count, listed int) []string {
	if count <= listed {
		return nil
	}
	return []string{fmt.Sprintf("(%d more are not listed)", count-listed)}
}

func (k EventKind) label() string {
	switch k {
	case CheckAdded:
		return "check added"
	case ChecksDropped:
		return "checks dropped"
	case TakenBack:
		return "completion taken back"
	}
	return Status(k).label()
}

func (r *Report) eventLines() []string {
	total := 0
	for _, count := range r.Counts {
		total += count
	}
	lines := leftOut(total, len(r.Events))
	for _, event := range r.Events {
		lines = append(lines, stamped(event.Time, event.Kind.label(), event.Text))
	}
	return lines
}

func (r *Report) checkRunLines() []string {
	var lines []string
	for _, history := range r.Checks {
		lines = append(lines, leftOut(history.Passes+history.Failures, len(history.Runs))...)
		for _, run := range history.Runs {
			lines = append(lines, stamped(run.Time, history.label(), run.result()))
		}
	}
	return lines
}

func (r *Report) commitLines() []string {
	lines := leftOut(r.Work.CommitCount, len(r.Work.Commits))
	for _, commit := range r.Work.Commits {
		lines = append(lines, commit.ID+"  "+commit.Subject)
	}
	return lines
}

func (r *Report) fileLines() []string {
	var lines []string
	for _, file := range r.Work.Files {
		lines = append(lines, file.String())
	}
	return append(lines, leftOut(r.Work.FileCount, len(r.Work.Files))...)
}

func (r *Report) guardLines() []string {
	var lines []string
	for _, event := range r.Work.Guards {
		text := fmt.Sprintf("%s, %s, %s", event.Decision, event.Guard, event.Subject)
		lines = append(lines, stamped(event.Time, text, event.Reason))
	}
	return lines
}
