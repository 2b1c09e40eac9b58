// Package filetree lists a repository's files, and finds those that a glob matches.
package filetree

import (
	"io/fs"
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/tree"
)

// Tree lists a repository's files and folders, relative to its root.
// It leaves out .git, and what is in node_modules and in nested checkouts.
type Tree struct {
	// Each text has a NUL after every path. To search one text is far quicker than to search each path.
	asSpelt, normalized string
}

const separator = "\x00"

// Walk lists what is below root. A folder that cannot be read counts as empty.
func Walk(root string) *Tree {
	var names []string
	// A part of the tree would make live globs look dead, so the walk has no limit, and cannot fail.
	walker := tree.Walker{Limit: math.MaxInt}
	_ = walker.Walk(root, func(file string, entry fs.DirEntry) error {
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		name, _ := paths.Within(root, file)
		names = append(names, name)
		if entry.IsDir() && (entry.Name() == "node_modules" || git.IsCheckout(file)) {
			return fs.SkipDir
		}
		return nil
	})
	text := strings.Join(names, separator) + separator
	return &Tree{asSpelt: text, normalized: glob.Normalize(text)}
}

// Candidates returns the paths that hold a piece of text.
func (t *Tree) Candidates(piece string) iter.Seq[string] { return holding(t.asSpelt, piece) }

func holding(text, piece string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			at := strings.Index(rest, piece)
			if at < 0 {
				return
			}
			start := strings.LastIndex(rest[:at], separator) + 1
			var name string
			name, rest, _ = strings.Cut(rest[start:], separator)
			if !yield(name) {
				return
			}
		}
	}
}

// Find returns a file or folder that a glob matches. The glob and the result start from the folder that prefix names:
// it is "" for the root, or a path that ends in a slash.
func (t *Tree) Find(g glob.Glob, prefix string) (match string, found bool) {
	prefix = glob.Normalize(prefix)
	for _, pattern := range g.Patterns() {
		// A folder that does not fit the pattern is tried once, and not for each of its files.
		folderPattern := path.Dir(pattern)
		lastDir, folderFits := "", true
		for name := range holding(t.normalized, longestLiteral(pattern)) {
			rel, isBelow := strings.CutPrefix(name, prefix)
			dir, _ := path.Split(rel)
			if dir != lastDir {
				lastDir = dir
				folderFits = dir == "" || doublestar.MatchUnvalidated(folderPattern, strings.TrimSuffix(dir, "/"))
			}
			if isBelow && rel != "" && folderFits && doublestar.MatchUnvalidated(pattern, rel) {
				return rel, true
			}
		}
	}
	return "", false
}

// longestLiteral returns a piece of text that every path matching a pattern must hold.
func longestLiteral(pattern string) string {
	beforeClass, _, _ := strings.Cut(pattern, "[")
	isSpecial := func(r rune) bool { return r == '*' || r == '?' || r == '\\' }
	// The slash after ** may match nothing.
	runs := strings.FieldsFunc(strings.ReplaceAll(beforeClass, "**/", "*"), isSpecial)
	return slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) })
}
