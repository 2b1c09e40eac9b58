package project

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Tree lists a repository's files, relative to its root, without .git, node_modules and nested checkouts.
type Tree struct {
	lines string // one file a line, so that a search is one pass over contiguous memory
}

// Walk lists the files below root. A folder that cannot be read counts as empty.
func Walk(root string) *Tree {
	var lines strings.Builder
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		prefix := queue[0]
		entries, _ := ReadDir(filepath.Join(root, prefix))
		if prefix != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
			continue
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == ".git" || name == "node_modules":
			case entry.IsDir():
				queue = append(queue, prefix+name+"/")
			default:
				lines.WriteString(prefix + name + "\n")
			}
		}
	}
	return &Tree{lines.String()}
}

// Containing returns the files whose paths hold all the given pieces of text.
func (t *Tree) Containing(pieces ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := t.lines; rest != ""; {
			// Skip to the furthest of the pieces' next occurrences: no earlier line can hold them all.
			furthest := 0
			for _, piece := range pieces {
				at := strings.Index(rest, piece)
				if at < 0 {
					return
				}
				furthest = max(furthest, at)
			}
			var line string
			line, rest, _ = strings.Cut(rest[strings.LastIndexByte(rest[:furthest], '\n')+1:], "\n")
			if !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(line, piece) }) && !yield(line) {
				return
			}
		}
	}
}
