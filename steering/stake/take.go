package stake

import (
	"io/fs"
	"os"
	"path/filepath"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
)

// target is a file, or a folder with all that is in it, that a command destroys.
type target struct {
	act
	path string
	// covers narrows a folder to the files that a long or unknown list could name. It is nil for any other target.
	covers func(path string) bool
}

func (t target) at(path string) target {
	t.path = path
	return t
}

// take puts at stake the work that is at or below some targets.
func (s *survey) take(targets []target) error {
	known := &grounds{git: s.Git, places: s.places, targets: targets, folders: map[string]ground{}}
	for i := 0; i < len(targets); i++ {
		t := targets[i]
		info, err := os.Lstat(t.path)
		switch {
		case err != nil: // the call cannot reach it either
		case s.places.holdsNoWork(t.path):
			for _, folder := range s.places.valuedWithin(t.path) {
				targets = append(targets, t.at(folder))
			}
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
		t.breadth = max(t.breadth, Broad)
	}
	root := s.places.repositoryRoot(filepath.Dir(t.path))
	if root != "" && paths.Contains(filepath.Join(root, ".git"), t.path) {
		return s.takeInGitDir(t, root)
	}
	return s.walker.WalkFrom(t.path, entry, func(path string, entry fs.DirEntry) error {
		switch {
		case entry.Name() == ".git":
			return fs.SkipDir // it is judged with its checkout, and no list of files is likely to reach into it
		case entry.IsDir():
			return s.enter(t.at(path), known)
		case t.covers != nil && !t.covers(path):
			return nil
		}
		return s.takeFile(t.at(path), entry, known)
	})
}

// enter looks at a folder that goes. It returns fs.SkipDir if nothing in it needs a further look.
func (s *survey) enter(t target, known *grounds) error {
	// A worktree's or a submodule's .git is a file, and its commits are elsewhere.
	gitDir := filepath.Join(t.path, ".git")
	if t.covers == nil && isFolder(gitDir) && isRepository(t.path) {
		if err := s.takeInGitDir(t.at(gitDir), t.path); err != nil {
			return err
		}
		if !s.isPushed[gitDir] {
			known.folders[t.path] = ground{} // with its commits gone, it is a plain folder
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
	isOutput := !isNamedData && (around.holdsNoWork || known.isOutput(around, t.path, info.Mode()))
	if isOutput || standing == tree.Ignored && isAlsoInMainCheckout(around.root, t.path) {
		return nil
	}
	if around.fault != nil && t.breadth != Named {
		s.stake.Err = around.fault
		t.breadth = Named // most of it may be committed, so it is not called a sweep
	}
	return s.lose(t.act, t.path, info, tracking)
}

// isAlsoInMainCheckout reports a file, such as .env, that was copied or linked into a worktree and is still the same.
func isAlsoInMainCheckout(root, path string) bool {
	rel, _ := paths.Within(root, path)
	original := paths.Real(filepath.Join(filepath.Dir(git.CommonDir(root)), rel))
	if original == path || isFolder(filepath.Join(root, ".git")) {
		return false
	}
	here, there := tree.Read(path, tree.MaxFileSize), tree.Read(original, tree.MaxFileSize)
	return paths.Real(path) == original || here.Same(there.Version)
}
