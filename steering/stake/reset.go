package stake

import (
	"path/filepath"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
)

func (s *survey) resetHard(run gitRun) error {
	if err := s.rollBack(run, rollback{source: run.target()}); err != nil {
		return err
	}
	return s.moveHead(run, run.target())
}

// resetMerge looks at `git reset --merge`, which drops what is staged or in conflict. Its use is to back out of a
// merge, which has staged those files itself, so a copy is enough.
func (s *survey) resetMerge(run gitRun) error {
	changes, err := s.Git.Status(run.root, nil, git.StatusOptions{})
	if err != nil {
		return err
	}
	if err := s.backOut(run, changes); err != nil {
		return err
	}
	return s.moveHead(run, run.target())
}

// backOut puts at stake those of the changes that go when a merge is given up: what is staged or in conflict.
// A rebase is given up with a hard reset, which takes the others too.
func (s *survey) backOut(run gitRun, changes []git.Change) error {
	for _, change := range s.Git.WithoutFreshConflicts(run.root, changes) {
		goes := run.Name == "rebase" || change.Tracking == git.Unmerged || change.HasStagedContent()
		if !goes {
			continue
		}
		if err := s.loseFile(run.act, change.StagedFile(run.root).Abs()); err != nil {
			return err
		}
	}
	return nil
}

// resetKeep looks at `git reset --keep`, which loses no change to a file.
func (s *survey) resetKeep(run gitRun) error {
	return s.moveHead(run, run.target())
}

// moveHead notes the commits that a reset to a revision leaves behind.
func (s *survey) moveHead(run gitRun, target string) error {
	if target == "HEAD" {
		return nil
	}
	branch := s.branchAt(run.step())
	if branch == "" {
		commit, err := s.resolve(run, target)
		if err != nil {
			return err
		}
		return s.loseDetachedHead(run, run.root, commit)
	}
	// In a revision such as HEAD~2, HEAD is that branch too.
	if back, fromHead := strings.CutPrefix(target, "HEAD"); fromHead {
		target = branch + back
	}
	return s.loseBranch(run, branch, target)
}

// branchAt returns the branch that is checked out when a command runs, or "".
func (s *survey) branchAt(at gitStep) string {
	branch, _ := git.Branch(at.root)
	for _, step := range s.gitStepsBefore(at.command, at.root) {
		_, _, hasPaths := step.Dashes()
		switches := step.Name == "switch" || step.Name == "checkout"
		switch {
		case !switches || hasPaths:
		case step.Has("b", "create", "orphan", "detach"):
			branch = "" // the commits stay on the branch that it was made from
		case len(step.Operands) == 1 && !paths.Exists(filepath.Join(step.dir, step.Operand(0).String())):
			branch = step.Operand(0).String()
		}
	}
	return branch
}
