// Package filetree lists a repository's files, and finds those that a glob matches.
package filetree

import (
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/glob"
	"pirules/internal/textfile"
)

// Tree lists a repository's files and folders, relative to its root.
// It leaves out .git, and what is in node_modules and in nested checkouts.
type Tree struct {
	entries []entry             // those of one folder come together
	folders map[string][]string // the names of those in each folder, by its prefix
}

type entry struct {
	path  string
	isDir bool
	mask  mask
}

// mask has a bit set for each three bytes in a row of some text. A path that lacks one of a piece's bits cannot
// hold that piece, which rules out most paths far more quickly than matching them would.
type mask [4]uint64

func maskOf(texts []string) (m mask) {
	const spread = 2654435761 // Knuth's multiplicative hash
	for _, text := range texts {
		text = glob.Normalize(text)
		for i := 2; i < len(text); i++ {
			three := uint32(text[i-2])<<16 | uint32(text[i-1])<<8 | uint32(text[i])
			bit := three * spread >> 24
			m[bit/64] |= 1 << (bit % 64)
		}
	}
	return m
}

func (m *mask) includes(other *mask) bool {
	return other[0]&^m[0]|other[1]&^m[1]|other[2]&^m[2]|other[3]&^m[3] == 0
}

// Walk lists what is below root. A folder that cannot be read counts as empty.
func Walk(root string) *Tree {
	tree := &Tree{folders: map[string][]string{}}
	isGit := func(e fs.DirEntry) bool { return e.Name() == ".git" }
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		prefix := queue[0]
		children, _ := textfile.ReadDir(filepath.Join(root, prefix))
		if prefix != "" && slices.ContainsFunc(children, isGit) {
			continue
		}
		for _, child := range slices.DeleteFunc(children, isGit) {
			name := prefix + child.Name()
			tree.entries = append(tree.entries, entry{name, child.IsDir(), maskOf([]string{name})})
			if child.IsDir() && child.Name() != "node_modules" {
				tree.folders[prefix] = append(tree.folders[prefix], child.Name())
				queue = append(queue, name+"/")
			}
		}
	}
	return tree
}

// Candidates returns the files whose paths hold all the given pieces of text, and a few that do not.
func (t *Tree) Candidates(pieces ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for e := range t.holding(pieces) {
			if !e.isDir && !yield(e.path) {
				return
			}
		}
	}
}

func (t *Tree) holding(pieces []string) iter.Seq[*entry] {
	want := maskOf(pieces)
	return func(yield func(*entry) bool) {
		for i := range t.entries {
			e := &t.entries[i]
			if e.mask.includes(&want) && !yield(e) {
				return
			}
		}
	}
}

// FoldersIn returns the names of the folders in one folder.
// A prefix names that folder: it is "" for the root, or a path that ends in a slash.
func (t *Tree) FoldersIn(prefix string) []string { return t.folders[prefix] }

// Find returns a file or folder that a glob matches. The glob and the result start from the folder that prefix names.
func (t *Tree) Find(g glob.Glob, prefix string) (match string, found bool) {
	for _, pattern := range g.Patterns() {
		match = t.find(pattern, prefix)
		if match != "" {
			return match, true
		}
	}
	return "", false
}

func (t *Tree) find(pattern, prefix string) string {
	folderPattern := path.Dir(pattern)
	lastDir, folderFits := "", true
	for e := range t.holding(literalRuns(pattern)) {
		rel, below := strings.CutPrefix(e.path, prefix)
		if !below {
			continue
		}
		// A folder that does not fit the pattern is tried once, and not for each of its files.
		dir, _ := path.Split(rel)
		if dir != lastDir {
			lastDir = dir
			folderFits = dir == "" || matches(folderPattern, strings.TrimSuffix(dir, "/"))
		}
		if folderFits && matches(pattern, rel) {
			return rel
		}
	}
	return ""
}

func matches(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, glob.Normalize(name))
}

// literalRuns returns pieces of text that every path matching a pattern must hold.
func literalRuns(pattern string) []string {
	isSpecial := func(r rune) bool { return r == '*' || r == '?' || r == '\\' }
	var runs []string
	for segment := range strings.SplitSeq(pattern, "/") {
		beforeClass, _, _ := strings.Cut(segment, "[")
		runs = append(runs, strings.FieldsFunc(beforeClass, isSpecial)...)
	}
	return runs
}
