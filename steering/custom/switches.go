package custom

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file recognises the git commands that change a checkout's branch.

// branchSwitch is a command that changes which branch a checkout is on.
type branchSwitch struct {
	command *shell.Command
	dir     string // a folder in the checkout, or "" when that is not known
	to      string
	// mayFail says that git may refuse: the branch to be made exists, or the one to go to does not.
	mayFail      bool
	goesBack     bool // it goes to the branch that the checkout was on before
	addsWorktree bool // dir is the top of a new checkout
}

// isSureToSucceed reports a switch that always runs, and that git has no cause to refuse.
func (s branchSwitch) isSureToSucceed() bool {
	before := s.command.After
	alwaysRuns := !s.command.Conditional && (before == nil || before.Name() == "cd")
	return alwaysRuns && !s.command.Background && !s.mayFail
}

// switchReader reads one command, and asks git what the names in it stand for.
type switchReader struct {
	client  *git.Client
	command *shell.Command
}

// read reports whether the command switches branches, and how.
func (r switchReader) read() (s branchSwitch, ok bool) {
	verb := r.command.Git()
	if verb == nil || r.command.Remote {
		return s, false
	}
	switch verb.Name {
	case "checkout", "switch":
		s, ok = r.checkout(verb)
	case "branch":
		s, ok = r.rename(verb)
	case "worktree":
		return r.worktree(verb)
	}
	s.command = r.command
	s.dir = r.dir()
	return s, ok
}

func (r switchReader) dir() string {
	dir, _ := commandFolder(r.command)
	return dir
}

func (r switchReader) checkout(verb *shell.Git) (s branchSwitch, ok bool) {
	created := verb.Values("b", "create", "orphan")
	reset := verb.Values("B", "force-create")
	operand := verb.Operand(0)
	beforeDashes, _, hasDashes := verb.Dashes()
	namesOnlyFiles := hasDashes && len(beforeDashes) == 0
	switch {
	case len(created) > 0:
		return r.toNew(created[0]), true
	case len(reset) > 0:
		return toNamed(reset[0]), true
	case verb.Has("d", "detach"):
		return branchSwitch{to: detached}, true
	case len(verb.Operands) != 1 || namesOnlyFiles || operand.Is("HEAD", "@"):
		return s, false
	case verb.Has("t", "track"):
		_, local, _ := operand.Cut("/")
		return r.toNew(local), true
	}
	s = r.toExisting(operand)
	isUnknownToGit := s.mayFail || s.to == unknownBranch
	if verb.Name != "checkout" || !isUnknownToGit {
		return s, true
	}
	isPath, err := r.client.Tracks(r.dir(), operand.String())
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return branchSwitch{to: unknownBranch}, true
	}
	return s, !isPath
}

// toNamed is a switch to a branch that is made or reset. One such as fix/$(date +%s) is known well enough by its start.
func toNamed(name shell.Word) branchSwitch {
	if name.KnownPrefix() == "" {
		return branchSwitch{to: unknownBranch}
	}
	return branchSwitch{to: name.String()}
}

// toNew is a switch to a branch that must not exist yet.
func (r switchReader) toNew(name shell.Word) branchSwitch {
	s := toNamed(name)
	existing, _, err := r.client.BranchOf(r.dir(), s.to)
	s.mayFail = existing != "" || err != nil
	return s
}

// toExisting is a switch to a branch or to a commit.
func (r switchReader) toExisting(name shell.Word) branchSwitch {
	text, known := name.Literal()
	if !known {
		return branchSwitch{to: unknownBranch}
	}
	if text == "-" {
		text = "@{-1}"
	}
	s := branchSwitch{to: text, goesBack: text == "@{-1}"}
	branch, namesCommit, _ := r.client.BranchOf(r.dir(), text)
	switch {
	case namesCommit:
		s.to = branch
	case strings.Contains(text, "@{"):
		s.to = unknownBranch
	default:
		// It may be a remote's branch, or one that the call has yet to make or to fetch.
		s.mayFail = true
	}
	return s
}

// rename reads "git branch -m name", which renames the branch that is checked out.
func (r switchReader) rename(verb *shell.Git) (s branchSwitch, ok bool) {
	switch {
	case len(verb.Operands) != 1 || !verb.Has("M", "m", "move"):
		return s, false
	case verb.Has("M"):
		return toNamed(verb.Operand(0)), true
	}
	return r.toNew(verb.Operand(0)), true
}

const worktreeOptions shell.Options = "~ b= B= d|detach orphan reason="

// worktree reads "git worktree add <folder> [<branch>]".
func (r switchReader) worktree(verb *shell.Git) (s branchSwitch, ok bool) {
	parsed := worktreeOptions.Parse(verb.Args)
	folder, known := shell.Resolve(verb.Dir, parsed.Operand(1)).Literal()
	if !parsed.Operand(0).Is("add") || len(parsed.Operands) < 2 || !known {
		return s, false
	}
	switch {
	case parsed.Has("b"):
		s = r.toNew(parsed.Values("b")[0])
	case parsed.Has("B"):
		s = toNamed(parsed.Values("B")[0])
	case parsed.Has("detach"):
		s.to = detached
	case len(parsed.Operands) > 2:
		s = r.toExisting(parsed.Operand(2))
	default:
		s.to = path.Base(folder)
	}
	s.command = r.command
	s.dir = paths.Real(filepath.FromSlash(folder))
	s.addsWorktree = true
	return s, true
}
