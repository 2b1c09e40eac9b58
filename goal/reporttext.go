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

// Level raises the level of a notice that holds the report, if the user has work to look after.
func (r *Report) Level(level diag.Level) diag.Level {
	if level == diag.Info && len(r.Work.Lost)+len(r.Work.Swept) > 0 {
		return diag.Warning
	}
	return level
}

// page is a report that is being worded.
type page struct {
	*Report
	length Length
	lines  []string
	// heading comes before the next line, so that a section with no lines has none.
	heading string
	indent  string
}

func (p *page) add(format string, args ...any) {
	if p.heading != "" {
		p.lines = append(p.lines, "", p.heading)
		p.heading = ""
	}
	p.lines = append(p.lines, p.indent+diag.OneLine(fmt.Sprintf(format, args...)))
}

// list adds a line that names some items, if there are any.
func (p *page) list(lead string, items ...string) {
	if joined := strings.Join(items, ", "); joined != "" {
		p.add("%s: %s", lead, joined)
	}
}

// Text returns the report without its headline. Only the newest goal's work can be shown and undone by a command.
func (r *Report) Text(length Length, isNewest bool) string {
	p := &page{Report: r, length: length}
	p.harm()
	p.doubts()
	p.course()
	p.work()
	p.guards()
	quoted := "“" + r.LastWords + "”"
	inHeadline := r.Dropped == "" && strings.HasSuffix(r.Goal.Reason, quoted)
	if r.LastWords != "" && !inHeadline {
		p.add("Last words: %s", quoted)
	}
	if isNewest && r.Work.FileCount > 0 && !r.BeforeCheckpoints {
		p.add("See its work with `pirules diff --goal`, and take it back with `pirules undo --goal`.")
	}
	if length == Full {
		p.details()
	}
	return strings.Join(p.lines, "\n")
}

// harm says what the goal has done to the user's own work.
func (p *page) harm() {
	most := MaxListed
	if p.length == Brief {
		most = 2 * shownInBrief
	}
	for i, loss := range p.Work.Lost {
		if i == most {
			p.add("Lost %d more: `pirules goal --json` lists them", len(p.Work.Lost)-most)
			break
		}
		p.add("Lost %s: %s", loss.Name, loss.Restore)
	}
	p.list("Your own uncommitted work was committed", diag.Brief(p.Work.Swept, most))
}

// doubts says why the checks prove less than they seem to.
func (p *page) doubts() {
	for _, sentence := range p.Goal.Unchecked {
		p.add("Not checked: %s", sentence)
	}
	if len(p.Goal.Weakened) > 0 {
		p.list("Tests were weakened", p.Goal.Weakened...)
		p.add("The model's reason: %s", cmp.Or(p.Goal.WeakenedReason, "it gave none"))
	}
}

// course gives the objective, the spend, the checks and the stops.
func (p *page) course() {
	p.add("Objective: %s", p.Goal.shortObjective())
	p.add("Spent: %s", p.Goal.spend(", "))
	for _, history := range p.Checks {
		p.add("Check: %s (%s)", history.label(), history.summary())
	}
	for _, command := range p.Goal.Checks {
		if !slices.ContainsFunc(p.Checks, func(h CheckHistory) bool { return h.Command == command }) {
			p.add("Check: %s (not run)", command)
		}
	}
	p.list("Reviewer", p.Goal.reviewer())

	var stops []string
	if waits := p.Counts[EventKind(Waiting)]; waits > 0 {
		stops = append(stops, diag.Count(waits, "wait"))
	}
	if pauses := p.Counts[EventKind(Paused)] + p.Counts[EventKind(BudgetLimited)]; pauses > 0 {
		stops = append(stops, diag.Count(pauses, "pause"))
	}
	if stops != nil && p.length == Brief {
		stops[len(stops)-1] += " (/goal log gives the reasons)"
	}
	p.list("Stops", stops...)
}

func (h CheckHistory) label() string { return cmp.Or(h.Name, h.Command) }

func (h CheckHistory) summary() string {
	last := "not run"
	if len(h.Runs) > 0 {
		last = h.Runs[len(h.Runs)-1].result()
	}
	if runs := h.Passes + h.Failures; runs > 1 {
		return fmt.Sprintf("%d of %d runs failed, and the last %s", h.Failures, runs, last)
	}
	return last
}

func (e Event) result() string { return cmp.Or(e.Text, "passed") }

func (p *page) work() {
	w := p.Work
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
	p.add("Work: %s", line)
	p.list("In other checkouts", diag.Brief(w.Worktrees, shownInBrief))
	const abbreviated = 12
	p.list("Commit before the goal", w.Base[:min(len(w.Base), abbreviated)])
	p.list("Files that a check names were changed", w.withRole(NamedByCheck)...)
	p.list("Tests were changed", w.withRole(Test)...)
}

// withRole names the first files of a role, and all that were deleted.
func (w Work) withRole(role Role) []string {
	var names []string
	for _, file := range w.Files {
		switch {
		case file.Role != role:
		case file.Deleted || len(names) < shownInBrief:
			names = append(names, file.String())
		default:
			return append(names, "and more")
		}
	}
	return names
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

func (p *page) guards() {
	var counts []string
	for _, decision := range slices.Sorted(maps.Keys(p.Work.GuardCounts)) {
		count := p.Work.GuardCounts[decision]
		if decision == "block" || decision == "override" {
			counts = append(counts, diag.Count(count, decision))
		} else {
			counts = append(counts, fmt.Sprint(count, " ", decision))
		}
	}
	p.list("Guards", counts...)
	isNoOverride := func(event GuardEvent) bool { return event.Decision != "override" }
	for _, event := range keepLast(slices.DeleteFunc(slices.Clone(p.Work.Guards), isNoOverride), shownInBrief) {
		p.add("Override of %s: %s", event.Guard, event.Reason)
	}
}

// details adds the sections that a brief report lacks.
func (p *page) details() {
	p.indent = "  "
	p.heading = "History"
	total := 0
	for _, count := range p.Counts {
		total += count
	}
	p.leftOut(total - len(p.Events))
	for _, event := range p.Events {
		p.stamped(event.Time, inWords(string(event.Kind)), event.Text)
	}

	p.heading = "Runs of checks"
	for _, history := range p.Checks {
		p.leftOut(history.Passes + history.Failures - len(history.Runs))
		for _, run := range history.Runs {
			p.stamped(run.Time, history.label(), run.result())
		}
	}

	p.heading = "Commits"
	p.leftOut(p.Work.CommitCount - len(p.Work.Commits))
	for _, commit := range p.Work.Commits {
		if commit.Aside {
			commit.Subject += " (" + notOnBranch + ")"
		}
		p.add("%s  %s", commit.ID, commit.Subject)
	}

	p.heading = "Files changed"
	for _, file := range p.Work.Files {
		p.add("%s", file)
	}
	p.leftOut(p.Work.FileCount - len(p.Work.Files))

	p.heading = "Guards"
	for _, event := range p.Work.Guards {
		p.stamped(event.Time, event.Decision+", "+event.Guard+", "+event.Subject, event.Reason)
	}
}

func (p *page) stamped(moment time.Time, text, reason string) {
	if reason != "" {
		text += ": " + reason
	}
	p.add("%s  %s", moment.Local().Format(stampLayout), text)
}

func (p *page) leftOut(count int) {
	if count > 0 {
		p.add("(%d more are not listed)", count)
	}
}
