package stake

import (
	"errors"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/tree"
)

// target is a file, or a folder with all that is in it, that a command destroys.
type target struct {
	act
	path string
	// covers narrows a folder to the files that a long or unknown list could name. It is nil for any other target.
	covers func(path string) bool
}

func (t target) at(path string) target {
	t.path = path
	return t
}

func (t target) atEach(folders []string) []target {
	var targets []target
	for _, folder := range folders {
		targets = append(targets, t.at(folder))
	}
	return targets
}

// isDeleted reports a file that rm, find, rsync or their like delete. Git's commands are judged by what git holds.
func isDeleted(file shell.File) bool {
	byGit := file.Command != nil && file.Command.Name() == "git"
	return file.Use == shell.Removes && !byGit && !file.Path.IsFresh()
}

func (s *survey) deletions() error {
	var targets []target
	for _, file := range s.call.Files {
		if isDeleted(file) {
			targets = append(targets, s.targetsOf(file)...)
		}
	}
	return s.take(targets)
}

func (s *survey) overwrites() error {
	var targets []target
	for _, file := range s.call.Files {
		if file.Use != shell.Overwrites {
			continue
		}
		found, _ := file.Expand() // an unknown list has nothing to show
		for _, path := range slices.DeleteFunc(found, isFolder) {
			targets = append(targets, target{act: act{way: Overwrites}, path: changedBy(s.Project, file, path)})
		}
	}
	return s.take(targets)
}

func (s *survey) targetsOf(file shell.File) []target {
	if file.Selection != nil && file.Selection.Start.Is("/") {
		// A search of the whole disk would take minutes, so only the places where work is likely are looked at.
		disk := s.unlistedTarget(file, tree.ErrTooMany)
		return disk.atEach(s.places.valuedWithin(disk.path))
	}
	found, err := file.Expand()
	if err != nil {
		return []target{s.unlistedTarget(file, err)}
	}
	deleting := act{command: file.Command, way: Deletes}
	_, isLiteral := file.Path.Literal()
	// Which files a test of size or age picks is not worked out, so they are only copied.
	isUnsure := file.Selection != nil && !file.Selection.Exact()
	if !isLiteral && !isUnsure {
		deleting.breadth = Broad
	}
	var targets []target
	for _, path := range found {
		if file.Recursive || !isFolder(path) {
			targets = append(targets, target{act: deleting, path: unlinked(s.Project, path)})
		}
	}
	return targets
}

// unlistedTarget stands for files that cannot be listed: whatever in their folder they could be.
func (s *survey) unlistedTarget(file shell.File, why error) target {
	deleting := act{command: file.Command, way: Deletes, breadth: Unknown}
	if !errors.Is(why, shell.ErrUnknown) {
		deleting.breadth = Broad
	}
	written, known := file.Folder()
	if !known {
		return target{act: deleting, path: s.Project.Root, covers: coversAnywhere(file)}
	}
	folder := paths.Real(written)
	covers := func(path string) bool {
		rel, _ := paths.Within(folder, path)
		return file.MayCover(filepath.ToSlash(filepath.Join(written, rel)))
	}
	return target{act: deleting, path: folder, covers: covers}
}

// coversAnywhere tells which files a path in an unknown folder may reach. After `cd "$(pick)"`, `rm -r dist` still
// takes only what is called dist.
func coversAnywhere(file shell.File) func(path string) bool {
	var names []shell.Word
	reachesAll := file.Selection != nil
	for rest, more := file.Path, true; more; {
		var name shell.Word
		name, rest, more = rest.Cut("/")
		reachesAll = reachesAll || name.Is("..", ".git")
		if !name.Is("", ".") {
			names = append(names, name)
		}
	}
	anywhere := shell.File{Path: shell.Join(names, "/"), Recursive: file.Recursive}
	return func(path string) bool { return reachesAll || anywhere.MayCover(filepath.ToSlash(path)) }
}
