package custom

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

// This file holds the condition "branch".

// Two values stand where no branch's name does. Git allows neither as a name.
const (
	detached      = "" // also outside a repository
	unknownBranch = "?"
)

// Branches returns a function that lists the branches on which a command of the call may run, the likeliest last.
// A detached HEAD is "", and a branch that cannot be known is "?".
func Branches(c *guard.Context) func(*shell.Command) []string {
	tracker := newBranchTracker(c)
	return func(command *shell.Command) []string { return tracker.of(suspect{command: command}) }
}

// onBranch is met if the suspect may act on any of the guard's branches.
func (t *trial) onBranch(s suspect) result {
	if len(t.branches) == 0 || t.example != nil && t.example.Branch == "" {
		return result{}
	}
	if t.tracker == nil {
		t.tracker = newBranchTracker(t.context)
	}
	if t.example != nil {
		t.tracker.assumed = t.example.Branch
	}
	possible := t.tracker.of(s)
	guarded := slices.IndexFunc(possible, t.guardsBranch)
	switch likeliest := possible[len(possible)-1]; {
	case guarded >= 0 && len(possible) == 1:
		return met("the branch is %s", likeliest)
	case guarded >= 0:
		return cannotTell("whether this runs on " + possible[guarded] + "; join the switch to it with &&")
	case slices.Contains(possible, unknownBranch):
		return cannotTell("which branch this runs on; switch in a call of its own, and write folders out")
	default:
		return excused(`"branch" does not cover %s`, cmp.Or(likeliest, "a folder with no branch"))
	}
}

func (t *trial) guardsBranch(branch string) bool {
	covers := func(glob string) bool { return glob == "*" || doublestar.MatchUnvalidated(glob, branch) }
	return branch != detached && branch != unknownBranch && slices.ContainsFunc(t.branches, covers)
}

// maxSwitches is how many switches of one call are followed. With more, the branch is unknown.
const maxSwitches = 20

// branchTracker tells which branches a command may run on, following the switches earlier in the call.
type branchTracker struct {
	context    *guard.Context
	assumed    string // the branch that an example starts on, or ""
	switches   []*branchSwitch
	checkedOut memo[string, string] // by checkout
}

func newBranchTracker(c *guard.Context) *branchTracker {
	b := &branchTracker{context: c}
	for _, command := range c.Call.Script.Commands {
		if command.Git() == nil || command.Remote || len(b.switches) > maxSwitches {
			continue
		}
		s := &branchSwitch{command: command}
		s.dir, _ = folderOf(command, c)
		if s.read(c.Git, command.Git()) {
			b.switches = append(b.switches, s)
		}
	}
	return b
}

// of returns the branches that a suspect may act on, the likeliest last. A file goes by the checkout that it is in.
func (b *branchTracker) of(s suspect) []string {
	dir, known := folderOf(s.command, b.context)
	if s.path != "" {
		dir, known = filepath.Dir(s.path), true
	}
	if !known || len(b.switches) > maxSwitches {
		return []string{unknownBranch}
	}
	checkout := b.checkoutOf(dir)
	possible := []string{b.current(checkout)}
	var previous []string // where "git switch -" leads, once the call has switched
	lastTried := unknownBranch
	for _, each := range b.switches {
		isElsewhere := each.dir != "" && b.checkoutOf(each.dir) != checkout
		if s.command == nil || each.command.Step >= s.command.Step || isElsewhere {
			continue
		}
		targets := []string{each.to}
		if each.goesBack && previous != nil {
			targets = previous
		}
		previous = possible
		// In "git switch x || git switch -c x", one of the two succeeds.
		isSecondTry := each.command.Conditional && each.to == lastTried
		hasHappened := each.dir != "" && (isSecondTry || each.hasSucceededBy(s.command))
		isGone := func(branch string) bool { return hasHappened || slices.Contains(targets, branch) }
		possible = append(slices.DeleteFunc(slices.Clone(possible), isGone), targets...)
		lastTried = each.to
	}
	return possible
}

// checkoutOf returns the top of the checkout that a folder is in, which may be a worktree that the call adds.
func (b *branchTracker) checkoutOf(dir string) string {
	dir = paths.Real(dir)
	for _, s := range b.switches {
		if s.addsWorktree && paths.Contains(s.dir, dir) {
			return s.dir
		}
	}
	return git.Root(dir)
}

func (b *branchTracker) current(checkout string) string {
	if b.assumed != "" || checkout == "" {
		return cmp.Or(b.assumed, detached)
	}
	branch, err := remember(&b.checkedOut, checkout, b.context.Git.CurrentBranch)
	if err != nil {
		return unknownBranch
	}
	return branch
}
