package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/shell/find"
	"pirules/internal/tree"
)

// Selection is the files that find passes on, or that rsync --delete removes, at or below one start.
// It errs towards too many: a test that the reader does not know may match.
type Selection struct {
	Start Word // where the search starts: absolute, with slashes

	search  find.Search
	written Word         // the start as find was given it
	starts  []find.Start // what Start expands to, once covers has needed it
}

// All reports a selection that no test narrows but by depth or type, as in "find / -type f -delete".
func (s *Selection) All() bool { return !s.search.Narrowed }

// Exact reports a selection all of whose tests are known. One by size or age, for instance, may hold far fewer files.
func (s *Selection) Exact() bool { return s.search.Exact() }

// Selects reports whether an absolute path may be among the selected ones.
func (s *Selection) Selects(file string) bool { return s.covers(file, false) }

// covers is Selects, and if deep it also counts what lies below a selected folder.
func (s *Selection) covers(file string, deep bool) bool {
	if !s.Start.mayName(file, true) {
		return false
	}
	if s.starts == nil {
		starts, err := s.expandStart(new(tree.Walker))
		if err != nil {
			return true
		}
		s.starts = starts
	}
	return slices.ContainsFunc(s.starts, func(start find.Start) bool { return s.search.Selects(start, file, deep) })
}

// list returns the selected paths. If deep, it leaves out what lies below a selected folder.
func (s *Selection) list(walker *tree.Walker, deep bool) ([]string, error) {
	starts, err := s.expandStart(walker)
	var selected []string
	for _, start := range starts {
		listed, err := s.search.List(start, deep, walker)
		if err != nil {
			return nil, err
		}
		selected = append(selected, listed...)
	}
	return selected, err
}

// expandStart returns each place that Start stands for. The folders before a wildcard stay as they were written.
func (s *Selection) expandStart(walker *tree.Walker) ([]find.Start, error) {
	roots, err := s.Start.expand(walker)
	if written, known := s.written.Reveal().Literal(); known && len(roots) == 1 {
		return []find.Start{{Path: roots[0], Written: written}}, nil
	}
	writtenHead, _ := path.Split(beforeMark(s.written.Reveal().opened()))
	resolvedHead, _ := path.Split(beforeMark(s.Start.settled().text))
	starts := []find.Start{}
	for _, root := range roots {
		matched := strings.TrimPrefix(filepath.ToSlash(root), resolvedHead)
		starts = append(starts, find.Start{Path: root, Written: writtenHead + matched})
	}
	return starts, err
}
