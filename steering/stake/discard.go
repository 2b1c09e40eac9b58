package stake

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// gitRun is a git command, and the checkout that it runs in.
type gitRun struct {
	*shell.Git
	act
	dir, root string
}

// step returns the command as the later ones of its call see it.
func (run gitRun) step() gitStep {
	return gitStep{Git: run.Git, command: run.command, dir: run.dir, root: run.root}
}

// discarder finds what one kind of git command would lose.
type discarder func(*survey, gitRun) error

// discarderOf returns nil for a command that, by its words alone, loses nothing.
func discarderOf(command *shell.Command) discarder {
	g := command.Git()
	if g == nil || command.Remote || g.Has("dry-run", "patch", "interactive") {
		return nil
	}
	forced := g.Has("f", "force")
	onlyUnstages := g.Has("staged") && !g.Has("worktree")
	switch {
	case g.Name == "checkout":
		return (*survey).checkout
	case g.Name == "switch" && g.Has("discard-changes", "force-create"):
		return (*survey).switchBranch
	case g.Name == "restore" && !onlyUnstages:
		return (*survey).restore
	case g.ResetsHard():
		return (*survey).resetHard
	case g.Name == "reset" && g.Has("merge"):
		return (*survey).resetMerge
	case g.Name == "reset" && g.Has("keep"):
		return (*survey).resetKeep
	case aborts(g):
		return (*survey).abort
	case g.Name == "clean":
		return (*survey).clean
	case g.Name == "rm" && forced && !g.Has("cached"): // without force, git itself refuses to lose a change
		return (*survey).remove
	case g.Name == "stash" && g.Operand(0).Is("drop", "clear"):
		return (*survey).dropStash
	case g.Name == "branch" && g.Has("force", "D", "M", "C"):
		return (*survey).branch
	case g.Name == "worktree" && g.Operand(0).Is("remove"):
		return (*survey).removeWorktree
	case g.Name == "submodule" && g.Operand(0).Is("deinit"):
		return (*survey).deinitSubmodules
	case g.Name == "submodule" && g.Operand(0).Is("update") && forced:
		return (*survey).updateSubmodules
	}
	return rareDiscarderOf(g)
}

func (s *survey) gitCommands() error {
	for _, command := range s.call.Script.Commands {
		look := discarderOf(command)
		if look == nil {
			continue
		}
		s.current = act{command: command, way: Discards}
		dirs, err := s.foldersOf(command)
		if err != nil {
			return err
		}
		for _, dir := range dirs {
			run := gitRun{Git: command.Git(), act: act{command: command, way: Discards}}
			run.dir, run.root = s.places.locate(dir)
			if run.root == "" || !paths.IsDir(run.dir) {
				continue
			}
			if err := look(s, run); err != nil {
				return err
			}
		}
	}
	return nil
}

// foldersOf returns the folders in which a git command runs. A loop over a wildcard, or over submodules, has several.
func (s *survey) foldersOf(command *shell.Command) ([]string, error) {
	dirs, err := command.Git().Dir.Expand()
	if err == nil {
		return dirs, nil
	}
	for outer := command.Wrapper; outer != nil; outer = outer.Wrapper {
		loop := outer.Git()
		if loop == nil || loop.Name != "submodule" {
			continue
		}
		if dir, known := loop.Dir.Reveal().Literal(); known {
			_, root := s.places.locate(dir)
			return s.submodulesOf(root, loop.Has("recursive"))
		}
	}
	return []string{s.Project.RealDir}, nil // it could be anywhere, and here is the likeliest place
}

func (s *survey) checkout(run gitRun) error {
	if err := s.resetBranch(run, run.Values("B")); err != nil {
		return err
	}
	before, after, dashes := run.Dashes()
	makesBranch := run.Has("b", "B", "orphan", "detach")
	if !dashes && len(before) > 0 && !makesBranch {
		isPath, err := s.startsWithPath(run)
		if err != nil {
			return err
		}
		before, after = run.Operands[:1], run.Operands[1:]
		if isPath {
			before, after = nil, run.Operands
		}
	}
	source := ""
	if len(before) > 0 {
		source = revision(before[0])
	}
	switch {
	case run.Has("pathspec-from-file"):
		return s.rollBack(run, rollback{pathspecs: []shell.Word{shell.Unknown()}, source: source})
	case len(after) > 0:
		return s.rollBack(run, rollback{pathspecs: after, source: source, keepsNew: true})
	case run.Has("force"):
		return s.rollBack(run, rollback{source: cmp.Or(source, "HEAD")})
	}
	return nil // git itself refuses a switch that would lose a change
}

// startsWithPath reports whether the first operand of a checkout with no "--" is a path, and not a branch.
func (s *survey) startsWithPath(run gitRun) (bool, error) {
	first := run.Operands[0]
	text, known := first.Literal()
	_, isGlob := first.Glob()
	if isGlob || run.Has("ours", "theirs") {
		return true, nil
	}
	if !known {
		// Most often it is a branch. But `git checkout $(git diff --name-only)` is a habit too.
		return s.listsFiles(), nil
	}
	if isPattern(text) {
		return true, nil
	}
	path := paths.Absolute(run.dir, filepath.FromSlash(text))
	if !paths.Exists(path) {
		moves, err := s.arrivalsBefore(run.command)
		return slices.ContainsFunc(moves, func(move arrival) bool { return paths.Contains(move.to, path) }), err
	}
	isSourceFile := filepath.Ext(text) != "" && !isFolder(path)
	if isSourceFile || strings.HasPrefix(text, ".") {
		return true, nil // hardly any branch is named like this, and saying so spares a git process
	}
	commit, err := s.resolve(run, text)
	return commit == "", err
}

// listsFiles reports whether the call has a command that prints the names of changed files.
func listsFiles(script *shell.Script) bool {
	return slices.ContainsFunc(script.Commands, func(command *shell.Command) bool {
		g := command.Git()
		if g == nil {
			return command.Name() == "find"
		}
		return g.Name == "ls-files" || g.Name == "status" || g.Has("name-only")
	})
}

// revision returns a word as a revision for git. One that is not known names no commit, and so is never HEAD.
func revision(word shell.Word) string {
	if word.Is("-") {
		return "@{-1}"
	}
	return word.String()
}

// resolve returns the commit that a revision names, or "".
func (s *survey) resolve(run gitRun, revision string) (string, error) {
	commit, err := s.Git.Line(run.dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if git.ExitCode(err) > 0 {
		return "", nil
	}
	return commit, err
}

// target returns the revision that a command's first operand names, or HEAD.
func (run gitRun) target() string {
	return cmp.Or(revision(run.Operand(0)), "HEAD")
}

func (s *survey) switchBranch(run gitRun) error {
	if err := s.resetBranch(run, run.Values("force-create")); err != nil || !run.Has("discard-changes") {
		return err
	}
	return s.rollBack(run, rollback{source: run.target()})
}

func (s *survey) restore(run gitRun) error {
	back := rollback{pathspecs: run.Operands, keepsIndex: !run.Has("staged")}
	if run.Has("staged") {
		back.source = "HEAD"
	}
	for _, source := range run.Values("source") {
		back.source = revision(source)
	}
	if run.Has("pathspec-from-file") {
		back.pathspecs = []shell.Word{shell.Unknown()}
	}
	if len(back.pathspecs) == 0 {
		return nil
	}
	return s.rollBack(run, back)
}

func (s *survey) remove(run gitRun) error {
	if len(run.Operands) == 0 {
		return nil
	}
	return s.rollBack(run, rollback{pathspecs: run.Operands, source: "HEAD"})
}
