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
	to      string // a branch, detached or unknownBranch
	// mayFail says that git may refuse: the branch to be made exists, or the one to go to does not.
	mayFail      bool
	goesBack     bool // it goes to the branch that the checkout was on before
	addsWorktree bool // dir is the top of a new checkout
}

// hasSucceededBy reports whether a later command runs only if the switch has succeeded, as after &&,
// or whether the switch always runs and git has no cause to refuse it.
func (s *branchSwitch) hasSucceededBy(later *shell.Command) bool {
	for later != nil && later.Step > s.command.Step {
		later = later.After
	}
	before := s.command.After
	alwaysRuns := !s.command.Conditional && (before == nil || before.Name() == "cd")
	return later == s.command || alwaysRuns && !s.command.Background && !s.mayFail
}

// read finds where the command leads, and reports whether it is a switch. It asks git what the names in it stand for.
func (s *branchSwitch) read(client *git.Client, verb *shell.Git) bool {
	operand := verb.Operand(0)
	beforeDashes, _, hasDashes := verb.Dashes()
	namesOnlyFiles := hasDashes && len(beforeDashes) == 0
	switch {
	case verb.Name == "worktree":
		return s.readWorktree(client, verb)
	case verb.Name == "branch" && len(verb.Operands) == 1 && verb.Has("M", "m", "move"):
		s.toNew(client, operand, verb.Has("M"))
	case verb.Name != "checkout" && verb.Name != "switch":
		return false
	case s.byOptions(client, verb.Parsed):
	case len(verb.Operands) != 1 || namesOnlyFiles || operand.Is("HEAD", "@"):
		return false
	case verb.Has("t", "track"):
		_, local, _ := operand.Cut("/")
		s.toNew(client, local, false)
	case !s.toExisting(client, operand) && verb.Name == "checkout":
		isPath, err := client.Tracks(s.dir, operand.String())
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			s.to = unknownBranch
		}
		return !isPath
	}
	return true
}

// byOptions reads the options that make a branch or leave all. It reports whether there is one.
func (s *branchSwitch) byOptions(client *git.Client, options shell.Parsed) bool {
	made := options.Values("b", "create", "orphan", "B", "force-create")
	if len(made) > 0 {
		s.toNew(client, made[0], options.Has("B", "force-create"))
	}
	return len(made) > 0 || options.Has("d", "detach")
}

// toNew aims at a branch that is made. One such as fix/$(date +%s) is known well enough by its start.
func (s *branchSwitch) toNew(client *git.Client, name shell.Word, replaces bool) {
	s.to = name.String()
	if name.KnownPrefix() == "" {
		s.to = unknownBranch
	}
	if !replaces {
		existing, _, err := client.BranchOf(s.dir, s.to)
		s.mayFail = existing != "" || err != nil
	}
}

// toExisting aims at a branch or at a commit, and reports whether git knows it.
func (s *branchSwitch) toExisting(client *git.Client, name shell.Word) bool {
	text, known := name.Literal()
	if text == "-" {
		text = "@{-1}"
	}
	s.goesBack = text == "@{-1}"
	branch, namesCommit, _ := client.BranchOf(s.dir, text)
	switch {
	case known && namesCommit:
		s.to = branch
	case !known || strings.Contains(text, "@{"):
		s.to = unknownBranch
	default:
		// It may be a remote's branch, or one that the call has yet to make or to fetch.
		s.to, s.mayFail = text, true
	}
	return known && namesCommit
}

const worktreeOptions shell.Options = "~ b= B= d|detach orphan reason="

// readWorktree is read for "git worktree add <folder> [<branch>]".
func (s *branchSwitch) readWorktree(client *git.Client, verb *shell.Git) bool {
	parsed := worktreeOptions.Parse(verb.Args)
	folder, known := shell.Resolve(verb.Dir, parsed.Operand(1)).Literal()
	switch {
	case !parsed.Operand(0).Is("add") || len(parsed.Operands) < 2 || !known:
		return false
	case s.byOptions(client, parsed):
	case len(parsed.Operands) > 2:
		s.toExisting(client, parsed.Operand(2))
	default:
		s.to = path.Base(folder)
	}
	s.dir, s.addsWorktree = paths.Real(filepath.FromSlash(folder)), true
	return true
}
