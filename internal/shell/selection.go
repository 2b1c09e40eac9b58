package shell

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// Selection is the files that find passes on, or that rsync --delete removes, at or below one start.
// It errs towards too many: a test that the reader does not know may match.
type Selection struct {
	Start Word // where the search starts: absolute, with slashes
	// Sources are what rsync copies into Start. What they lack is selected.
	Sources []Word

	search  *search
	written Word // the start as find was given it, which -path sees

	// Start is expanded on first use.
	expanded bool
	roots    []string
	rootsErr error
}

// All reports a selection that no test narrows but by depth or type, as in "find / -type f -delete".
func (s *Selection) All() bool { return s.search.takesAll() }

// Selects reports whether an absolute path may be among the selected ones.
func (s *Selection) Selects(file string) bool { return s.covers(file, false) }

// covers is Selects, and if deep it also counts what lies below a selected folder.
func (s *Selection) covers(file string, deep bool) bool {
	if !s.expanded {
		s.roots, s.rootsErr = s.Start.Expand()
		s.expanded = true
	}
	if s.rootsErr != nil {
		return s.Start.mayName(file, true)
	}
	return slices.ContainsFunc(s.roots, func(root string) bool { return s.coversFrom(root, file, deep) })
}

// coversFrom walks from a root down to one file, as find would.
func (s *Selection) coversFrom(root, file string, deep bool) bool {
	rel, inside := paths.Within(root, file)
	if !inside {
		return false
	}
	var below []string
	if rel != "." {
		below = strings.Split(rel, "/")
	}
	at := s.entryAt(root)
	for _, name := range below {
		at.isFolder = true
		selected, descends := s.search.judge(&at)
		if selected && deep {
			return true
		}
		if !descends {
			return false
		}
		at = at.child(name)
	}
	selected, _ := s.search.judge(&at)
	return selected
}

// list returns the selected paths. If deep, it leaves out what lies below a selected folder.
func (s *Selection) list(disk *lister, deep bool) ([]string, error) {
	roots, err := disk.expand(s.Start)
	if err != nil {
		return nil, err
	}
	var selection []string
	var folders []entry // those that are yet to be listed
	visit := func(at *entry) {
		selected, descends := s.search.judge(at)
		if selected {
			selection = append(selection, at.path)
		}
		covered := selected && deep
		if at.isFolder && descends && !covered {
			folders = append(folders, *at)
		}
	}
	for _, root := range roots {
		if paths.Exists(root) {
			start := s.entryAt(root)
			start.isFolder = paths.IsDir(root)
			visit(&start)
		}
	}
	var next entry
	for ; len(folders) > 0; folders = folders[1:] {
		children, err := disk.list(folders[0].path)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			next = folders[0].child(child.Name())
			next.isFolder, next.isFile = child.IsDir(), child.Type().IsRegular()
			visit(&next)
		}
	}
	return selection, nil
}

func (s *Selection) entryAt(root string) entry {
	written, known := s.written.Reveal().Literal()
	if !known {
		// A wildcard has led to this root. The folders before the wildcard stay as they were written.
		writtenHead, _ := path.Split(beforeMark(s.written.Reveal().opened()))
		resolvedHead, _ := path.Split(beforeMark(s.Start.settled().text))
		written = writtenHead + strings.TrimPrefix(filepath.ToSlash(root), resolvedHead)
	}
	return entry{path: root, written: written}
}

// entry is a file as find meets it.
type entry struct {
	path    string // absolute
	written string // as find would print it
	below   string // the path below the start, with slashes
	depth   int

	// Either may be known without asking the disk.
	isFolder, isFile bool
}

func (e *entry) child(name string) entry {
	const separator = string(filepath.Separator)
	return entry{
		path:    strings.TrimSuffix(e.path, separator) + separator + name,
		written: strings.TrimSuffix(e.written, "/") + "/" + name,
		below:   strings.TrimPrefix(e.below+"/"+name, "/"),
		depth:   e.depth + 1,
	}
}

// stat describes the entry, or returns nil if it is not on the disk.
func (e *entry) stat() os.FileInfo {
	info, _ := os.Lstat(e.path)
	return info
}
