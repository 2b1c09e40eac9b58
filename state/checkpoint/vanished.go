package checkpoint

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"pirules/internal/git"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file keeps what has vanished from git itself. Its objects outlive a dropped stash, a deleted branch and a
// replaced staged version, so they can be copied afterwards.

func (l *looker) keepVanished(record *copies.Record, root tree.Path) {
	if l.NoCopies {
		return
	}
	earlier, now := l.earlier.Snapshot.Repos[root], l.now.Repos[root]
	for _, staged := range earlier.Staged {
		if !slices.ContainsFunc(now.Staged, func(s tree.Staged) bool { return s.StagedFile == staged.StagedFile }) {
			l.keepStaged(record, staged)
		}
	}
	standing := map[string]bool{}
	for _, tip := range now.Tips {
		standing[tip.Commit] = true
	}
	moved := slices.DeleteFunc(slices.Clone(earlier.Tips), func(tip tree.Tip) bool { return standing[tip.Commit] })
	if len(moved) == 0 {
		return
	}
	refs, err := l.git.Refs(string(root), "refs/heads", "refs/tags", "refs/remotes")
	l.unkept = cmp.Or(l.unkept, err)
	safe := slices.AppendSeq(slices.Collect(maps.Keys(standing)), maps.Values(refs))
	for _, tip := range moved {
		tip.Safe = safe
		l.keepTip(record, tip, now)
	}
}

func (l *looker) keepStaged(record *copies.Record, staged tree.Staged) {
	isInFile := tree.Read(staged.Abs(), tree.MaxFileSize).Sum == staged.Blob
	if isInFile || l.shelvedIn(tree.Path(staged.Root))[tree.Path(staged.Abs())] {
		return
	}
	content, err := l.writer.AddOutput(func(out io.Writer) error { return l.git.ReadStaged(staged.StagedFile, out) })
	l.unkept = cmp.Or(l.unkept, err)
	fate := copies.Fate{By: l.anyAuthors(), Gone: true}
	record.Staged = append(record.Staged, copies.Staged{Staged: staged, Fate: fate, Content: content})
}

func (l *looker) keepTip(record *copies.Record, tip tree.Tip, now tree.Repo) {
	holdsCommits, err := l.git.HoldsCommits(tip.Tip)
	if err == nil && !holdsCommits {
		return
	}
	content, err := l.writer.AddOutput(func(out io.Writer) error { return l.git.Pack(tip.Tip, out) })
	l.unkept = cmp.Or(l.unkept, err)
	fate := copies.Fate{By: l.anyAuthors(), Gone: l.isLost(tip.Tip, now, record.Files)}
	record.Tips = append(record.Tips, copies.Tip{Tip: tip, Fate: fate, Content: content})
}

// isLost tells a loss from `stash pop`, an amend, a rebase and `reset --soft`, whose work lives on in another form.
func (l *looker) isLost(tip git.Tip, now tree.Repo, changed []copies.File) bool {
	if tip.Branch == "" {
		return !l.isApplied(tip, changed)
	}
	moved := slices.IndexFunc(now.Tips, func(other tree.Tip) bool { return other.Branch == tip.Branch })
	if moved < 0 {
		return true
	}
	return len(changed) > 0 && l.git.IsAncestor(tip.Root, now.Tips[moved].Commit, tip.Commit)
}

// isApplied reports a stash of which some file has just got unsaved content. Its third parent has its untracked files.
func (l *looker) isApplied(stash git.Tip, changed []copies.File) bool {
	tracked, _ := l.git.Between(stash.Root, stash.Commit+"^", stash.Commit)
	untracked, _ := l.git.Between(stash.Root, "", stash.Commit+"^3")
	return slices.ContainsFunc(changed, func(file copies.File) bool {
		_, isTracked := tracked[string(file.Path)]
		_, isUntracked := untracked[string(file.Path)]
		return (isTracked || isUntracked) && file.After.Exists() && !file.Gone
	})
}
