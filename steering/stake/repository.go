package stake

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
)

// vitalNames are the entries of .git without which commits are lost, or cannot be found.
var vitalNames = []string{"objects", "refs", "packed-refs", "reftable", "HEAD", "modules"}

// deleteCheckout looks at a target that is the top of a repository, a worktree or a submodule.
func (s *survey) deleteCheckout(t target) error {
	s.current = t.act
	root := t.path
	// A worktree's or a submodule's .git is a file, and its commits are elsewhere.
	historyStays := t.covers != nil || !isFolder(filepath.Join(root, ".git"))
	if !historyStays {
		var err error
		historyStays, err = s.isPushedClone(root)
		if err != nil {
			return err
		}
	}
	if historyStays {
		return s.deleteInRepository(root, []target{t})
	}
	s.loseRepository(t.act, root)
	return s.walkEntries(t, noRepository)
}

// deleteInGitDir looks at a target that is a checkout's .git, or lies in it.
func (s *survey) deleteInGitDir(t target, root string) error {
	gitDir := filepath.Join(root, ".git")
	names := namesBelow(gitDir, t.path)
	name := filepath.Base(t.path)
	leftOver := strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") || name == "gc.pid"
	if leftOver {
		return nil
	}
	if !isVital(names, t.path) || !isFolder(gitDir) {
		// Such as a hook, or a rebase that is stuck. A copy is enough.
		t.reach = Named
		return s.walk(t, everything)
	}
	if names[0] == "modules" && s.isPushedSubmodule(t.path) {
		return nil
	}
	pushed, err := s.isPushedClone(root)
	if pushed || err != nil {
		return err
	}
	s.loseRepository(t.act, root)
	return s.walk(t, everything)
}

// isVital judges a path by the names that lead to it from .git.
func isVital(names []string, path string) bool {
	if names[0] == "refs" && len(names) > 1 {
		return names[1] == "heads" && isFolder(path)
	}
	return names[0] == "." || slices.Contains(vitalNames, names[0])
}

// deleteUnlistedRepositories finds a repository that was made in a folder whose files the outer one tracks.
// Git's status says nothing of it.
func (s *survey) deleteUnlistedRepositories(root string, targets []target) error {
	whole := map[string]target{}
	for _, t := range targets {
		if t.covers == nil && isFolder(t.path) {
			whole[t.path] = t
		}
	}
	if len(whole) == 0 {
		return nil
	}
	folders, err := s.Git.TrackedFolders(s.indexOf(root))
	for _, folder := range folders {
		for above := range upTo(root, folder) {
			t, goes := whole[above]
			if !goes || !isRepository(folder) || s.wasMovedAway(t, folder) {
				continue
			}
			if err := s.deleteInGitDir(t.at(filepath.Join(folder, ".git")), folder); err != nil {
				return err
			}
		}
	}
	return err
}

// isPushedClone reports a repository, other than the project's, whose commits are all on a remote.
func (s *survey) isPushedClone(root string) (bool, error) {
	pushed, known := s.histories[root]
	if known || s.places.isProjects(root) {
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
	gitDir := git.Dir(root)
	refs := filepath.Join(gitDir, "refs")
	if slices.Contains(s.stake.Work.Folders, refs) {
		return
	}
	s.blame(a)
	s.stake.Work.Folders = append(s.stake.Work.Folders, refs, filepath.Join(gitDir, "objects"))
	if !s.places.isProjects(root) && !s.hasOlderFile(filepath.Join(gitDir, "config")) {
		return
	}
	sweep := s.sweepBy(a)
	if sweep.Repository == "" {
		sweep.Repository = gitDir
	}
}
