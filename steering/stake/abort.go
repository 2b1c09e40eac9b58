package stake

import (
	"pirules/internal/git"
	"pirules/internal/shell"
)

// aborts reports a command that backs out of a merge or its like, and so drops the conflicts resolved so far.
func aborts(g *shell.Git) bool {
	switch g.Name {
	case "merge", "rebase", "cherry-pick", "revert", "am":
		return g.Has("abort")
	}
	return false
}

// abort keeps what has been changed by hand since git stopped. Backing out is routine, so it is no sweep.
func (s *survey) abort(run gitRun) error {
	if !git.IsMerging(run.root) {
		return nil
	}
	changes, err := s.Git.Status(run.root, nil, git.StatusOptions{})
	if err != nil {
		return err
	}
	return s.backOut(run, s.Git.WithoutCleanMerges(run.root, changes))
}
