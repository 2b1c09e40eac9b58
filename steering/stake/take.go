package stake

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// errTooWide ends a walk that would take too long.
const errTooWide unsaved.Limit = "it covers more than 200,000 files and folders, the most that pirules looks at"

// take puts at stake the work that is at or below some targets.
func (s *survey) take(targets []target) error {
	known := &grounds{git: s.Git, places: s.places, targets: targets, folders: map[string]ground{}}
	for i := 0; i < len(targets); i++ {
		t := targets[i]
		s.current = t.act
		info, err := os.Lstat(t.path)
		switch {
		case err != nil: // the call cannot reach it either
		case s.places.holdsNoWork(t.path):
			targets = append(targets, t.atEach(s.places.valuedWithin(t.path))...)
		default:
			if err := s.takeTarget(t, fs.FileInfoToDirEntry(info), known); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) takeTarget(t target, entry fs.DirEntry, known *grounds) error {
	if entry.IsDir() {
		t.act = t.atLeast(Broad)
	}
	root := s.places.checkoutOf(t.path)
	if root != "" && paths.Contains(filepath.Join(root, ".git"), t.path) {
		return s.takeInGitDir(t, root)
	}
	return s.walk(t.path, entry, func(path string, entry fs.DirEntry) error {
		if entry.IsDir() {
			return s.enter(t.at(path), known)
		}
		if entry.Name() == ".git" || t.covers != nil && !t.covers(path) {
			return nil
		}
		return s.takeFile(t.at(path), entry, known)
	})
}

// walk visits a file or a folder, and all that is below it.
func (s *survey) walk(path string, entry fs.DirEntry, visit func(string, fs.DirEntry) error) error {
	err := visit(path, entry)
	if err == nil && entry.IsDir() {
		err = s.walker.Walk(path, visit)
	}
	switch {
	case errors.Is(err, fs.SkipDir):
		return nil
	case errors.Is(err, tree.ErrTooMany):
		return errTooWide
	}
	return err
}

// enter looks at a folder that goes. It returns fs.SkipDir if nothing in it needs a further look.
func (s *survey) enter(t target, known *grounds) error {
	if filepath.Base(t.path) == ".git" && isRepository(filepath.Dir(t.path)) {
		return fs.SkipDir // it was judged with its checkout, and no list of files is likely to reach into it
	}
	// A worktree's or a submodule's .git is a file, and its commits are elsewhere.
	gitDir := filepath.Join(t.path, ".git")
	if t.covers == nil && isFolder(gitDir) && isRepository(t.path) {
		if err := s.takeInGitDir(t.at(gitDir), t.path); err != nil {
			return err
		}
		if !s.histories[t.path] {
			known.forget(t.path)
		}
	}
	if known.of(t.path).holdsNoWork {
		return fs.SkipDir
	}
	return nil
}

func (s *survey) takeFile(t target, entry fs.DirEntry, known *grounds) error {
	around := known.of(filepath.Dir(t.path))
	tracking, standing, isCommitted := around.judge(t.path)
	if isCommitted {
		return nil
	}
	info, err := entry.Info()
	if err != nil {
		return nil //nolint:nilerr // it has gone since its folder was listed
	}
	isNamedData := t.breadth == Named && tree.IsData(t.path)
	if !isNamedData && (around.holdsNoWork || known.isOutput(around, t.path, info.Mode())) {
		return nil
	}
	if standing == tree.Ignored && isSameInMainCheckout(around.root, t.path) {
		return nil
	}
	if around.fault != nil && t.breadth != Named {
		s.doubt(t.act, around.fault)
		t.breadth = Named // most of it may be committed, so it is not called a sweep
	}
	return s.lose(t.act, t.path, info, tracking)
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
