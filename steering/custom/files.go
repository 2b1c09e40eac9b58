package custom

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
)

// This file finds which of the files that a call reaches are a guard's.

// target is a file or a folder that a call reaches.
type target struct {
	// names holds its absolute path, and then its other names: see namesOf.
	names    []string
	isFolder bool
}

func (t *trial) targetAt(path string) target { return target{t.namesOf(path), paths.IsDir(path)} }

// namesOf returns the names by which a guard may know a path: as given, with its links followed, and in the session's
// checkout. A guard is about the repository's files in whichever checkout they are, and a model often works in a worktree.
func (t *trial) namesOf(path string) []string {
	p := t.context.Project
	names := p.Spellings(path)
	resolved := names[len(names)-1]
	for dir := range paths.Ancestors(resolved) {
		if dir == p.Root || len(dir) > paths.MaxLength {
			break
		}
		isOther, _ := remember(&t.checkouts, dir, func(dir string) (bool, error) { return p.IsOtherCheckout(dir), nil })
		if isOther {
			return append(names, filepath.Join(p.Root, resolved[len(dir):]))
		}
	}
	return names
}

// coversAnyFile reports that no "paths" limit the guard, or that it is tried on an example which names no file.
func (t *trial) coversAnyFile() bool { return len(t.Paths) == 0 || t.example.namesNoFile() }

// isInPaths reports whether the guard's "paths" cover a target, by its name or by where its links lead.
func (t *trial) isInPaths(target target) bool {
	test := t.paths.Match
	if target.isFolder {
		test = t.paths.MatchFolder
	}
	return t.coversAnyFile() || t.anyBelowBase(target.names, test)
}

// anyBelowBase reports whether any of a path's names passes a test, taken from where the guard's globs start.
func (t *trial) anyBelowBase(names []string, test func(rel string) bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		rel, isBelow := paths.Within(t.base, name)
		return isBelow && test(rel)
	})
}

// isGuardedPath is isInPaths for a guard whose patterns test the path too.
func (t *trial) isGuardedPath(target target) bool {
	if t.isInPaths(target) {
		return t.fires(t.spellings(target)...)
	}
	rel, isBelow := paths.Within(t.base, target.names[0])
	decided, _ := t.paths.Decide(rel)
	if isBelow && decided != nil && decided.Excludes {
		t.excuse = `"paths" leaves the file out, by ` + decided.Text
	}
	return false
}

// spellings returns the names by which a pattern may know a target. A folder's end in a slash.
func (t *trial) spellings(target target) []string {
	p := t.context.Project
	var names []string
	call := t.context.Call
	written, _ := call.Input[fieldPath].(string)
	written = cmp.Or(call.Path, written)
	if written != "" && call.Kind != toolcall.Shell {
		names = append(names, written)
	}
	for _, name := range target.names {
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

// nameOf returns as much of a file's path as is known, with the values from Pi's environment written out.
func nameOf(file shell.File) string {
	path, known := file.Path.Literal()
	if known {
		return filepath.FromSlash(path)
	}
	// What follows the last folder that is known keeps its wildcards, and has "…" for each unknown part.
	written := filepath.FromSlash(file.Path.String())
	folder, hasFolder := file.Folder()
	if !hasFolder || paths.Contains(folder, written) {
		return written
	}
	return filepath.Join(folder, filepath.Base(written))
}

// reached returns a suspect for each file that some uses reach and that passes a test.
func (t *trial) reached(picks func(target) bool, files ...shell.File) []suspect {
	var found []suspect
	for _, file := range files {
		if t.hasTime() && !file.Path.IsFresh() {
			found = append(found, t.reachedBy(file, picks)...)
		}
	}
	return found
}

func (t *trial) reachedBy(file shell.File, picks func(target) bool) []suspect {
	var found []suspect
	expanded, unlisted := remember(&t.expansions, file, shell.File.Expand)
	if unlisted != nil {
		if listed, isSearched := t.searchFeeding(file); isSearched {
			return t.below(file, picks, listed.mayList, listed.starts...)
		}
		expanded = nil
	}
	for _, path := range expanded {
		if t.hasTime() {
			found = append(found, t.reachedAt(file, path, picks)...)
		}
	}
	// A wildcard may match what the call has yet to make, and a copy into a folder may add new files to it.
	mayReachMore := file.Selection == nil && (len(expanded) == 0 || !file.From.Is(""))
	if unlisted == nil && (len(found) > 0 || !mayReachMore) {
		return found
	}
	// So the name counts as it is written. One of which nothing is known is no guilt.
	named := nameOf(file)
	isPicked := picks(t.targetAt(named))
	folder, hasFolder := file.Folder()
	switch {
	case isPicked && t.ExistsOn == "":
		return []suspect{{command: file.Command, path: named}}
	case hasFolder && unlisted != nil && (isPicked || errors.Is(unlisted, shell.ErrTooMany)):
		return t.below(file, picks, file.MayCover, folder)
	}
	return nil
}

// reachedAt is reached for one path, which may be a folder.
func (t *trial) reachedAt(file shell.File, path string, picks func(target) bool) []suspect {
	itself := t.targetAt(path)
	// With "existsOn" only files count, since a folder that the ref holds may still get new ones.
	counts := !itself.isFolder || t.ExistsOn == ""
	mayBeFolder := file.Recursive && !paths.Exists(path)
	if counts && picks(itself) || mayBeFolder && picks(target{itself.names, true}) {
		return []suspect{{command: file.Command, path: path}}
	}
	// A search, a formatter or a checkout of a folder above is everyday work, and does not count.
	sweepsAway := itself.isFolder && file.Recursive && (file.Use.TakesAway() || file.Use == shell.Overwrites)
	// Nor does clearing a whole worktree away.
	if p := t.context.Project; !sweepsAway || p.IsOtherCheckout(p.Real(path)) {
		return nil
	}
	return t.below(file, picks, func(string) bool { return true }, path)
}

// below returns a suspect for each file below some folders that the guard picks, and that the use may mean.
func (t *trial) below(file shell.File, picks func(target) bool, isMeant func(string) bool, dirs ...string) []suspect {
	var found []suspect
	for _, dir := range dirs {
		top := t.targetAt(dir)
		if top.isFolder && !t.mayBeInPaths(top) {
			continue
		}
		listed, tooMany := remember(&t.listings, dir, t.list)
		for _, path := range listed {
			// The listing follows no link, so the file's names are those of the folder, and the disk need not be asked.
			var each target
			for _, name := range top.names {
				each.names = append(each.names, filepath.Join(name, path[len(dir):]))
			}
			if t.hasTime() && picks(each) && isMeant(path) {
				found = append(found, suspect{command: file.Command, path: path})
			}
		}
		if tooMany != nil {
			found = append(found, suspect{file.Command, dir, "what this folder holds, because it has too many files"})
		}
	}
	return found
}

// mayBeInPaths reports whether the guard's "paths" could cover a file below a folder.
func (t *trial) mayBeInPaths(folder target) bool {
	holdsBase := slices.ContainsFunc(folder.names, func(name string) bool { return paths.Contains(name, t.base) })
	return len(t.Paths) == 0 || holdsBase || t.anyBelowBase(folder.names, t.paths.MayMatchBelow)
}

// list returns a file, or the files below a folder as far as the budget goes. It follows no link.
func (b *Budget) list(dir string) (files []string, err error) {
	switch {
	case !paths.IsDir(dir):
		return []string{dir}, nil
	case holdsOthersFiles(dir):
		return nil, nil
	}
	err = b.walker.Walk(dir, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			files = append(files, path)
		}
		if holdsOthersFiles(path) {
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// holdsOthersFiles reports a folder whose files may match any glob, and can be fetched or made again.
func holdsOthersFiles(dir string) bool {
	name := filepath.Base(dir)
	return tree.IsToolName(name) || tree.IsHistoryName(name)
}
