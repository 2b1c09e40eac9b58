package custom

import (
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
	tracker := newBranchTracker(c, "")
	return func(command *shell.Command) []string { return tracker.of(suspect{command: command}) }
}

// onBranch is met if the suspect may act on any of the guard's branches.
func (t *trial) onBranch(s suspect) result {
	if len(t.matcher.branches) == 0 || t.given.anyBranch {
		return result{}
	}
	if t.budget.branches == nil {
		t.budget.branches = newBranchTracker(t.context, t.given.branch)
	}
	possible := t.budget.branches.of(s)
	guarded := slices.IndexFunc(possible, t.guardsBranch)
	switch {
	case guarded >= 0 && len(possible) == 1:
		return met("the branch is %s", possible[0])
	case guarded >= 0:
		return cannotTell("whether this runs on " + possible[guarded] + "; join the switch to it with &&")
	case slices.Contains(possible, unknownBranch):
		return cannotTell("which branch this runs on; switch in a call of its own, and write folders out")
	case possible[len(possible)-1] == detached:
		return excused("no branch is checked out")
	}
	return excused(`"branch" does not cover %s`, possible[len(possible)-1])
}

func (t *trial) guardsBranch(branch string) bool {
	if branch == detached || branch == unknownBranch {
		return false
	}
	return slices.ContainsFunc(t.matcher.branches, func(glob string) bool {
		return glob == "*" || doublestar.MatchUnvalidated(glob, branch)
	})
}

// maxSwitches is how many switches of one call are followed. With more, the branch is unknown.
const maxSwitches = 50

// branchTracker tells which branches a command may run on, following the switches earlier in the call.
type branchTracker struct {
	git      *git.Client
	assumed  string // the branch that an example starts on, or ""
	home     string // the session's working folder
	switches []*branchSwitch
	// proved gives, by step, the latest switch that must have succeeded for that command to run, or noStep.
	proved     []int
	checkedOut map[string]string // by checkout, what has been read
}

func newBranchTracker(c *guard.Context, assumed string) *branchTracker {
	commands := c.Call.Script.Commands
	b := &branchTracker{git: c.Git, assumed: assumed, home: c.Project.Dir}
	isSwitch := map[*shell.Command]bool{}
	for _, command := range commands {
		if found := readSwitch(c.Git, command); found != nil {
			isSwitch[command] = true
			b.switches = append(b.switches, found)
		}
		if len(b.switches) > maxSwitches {
			break
		}
	}
	b.proved = lastProved(commands, func(command *shell.Command) bool { return isSwitch[command] })
	return b
}

// of returns the branches that a suspect may act on, the likeliest last. A file goes by the checkout that it is in.
func (b *branchTracker) of(s suspect) []string {
	dir, known, step := b.home, true, 0
	if s.command != nil {
		dir, known = commandFolder(s.command)
		step = s.command.Step
	}
	if s.path != "" {
		dir, known = filepath.Dir(s.path), true
	}
	if !known || len(b.switches) > maxSwitches {
		return []string{unknownBranch}
	}
	return b.replay(b.checkoutOf(dir), step)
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

// replay follows the switches that a checkout goes through before a step.
func (b *branchTracker) replay(checkout string, step int) []string {
	possible := []string{b.current(checkout)}
	var previous []string // where "git switch -" leads, once the call has switched
	lastTried := unknownBranch
	for _, s := range b.switches {
		isElsewhere := s.dir != "" && b.checkoutOf(s.dir) != checkout
		if s.command.Step >= step || isElsewhere {
			continue
		}
		targets := []string{s.to}
		if s.goesBack && previous != nil {
			targets = previous
		}
		previous = possible
		// In "git switch x || git switch -c x", one of the two succeeds.
		isSecondTry := s.command.Conditional && s.to == lastTried
		hasHappened := s.dir != "" && (isSecondTry || b.isProved(s, step) || s.isSureToSucceed())
		isGone := func(branch string) bool { return hasHappened || slices.Contains(targets, branch) }
		possible = append(slices.DeleteFunc(slices.Clone(possible), isGone), targets...)
		lastTried = s.to
	}
	return possible
}

func (b *branchTracker) current(checkout string) string {
	if b.assumed != "" {
		return b.assumed
	}
	if checkout == "" {
		return detached
	}
	return remember(&b.checkedOut, checkout, func() string {
		branch, err := b.git.CurrentBranch(checkout)
		if err != nil {
			return unknownBranch
		}
		return branch
	})
}

// isProved reports whether the command at a step runs only if a switch has succeeded, as after &&.
func (b *branchTracker) isProved(s *branchSwitch, step int) bool {
	for proved := b.proved[step]; proved != noStep; proved = b.proved[proved] {
		if proved == s.command.Step {
			return true
		}
	}
	return false
}
