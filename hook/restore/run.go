package restore

import (
	"errors"
	"fmt"
	"time"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/unsaved"
	"pirules/state/checkpoint"
)

// This file carries out each form of restore. Each prints what it has done, and also returns that for JSON.

const (
	// namesShown is how many files one line names.
	namesShown = 4
	// listedInPi is how many of the newest copies /restore lists.
	listedInPi = 20
)

func (c Command) brief(work unsaved.Work) string {
	return diag.Brief(work.Names(c.Project.Display), namesShown)
}

func (c Command) isInPi() bool { return c.Prefix == "/" }

// Entry is a listed copy.
type Entry struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	Call    string    `json:"call"`
	Current bool      `json:"current,omitempty"`
	unsaved.Contents
}

// List lists the versions of some paths or, with none, what was lost.
func (c Command) List(out *report.Printer, typed []string) ([]Entry, error) {
	rows, err := c.rows(typed)
	if err != nil && len(rows) == 0 {
		return nil, err
	}
	if err != nil {
		out.Linef("%s", out.Paint(report.Doubt, "Some copies are missing here: "+err.Error()+"."))
	}
	if older := len(rows) - listedInPi; older > 0 && c.isInPi() {
		out.Linef("%d older copies are left out; `pirules restore` lists them.", older)
		rows = rows[older:]
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Call))
	}
	entries := []Entry{}
	for _, row := range rows {
		out.Linef("%s  %s  %-*s  %s", out.Paint(report.Heading, row.ID), row.Time.Local().Format(time.DateTime),
			width, row.Call, c.brief(row.Work())+row.since)
		entries = append(entries, Entry{row.ID, row.Time, string(row.Project), row.Call, row.IsCurrent, row.Work().Contents()})
	}
	hint := "`%[1]srestore <id> [paths]` puts a copy back, and `%[1]sdiff <id> [paths]` compares it first."
	if len(rows) == 0 {
		hint = "Nothing was lost here. `%[1]srestore --list <path>` shows a file's versions, " +
			"and `pirules restore --all` the copies of other projects."
	}
	out.Linef("%s", out.Paint(report.Quiet, fmt.Sprintf(hint, c.Prefix)))
	return entries, nil
}

// Result is what a restore did.
type Result struct {
	Restored  unsaved.Contents `json:"restored"`
	Unchanged unsaved.Contents `json:"unchanged"`
	Removed   []string         `json:"removed,omitempty"`
	Undo      string           `json:"undo,omitempty"`
}

// Restore puts back a copy, given its id or "last" and perhaps some paths in it, or else each of some paths.
func (c Command) Restore(out *report.Printer, args []string) (Result, error) {
	kept, err := c.named(args)
	if errors.Is(err, errNoID) {
		kept, err = c.newestOf(args)
	}
	if err != nil {
		return Result{}, err
	}
	c.Home = string(kept.Project)
	return c.putBack(out, "restore", checkpoint.Request{Targets: kept.Targets(), Copy: kept})
}

// putBack says what it has done after a failure too, since a part may be back.
func (c Command) putBack(out *report.Printer, name string, request checkpoint.Request) (Result, error) {
	request.Command = c.Prefix + name
	if c.IsAgent {
		request.By = c.Owner
	}
	done, err := c.Session.Restore(request)
	if !done.Work.IsEmpty() {
		out.Linef("Restored %s.", c.brief(done.Work))
	}
	if !done.Removed.IsEmpty() {
		out.Linef("Removed %s.", c.brief(done.Removed))
	}
	if !done.Unchanged.IsEmpty() {
		out.Linef("Already as in the copy: %s.", c.brief(done.Unchanged))
	}
	if done.Undo != "" {
		out.Linef("What this replaced was kept first: `%srestore %s` brings it back.", c.Prefix, done.Undo)
	}
	if err == nil && !done.Missing.IsEmpty() {
		err = fmt.Errorf("there is no copy of %s", c.brief(done.Missing))
	}
	return Result{done.Work.Contents(), done.Unchanged.Contents(), done.Removed.Files, done.Undo}, err
}

// Forget deletes the copies with these ids, or with no id all of the project's. It returns the ids of those listed.
func (c Command) Forget(out *report.Printer, typed []string) (listed []string, err error) {
	if len(typed) == 0 {
		listed, err = c.forgetAll()
	} else {
		listed, err = c.forget(typed)
	}
	if err == nil && len(listed) == 1 {
		out.Linef("Deleted 1 copy.")
	} else if err == nil {
		out.Linef("Deleted %d copies.", len(listed))
	}
	return listed, err
}
