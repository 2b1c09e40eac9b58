package git

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/paths"
)

// Tips returns a repository's branches, its stashes, and the commits of its worktrees that are on no branch.
// Such a commit gets the name of the branch as which it would be restored.
func (c *Client) Tips(root string) ([]Tip, error) {
	refs, err := c.Refs(root, "refs/heads", "refs/stash")
	var tips []Tip
	if refs["refs/stash"] != "" {
		tips, err = c.Stashes(root)
	}
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch {
			tips = append(tips, Tip{Root: root, Branch: branch, Commit: refs[ref]})
		}
	}
	branch, known := Branch(root)
	isAllOnBranches := known && branch != "" && !paths.Exists(filepath.Join(CommonDir(root), "worktrees"))
	if err != nil || isAllOnBranches {
		return tips, err
	}
	output, err := c.Output(root, "worktree", "list", "--porcelain")
	for _, worktree := range strings.Split(string(output), "\nHEAD ")[1:] {
		commit, rest, _ := strings.Cut(worktree, "\n")
		if strings.HasPrefix(rest, "detached") {
			tips = append(tips, Tip{Root: root, Branch: fmt.Sprintf("detached-%.8s", commit), Commit: commit})
		}
	}
	return tips, err
}

// IsAncestor reports whether one commit is in the history of another.
func (c *Client) IsAncestor(root, ancestor, commit string) bool {
	_, err := c.Output(root, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// WrittenIn lists the files that were given content by the commits, made since a moment, that only the tips hold.
func (c *Client) WrittenIn(root string, tips, others []Tip, moment time.Time) ([]string, error) {
	var revisions, output strings.Builder
	for _, tip := range tips {
		fmt.Fprintln(&revisions, tip.Commit)
	}
	for _, tip := range others {
		fmt.Fprintln(&revisions, "^"+tip.Commit)
	}
	err := c.Run(root, strings.NewReader(revisions.String()), &output, "log", "--format=", "--name-only", "-z", "-m",
		"--root", "--no-renames", "--diff-filter=d", since(moment), "--ignore-missing", "--stdin")
	return SplitNUL(output.String()), err
}

// Move is one line of a checkout's reflog: HEAD came to a commit.
type Move struct {
	Commit string
	Time   time.Time // in whole seconds
	// IsFirstCommit says that the repository had no commit before.
	IsFirstCommit bool
}

// Moves returns the commits on which a checkout has been, newest first, and at most a thousand.
func (c *Client) Moves(root string) []Move {
	output, _ := c.Output(root, "log", "--walk-reflogs", "--max-count=1000", "--date=unix", "--format=%H %gd %gs", "HEAD")
	var moves []Move
	for line := range strings.Lines(string(output)) {
		var move Move
		var seconds int64
		if _, err := fmt.Sscanf(line, "%s HEAD@{%d}", &move.Commit, &seconds); err == nil {
			move.Time = time.Unix(seconds, 0)
			move.IsFirstCommit = strings.Contains(line, "} commit (initial):")
			moves = append(moves, move)
		}
	}
	return moves
}
