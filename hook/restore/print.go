package restore

import (
	"fmt"
	"time"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/unsaved"
	"pirules/state/checkpoint"
)

// namesShown is how many files one line names.
const namesShown = 4

func (c Command) brief(work unsaved.Work) string {
	return diag.Brief(work.Names(c.Project.Display), namesShown)
}

func (c Command) nothingLost() string {
	if c.Owner != "" {
		return fmt.Sprintf("this session has lost nothing; `%srestore` lists the project's copies", c.Prefix)
	}
	return "this project has lost nothing; `pirules restore --all` lists the copies of other projects"
}

// PrintRows prints a line for each copy.
func (c Command) PrintRows(out *report.Printer, rows []Row) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Call))
	}
	for _, row := range rows {
		names := c.brief(row.Work()) + row.since
		out.Linef("%s  %s  %-*s  %s", out.Paint(report.Heading, row.ID), row.Time.Local().Format(time.DateTime), width, row.Call, names)
	}
	hint := "`%[1]srestore <id> [paths]` puts a copy back, and `%[1]sdiff <id> [paths]` compares it first."
	if len(rows) == 0 {
		hint = "Nothing was lost here. `%[1]srestore --list <path>` shows a file's versions, " +
			"and `pirules restore --all` the copies of other projects."
	}
	out.Linef("%s", out.Paint(report.Quiet, fmt.Sprintf(hint, c.Prefix)))
}

// PrintRestored says what a restore did, and how to take it back.
func (c Command) PrintRestored(out *report.Printer, restored checkpoint.Restored) {
	if !restored.Work.IsEmpty() {
		out.Linef("Restored %s.", c.brief(restored.Work))
	}
	if !restored.Removed.IsEmpty() {
		out.Linef("Removed %s.", c.brief(restored.Removed))
	}
	if !restored.Unchanged.IsEmpty() {
		out.Linef("Already as in the copy: %s.", c.brief(restored.Unchanged))
	}
	if restored.Undo != "" {
		out.Linef("What this replaced was kept first: `%srestore %s` brings it back.", c.Prefix, restored.Undo)
	}
}

// PrintForgotten says how many copies were deleted.
func PrintForgotten(out *report.Printer, ids []string) {
	if len(ids) == 1 {
		out.Linef("Deleted 1 copy.")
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
	Current bool      `json:"current,omitempty"`
	unsaved.Contents
}

// Entries lists copies for JSON.
func Entries(rows []Row) []Entry {
	entries := []Entry{}
	for _, row := range rows {
		entries = append(entries, Entry{row.ID, row.Time, string(row.Project), row.Call, row.IsCurrent, row.Work().Contents()})
	}
	return entries
}
