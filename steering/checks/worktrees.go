package checks

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/textfile"
	"pirules/internal/tree"
)

// This file follows the work out of the project's own checkout: into other worktrees, and onto other branches.

// mainWorktree returns the checkout of which root is a linked worktree, or else root. Any folder can claim to be
// a repository's worktree, so the repository must say so too.
func mainWorktree(root string) string {
	own := paths.Real(git.Dir(root))
	common := paths.Real(git.CommonDir(root))
	named, _ := textfile.Read(filepath.Join(own, "gitdir"))
	isListed := filepath.Dir(own) == filepath.Join(common, "worktrees")
	namesRoot := paths.Real(paths.Absolute(own, strings.TrimSpace(named))) == filepath.Join(root, ".git")
	if !isListed || !namesRoot {
		return root
	}
	return strings.TrimSuffix(common, string(filepath.Separator)+".git")
}

// moved returns the path that stands to one root as path stands to another. A path outside that one stays.
func moved(path, from, to string) string {
	below, inside := paths.Within(from, path)
	if !inside {
		return path
	}
	return filepath.Join(to, below)
}

// worktrees returns the project's root, and then the other worktrees of its repository that have been worked in.
func worktrees(home string, checkouts []tree.Checkout, records []Record) []string {
	found := []string{home}
	add := func(root string) {
		if !slices.Contains(found, root) && mainWorktree(root) == mainWorktree(home) {
			found = append(found, root)
		}
	}
	for _, checkout := range checkouts {
		add(checkout.Root)
	}
	for _, record := range records {
		add(record.Worktree)
	}
	return found
}

// worktreeOf returns the worktree that a file belongs to, though one may lie inside another. It is "" for none.
func (r *Round) worktreeOf(path string) string {
	for dir := range paths.Ancestors(path) {
		if slices.Contains(r.worktrees, dir) {
			return dir
		}
	}
	return ""
}

// commitsAside lists the commits since a moment that are on a branch which a checkout has left.
func commitsAside(client *git.Client, checkouts []tree.Checkout, since time.Time) []string {
	var ids []string
	for _, checkout := range checkouts {
		// The look that has just listed the checkouts reports a git that fails.
		_, aside, _ := client.CommitsSince(checkout.Root, checkout.Head, checkout.Head, checkout.Commits, since)
		for _, commit := range aside {
			ids = append(ids, commit.ID)
		}
	}
	return ids
}
