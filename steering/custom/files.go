package custom

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// This file finds which of the files that a call reaches are a guard's.

// target is a file or a folder that a call reaches.
type target struct {
	path     string // absolute
	isFolder bool
}

// isInPaths reports whether the guard's "paths" cover a target, by its name or by where its links lead.
func (t *trial) isInPaths(target target) bool {
	if len(t.Paths) == 0 || t.given.anyPath {
		return true
	}
	for _, name := range t.context.Project.Spellings(target.path) {
		rel, isBelow := paths.Within(t.base, name)
		switch {
		case !isBelow:
		case target.isFolder && t.matcher.paths.MatchFolder(rel):
			return true
		case !target.isFolder && t.matcher.paths.Match(rel):
			return true
		}
	}
	return false
}

// isGuardedPath is isInPaths for a guard whose patterns test the path too.
func (t *trial) isGuardedPath(target target) bool {
	if t.isInPaths(target) {
		return t.fires(t.spellings(target)...)
	}
	rel, isBelow := paths.Within(t.base, target.path)
	decided, _ := t.matcher.paths.Decide(rel)
	if isBelow && decided != nil && decided.Excludes {
		t.excuse = `"paths" leaves the file out, by ` + decided.Text
	}
	return false
}

// spellings returns the names by which a pattern may know a target. A folder's end in a slash.
func (t *trial) spellings(target target) []string {
	p := t.context.Project
	var names []string
	written, isGiven := t.context.Call.Input[fieldPath].(string)
	if isGiven && t.context.Call.Kind != toolcall.Shell {
		names = append(names, written)
	}
	for _, name := range p.Spellings(target.path) {
		names = append(names, filepath.ToSlash(name))
		for _, dir := range slices.Compact([]string{p.Root, t.base, p.RealDir}) {
			rel, isBelow := paths.Within(dir, name)
			if isBelow {
				names = append(names, rel)
			}
		}
	}
	if target.isFolder {
		for _, name := range names {
			names = append(names, name+"/")
		}
	}
	return names
}

// reached returns a suspect for each file that a use reaches and that passes a test.
func (t *trial) reached(file shell.File, picks func(target) bool) []suspect {
	named := filepath.FromSlash(file.Path.String())
	if file.Path.IsFresh() {
		return nil
	}
	expanded, err := file.Expand()
	if err != nil {
		return t.reachedBlindly(file, picks, err)
	}
	var found []suspect
	for _, path := range expanded {
		found = append(found, t.reachedAt(file, path, picks)...)
	}
	// A wildcard may match what the call has yet to make, and a copy into a folder may add new files to it.
	mayReachMore := file.Selection == nil && (len(expanded) == 0 || !file.From.Is(""))
	if len(found) == 0 && mayReachMore && t.ExistsOn == "" && picks(target{named, paths.IsDir(named)}) {
		return []suspect{{command: file.Command, path: named}}
	}
	return found
}

// reachedAt is reached for one path, which may be a folder.
func (t *trial) reachedAt(file shell.File, path string, picks func(target) bool) []suspect {
	itself := []suspect{{command: file.Command, path: path}}
	if !paths.IsDir(path) {
		mayBeFolder := file.Recursive && !paths.Exists(path)
		if picks(target{path: path}) || mayBeFolder && picks(target{path, true}) {
			return itself
		}
		return nil
	}
	// With "existsOn" only files count, since a folder that the ref holds may still get new ones.
	if t.ExistsOn == "" && picks(target{path, true}) {
		return itself
	}
	// A search, a formatter or a checkout of a folder above is everyday work, and does not count.
	sweepsAway := file.Recursive && (file.Use.TakesAway() || file.Use == shell.Overwrites)
	if !sweepsAway {
		return nil
	}
	return t.below(file, path, picks)
}

// reachedBlindly is reached for a use whose files cannot be listed. A name of which nothing is known is no guilt.
func (t *trial) reachedBlindly(file shell.File, picks func(target) bool, cause error) []suspect {
	named := filepath.FromSlash(file.Path.String())
	folder, hasFolder := file.Folder()
	isPicked := picks(target{path: named})
	mayBeMeant := func(each target) bool { return file.MayCover(each.path) && picks(each) }
	switch {
	case isPicked && t.ExistsOn == "":
		return []suspect{{command: file.Command, path: named}}
	case hasFolder && (isPicked || errors.Is(cause, shell.ErrTooMany)):
		return t.below(file, folder, mayBeMeant)
	}
	return nil
}

// below returns a suspect for each file below a folder that passes a test.
func (t *trial) below(file shell.File, dir string, picks func(target) bool) []suspect {
	if !t.mayBeInPaths(dir) {
		return nil
	}
	listed := t.budget.list(dir)
	var found []suspect
	for _, path := range listed.files {
		if picks(target{path: path}) {
			found = append(found, suspect{command: file.Command, path: path})
		}
	}
	if listed.isPartial {
		doubt := "what this folder holds, because it has too many files"
		found = append(found, suspect{command: file.Command, path: dir, doubt: doubt})
	}
	return found
}

// mayBeInPaths reports whether the guard's "paths" could cover a file below a folder.
func (t *trial) mayBeInPaths(dir string) bool {
	if len(t.Paths) == 0 {
		return true
	}
	for _, name := range t.context.Project.Spellings(dir) {
		rel, isBelow := paths.Within(t.base, name)
		if paths.Contains(name, t.base) || isBelow && t.matcher.paths.MayMatchBelow(rel) {
			return true
		}
	}
	return false
}

// maxEntries is how many files and folders are listed for one call.
const maxEntries = 100_000

// foreignFolders hold other people's files, which may match any glob and can be fetched again.
var foreignFolders = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// listing is the files below a folder.
type listing struct {
	files     []string
	isPartial bool // the call's budget ran out
}

// list returns the files below a folder, without following links. Each folder is listed once for all guards.
func (b *Budget) list(dir string) listing {
	listed, isListed := b.listings[dir]
	if isListed {
		return listed
	}
	// What cannot be listed here cannot be deleted by the command either, so errors are passed over.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		b.entries++
		switch {
		case entry == nil:
		case entry.IsDir() && slices.Contains(foreignFolders, entry.Name()):
			return fs.SkipDir
		case b.entries > maxEntries:
			listed.isPartial = true
			return fs.SkipAll
		case !entry.IsDir():
			listed.files = append(listed.files, path)
		}
		return nil
	})
	if b.listings == nil {
		b.listings = map[string]listing{}
	}
	b.listings[dir] = listed
	return listed
}
