package git

import (
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// WithoutFreshConflicts drops the conflicted files that are still just as a merge, a rebase or a cherry-pick wrote
// them. They hold nothing but what the commits do. If git cannot tell, all the changes stay.
func (c *Client) WithoutFreshConflicts(root string, changes []Change) []Change {
	isConflict := func(change Change) bool { return change.Tracking == Unmerged }
	// Without a message for the next commit, one side of a conflict may be uncommitted, as after `git checkout -m`.
	mergesCommits := paths.Exists(filepath.Join(Dir(root), "MERGE_MSG"))
	if !mergesCommits || !slices.ContainsFunc(changes, isConflict) {
		return changes
	}
	// AUTO_MERGE is the tree that git wrote out, with the conflict markers.
	output, _ := c.Output(root, "diff-index", "--cached", "-z", "--diff-filter=U", "AUTO_MERGE", "--")
	written := map[string]string{}
	for entry := range slices.Chunk(SplitNUL(string(output)), 2) {
		// Such as ":100644 000000 <blob> 0000000 U", and then the name.
		fields := strings.Fields(entry[0])
		if len(entry) == 2 && len(fields) > 2 {
			written[entry[1]] = fields[2]
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool {
		blob, isKnown := written[change.Path]
		return isKnown && blob == hex.EncodeToString(blobID(change.StagedFile(root).Abs()))
	})
}

// WithoutCleanMerges drops the files that the merge under way has staged itself, and that nobody has changed since.
// If git cannot tell, all the changes stay.
func (c *Client) WithoutCleanMerges(root string, changes []Change) []Change {
	output, err := c.Output(root, "diff-index", "--cached", "-z", "--name-only", "AUTO_MERGE", "--")
	if err != nil {
		return changes
	}
	differs := map[string]bool{}
	for _, name := range SplitNUL(string(output)) {
		differs[name] = true
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return change.Unstaged == '.' && !differs[change.Path] })
}

// IsMerging reports whether a merge, a rebase, a cherry-pick, a revert or `git am` has stopped halfway in a checkout.
func IsMerging(root string) bool {
	dir := Dir(root)
	// With reftable, the heads of a cherry-pick and a revert are no files, but their message is.
	marks := []string{"MERGE_HEAD", "MERGE_MSG", "rebase-merge", "rebase-apply", "sequencer"}
	return slices.ContainsFunc(marks, func(name string) bool { return paths.Exists(filepath.Join(dir, name)) })
}
