// Package filetree lists a repository's files, and finds those that a glob may match.
package filetree

import (
	"io/fs"
	"iter"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"pirules/internal/textfile"
)

// Tree lists a repository's files, relative to its root, without .git, node_modules and nested checkouts.
type Tree struct {
	files []string
	masks []mask // of each file
}

// mask has a bit set for each three bytes in a row of some text. A path that lacks one of a piece's bits lacks the piece.
type mask [4]uint64

func maskOf(texts ...string) (m mask) {
	for _, text := range texts {
		for i := 2; i < len(text); i++ {
			bit := (uint32(text[i-2])<<16 | uint32(text[i-1])<<8 | uint32(text[i])) * 2654435761 >> 24
			m[bit/64] |= 1 << (bit % 64)
		}
	}
	return m
}

// Walk lists the files below root. A folder that cannot be read counts as empty.
func Walk(root string) *Tree {
	tree := &Tree{}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		prefix := queue[0]
		entries, _ := textfile.ReadDir(filepath.Join(root, prefix))
		if prefix != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
			continue
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == ".git" || name == "node_modules":
			case entry.IsDir():
				queue = append(queue, prefix+name+"/")
			default:
				file := prefix + name
				tree.files, tree.masks = append(tree.files, file), append(tree.masks, maskOf(norm.NFC.String(file)))
			}
		}
	}
	return tree
}

// Candidates returns the files whose paths hold all the given pieces of text, and a few that do not.
func (t *Tree) Candidates(pieces ...string) iter.Seq[string] {
	want := maskOf(pieces...)
	return func(yield func(string) bool) {
		for i := range t.masks {
			has := &t.masks[i]
			if want[0]&^has[0]|want[1]&^has[1]|want[2]&^has[2]|want[3]&^has[3] == 0 && !yield(t.files[i]) {
				return
			}
		}
	}
}
