// Package filetree lists a repository's files, and finds those that a glob matches.
package filetree

import (
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/tree"
)

// Tree lists a repository's folders. It leaves out .git, and what is in node_modules and in nested checkouts.
type Tree struct{ folders []*folder }

type folder struct {
	path string // absolute, and as it is spelt. The other fields are normalized.
	// prefix is "" for the root, and else the path from there with a slash at its end.
	prefix string
	names  []string
}

// Walk lists what is below root. A folder that cannot be read counts as empty.
func Walk(root string) *Tree {
	folders := []*folder{{path: root}}
	// A part of the tree would make live globs look dead, so the walk has no limit, and cannot fail.
	walker := tree.Walker{Limit: math.MaxInt}
	for i := 0; i < len(folders); i++ {
		f := folders[i]
		entries, _ := walker.List(f.path)
		for _, entry := range entries {
			name := glob.Normalize(entry.Name())
			f.names = append(f.names, name)
			if !entry.IsDir() || name == ".git" || name == "node_modules" {
				continue
			}
			if dir := filepath.Join(f.path, entry.Name()); !git.IsCheckout(dir) {
				folders = append(folders, &folder{path: dir, prefix: f.prefix + name + "/"})
			}
		}
	}
	return &Tree{folders}
}

// Holding returns the absolute paths of the folders that hold a file or folder with one of the names.
func (t *Tree) Holding(names ...string) []string {
	var dirs []string
	for _, f := range t.folders {
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(f.names, glob.Normalize(name)) }) {
			dirs = append(dirs, f.path)
		}
	}
	return dirs
}

// Find returns a file or folder that a glob matches. The glob and the result start from the folder that prefix names:
// it is "" for the root, or a path that ends in a slash.
func (t *Tree) Find(g glob.Glob, prefix string) (match string, found bool) {
	prefix = glob.Normalize(prefix)
	for _, pattern := range g.Patterns() {
		dirPattern, namePattern := path.Split(pattern)
		fits := func(name string) bool { return doublestar.MatchUnvalidated(namePattern, name) }
		for _, f := range t.folders {
			dir, isBelow := strings.CutPrefix(f.prefix, prefix)
			if !isBelow || !doublestar.MatchUnvalidated(dirPattern+"_", dir+"_") {
				continue
			}
			if i := slices.IndexFunc(f.names, fits); i >= 0 {
				return dir + f.names[i], true
			}
		}
	}
	return "", false
}
