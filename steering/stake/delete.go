package stake

import (
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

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
			targets = append(targets, target{path: changedBy(s.Project, file, path)})
		}
	}
	return s.take(targets)
}

func (s *survey) targetsOf(file shell.File) []target {
	var targets []target
	if file.Selection != nil && file.Selection.Start.Is("/") {
		// A search of the whole disk would take minutes, so only the places where work is likely are looked at.
		disk := s.unlistedTarget(file)
		for _, folder := range s.places.valuedWithin(disk.path) {
			targets = append(targets, disk.at(folder))
		}
		return targets
	}
	found, err := file.Expand()
	if err != nil {
		return []target{s.unlistedTarget(file)}
	}
	deleting := act{command: file.Command}
	_, isLiteral := file.Path.Literal()
	// Which files a test of size or age picks is not worked out, so they are only copied.
	isUnsure := file.Selection != nil && !file.Selection.Exact()
	if !isLiteral && !isUnsure {
		deleting.breadth = Broad
	}
	for _, path := range found {
		if file.Recursive || !isFolder(path) {
			targets = append(targets, target{act: deleting, path: unlinked(s.Project, path)})
		}
	}
	return targets
}

// unlistedTarget stands for files that cannot be listed: whatever in their folder they could be. A folder that is not
// known is most likely in the project.
func (s *survey) unlistedTarget(file shell.File) target {
	written, known := file.Folder()
	if !known {
		written = s.Project.Root
		file = shell.File{Path: withoutDots(file.Path), Recursive: file.Recursive}
	}
	folder := paths.Real(written)
	covers := func(path string) bool {
		rel, _ := paths.Within(folder, path)
		return file.MayCover(filepath.ToSlash(filepath.Join(written, rel)))
	}
	return target{act: act{file.Command, Unknown}, path: folder, covers: covers}
}

// withoutDots tidies a path such as "…/./dist/", which the reader leaves as it is in an unknown folder.
func withoutDots(path shell.Word) shell.Word {
	var names []shell.Word
	for rest, more := path, true; more; {
		var name shell.Word
		name, rest, more = rest.Cut("/")
		if !name.Is("", ".") {
			names = append(names, name)
		}
	}
	return shell.Join(names, "/")
}
