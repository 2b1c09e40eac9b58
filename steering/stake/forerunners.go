package stake

import (
	"sync"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// forerunners knows which files a call may put in safety before it destroys them, as `git stash && git checkout .`
// and `mv a/* . && rm -r a` do. Whether it really does is not worked out: such files are copied, but are no sweep.
type forerunners struct {
	moves func() map[string]int // by path, the step at which the call first moves it
	saves map[*shell.Command]saving
}

// saving is the kinds of file that git may have committed, staged or stashed.
type saving struct{ tracked, untracked bool }

func forerunnersOf(call *toolcall.Call, p *project.Project) forerunners {
	moves := func() map[string]int {
		steps := map[string]int{}
		for _, file := range call.Files {
			if file.Use != shell.Moves {
				continue
			}
			found, _ := file.Expand() // what is not known to move may well stay
			for _, written := range found {
				remember(steps, unlinked(p, written), func(string) int { return file.Step })
			}
		}
		return steps
	}
	return forerunners{moves: sync.OnceValue(moves), saves: map[*shell.Command]saving{}}
}

// maySave reports whether the call may have saved a file by the time that a command runs.
func (f forerunners) maySave(command *shell.Command, path string, tracking git.Tracking) bool {
	if command == nil {
		return false
	}
	for above := range paths.Ancestors(path) {
		step, isMoved := f.moves()[above]
		if isMoved && step < command.Step {
			return true
		}
	}
	saved := f.savedBefore(command)
	return tracking == git.Tracked && saved.tracked || tracking == git.Untracked && saved.untracked
}

// savedBefore goes by the commands that must have succeeded for this one to run.
func (f forerunners) savedBefore(command *shell.Command) saving {
	if command.After == nil {
		return saving{}
	}
	return remember(f.saves, command, func(*shell.Command) saving {
		saved := f.savedBefore(command.After)
		g := command.After.Git()
		switch {
		case g == nil:
		case g.Name == "add", isStashPush(g) && g.Has("u", "include-untracked", "a", "all"):
			saved = saving{tracked: true, untracked: true}
		case g.Commits(), isStashPush(g):
			saved.tracked = true
		}
		return saved
	})
}

func isStashPush(g *shell.Git) bool {
	return g.Name == "stash" && !g.Operand(0).Is("pop", "apply", "drop", "clear", "list", "show")
}
