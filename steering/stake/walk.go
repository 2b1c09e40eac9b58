package stake

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/internal/unsaved"
)

// errTooWide ends a walk that would take too long.
const errTooWide unsaved.Limit = "it covers more than 200,000 files and folders, the most that pirules looks at"

// upTo yields path and each folder above it, ending with top.
func upTo(top, path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for paths.Contains(top, path) && yield(path) && len(path) > len(top) {
			path = filepath.Dir(path)
		}
	}
}

// visit counts files and folders that are about to be looked at.
func (s *survey) visit(count int) error {
	s.visited += count
	if s.visited > shell.MaxEntries {
		return errTooWide
	}
	return nil
}

// entries lists a folder. One that cannot be listed cannot be emptied by the call either.
func (s *survey) entries(dir string) ([]fs.DirEntry, error) {
	entries, _ := textfile.ReadDir(dir)
	if err := s.visit(len(entries)); err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// walk puts at stake all that is at or below a target, none of which git holds.
func (s *survey) walk(t target, on ground) error {
	if !isFolder(t.path) {
		return s.take(t)
	}
	if t.passesBy(t.path) {
		return nil
	}
	if on != everything && isRepository(t.path) {
		return s.deleteCheckout(t)
	}
	return s.walkEntries(t, on)
}

func (s *survey) walkEntries(t target, on ground) error {
	entries, err := s.entries(t.path)
	for _, entry := range entries {
		inner := t.at(filepath.Join(t.path, entry.Name()))
		isCache := entry.IsDir() && slices.Contains(s.places.scratch, inner.path)
		if isCache || s.places.isDisposable(inner.path, on) {
			continue
		}
		innerGround := on
		if entry.Name() == ".git" {
			if t.reach == Unknown {
				continue // no list of files is likely to reach into it
			}
			innerGround = everything
		}
		if err := s.walk(inner, innerGround); err != nil {
			return err
		}
	}
	return err
}

// isSameInMainCheckout reports a file, such as .env, that was copied into a worktree and has not changed since.
func isSameInMainCheckout(root, path string) bool {
	main := filepath.Dir(git.CommonDir(root))
	rel, _ := paths.Within(root, path)
	original := filepath.Join(main, rel)
	if main == root || paths.Real(original) == path {
		return false
	}
	if target, err := os.Readlink(path); err == nil {
		return paths.Real(paths.Absolute(filepath.Dir(path), target)) == original
	}
	here, errHere := textfile.ReadBytes(path, textfile.MaxSize)
	there, errThere := textfile.ReadBytes(original, textfile.MaxSize)
	return errHere == nil && errThere == nil && slices.Equal(here, there)
}
