package stake

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// vitalNames are the entries of .git without which commits are lost, or cannot be found.
var vitalNames = []string{"objects", "refs", "packed-refs", "reftable", "HEAD", "modules"}

// takeInGitDir looks at a target that is a checkout's .git, or lies in it. No checkpoint covers that.
func (s *survey) takeInGitDir(t target, root string) error {
	name := filepath.Base(t.path)
	isLeftOver := strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") || name == "gc.pid"
	info, err := os.Lstat(t.path)
	if isLeftOver || err != nil {
		return err
	}
	gitDir := filepath.Join(root, ".git")
	if isFolder(gitDir) && isVital(gitDir, t.path) {
		if s.outlives(gitDir, t.path) {
			return nil
		}
		s.loseRepository(t.act, root)
	}
	// For the rest, such as a hook or a rebase that is stuck, a copy is enough.
	t.breadth = Named
	return s.walker.WalkFrom(t.path, fs.FileInfoToDirEntry(info), func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && (t.covers == nil || t.covers(path)) {
			return s.lose(t.act, path, info, git.Ignored)
		}
		return nil
	})
}

func isVital(gitDir, path string) bool {
	names := namesBelow(gitDir, path)
	if names[0] == "refs" && len(names) > 1 {
		return names[1] == "heads" && isFolder(path)
	}
	return path == gitDir || slices.Contains(vitalNames, names[0])
}

// outlives reports whether all the commits in a part of gitDir are on a remote. The project's own never count as that.
func (s *survey) outlives(gitDir, part string) bool {
	// Removing a submodule leaves its repository behind in .git/modules.
	isRepositoryItself := isFolder(filepath.Join(part, "objects")) && !isFolder(filepath.Join(part, "modules"))
	if isRepositoryItself {
		gitDir = part
	}
	return remember(s.isPushed, gitDir, func(string) bool {
		if gitDir == paths.Real(git.CommonDir(s.Project.Root)) {
			return false
		}
		unpushed, err := s.Git.Line(gitDir,
			"rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
		// A repository with no commits at all is not a clone.
		onRemote, _ := s.Git.Line(gitDir, "rev-list", "--max-count=1", "--remotes")
		return err == nil && unpushed == "" && onRemote != ""
	})
}

// loseRepository notes that a repository's history goes. One that the agent has only just made is its own to remove.
func (s *survey) loseRepository(a act, root string) {
	gitDir := filepath.Join(root, ".git")
	refs := filepath.Join(gitDir, "refs")
	if slices.Contains(s.stake.Work.Folders, refs) {
		return
	}
	s.stake.Work.Folders = append(s.stake.Work.Folders, refs, filepath.Join(gitDir, "objects"))
	if git.AreWorktrees(root, s.Project.Root) || s.IsOlder(filepath.Join(gitDir, "config")) {
		s.sweepBy(a).Repository = gitDir
	}
}
