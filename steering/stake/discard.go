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
	}
	return rareDiscarderOf(g)
}

func (s *survey) gitCommands() error {
	for _, command := range s.call.Script.Commands {
		look := discarderOf(command)
		if look == nil || command.Git().Dir.IsFresh() {
			continue
		}
		run := gitRun{Git: command.Git(), act: act{command: command, way: Discards}}
		dir, known := run.Dir.Reveal().Literal()
		if !known {
			dir = s.Project.RealDir // it could be anywhere, and here is the likeliest place
		}
		run.dir, run.root = s.places.locate(dir)
		if run.root == "" || !paths.IsDir(run.dir) {
			continue
		}
		s.current = run.act
		if err := look(s, run); err != nil {
			return err
		}
	}
	return nil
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
		return false, nil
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

func (s *survey) resetHard(run gitRun) error {
	if err := s.rollBack(run, rollback{source: run.target()}); err != nil {
		return err
	}
	return s.moveHead(run, run.target())
}

// moveHead notes the commits that a reset to a revision leaves behind.
func (s *survey) moveHead(run gitRun, target string) error {
	if target == "HEAD" {
		return nil
	}
	branch := s.branchAt(run)
	if branch == "" {
		return nil
	}
	// In a revision such as HEAD~2, HEAD is that branch too.
	if back, fromHead := strings.CutPrefix(target, "HEAD"); fromHead {
		target = branch + back
	}
	return s.loseBranch(run, branch, target)
}

// branchAt returns the branch that is checked out when a command runs, or "".
func (s *survey) branchAt(run gitRun) string {
	branch, _ := git.Branch(run.root)
	for _, step := range s.gitStepsBefore(run.command, run.root) {
		_, _, hasPaths := step.Dashes()
		switches := step.Name == "switch" || step.Name == "checkout"
		switch {
		case !switches || hasPaths:
		case step.Has("b", "create", "orphan", "detach"):
			branch = "" // the commits stay on the branch that it was made from
		case len(step.Operands) == 1 && !paths.Exists(filepath.Join(step.dir, step.Operand(0).String())):
			branch = step.Operand(0).String()
		}
	}
	return branch
}

func (s *survey) remove(run gitRun) error {
	if len(run.Operands) == 0 {
		return nil
	}
	return s.rollBack(run, rollback{pathspecs: run.Operands, source: "HEAD"})
}
