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
	notOnBranch  = "not on the current branch"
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

// Level raises the level of a notice that holds the report, if the user has work to look after.
func (r *Report) Level(level diag.Level) diag.Level {
	if level == diag.Info && r.Work.LostCount+r.Work.SweptCount > 0 {
		return diag.Warning
	}
	return level
}

// Text returns the report without its headline. Only the newest goal's work can be shown and undone by a command.
func (r *Report) Text(length Length, isNewest bool) string {
	lines := r.summary(length)
	if isNewest && r.Work.FileCount > 0 && !r.BeforeCheckpoints {
		lines = append(lines, "See its work with `pirules diff --goal`, and take it back with `pirules undo --goal`.")
	}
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
		r.Work.harmLines(length),
		r.Goal.doubts(),
		[]string{"Objective: " + r.Goal.shortObjective(), "Spent: " + r.Goal.spend(", ")},
		r.checksSummary(),
		r.Goal.reviewLine(),
		r.stopsLine(length),
		r.Work.summary(),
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

// harmLines says what the goal has done to the user's own work.
func (w Work) harmLines(length Length) []string {
	lost, swept := w.Lost, w.Swept
	if length == Brief {
		lost, swept = keepFirst(lost, 2*shownInBrief), keepFirst(swept, shownInBrief)
	}
	var lines []string
	for _, loss := range lost {
		lines = append(lines, fmt.Sprintf("Lost %s: %s", loss.Name, loss.Restore))
	}
	if w.LostCount > len(lost) {
		lines = append(lines, fmt.Sprintf("Lost %d more: /goal log and `pirules restore` list them", w.LostCount-len(lost)))
	}
	if w.SweptCount == 0 {
		return lines
	}
	line := "Your own uncommitted work was committed: " + strings.Join(swept, ", ")
	if w.SweptCount > len(swept) {
		line += fmt.Sprintf(" and %d more", w.SweptCount-len(swept))
	}
	return append(lines, line)
}

func (w Work) summary() []string {
	commits := diag.Count(w.CommitCount, "commit")
	aside := len(slices.DeleteFunc(slices.Clone(w.Commits), func(commit Commit) bool { return !commit.Aside }))
	if aside > 0 {
		commits += fmt.Sprintf(" (%d %s)", aside, notOnBranch)
	}
	line := fmt.Sprintf("%s, %s changed", commits, diag.Count(w.FileCount, "file"))
	if w.Lines != (Lines{}) {
		line += fmt.Sprintf(", +%d -%d lines", w.Lines.Added, w.Lines.Removed)
	}
	if w.Unknown != "" {
		line = fmt.Sprintf("at least %s (%s)", line, w.Unknown)
	}
	lines := []string{"Work: " + line}
	if len(w.Worktrees) > 0 {
		lines = append(lines, "In other checkouts: "+diag.Brief(w.Worktrees, shownInBrief))
	}
	if w.Base != "" {
		const abbreviated = 12
		lines = append(lines, fmt.Sprintf("Commit before the goal: %.*s", abbreviated, w.Base))
	}
	return slices.Concat(lines,
		w.pointOut(NamedByCheck, "Files that a check names were changed: "),
		w.pointOut(Test, "Tests were changed: "))
}

// pointOut names the first files of a role, and all that were deleted.
func (w Work) pointOut(role Role, lead string) []string {
	var names []string
	for _, file := range w.Files {
		switch {
		case file.Role != role:
		case file.Deleted || len(names) < shownInBrief:
			names = append(names, file.String())
		default:
			return []string{lead + strings.Join(names, ", ") + ", and more"}
		}
	}
	if names == nil {
		return nil
	}
	return []string{lead + strings.Join(names, ", ")}
}

func (f File) String() string {
	text := f.Path
	if f.Deleted {
		text += " (deleted)"
	}
	if f.BetweenCalls {
		text += " (between the agent's calls)"
	}
	return text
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
		line := commit.ID + "  " + commit.Subject
		if commit.Aside {
			line += " (" + notOnBranch + ")"
		}
		lines = append(lines, line)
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
