package checks

import (
	"fmt"
	"maps"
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

// worktrees returns the project's root, and then those of the other folders that are worktrees of its repository.
func worktrees(root string, others []string) []string {
	found := []string{root}
	main := mainWorktree(root)
	for _, other := range others {
		if !slices.Contains(found, other) && mainWorktree(other) == main {
			found = append(found, other)
		}
	}
	return found
}

// worktreeOf returns the worktree that a file belongs to, though one may lie inside another. It is "" for none.
func worktreeOf(path string, worktrees []string) string {
	for dir := range paths.Ancestors(path) {
		if slices.Contains(worktrees, dir) {
			return dir
		}
	}
	return ""
}

// sideBranches says which branches have got commits since a moment that none of the checkouts now holds.
// No check can run on those.
func sideBranches(client *git.Client, checkouts []tree.Checkout, since time.Time) []string {
	var visited, heads []string
	for _, checkout := range checkouts {
		visited = append(visited, checkout.Commits...)
		if git.IsCheckout(checkout.Root) {
			heads = append(heads, checkout.Head)
		} else if checkout.Head != "" {
			visited = append(visited, checkout.Head)
		}
	}
	if len(visited) == 0 {
		return nil
	}
	root := checkouts[0].Root
	refs, _ := client.Refs(root) // the look that has just listed the commits reports a git that fails
	var sentences []string
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		holdsItsWork := func(head string) bool {
			missing, err := client.CommitsSince(root, head, refs[ref], since)
			return err == nil && len(missing) == 0
		}
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		if isBranch && slices.Contains(visited, refs[ref]) && !slices.ContainsFunc(heads, holdsItsWork) {
			sentences = append(sentences, fmt.Sprintf("The new commits on the branch %s are not checked out.", branch))
		}
	}
	return sentences
}
