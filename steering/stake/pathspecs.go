package stake

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file holds the git commands that pick files by pathspecs, and roll them back or delete them.

// wholeTree is the pathspec for all of a checkout.
var wholeTree = []shell.Word{shell.Text(":/")}

// pathspecs returns those of some operands that may pick a file on disk, and the files that they just name.
// An unknown operand may be anything in the folder.
func (run gitRun) pathspecs(operands []shell.Word) (pathspecs []string, named []target) {
	for _, operand := range operands {
		text, isLiteral := operand.Literal()
		glob, _ := operand.Glob()
		path := paths.Absolute(run.dir, filepath.FromSlash(text))
		isPattern := strings.HasPrefix(text, ":") || strings.ContainsAny(text, "*?[") // git itself expands it
		exists := text != "" && paths.Exists(path)
		if exists || isPattern || !isLiteral {
			pathspecs = append(pathspecs, cmp.Or(text, glob, "."))
		}
		if exists && !isFolder(path) {
			named = append(named, target{command: run.command, path: path})
		}
	}
	return pathspecs, named
}

func (s *survey) checkout(run gitRun) error {
	commits, files, hasDashes := run.Dashes()
	makesBranch := run.Has("b", "B", "orphan", "detach")
	if !hasDashes && len(commits) > 0 && !makesBranch {
		commits, files = run.Operands[:1], run.Operands[1:]
		if s.startsWithPath(run) {
			commits, files = nil, run.Operands
		}
	}
	// Without force, git itself refuses a switch that would lose a change.
	if len(files) == 0 && run.Has("force") {
		return s.rollBack(run, wholeTree, false)
	}
	return s.rollBack(run, files, len(commits) == 0 && !run.Has("m", "merge"))
}

// startsWithPath reports whether the first operand of a checkout with no "--" is a path, and not a branch.
func (s *survey) startsWithPath(run gitRun) bool {
	first := run.Operand(0).String()
	pathspecs, _ := run.pathspecs(run.Operands[:1])
	if !slices.Contains(pathspecs, first) {
		return false
	}
	_, namesCommit, _ := s.Git.BranchOf(run.dir, first) // if git fails, so will the question about the path
	return !namesCommit
}

// restore looks at `git restore` and `git rm`.
func (s *survey) restore(run gitRun) error {
	return s.rollBack(run, run.Operands, run.Name == "restore" && !run.Has("staged", "source"))
}

func (s *survey) reset(run gitRun) error {
	return cmp.Or(s.drop(run), s.rollBack(run, wholeTree, false))
}

// rollBack puts at stake the changes to the tracked files that some operands pick.
// Where the earlier version comes from the index, a staged change stays.
func (s *survey) rollBack(run gitRun, operands []shell.Word, fromIndex bool) error {
	pathspecs, named := run.pathspecs(operands)
	// Another commit or repository may have any file, and the status of this checkout does not tell.
	isForeign := run.Global.Has("git-dir")
	if isForeign || !fromIndex {
		if err := s.take(named); err != nil {
			return err
		}
	}
	if isForeign || len(pathspecs) == 0 {
		return nil
	}
	picked := target{command: run.command, isSwept: len(named) < len(pathspecs)}
	changes, err := s.Git.Status(run.dir, pathspecs, git.StatusOptions{})
	for _, change := range changes {
		stays := fromIndex && change.Unstaged == '.'
		path := filepath.Join(run.root, filepath.FromSlash(change.Path))
		info, missing := os.Lstat(path)
		if stays || missing != nil {
			continue
		}
		if err := s.lose(picked.at(path), info, change.Tracking); err != nil {
			return err
		}
	}
	return err
}

// clean asks git what it would remove, with the command's own options.
func (s *survey) clean(run gitRun) error {
	pathspecs, named := run.pathspecs(run.Operands)
	if len(run.Operands) > 0 && len(pathspecs) == 0 {
		return nil
	}
	args := []string{"clean", "--dry-run"}
	for _, flag := range run.Flags {
		pattern, known := flag.Value.Literal()
		switch {
		case flag.Off:
		case flag.Name == "force": // given twice, it removes repositories too
			args = append(args, "--force")
		case flag.Name == "d", flag.Name == "x", flag.Name == "X":
			args = append(args, "-"+flag.Name)
		case flag.Name == "exclude" && known:
			args = append(args, "--exclude="+pattern)
		}
	}
	output, err := s.Git.Output(run.dir, slices.Concat(args, []string{"--"}, pathspecs)...)
	picked := target{command: run.command, isSwept: len(named) == 0 || len(named) < len(pathspecs)}
	var targets []target
	for _, name := range parseCleanOutput(string(output)) {
		targets = append(targets, picked.at(filepath.Join(run.dir, filepath.FromSlash(name))))
	}
	return cmp.Or(err, s.take(targets))
}

// parseCleanOutput returns the paths that `git clean --dry-run` lists. Git quotes an unusual one as C does.
func parseCleanOutput(output string) []string {
	var names []string
	for line := range strings.Lines(output) {
		name, removed := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if strings.HasPrefix(name, `"`) {
			name, _ = strconv.Unquote(name)
		}
		if removed && name != "" {
			names = append(names, name)
		}
	}
	return names
}
