package stake

import (
	"path/filepath"
	"slices"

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

// afterEarlierCommands returns a change as it will be when a command runs, and false if by then the same chain has
// committed or stashed it.
func (s *survey) afterEarlierCommands(command *shell.Command, root string, change git.Change) (git.Change, bool) {
	path := filepath.Join(root, filepath.FromSlash(change.Path))
	if change.Unwatched != git.Watched {
		return change, true // git neither commits nor stashes it
	}
	committed, stashed := false, false
	for _, step := range s.gitStepsBefore(command, root) {
		switch {
		case step.Name == "add" && step.adds(path, change):
			change.Tracking = git.Tracked
			change.Staged, change.Unstaged = 'M', '.'
		case step.Commits() && !stashed && step.commits(path, change):
			committed = true
		case step.Name == "stash" && step.Operand(0).Is("pop", "drop", "clear"):
			stashed = false
		case step.stashes(path, change):
			stashed = true
		}
	}
	return change, !committed && !stashed
}

// gitStep is an earlier git command in the same repository.
type gitStep struct {
	*shell.Git
	dir string
}

func (s *survey) gitStepsBefore(command *shell.Command, root string) []gitStep {
	steps, known := s.steps[command]
	if !known {
		steps = s.gitStepsByCheckout(command)
		s.steps[command] = steps
	}
	return steps[root]
}

// gitStepsByCheckout returns the git commands of a command's chain, by the checkout that each runs in.
func (s *survey) gitStepsByCheckout(command *shell.Command) map[string][]gitStep {
	steps := map[string][]gitStep{}
	for _, step := range earlier(command) {
		asGit := step.Git()
		if asGit == nil || step.Remote {
			continue
		}
		isDryRun := asGit.Name == "add" && asGit.Has("dry-run", "n")
		dir, known := asGit.Dir.Reveal().Literal()
		if known && !isDryRun && !asGit.Has("patch", "p", "interactive") {
			dir, root := s.places.locate(dir)
			steps[root] = append(steps[root], gitStep{Git: asGit, dir: dir})
		}
	}
	return steps
}

// names reports whether some pathspec is certain to cover a path.
func (g gitStep) names(pathspecs []shell.Word, path string) bool {
	return slices.ContainsFunc(pathspecs, func(pathspec shell.Word) bool {
		text, known := pathspec.Literal()
		if !known {
			return false
		}
		return text == ":/" || paths.Contains(paths.Absolute(g.dir, filepath.FromSlash(text)), path)
	})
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
