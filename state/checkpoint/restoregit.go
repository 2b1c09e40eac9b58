package checkpoint

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"pirules/internal/git"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file puts back what belongs in git itself: staged versions, stashes and branches.

// checkGit makes sure that the repositories exist, and keeps the staged versions that will be replaced.
func (r *restorer) checkGit() error {
	for _, tip := range r.kept.Tips {
		if !git.IsCheckout(tip.Root) {
			return fmt.Errorf("%s is no longer a git repository; clone it there again", tip.Root)
		}
	}
	for _, staged := range r.kept.Staged {
		if err := r.keepStaged(staged.StagedFile); err != nil {
			return err
		}
	}
	return nil
}

func (r *restorer) keepStaged(file git.StagedFile) error {
	if !git.IsCheckout(file.Root) {
		return fmt.Errorf("%s is no longer a git repository; run `git init` there", file.Root)
	}
	changes, err := r.git.Status(file.Root, []string{git.Literal(file.Path)}, git.StatusOptions{})
	if err != nil || len(changes) == 0 || !changes[0].HasStagedContent() {
		return err
	}
	replaced := changes[0].StagedFile(file.Root)
	content, err := r.writer.AddOutput(func(out io.Writer) error { return r.git.ReadStaged(replaced, out) })
	r.call.Staged = append(r.call.Staged, copies.Staged{Staged: tree.Staged{StagedFile: replaced}, Content: content})
	return err
}

func (r *restorer) putGit() error {
	for _, staged := range r.kept.Staged {
		content, err := r.Store().Read(staged.Content)
		if err != nil {
			return err
		}
		if err := r.git.Stage(staged.StagedFile, bytes.NewReader(content)); err != nil {
			return err
		}
		r.result.Work.Staged = append(r.result.Work.Staged, staged.StagedFile)
	}
	// Stashes are kept newest first, and each goes on top of the last.
	for _, tip := range slices.Backward(r.kept.Tips) {
		if err := r.putTip(tip); err != nil {
			return fmt.Errorf("restoring %s: %w", tip.Tip.Tip, err)
		}
	}
	return nil
}

func (r *restorer) putTip(kept copies.Tip) error {
	pack, err := r.Store().Read(kept.Content)
	if err != nil {
		return err
	}
	tip := kept.Tip.Tip
	if err := r.git.Unpack(tip, bytes.NewReader(pack)); err != nil {
		return err
	}
	if tip.Branch == "" {
		return r.putStash(tip)
	}
	return r.putBranch(tip)
}

func (r *restorer) putStash(tip git.Tip) error {
	stashes, err := r.git.Stashes(tip.Root)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(stashes, func(stash git.Tip) bool { return stash.Commit == tip.Commit }) {
		r.result.Unchanged.Tips = append(r.result.Unchanged.Tips, tip)
		return nil
	}
	if len(stashes) == 0 {
		// An expired reflog leaves the ref behind, and git would see nothing to store.
		_, _ = r.git.Output(tip.Root, "update-ref", "-d", "refs/stash", tip.Commit)
	}
	if _, err := r.git.Output(tip.Root, "stash", "store", "--message="+tip.Message, tip.Commit); err != nil {
		return err
	}
	r.result.Work.Tips = append(r.result.Work.Tips, tip)
	return nil
}

// putBranch never moves a branch. If the name is taken, the commits come back under another.
func (r *restorer) putBranch(tip git.Tip) error {
	refs, err := r.git.Refs(tip.Root, "refs/heads")
	if err != nil {
		return err
	}
	current, taken := refs["refs/heads/"+tip.Branch]
	if taken && current != tip.Commit {
		tip.Branch += "-restored-" + r.kept.ID
		current = refs["refs/heads/"+tip.Branch]
	}
	if current == tip.Commit {
		r.result.Unchanged.Tips = append(r.result.Unchanged.Tips, tip)
		return nil
	}
	const mustNotExist = ""
	if _, err := r.git.Output(tip.Root, "update-ref", "refs/heads/"+tip.Branch, tip.Commit, mustNotExist); err != nil {
		return err
	}
	r.result.Work.Tips = append(r.result.Work.Tips, tip)
	return nil
}
