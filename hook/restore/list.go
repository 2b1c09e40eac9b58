package restore

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/hook/patch"
	"pirules/internal/tree"
	"pirules/state/checkpoint"
	"pirules/state/copies"
)

// This file picks from the log what a person would look for.

// Row is a copy, or the part of one that a list shows.
type Row struct {
	copies.Record
	// IsCurrent says that the files are now just as it has them.
	IsCurrent bool
	// since tells the versions of a file apart, by what has changed in it.
	since string
	// lostBy lists the owners who may have destroyed older work in it. It is empty if it is no loss.
	lostBy []string
}

func (r Row) hasContent() bool {
	return slices.ContainsFunc(r.Files, func(file copies.File) bool { return !file.Before.IsEmpty() })
}

// rows returns the versions of some paths or, with none, what was lost. The newest comes last.
// With an error, there may still be rows.
func (c Command) rows(typed []string) (rows []Row, err error) {
	records, err := c.records(c.AllProjects || len(typed) > 0)
	for _, path := range typed {
		versions := c.versionsIn(copiesIn(records), path)
		if len(versions) == 0 {
			return nil, cmp.Or(err, c.noVersion(path))
		}
		for _, version := range versions {
			added, removed := patch.Lines(c.compare(changesSince(version.Record)))
			if version.IsCurrent {
				version.since = " (as it is now)"
			} else if added+removed > 0 {
				version.since = fmt.Sprintf(" (since then +%d -%d)", added, removed)
			}
			rows = append(rows, version)
		}
	}
	if len(typed) == 0 {
		rows = c.rowsIn(records)
	}
	if c.AllProjects {
		slices.SortStableFunc(rows, func(a, b Row) int { return a.Time.Compare(b.Time) })
	}
	return rows, err
}

// copiesIn returns the layers of some records. Those of a look are named after the call that came before it.
func copiesIn(records []copies.Record) (all []copies.Record) {
	call := ""
	for _, record := range records {
		if record.Kind == copies.Call {
			call = cmp.Or(record.Call, call)
		}
		if record.Kind == copies.Look {
			record.Call, call = cmp.Or(call, "(no call)"), ""
		}
		all = append(all, record.Layers()...)
	}
	return all
}

// lister goes through a log. It counts the user's messages, since what is older, and what is told twice, goes by them.
type lister struct {
	store   copies.Store
	message int
	written map[string]int // by content, the message in answer to which an agent wrote it
	shown   map[shown]bool
}

type shown struct {
	sum     string
	message int
}

// rowsIn returns the copies that were announced, and what else the looks have found lost.
func (c Command) rowsIn(records []copies.Record) (rows []Row) {
	l := lister{store: c.Store(), written: map[string]int{}, shown: map[shown]bool{}}
	all := copiesIn(records)
	for _, kept := range all {
		l.count(kept)
		for _, sum := range kept.Sums() {
			l.shown[shown{sum, l.message}] = l.shown[shown{sum, l.message}] || kept.Told
		}
	}
	l.message = 0
	for _, kept := range all {
		l.count(kept)
		row := Row{Record: kept}
		switch {
		case kept.Kind == copies.Look:
			row = l.lostIn(kept)
		case !kept.Told:
			continue
		case !checkpoint.IsRestore(kept):
			row.lostBy = []string{kept.Owner}
		}
		if !row.Work().IsEmpty() {
			rows = append(rows, row)
		}
	}
	return rows
}

func (l *lister) count(record copies.Record) {
	if record.Kind == copies.Message {
		l.message++
	}
}

// lostIn returns the unsaved work that a look has found gone, and the user's own that an agent has written over.
func (l *lister) lostIn(look copies.Record) Row {
	row := Row{Record: look}
	lists := func(sum string, fate copies.Fate, isOverwritten bool) bool {
		isRestore := slices.Equal(fate.By, []string{""})
		if !fate.Gone && !isOverwritten || isRestore || l.shown[shown{sum, l.message}] || !l.store.Has(sum) {
			return false
		}
		if message, isAgents := l.written[sum]; fate.Gone && (!isAgents || message < l.message) {
			row.lostBy = append(row.lostBy, fate.By...)
		}
		return true
	}
	listed := map[string]bool{} // by database
	for _, file := range look.Files {
		_, isAgents := l.written[file.Before.Sum]
		isOverwritten := file.Unsaved && !isAgents && len(file.By) > 0 && !file.Before.Same(file.After)
		if lists(file.Before.Sum, file.Fate, isOverwritten) {
			listed[tree.Database(string(file.Path))] = true
		}
	}
	row.Files = slices.DeleteFunc(slices.Clone(look.Files), func(f copies.File) bool { return !listed[tree.Database(string(f.Path))] })
	row.Staged = slices.DeleteFunc(slices.Clone(look.Staged), func(s copies.Staged) bool { return !lists(s.Content, s.Fate, false) })
	row.Tips = slices.DeleteFunc(slices.Clone(look.Tips), func(t copies.Tip) bool { return !lists(t.Content, t.Fate, false) })
	for _, file := range look.Files {
		if _, known := l.written[file.After.Sum]; !known && slices.ContainsFunc(file.By, func(by string) bool { return by != "" }) {
			l.written[file.After.Sum] = l.message
		}
	}
	return row
}

// lastLoss returns the id of the session's last loss, or in a terminal of anybody's. With none, it is that of the newest
// row that is no restore's.
func (c Command) lastLoss(rows []Row) (id string) {
	isOwn := func(owner string) bool { return c.Owner == "" || owner == c.Owner }
	for _, row := range slices.Backward(rows) {
		if slices.ContainsFunc(row.lostBy, isOwn) {
			return row.ID
		}
		mayBeMeant := c.Owner == "" || slices.ContainsFunc(row.Files, func(f copies.File) bool { return slices.Contains(f.By, c.Owner) })
		if mayBeMeant && !checkpoint.IsRestore(row.Record) {
			id = cmp.Or(id, row.ID)
		}
	}
	return id
}
