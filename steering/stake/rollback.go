package stake

import (
	"cmp"
	"path/filepath"
	"slices"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// rollback is a git command that puts tracked files back to an earlier version.
type rollback struct {
	pathspecs  []shell.Word // none means the whole checkout
	source     string       // the commit that the files come from, or "" for the index
	keepsNew   bool         // it leaves alone a staged file that the source lacks
	keepsIndex bool         // it changes only the working tree
}

// selection is the files that a git command's pathspecs pick.
type selection struct {
	act
	pathspecs []string        // for git; none means the whole checkout
	named     map[string]bool // the pathspecs that are plain paths, made absolute
	isEmpty   bool            // nothing on disk can match
}

func (run gitRun) selection(words []shell.Word) selection {
	picked := selection{act: run.reaching(Broad), named: map[string]bool{}, isEmpty: len(words) > 0}
	for _, word := range words {
		text, isLiteral := word.Literal()
		glob, isGlob := word.Glob()
		if !isLiteral && !isGlob {
			return selection{act: run.reaching(Unknown), named: picked.named}
		}
		path := pathOf(text, run.dir, run.root)
		exists := isLiteral && text != "" && paths.Exists(path)
		if exists {
			picked.named[path] = true
		}
		if exists || isGlob || isPattern(text) {
			picked.isEmpty = false
			picked.pathspecs = append(picked.pathspecs, cmp.Or(text, glob))
		}
	}
	return picked
}

// actOn returns how the selection reaches one file.
func (picked selection) actOn(path string) act {
	reaching := picked.act
	if picked.named[path] && !isFolder(path) {
		reaching.reach = Named
	}
	return reaching
}

func (s *survey) rollBack(run gitRun, back rollback) error {
	if err := s.loseUnpacked(run); err != nil {
		return err
	}
	if err := s.loseMovedInto(run, back.pathspecs); err != nil {
		return err
	}
	picked := run.selection(back.pathspecs)
	if picked.isEmpty {
		return nil
	}
	// What an earlier `git add` stages is untracked now, and a reset deletes it all the same.
	before := s.possibleStepsBefore(run.command, run.root)
	adds := slices.ContainsFunc(before, func(g gitStep) bool { return g.Name == "add" })
	changes, err := s.Git.Status(run.dir, picked.pathspecs, git.StatusOptions{Untracked: adds, Hidden: true})
	if err != nil {
		return err
	}
	for _, change := range s.Git.WithoutFreshConflicts(run.root, changes) {
		path := filepath.Join(run.root, filepath.FromSlash(change.Path))
		if change.Submodule {
			err = s.rollBackSubmodule(run, path)
		} else {
			err = s.rollBackFile(run, back, change, picked.actOn(path))
		}
		if err != nil {
			return err
		}
	}
	return s.overwriteUntracked(run, picked, back.source)
}

func (s *survey) rollBackFile(run gitRun, back rollback, now git.Change, a act) error {
	if now.Unwatched == git.SkipWorktree || (back.source == "HEAD" && back.keepsNew && isNewFile(now)) {
		return nil
	}
	outlooks := slices.DeleteFunc(s.outlooks(run.command, run.root, now), func(then git.Change) bool {
		if then.Tracking == git.Untracked {
			return back.source == "" || isNewFile(now) // HEAD still has a file that was only taken out of the index
		}
		return back.source == "" && then.Unstaged == '.' // it is put back to what it is
	})
	if len(outlooks) == 0 {
		return nil
	}
	staged := now.StagedFile(run.root)
	if err := s.loseFile(a, staged.Abs()); err != nil {
		return err
	}
	onlyInIndex := now.HasStagedContent() && now.Unstaged != '.'
	resetsIndex := back.source != "" && !back.keepsIndex
	leavesIndex := func(then git.Change) bool { return then.Unstaged != '.' && (resetsIndex || then.Staged == '.') }
	if onlyInIndex && slices.ContainsFunc(outlooks, leavesIndex) {
		return s.loseStaged(a, staged)
	}
	return nil
}

func (s *survey) rollBackSubmodule(run gitRun, root string) error {
	switch {
	case !isRepository(root):
		return nil
	case run.Name == "rm":
		return s.deleteCheckout(target{act: run.reaching(Broad), path: root})
	case run.Has("recurse-submodules"):
		return s.resetSubmodule(run, root)
	}
	return nil
}

// overwriteUntracked finds the untracked and ignored files that have the name of a file in another commit.
func (s *survey) overwriteUntracked(run gitRun, picked selection, source string) error {
	if source == "" || source == "HEAD" {
		return nil
	}
	args := []string{"diff-index", "--cached", "--diff-filter=D", "--name-only", "-z", "--end-of-options", source, "--"}
	output, err := s.Git.Output(run.dir, append(args, picked.pathspecs...)...)
	if git.ExitCode(err) > 0 {
		return nil // there is no such commit yet
	}
	for _, name := range git.SplitNUL(string(output)) {
		name = obstacleTo(run.root, name)
		if name == "" {
			continue
		}
		path := filepath.Join(run.root, name)
		if len(s.outlooks(run.command, run.root, git.Change{Path: name, Tracking: git.Untracked})) == 0 {
			continue
		}
		if err := s.walk(target{act: picked.actOn(path), path: path}, untracked); err != nil {
			return err
		}
	}
	return err
}

// obstacleTo returns what git must remove to write a file, or "": whatever has its name, or a file in the place of
// one of its folders.
func obstacleTo(root, name string) string {
	path := filepath.Join(root, filepath.FromSlash(name))
	for existing := range upTo(root, path) {
		if !paths.Exists(existing) {
			continue
		}
		if existing != path && isFolder(existing) {
			return ""
		}
		obstacle, _ := paths.Within(root, existing)
		return obstacle
	}
	return ""
}
