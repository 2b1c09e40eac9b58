package stake

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"pirules/internal/textfile"
)

// gatherByCheckout makes one target of all the files in each checkout, so that only those which git lists as
// changed are looked at one by one. It returns the paths that it leaves to be targets of their own.
func (s *survey) gatherByCheckout(deleting act, found []string, recursive bool) (targets []target, others []string) {
	files := make(map[string]bool, len(found))
	folders := map[string]bool{}
	common := map[string]string{} // by checkout, the folder that holds all its files
	realDirs := map[string]string{}
	plainFiles := map[string]map[string]bool{}

	// addFolder returns a folder with its links followed, or "" if it is not in a checkout's working tree.
	addFolder := func(written string) string {
		dir, root := s.places.locate(filepath.Clean(written))
		if root == "" || s.places.belongsToTool(dir) || !s.places.isWorkFolder(dir) {
			return ""
		}
		for above := range upTo(root, dir) {
			folders[above] = true
		}
		common[root] = commonFolder(cmp.Or(common[root], dir), dir)
		return dir
	}
	for _, path := range found {
		written, name := filepath.Split(path)
		dir := remember(realDirs, written, addFolder)
		takesFolder := recursive && !remember(plainFiles, written, plainFilesIn)[name] && isFolder(path)
		if dir == "" || takesFolder || name == ".git" {
			others = append(others, path)
		} else {
			files[dir+string(filepath.Separator)+name] = true
		}
	}
	if len(files) == 0 {
		return nil, others
	}

	covers := func(path string) bool { return files[path] && !s.places.belongsToTool(path) }
	for _, root := range slices.Sorted(maps.Keys(common)) {
		targets = append(targets, target{act: deleting, path: common[root], covers: covers, folders: folders})
	}
	return targets, others
}

// plainFilesIn names the regular files in dir. One listing costs less than asking about each file.
func plainFilesIn(dir string) map[string]bool {
	entries, _ := textfile.ReadDir(dir) // failing that, the caller asks about each
	names := map[string]bool{}
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			names[entry.Name()] = true
		}
	}
	return names
}
