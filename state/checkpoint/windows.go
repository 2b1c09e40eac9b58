package checkpoint

import (
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file decides who has made a change. A diff does not say, so it goes by when the file changed and whose calls
// were running then.

// window is the time in which one call can have written.
type window struct {
	call  copies.Record
	named map[string]bool // the files that it names, each by its database
	until time.Time       // zero while it runs
	// isOrphan says that its end was never reported, so that the user may have written in it too.
	isOrphan bool
	// isNew and hasJustEnded say that the last look had not seen its start, or its end.
	isNew, hasJustEnded bool
}

func (w *window) isOpen() bool { return w.until.IsZero() && !w.isOrphan }

type windows []*window

// windowsIn returns the windows of some records, of which the last look has read those up to the id seen.
func windowsIn(records []copies.Record, seen string) windows {
	firstNew := slices.IndexFunc(records, func(r copies.Record) bool { return r.ID == seen }) + 1
	var all windows
	open := map[string]windows{} // by session
	for i, record := range records {
		switch record.Kind {
		case copies.Call:
			w := &window{call: record, named: map[string]bool{}, isNew: i >= firstNew}
			for _, file := range record.Files {
				w.named[tree.Database(string(file.Path))] = true
			}
			all = append(all, w)
			open[record.Session] = append(open[record.Session], w)
		case copies.End, copies.Message:
			for _, w := range open[record.Session] {
				w.until, w.isOrphan, w.hasJustEnded = record.Time, record.Kind == copies.Message, i >= firstNew
			}
			delete(open, record.Session)
		}
	}
	for _, w := range all {
		if w.isOpen() && !isRunning(w.call.Host) {
			w.isOrphan, w.hasJustEnded = true, true
		}
	}
	return slices.DeleteFunc(all, func(w *window) bool { return !w.isOpen() && !w.hasJustEnded })
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return runtime.GOOS == "windows" || process.Signal(syscall.Signal(0)) == nil
}

// authors returns the owners who may have changed a file. A call that names it outranks those that could write anything.
func (all windows) authors(delta tree.Delta) []string {
	var naming, blind []string
	for _, w := range all {
		// For a file that is gone, At is only the latest time at which it can have gone.
		isTooLate := !w.until.IsZero() && delta.After.Exists() && delta.At.After(w.until)
		if isTooLate || !filetime.MayBeFrom(delta.At, w.call.Clock) {
			continue
		}
		owners := []string{w.call.Owner}
		if w.isOrphan {
			owners = append(owners, "")
		}
		if w.named[tree.Database(string(delta.Path))] {
			naming = append(naming, owners...)
		} else if w.call.Blind {
			blind = append(blind, owners...)
		}
	}
	if len(naming) == 0 {
		naming = blind
	}
	slices.Sort(naming)
	return slices.Compact(naming)
}

// authorOf says who has made a change, as one owner sees it.
func authorOf(by []string, owner string) tree.Author {
	switch {
	case len(by) == 0 || len(by) == 1 && by[0] == "":
		return tree.Nobody
	case !slices.Contains(by, owner):
		return tree.Another
	case len(by) > 1:
		return tree.Unsure
	}
	return tree.Session
}

func isOwn(author tree.Author) bool { return author == tree.Session || author == tree.Unsure }
