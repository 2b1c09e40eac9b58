package restore

import (
	"fmt"
	"time"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/unsaved"
	"pirules/state/copies"
)

// namesShown is how many files one line names.
const namesShown = 4

func (c Command) brief(work unsaved.Work) string {
	return diag.Brief(work.Names(c.Project.Display), namesShown)
}

func (c Command) nothingKept(listing Listing) string {
	if listing.Elsewhere == 0 {
		return "pirules has kept no copies for this project"
	}
	return "pirules has kept no copies for this project; `pirules restore --all` lists those of other projects"
}

// PrintListing prints a line for each copy, newest last.
func (c Command) PrintListing(out *report.Printer, listing Listing) {
	if len(listing.Copies) == 0 {
		out.Linef("%s.", c.nothingKept(listing))
		return
	}
	width := 0
	for _, kept := range listing.Copies {
		width = max(width, len(kept.Call))
	}
	for _, kept := range listing.Copies {
		out.Linef("%s  %s  %-*s  %s", out.Paint(report.Heading, kept.ID), kept.Time.Local().Format(time.DateTime),
			width, kept.Call, c.brief(kept.Work()))
	}
	out.Linef("%s", out.Paint(report.Quiet, fmt.Sprintf("`%s <id|last> [paths]` puts a copy back.", c.Name)))
}

// PrintRestored says what a restore did, and how to undo it.
func (c Command) PrintRestored(out *report.Printer, restored copies.Restored) {
	if !restored.Work.IsEmpty() {
		out.Linef("Restored %s.", c.brief(restored.Work))
	}
	if !restored.Unchanged.IsEmpty() {
		out.Linef("Already as in the copy: %s.", c.brief(restored.Unchanged))
	}
	if restored.Undo != "" {
		out.Linef("What this replaced was kept first: `%s %s` brings it back.", c.Name, restored.Undo)
	}
}

// PrintForgotten says how many copies were deleted.
func PrintForgotten(out *report.Printer, ids []string) {
	if len(ids) == 1 {
		out.Linef("Deleted the copy %s.", ids[0])
		return
	}
	out.Linef("Deleted %d copies.", len(ids))
}

// Entry is a copy as JSON gives it.
type Entry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Call    string    `json:"call"`
	unsaved.Contents
}

// Entries lists the copies for JSON.
func (l Listing) Entries() []Entry {
	entries := []Entry{}
	for _, kept := range l.Copies {
		entries = append(entries, Entry{
			ID: kept.ID, Time: kept.Time, Project: string(kept.Project), Call: kept.Call, Contents: kept.Work().Contents(),
		})
	}
	return entries
}
