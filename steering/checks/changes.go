package checks

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/tree"
)

// This file tells which changes a session answers for.

// Span is the time whose changes count. Those of another session never do.
type Span struct {
	// Since is the start of the run. What the user or a background job has changed since then counts too,
	// unless the run has only read.
	Since    time.Time
	OnlyRead bool
	// Earlier is the start of the work that the run takes up, or zero. Of that time only the session's own changes
	// count, as do the files in Owed, and only if the run changes something itself or is Resumed.
	Earlier time.Time
	Owed    []string
	Resumed bool
	// Unrecorded says that the run's start has no checkpoint. What is uncommitted, and not older, then counts.
	Unrecorded bool
}

// changes holds changed files, by their absolute paths.
type changes map[string]tree.Change

func (c changes) paths() []string { return slices.Sorted(maps.Keys(c)) }

func (c changes) where(keep func(tree.Change) bool) changes {
	kept := changes{}
	maps.Copy(kept, c)
	maps.DeleteFunc(kept, func(_ string, change tree.Change) bool { return !keep(change) })
	return kept
}

// include adds the files that are named. One that has not changed needs no more than to be told from a missing one.
func (c changes) include(named []string) {
	for _, path := range named {
		if _, known := c[path]; known {
			continue
		}
		change := tree.Change{Path: path}
		if info, err := os.Lstat(path); err == nil {
			change.Now = tree.Version{Mode: info.Mode(), Sum: "unchanged"}
		}
		c[path] = change
	}
}

// stamp stands for a file in its present version.
func stamp(change tree.Change) string {
	return digest([]byte(change.Path), change.Now.Sum, change.Now.Mode)[:16]
}

func (c changes) stamps() []string {
	var stamps []string
	for _, change := range c {
		stamps = append(stamps, stamp(change))
	}
	slices.Sort(stamps)
	return stamps
}

// unlike returns the files that differ from an earlier look, in order.
func (c changes) unlike(earlier changes) []string {
	both := maps.Clone(earlier)
	maps.Copy(both, c)
	return slices.DeleteFunc(both.paths(), func(path string) bool { return c[path].Now == earlier[path].Now })
}

// counted returns the changes of some authors, but for those to files that git ignores.
func counted(work tree.Work, authors ...tree.Author) changes {
	found := changes{}
	for _, change := range work.Changes {
		if !change.Ignored && slices.Contains(authors, change.Author) {
			found[change.Path] = change
		}
	}
	return found
}

// look finds the changes that count now, and returns the files that have changed since the round last looked.
func (r *round) look() []string {
	work, err := r.WorkSince(r.Since)
	recent := counted(work, tree.Session, tree.Unsure, tree.Nobody)
	if r.OnlyRead {
		recent = counted(work, tree.Session)
	}
	earlier := changes{}
	if err == nil && !r.Earlier.IsZero() {
		work, err = r.WorkSince(r.Earlier)
		earlier = counted(work, tree.Session, tree.Unsure)
	}
	if err != nil {
		r.Blind = err.Error()
		return nil
	}
	r.Blind = strings.Join(work.Unseen, "; ")
	earlier.include(absolute(r.Project.Root, r.Owed))

	last := r.changed
	if last == nil {
		isChat := len(recent) == 0 && !r.Resumed
		r.HeldBack = isChat && len(earlier) > 0
	}
	r.Work = work
	r.changed = recent
	if !r.HeldBack {
		maps.Copy(earlier, recent)
		r.changed = earlier
	}
	if last == nil {
		return nil
	}
	return r.changed.unlike(last)
}

func absolute(root string, names []string) []string {
	var files []string
	for _, name := range names {
		files = append(files, filepath.Join(root, name))
	}
	return files
}

func relative(root string, files []string) []string {
	var names []string
	for _, file := range files {
		name, _ := filepath.Rel(root, file)
		names = append(names, filepath.ToSlash(cmp.Or(name, file)))
	}
	return names
}
