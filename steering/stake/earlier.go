package stake

import (
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// The disk shows how things are before the call. This file allows for what the call itself does first.

// maxChain bounds how far back an && chain is followed, and how many of its moves. Past it, more seems at stake.
const maxChain = 100

// earlier returns the commands that must have succeeded for this one to run, in the order in which they ran.
func earlier(command *shell.Command) []*shell.Command {
	var chain []*shell.Command
	for command != nil && command.After != nil && len(chain) < maxChain {
		command = command.After
		chain = append(chain, command)
	}
	slices.Reverse(chain)
	return chain
}

// outlooks returns the ways in which a change may stand when a command runs. It returns none if by then the same
// chain has committed or stashed it.
func (s *survey) outlooks(command *shell.Command, root string, change git.Change) []git.Change {
	isInnerRepository := change.Tracking == git.Untracked && strings.HasSuffix(change.Path, "/")
	if change.Unwatched != git.Watched || isInnerRepository {
		return []git.Change{change} // git neither commits nor stashes it
	}
	var unsaved []git.Change
	// A command outside the chain, as before ";", may have worked or failed.
	for _, steps := range [][]gitStep{s.gitStepsBefore(command, root), s.possibleStepsBefore(command, root)} {
		then, isSaved := afterSteps(steps, change)
		if !isSaved {
			unsaved = append(unsaved, then)
		}
	}
	return unsaved
}

// afterSteps returns a change as some git commands leave it, and whether they have committed or stashed it.
func afterSteps(steps []gitStep, change git.Change) (git.Change, bool) {
	isNew := isNewFile(change)
	committed, stashed := false, false
	for _, step := range steps {
		path := change.StagedFile(step.root).Abs()
		switch {
		case step.Name == "add" && step.adds(path, change):
			change.Tracking = git.Tracked
			change.Staged, change.Unstaged = 'M', '.'
		case change.Tracking == git.Tracked && step.mayUnstage(path):
			change.Staged, change.Unstaged = '.', 'M'
			if isNew || step.Name == "rm" {
				change.Tracking = git.Untracked
			}
		case step.Commits() && !stashed && step.commits(path, change):
			committed = true
		case stashed && step.Name == "stash" && step.Operand(0).Is("pop", "drop", "clear"):
			stashed = false
			if !isNew && !step.Has("index") {
				change.Staged, change.Unstaged = '.', 'M' // it comes back unstaged
			}
		case step.stashes(path, change):
			stashed = true
		}
	}
	return change, committed || stashed
}

// isNewFile reports a file that HEAD does not have.
func isNewFile(change git.Change) bool {
	return change.Staged == 'A' || change.Tracking == git.Untracked || change.Tracking == git.Ignored
}

// gitStep is an earlier git command in the same repository.
type gitStep struct {
	*shell.Git
	command   *shell.Command
	dir, root string
}

// gitStepsBefore returns the git commands of a command's chain that run in one checkout.
func (s *survey) gitStepsBefore(command *shell.Command, root string) []gitStep {
	byCheckout := remember(s.steps, command, func(*shell.Command) map[string][]gitStep {
		return s.gitStepsByCheckout(earlier(command))
	})
	return byCheckout[root]
}

// possibleStepsBefore is gitStepsBefore for all that the call runs first, in the chain or not.
func (s *survey) possibleStepsBefore(command *shell.Command, root string) []gitStep {
	if command == nil {
		return nil
	}
	steps := s.gitStepsIn(root)
	end, _ := slices.BinarySearchFunc(steps, command.Step, func(g gitStep, step int) int { return g.command.Step - step })
	return steps[max(end-maxChain, 0):end]
}

// gitStepsIn returns all the call's git commands that run in one checkout.
func (s *survey) gitStepsIn(root string) []gitStep {
	if s.allSteps == nil {
		s.allSteps = s.gitStepsByCheckout(s.call.Script.Commands)
	}
	return s.allSteps[root]
}

// gitStepsByCheckout returns the git commands among some, by the checkout that each runs in.
func (s *survey) gitStepsByCheckout(commands []*shell.Command) map[string][]gitStep {
	steps := map[string][]gitStep{}
	for _, step := range commands {
		asGit := step.Git()
		if asGit == nil || step.Remote {
			continue
		}
		isDryRun := asGit.Name == "add" && asGit.Has("dry-run", "n")
		dir, known := asGit.Dir.Reveal().Literal()
		if known && !isDryRun && !asGit.Has("patch", "p", "interactive") {
			dir, root := s.places.locate(dir)
			steps[root] = append(steps[root], gitStep{Git: asGit, command: step, dir: dir, root: root})
		}
	}
	return steps
}

// unstages reports a command that takes changes out of the index, and leaves them in the files.
func (g gitStep) unstages() bool {
	switch g.Name {
	case "reset":
		return !g.Has("hard", "soft", "merge", "keep")
	case "restore":
		return g.Has("staged") && !g.Has("worktree")
	}
	return g.Name == "rm" && g.Has("cached")
}

func (g gitStep) mayUnstage(path string) bool {
	if !g.unstages() {
		return false
	}
	pathspecs := g.Operands
	if g.Name == "reset" {
		_, pathspecs = g.resetOperands()
	}
	return len(pathspecs) == 0 || g.mayName(pathspecs, path)
}

// resetOperands parts the commit that a reset names, which is HEAD by default, from its pathspecs.
func (g gitStep) resetOperands() (commit string, pathspecs []shell.Word) {
	before, after, dashes := g.Dashes()
	if len(before) == 0 {
		return "HEAD", after
	}
	first := revision(before[0])
	startsWithPath := !dashes && (isPattern(first) || paths.Exists(pathOf(first, g.dir, g.root)))
	if startsWithPath {
		return "HEAD", g.Operands
	}
	return first, g.Operands[1:]
}

func (g gitStep) adds(path string, change git.Change) bool {
	trackedOnly := g.Has("u", "update")
	switch {
	case g.Has("N", "intent-to-add"):
		return false
	case change.Tracking == git.Ignored && !g.Has("f", "force"):
		return false
	case change.Tracking == git.Untracked && trackedOnly:
		return false
	case len(g.Operands) == 0:
		return trackedOnly || g.Has("A", "all")
	}
	return g.names(g.Operands, path)
}

func (g gitStep) commits(path string, change git.Change) bool {
	switch {
	case change.Tracking != git.Tracked:
		return false
	case len(g.Operands) > 0:
		return g.names(g.Operands, path)
	}
	return g.Has("a", "all") || change.Unstaged == '.'
}

// isStashPush reports a git command that makes a stash, and returns its pathspecs.
func isStashPush(g *shell.Git) (pathspecs []shell.Word, ok bool) {
	before, after, _ := g.Dashes()
	switch {
	case g.Name != "stash":
		return nil, false
	case len(before) == 0:
		return after, true
	case before[0].Is("push"):
		return g.Operands[1:], true
	}
	return nil, before[0].Is("save")
}

func (g gitStep) stashes(path string, change git.Change) bool {
	pathspecs, isPush := isStashPush(g.Git)
	switch {
	case !isPush, len(pathspecs) > 0 && !g.names(pathspecs, path):
		return false
	case g.Has("S", "staged"):
		return change.Tracking == git.Tracked && change.Unstaged == '.'
	case change.Tracking == git.Ignored:
		return g.Has("a", "all")
	case change.Tracking == git.Untracked:
		return g.Has("a", "all", "u", "include-untracked")
	}
	return true
}
