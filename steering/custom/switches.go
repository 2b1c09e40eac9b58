package custom

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file recognises the git commands that change a checkout's branch.

// existence says whether a branch exists.
type existence int

const (
	either existence = iota
	present
	absent
)

// branchSwitch is a command that changes which branch a checkout is on.
type branchSwitch struct {
	command *shell.Command
	dir     string // a folder in the checkout, or "" when that is not known
	to      string
	// needs is what must be true of the branch for git to go there.
	needs        existence
	goesBack     bool // it goes to the branch that the checkout was on before
	addsWorktree bool // dir is the top of a new checkout
}

const worktreeOptions shell.Options = "~ b= B= d|detach orphan reason="

// readSwitch reports whether a command switches branches, and how.
func readSwitch(command *shell.Command) (s branchSwitch, ok bool) {
	git := command.Git()
	if git == nil || command.Remote {
		return s, false
	}
	switch git.Name {
	case "checkout", "switch":
		s, ok = readCheckout(git)
	case "branch":
		s, ok = readRename(git)
	case "worktree":
		return readWorktree(command)
	}
	s.command = command
	s.dir, _ = commandFolder(command)
	return s, ok
}

func readCheckout(git *shell.Git) (s branchSwitch, ok bool) {
	created := git.Values("b", "create", "orphan")
	if len(created) > 0 {
		return switchTo(created[0], absent), true
	}
	reset := git.Values("B", "force-create")
	if len(reset) > 0 {
		return switchTo(reset[0], either), true
	}
	if git.Has("d", "detach") {
		return branchSwitch{to: detached}, true
	}

	operand := git.Operand(0)
	beforeDashes, _, hasDashes := git.Dashes()
	namesOnlyFiles := hasDashes && len(beforeDashes) == 0
	switch {
	case len(git.Operands) != 1 || namesOnlyFiles || operand.Is("HEAD", "@"):
		return s, false
	case operand.Is("-", "@{-1}"):
		return branchSwitch{to: unknownBranch, goesBack: true}, true
	case git.Has("t", "track"):
		_, local, _ := operand.Cut("/")
		return switchTo(local, absent), true
	case git.Name == "checkout" && looksLikeFile(git.Dir, operand):
		return s, false
	}
	return switchTo(operand, present), true
}

func switchTo(name shell.Word, needs existence) branchSwitch {
	text, known := name.Literal()
	prefix := name.KnownPrefix()
	switch {
	case known && !strings.Contains(text, "@{"):
		return branchSwitch{to: text, needs: needs}
	case !known && prefix != "" && needs != present:
		// A new branch such as fix/$(date +%s) is known well enough by its start.
		return branchSwitch{to: name.String()}
	}
	return branchSwitch{to: unknownBranch}
}

// looksLikeFile tells "git checkout a.txt" from "git checkout v1.2" and "git checkout release/1.x".
func looksLikeFile(dir, operand shell.Word) bool {
	name := operand.String()
	extension := path.Ext(name)
	hasExtension := strings.IndexFunc(extension, unicode.IsLetter) == 1 && extension != ".x"
	return hasExtension || strings.Contains(name, "*") || paths.Exists(shell.Resolve(dir, operand).String())
}

// readRename reads "git branch -m name", which renames the branch that is checked out.
func readRename(git *shell.Git) (s branchSwitch, ok bool) {
	switch {
	case len(git.Operands) != 1:
		return s, false
	case git.Has("M"):
		return switchTo(git.Operand(0), either), true
	}
	return switchTo(git.Operand(0), absent), git.Has("m", "move")
}

// readWorktree reads "git worktree add <folder> [<branch>]".
func readWorktree(command *shell.Command) (s branchSwitch, ok bool) {
	parsed := worktreeOptions.Parse(command.Git().Args)
	folder, known := shell.Resolve(command.Git().Dir, parsed.Operand(1)).Literal()
	if !parsed.Operand(0).Is("add") || len(parsed.Operands) < 2 || !known {
		return s, false
	}
	switch {
	case parsed.Has("b"):
		s = switchTo(parsed.Values("b")[0], absent)
	case parsed.Has("B"):
		s = switchTo(parsed.Values("B")[0], either)
	case parsed.Has("detach"):
		s.to = detached
	case len(parsed.Operands) > 2:
		s = switchTo(parsed.Operand(2), present)
	default:
		s.to = path.Base(folder)
	}
	s.command = command
	s.dir = paths.Real(filepath.FromSlash(folder))
	s.addsWorktree = true
	return s, true
}
