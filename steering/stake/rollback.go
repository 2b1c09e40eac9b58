package stake

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file holds the git commands that put tracked files back to an earlier version.

func (s *survey) checkout(run gitRun) error {
	commits, pathspecs, hasDashes := run.Dashes()
	makesBranch := run.Has("b", "B", "orphan", "detach")
	if !hasDashes && len(commits) > 0 && !makesBranch {
		commits, pathspecs = run.Operands[:1], run.Operands[1:]
		if s.startsWithPath(run) {
			commits, pathspecs = nil, run.Operands
		}
	}
	if len(pathspecs) == 0 && !run.Has("force") {
		return nil // git itself refuses a switch that would lose a change
	}
	fromIndex := len(commits) == 0 && len(pathspecs) > 0 && !run.Has("m", "merge")
	return s.rollBack(run, pathspecs, fromIndex)
}

// startsWithPath reports whether the first operand of a checkout with no "--" is a path, and not a branch.
func (s *survey) startsWithPath(run gitRun) bool {
	first := run.selection(run.Operands[:1])
	if first.isEmpty || first.breadth == Unknown {
		return false
	}
	_, namesCommit, _ := s.Git.BranchOf(run.dir, first.pathspecs[0]) // if git fails, so will the question about the path
	return !namesCommit
}

// restore looks at `git restore` and `git rm`.
func (s *survey) restore(run gitRun) error {
	if len(run.Operands) == 0 {
		return nil
	}
	fromIndex := run.Name == "restore" && !run.Has("staged", "source")
	return s.rollBack(run, run.Operands, fromIndex)
}

func (s *survey) reset(run gitRun) error {
	return cmp.Or(s.drop(run), s.rollBack(run, nil, false))
}

// rollBack puts at stake the changes to the files that some pathspecs pick or, with none, to all.
// Where the earlier version comes from the index, a staged change stays.
func (s *survey) rollBack(run gitRun, pathspecs []shell.Word, fromIndex bool) error {
	picked := run.selection(pathspecs)
	// Another commit or repository may have any file, and the status of this checkout does not tell.
	isForeign := run.Global.Has("git-dir")
	if isForeign || !fromIndex {
		if err := s.take(picked.named); err != nil || isForeign {
			return err
		}
	}
	if picked.isEmpty {
		return nil
	}
	changes, err := s.Git.Status(run.dir, picked.pathspecs, git.StatusOptions{})
	for _, change := range changes {
		stays := fromIndex && change.Unstaged == '.'
		path := filepath.Join(run.root, filepath.FromSlash(change.Path))
		info, missing := os.Lstat(path)
		if stays || missing != nil {
			continue
		}
		if err := s.lose(picked.act, path, info, change.Tracking); err != nil {
			return err
		}
	}
	return err
}

// selection is the files that a git command's pathspecs pick.
type selection struct {
	act
	pathspecs []string // for git; none means the whole checkout
	named     []target // the pathspecs that are plain files
	isEmpty   bool     // nothing on disk can match
}

func (run gitRun) selection(words []shell.Word) selection {
	picked := selection{act: act{run.command, Broad}}
	for _, word := range words {
		text, isLiteral := word.Literal()
		glob, isGlob := word.Glob()
		path := paths.Absolute(run.dir, filepath.FromSlash(text))
		switch {
		case !isLiteral && !isGlob:
			return selection{act: act{run.command, Unknown}}
		case text != "" && paths.Exists(path) && !isFolder(path):
			picked.named = append(picked.named, target{act: act{run.command, Named}, path: path})
			picked.pathspecs = append(picked.pathspecs, text)
		case text != "" && isFolder(path), isGlob, isPattern(text):
			picked.pathspecs = append(picked.pathspecs, cmp.Or(text, glob))
		}
	}
	picked.isEmpty = len(words) > 0 && len(picked.pathspecs) == 0
	if len(picked.named) > 0 && len(picked.named) == len(picked.pathspecs) {
		picked.breadth = Named
	}
	return picked
}

// isPattern reports a pathspec that git itself expands.
func isPattern(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":") || strings.ContainsAny(pathspec, "*?[")
}
