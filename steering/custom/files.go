package custom

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// This file finds which of the files that a call reaches are a guard's.

// target is a file or a folder that a call reaches.
type target struct {
	// names holds its absolute path, and then its other names: see namesOf.
	names    []string
	isFolder bool
}

func (t *trial) fileAt(path string) target { return target{names: t.namesOf(path)} }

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
		if remember(&t.budget.checkouts, dir, func() bool { return p.IsOtherCheckout(dir) }) {
			return append(names, filepath.Join(p.Root, resolved[len(dir):]))
		}
	}
	return names
}

// isInPaths reports whether the guard's "paths" cover a target, by its name or by where its links lead.
func (t *trial) isInPaths(target target) bool {
	switch {
	case len(t.Paths) == 0 || t.given.anyPath:
		return true
	case target.isFolder:
		return t.anyBelowBase(target.names, t.matcher.paths.MatchFolder)
	}
	return t.anyBelowBase(target.names, t.matcher.paths.Match)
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

// reached returns a suspect for each file that a use reaches and that passes a test.
func (t *trial) reached(file shell.File, picks func(target) bool) []suspect {
	if !t.hasTimeForFiles() || file.Path.IsFresh() {
		return nil
	}
	expanded, err := t.budget.expand(file)
	if err != nil {
		return t.reachedBlindly(file, picks, err)
	}
	var found []suspect
	for _, path := range expanded {
		if t.hasTimeForFiles() {
			found = append(found, t.reachedAt(file, path, picks)...)
		}
	}
	// A wildcard may match what the call has yet to make, and a copy into a folder may add new files to it.
	mayReachMore := file.Selection == nil && (len(expanded) == 0 || !file.From.Is(""))
	if len(found) > 0 || !mayReachMore || t.ExistsOn != "" {
		return found
	}
	named := nameOf(file)
	asNamed := t.fileAt(named)
	asNamed.isFolder = paths.IsDir(named)
	if picks(asNamed) {
		return []suspect{{command: file.Command, path: named}}
	}
	return nil
}

// reachedAt is reached for one path, which may be a folder.
func (t *trial) reachedAt(file shell.File, path string, picks func(target) bool) []suspect {
	itself := []suspect{{command: file.Command, path: path}}
	asFile := t.fileAt(path)
	asFolder := target{names: asFile.names, isFolder: true}
	if !paths.IsDir(path) {
		mayBeFolder := file.Recursive && !paths.Exists(path)
		isPickedAsFolder := mayBeFolder && picks(asFolder)
		if isPickedAsFolder || picks(asFile) {
			return itself
		}
		return nil
	}
	// With "existsOn" only files count, since a folder that the ref holds may still get new ones.
	if t.ExistsOn == "" && picks(asFolder) {
		return itself
	}
	// A search, a formatter or a checkout of a folder above is everyday work, and does not count.
	sweepsAway := file.Recursive && (file.Use.TakesAway() || file.Use == shell.Overwrites)
	// Nor does clearing a whole worktree away.
	if p := t.context.Project; !sweepsAway || p.IsOtherCheckout(p.Real(path)) {
		return nil
	}
	return t.below(file, path, picks)
}

// reachedBlindly is reached for a use whose files cannot be listed. A name of which nothing is known is no guilt.
func (t *trial) reachedBlindly(file shell.File, picks func(target) bool, cause error) []suspect {
	found, isSearched := t.searchFeeding(file)
	if isSearched {
		return t.reachedBySearch(file, found, picks)
	}
	named := nameOf(file)
	folder, hasFolder := file.Folder()
	isPicked := picks(t.fileAt(named))
	mayBeMeant := func(each target) bool { return picks(each) && slices.ContainsFunc(each.names, file.MayCover) }
	switch {
	case isPicked && t.ExistsOn == "":
		return []suspect{{command: file.Command, path: named}}
	case !hasFolder:
	case isPicked || errors.Is(cause, shell.ErrTooMany):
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
	dirNames := t.namesOf(dir)
	var found []suspect
	for _, path := range listed.files {
		if !t.hasTimeForFiles() {
			break
		}
		// The listing follows no link, so the file's names are those of the folder, and the disk need not be asked.
		var each target
		for _, name := range dirNames {
			each.names = append(each.names, filepath.Join(name, path[len(dir):]))
		}
		if picks(each) {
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
	if len(t.Paths) == 0 || !paths.IsDir(dir) {
		return true
	}
	names := t.namesOf(dir)
	holdsBase := slices.ContainsFunc(names, func(name string) bool { return paths.Contains(name, t.base) })
	return holdsBase || t.anyBelowBase(names, t.matcher.paths.MayMatchBelow)
}
