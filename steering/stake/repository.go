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

// vitalNames are the entries of .git, itself among them, without which commits are lost or cannot be found.
var vitalNames = []string{".", "objects", "refs", "packed-refs", "reftable", "HEAD", "modules"}

// isRepository reports whether dir is the top of a checkout that git would accept.
func isRepository(dir string) bool {
	return git.IsCheckout(dir) && paths.IsDir(filepath.Join(git.CommonDir(dir), "objects"))
}

// repositoryRoot returns the nearest such checkout at or above dir, or "".
func repositoryRoot(dir string) string {
	for dir := range paths.Ancestors(dir) {
		if isRepository(dir) {
			return dir
		}
	}
	return ""
}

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
		refs := filepath.Join(gitDir, "refs")
		if !slices.Contains(s.Work.Folders, refs) {
			s.Work.Folders = append(s.Work.Folders, refs, filepath.Join(gitDir, "objects"))
		}
		// A repository that the agent has only just made is its own to remove.
		if git.AreWorktrees(root, s.Project.Root) || s.IsOlder(filepath.Join(gitDir, "config")) {
			s.sweepBy(t.command).Repository = gitDir
		}
	}
	// For the rest, such as a hook or a rebase that is stuck, a copy is enough.
	t.isSwept = false
	return s.walker.WalkFrom(t.path, fs.FileInfoToDirEntry(info), func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && (t.covers == nil || t.covers(path)) {
			return s.lose(t.at(path), info, git.Ignored)
		}
		return nil
	})
}

func isVital(gitDir, path string) bool {
	rel, _ := paths.Within(gitDir, path)
	top, below, _ := strings.Cut(rel, "/")
	if top == "refs" && below != "" {
		return below == "heads" || strings.HasPrefix(below, "heads/") && isFolder(path)
	}
	return slices.Contains(vitalNames, top)
}

// outlives reports whether all the commits in a part of gitDir are on a remote. The project's own never count as that.
func (s *survey) outlives(gitDir, part string) bool {
	// Removing a submodule leaves its repository behind in .git/modules.
	isRepositoryItself := isFolder(filepath.Join(part, "objects")) && !isFolder(filepath.Join(part, "modules"))
	if isRepositoryItself {
		gitDir = part
	}
	_, isKnown := s.isPushed[gitDir]
	if !isKnown && gitDir != paths.Real(git.CommonDir(s.Project.Root)) {
		unpushed, err := s.Git.Line(gitDir,
			"rev-list", "--max-count=1", "--exclude=refs/tags/*", "--all", "--not", "--remotes")
		// A repository with no commits at all is not a clone.
		onRemote, _ := s.Git.Line(gitDir, "rev-list", "--max-count=1", "--remotes")
		s.isPushed[gitDir] = err == nil && unpushed == "" && onRemote != ""
	}
	return s.isPushed[gitDir]
}
