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
	gitDir := filepath.Join(root, ".git")
	names := namesBelow(gitDir, t.path)
	name := filepath.Base(t.path)
	leftOver := strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") || name == "gc.pid"
	if leftOver {
		return nil
	}
	if !isVital(names, t.path) || !isFolder(gitDir) {
		return s.takeAll(t) // such as a hook, or a rebase that is stuck
	}
	if names[0] == "modules" && s.isPushedSubmodule(t.path) {
		return nil
	}
	pushed, err := s.isPushedClone(root)
	if pushed || err != nil {
		return err
	}
	s.loseRepository(t.act, root)
	return s.takeAll(t)
}

// takeAll has every file of a target copied, since inside .git a name such as "logs" means nothing.
func (s *survey) takeAll(t target) error {
	info, err := os.Lstat(t.path)
	if err != nil {
		return err
	}
	t.breadth = Named
	return s.walk(t.path, fs.FileInfoToDirEntry(info), func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && (t.covers == nil || t.covers(path)) {
			return s.lose(t.act, path, info, git.Ignored)
		}
		return nil
	})
}

// isVital judges a path by the names that lead to it from .git.
func isVital(names []string, path string) bool {
	if names[0] == "refs" && len(names) > 1 {
		return names[1] == "heads" && isFolder(path)
	}
	return names[0] == "." || slices.Contains(vitalNames, names[0])
}

// isPushedClone reports a repository, other than the project's, whose commits are all on a remote.
func (s *survey) isPushedClone(root string) (bool, error) {
	pushed, known := s.histories[root]
	if known || git.AreWorktrees(root, s.Project.Root) {
		return pushed, nil
	}
	pushed, err := s.isAllPushed(root)
	s.histories[root] = pushed
	return pushed, err
}

// isPushedSubmodule is isPushedClone for a submodule's folder in .git/modules, which removing it leaves behind.
func (s *survey) isPushedSubmodule(gitDir string) bool {
	if !isFolder(filepath.Join(gitDir, "objects")) || isFolder(filepath.Join(gitDir, "modules")) {
		return false // it is a part of one, or holds others
	}
	pushed, _ := s.isAllPushed(gitDir) // if git cannot tell, it is not
	return pushed
}

func (s *survey) isAllPushed(dir string) (bool, error) {
	unpushed, err := s.Git.Line(dir,
		"rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
	if unpushed != "" || err != nil {
		return false, err
	}
	// A repository with no commits at all is not a clone.
	onRemote, err := s.Git.Line(dir, "rev-list", "--max-count=1", "--remotes")
	return onRemote != "", err
}

// loseRepository notes that a repository's history goes. One that the agent has only just made is its own to remove.
func (s *survey) loseRepository(a act, root string) {
	gitDir := paths.Real(git.CommonDir(root))
	refs := filepath.Join(gitDir, "refs")
	if slices.Contains(s.stake.Work.Folders, refs) {
		return
	}
	s.blame(a)
	s.stake.Work.Folders = append(s.stake.Work.Folders, refs, filepath.Join(gitDir, "objects"))
	if !git.AreWorktrees(root, s.Project.Root) && !s.IsOlder(filepath.Join(gitDir, "config")) {
		return
	}
	sweep := s.sweepBy(a)
	if sweep.Repository == "" {
		sweep.Repository = gitDir
	}
}
