package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/textfile"
)

// MaxEntries is how many files and folders a Walker looks at, unless it has a limit of its own.
const MaxEntries = 200_000

// ErrTooMany says that a Walker has passed its limit.
var ErrTooMany = errors.New("it covers more than the limit of 200,000 files and folders")

// Walker reads folders, and counts all that it meets against one limit. The zero value is ready for use.
type Walker struct {
	Limit int // MaxEntries if 0
	seen  int
}

// List returns a folder's entries in the order of their names. What cannot be listed has none.
func (w *Walker) List(dir string) ([]fs.DirEntry, error) {
	entries, _ := textfile.ReadDir(dir)
	w.seen += 1 + len(entries)
	if w.seen > cmp.Or(w.Limit, MaxEntries) {
		return nil, ErrTooMany
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Walk visits all that is below dir, and follows no link but dir itself. It goes level by level, so that the limit
// cuts off what lies deepest. If visit returns fs.SkipDir, the entry is not entered; any other error ends the walk.
func (w *Walker) Walk(dir string, visit func(path string, entry fs.DirEntry) error) error {
	for folders := []string{dir}; len(folders) > 0; folders = folders[1:] {
		entries, err := w.List(folders[0])
		if err != nil {
			return err
		}
		for _, entry := range entries {
			path := filepath.Join(folders[0], entry.Name())
			err := visit(path, entry)
			switch {
			case errors.Is(err, fs.SkipDir):
			case err != nil:
				return err
			case entry.IsDir():
				folders = append(folders, path)
			}
		}
	}
	return nil
}

// WalkFrom is Walk for a path that is visited first, and that may be a file.
func (w *Walker) WalkFrom(path string, entry fs.DirEntry, visit func(path string, entry fs.DirEntry) error) error {
	err := visit(path, entry)
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	if err != nil || !entry.IsDir() {
		return err
	}
	return w.Walk(path, visit)
}
