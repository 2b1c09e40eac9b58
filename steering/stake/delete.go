package stake

import (
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// deletions looks at what rm, find, rsync or their like delete. Git's commands are judged by what git holds.
func (s *survey) deletions() error {
	var targets []target
	for _, file := range s.call.Files {
		byGit := file.Command != nil && file.Command.Name() == "git"
		switch {
		case file.Use == shell.Removes && !byGit && !file.Path.IsFresh():
			targets = append(targets, s.targetsOf(file)...)
		case file.Use == shell.Overwrites && s.Overwrites:
			found, _ := file.Expand() // an unknown list has nothing to show
			for _, path := range slices.DeleteFunc(found, isFolder) {
				targets = append(targets, target{path: changedBy(s.Project, file, path)})
			}
		}
	}
	return s.take(targets)
}

func (s *survey) targetsOf(file shell.File) []target {
	if file.Selection != nil && file.Selection.Start.Is("/") {
		// A search of the whole disk would take minutes, so only the places where work is likely are looked at.
		return placesOf(s.Project).valuedWithin(s.unlistedTarget(file))
	}
	found, err := file.Expand()
	if err != nil {
		return []target{s.unlistedTarget(file)}
	}
	_, isLiteral := file.Path.Literal()
	// Which files a test of size or age picks is not worked out, so they are only copied.
	isUnsure := file.Selection != nil && !file.Selection.Exact()
	deleted := target{command: file.Command, isSwept: !isLiteral && !isUnsure}
	var targets []target
	for _, path := range found {
		if file.Recursive || !isFolder(path) {
			targets = append(targets, deleted.at(unlinked(s.Project, path)))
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
		// The reader leaves the dots in a path such as "…/./dist/".
		unknown, below, _ := file.Path.Cut("/")
		file.Path = shell.Join([]shell.Word{unknown, shell.Resolve(shell.Text("/"), below)}, "")
	}
	folder := paths.Real(written)
	covers := func(path string) bool {
		rel, _ := paths.Within(folder, path)
		return file.MayCover(filepath.ToSlash(filepath.Join(written, rel)))
	}
	return target{command: file.Command, path: folder, isSwept: true, covers: covers}
}
