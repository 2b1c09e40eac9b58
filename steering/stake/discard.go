package stake

import (
	"slices"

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
	removes := g.Name == "rm" && forced && !g.Has("cached") // without force, git itself refuses to lose a change
	switch {
	case g.Name == "checkout" && !g.Has("pathspec-from-file"):
		return (*survey).checkout
	case g.Name == "restore" && !onlyUnstages, removes:
		return (*survey).restore
	case g.ResetsHard(), g.Name == "switch" && g.Has("discard-changes"):
		return (*survey).reset
	case g.Name == "clean":
		return (*survey).clean
	case g.Name == "worktree" && g.Operand(0).Is("remove"):
		return (*survey).removeWorktree
	case g.Name == "filter-repo" && forced && !g.Has("analyze"): // without force, it refuses all but a fresh clone
		return (*survey).rewriteHistory
	case prunes(g):
		return (*survey).prune
	case dropsCommits(g), discardsUnseen(g):
		return (*survey).leaveToCheckpoint
	}
	return nil
}

func mayDiscard(command *shell.Command) bool { return discarderOf(command) != nil }

// dropsCommits reports a command after which nothing may hold some commits. Their objects stay until they are pruned.
func dropsCommits(g *shell.Git) bool {
	switch g.Name {
	case "stash":
		return g.Operand(0).Is("drop", "clear")
	case "branch":
		return g.Has("force", "D", "M", "C")
	case "reflog":
		return g.Operand(0).Is("expire", "delete") // the list of stashes is a reflog too
	}
	return g.Name == "update-ref"
}

// discardsUnseen reports a command that throws changes or commits away, though only running it would show which.
func discardsUnseen(g *shell.Git) bool {
	switch g.Name {
	case "merge", "rebase", "cherry-pick", "revert", "am":
		return g.Has("abort", "skip")
	case "reset", "switch", "checkout":
		return g.Has("merge", "keep", "force-create", "pathspec-from-file")
	case "submodule":
		return g.Operand(0).Is("deinit") || g.Has("force")
	}
	return g.Name == "read-tree" || g.Name == "checkout-index"
}

// prunes reports a command that deletes, at once, the objects which nothing holds.
func prunes(g *shell.Git) bool {
	isAtOnce := func(age shell.Word) bool { return age.Is("now", "all") }
	return g.Name == "prune" || g.Name == "gc" && slices.ContainsFunc(g.Values("prune"), isAtOnce)
}

func (s *survey) discards() error {
	for _, command := range s.call.Script.Commands {
		look := discarderOf(command)
		if look == nil {
			continue
		}
		s.current = act{command: command, way: Discards}
		dirs, err := command.Git().Dir.Expand()
		if err != nil {
			dirs = []string{s.Project.RealDir} // it could be anywhere, and here is the likeliest place
		}
		if err != nil && command.Under("git") {
			look = (*survey).leaveToCheckpoint // `git submodule foreach` runs it anywhere but here
		}
		for _, dir := range dirs {
			run := gitRun{Git: command.Git(), act: s.current, dir: s.Project.RealFolder(dir)}
			run.root = s.places.repositoryRoot(run.dir)
			hasRepository := run.root != "" || run.Global.Has("git-dir")
			if !hasRepository || !paths.IsDir(run.dir) {
				continue
			}
			if err := look(s, run); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) loseUnlisted(run gitRun) {
	s.blame(run.act)
	s.stake.Unlisted = true
}

func (s *survey) leaveToCheckpoint(run gitRun) error {
	s.loseUnlisted(run)
	return nil
}

// prune lets a checkpoint keep what earlier calls have dropped. None comes between the commands of one call.
func (s *survey) prune(run gitRun) error {
	followsDrop := slices.ContainsFunc(s.call.Script.Commands[:run.command.Step], func(earlier *shell.Command) bool {
		return earlier.Git() != nil && dropsCommits(earlier.Git())
	})
	if followsDrop {
		return s.rewriteHistory(run)
	}
	return s.leaveToCheckpoint(run)
}

// rewriteHistory counts the whole repository as lost, since the old commits do not outlive the call.
func (s *survey) rewriteHistory(run gitRun) error {
	s.loseUnlisted(run)
	return s.take([]target{{act: run.act, path: paths.Real(git.CommonDir(run.root))}})
}
