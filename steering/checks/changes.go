package checks

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
	"pirules/internal/tree"
)

// This file tells which changes a session answers for.

// span is the time whose changes count. Those of another session never do.
type span struct {
	// since is the start of the run. What the user or a background job has changed since then counts too,
	// unless the run has only read.
	since    time.Time
	onlyRead bool
	// earlier is the start of the work that the run takes up, or zero. Of that time only the session's own changes
	// count, as do the files in owed. They are held back from a run that changes nothing and resumes no goal.
	earlier            time.Time
	owed               []string
	resumes, holdsBack bool
	// unrecorded says that the run's start has no checkpoint. What is uncommitted, and not older, then counts.
	unrecorded bool
}

// look finds the changes that count now.
func (r *Round) look() {
	work, err := r.runner.WorkSince(r.since)
	recent := counted(work, tree.Session, tree.Unsure, tree.Nobody)
	if r.onlyRead {
		recent = counted(work, tree.Session)
	}
	all := files{}
	if err == nil && !r.earlier.IsZero() {
		work, err = r.runner.WorkSince(r.earlier)
		all = counted(work, tree.Session, tree.Unsure)
	}
	if err != nil {
		r.Blind = err.Error()
		return
	}
	r.Blind = strings.Join(work.Unseen, "; ")
	all.include(r.runner.Project.Root, r.owed)
	maps.Copy(all, recent)

	if isFirst := r.changed == nil; isFirst {
		r.holdsBack = len(recent) == 0 && len(all) > 0 && !r.resumes
	}
	r.work = work
	r.changed = all
	if r.holdsBack {
		r.changed = recent
	}
}

// counted returns the changes of some authors, but for those to files that git ignores.
func counted(work tree.Work, authors ...tree.Author) files {
	found := files{}
	for _, change := range work.Changes {
		if !change.Ignored && slices.Contains(authors, change.Author) {
			found[change.Path] = change.Now
		}
	}
	return found
}

// files holds a version of each of some files, by its absolute path.
type files map[string]tree.Version

func (f files) paths() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) where(keep func(path string, version tree.Version) bool) files {
	kept := files{}
	maps.Copy(kept, f)
	maps.DeleteFunc(kept, func(path string, version tree.Version) bool { return !keep(path, version) })
	return kept
}

// include adds the files that are named. One that has not changed needs no more than to be told from a missing one.
func (f files) include(root string, names []string) {
	for _, name := range names {
		path := paths.Absolute(root, name)
		if _, known := f[path]; known {
			continue
		}
		f[path] = tree.Version{}
		if info, err := os.Lstat(path); err == nil {
			f[path] = tree.Version{Mode: info.Mode(), Sum: "unchanged"}
		}
	}
}

// stamp stands for a file in one version. It is short, since each of a session's events loads the records.
func stamp(path string, version tree.Version) string { return digest([]byte(path), version)[:16] }

// stamps returns those of all the files, sorted.
func (f files) stamps() (stamps []string) {
	for path, version := range f {
		stamps = append(stamps, stamp(path, version))
	}
	slices.Sort(stamps)
	return stamps
}

// unlike returns, in order, the files that differ from an earlier look.
func (f files) unlike(earlier files) []string {
	both := files{}
	maps.Copy(both, earlier)
	maps.Copy(both, f)
	return slices.DeleteFunc(both.paths(), func(path string) bool { return f[path] == earlier[path] })
}

func relative(root string, absolute []string) (names []string) {
	for _, path := range absolute {
		name, _ := filepath.Rel(root, path)
		names = append(names, filepath.ToSlash(cmp.Or(name, path)))
	}
	return names
}
