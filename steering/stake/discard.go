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
	command   *shell.Command
	dir, root string
}

// discarderOf returns the method that finds what a git command would lose, or nil if its words show that to be nothing.
func discarderOf(command *shell.Command) func(*survey, gitRun) error {
	g := command.Git()
	if g == nil || command.Remote || g.Has("dry-run", "patch", "interactive") {
		return nil
	}
	forced := g.Has("f", "force")
	onlyUnstages := g.Has("staged") && !g.Has("worktree")
	removes := g.Name == "rm" && forced && !g.Has("cached") // without force, git itself refuses to lose a change
	switch {
	case g.Name == "checkout":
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
	case dropsCommits(g):
		return (*survey).drop
	}
	return nil
}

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

// prunes reports a command that deletes, at once, the objects which nothing holds.
func prunes(g *shell.Git) bool {
	isAtOnce := func(age shell.Word) bool { return age.Is("now", "all") }
	return g.Name == "prune" || g.Name == "gc" && slices.ContainsFunc(g.Values("prune"), isAtOnce)
}

func (s *survey) discards() error {
	for _, command := range s.call.Script.Commands {
		discard := discarderOf(command)
		if discard == nil {
			continue
		}
		dirs, err := command.Git().Dir.Expand()
		// It could be anywhere, and here is the likeliest place, except under `git submodule foreach`.
		if err != nil && !command.Under("git") {
			dirs = []string{s.Project.RealDir}
		}
		for _, dir := range dirs {
			run := gitRun{Git: command.Git(), command: command, dir: s.Project.RealFolder(dir)}
			run.root = repositoryRoot(run.dir)
			hasRepository := run.root != "" || run.Global.Has("git-dir")
			if !hasRepository || !paths.IsDir(run.dir) {
				continue
			}
			if err := discard(s, run); err != nil {
				return err
			}
		}
	}
	return nil
}

// drop has a checkpoint taken first, which knows the stashes and branches.
func (s *survey) drop(run gitRun) error {
	s.Command = cmp.Or(s.Command, run.command)
	s.Unlisted = true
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
	return s.drop(run)
}

// rewriteHistory counts the whole repository as lost, since the old commits do not outlive the call.
func (s *survey) rewriteHistory(run gitRun) error {
	history := target{command: run.command, path: paths.Real(git.CommonDir(run.root))}
	return cmp.Or(s.drop(run), s.take([]target{history}))
}

// removeWorktree looks at the files of a worktree. Even without force, git deletes those that it ignores.
func (s *survey) removeWorktree(run gitRun) error {
	named, unknown := shell.Resolve(shell.Text(filepath.ToSlash(run.dir)), run.Operand(1)).Expand()
	listed, err := s.Git.Output(run.dir, "worktree", "list", "--porcelain")
	var targets []target
	for _, record := range strings.Split(string(listed), "\nworktree ")[1:] { // the first is the main one, which stays
		root, _, _ := strings.Cut(record, "\n")
		// Git takes a worktree's path, or just the end of it.
		hasEnd := strings.HasSuffix(root, "/"+run.Operand(1).String())
		root = paths.Real(filepath.FromSlash(root))
		hasPath := slices.ContainsFunc(named, func(path string) bool { return paths.Real(path) == root })
		if unknown != nil || hasPath || hasEnd {
			targets = append(targets, target{command: run.command, path: root})
		}
	}
	return cmp.Or(err, s.take(targets))
}
