package stake

import (
	"slices"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// rescues says at which step a call may first put files in safety, as `git stash && git checkout .` and
// `mv a/* . && rm -r a` do. Whether it really does is not worked out: such files are copied, but are no sweep.
type rescues struct {
	byMove map[string]int       // by path
	byGit  map[git.Tracking]int // by the kind of file
}

func rescuesOf(call *toolcall.Call, p *project.Project) rescues {
	found := rescues{byMove: map[string]int{}, byGit: map[git.Tracking]int{}}
	for _, file := range slices.Backward(call.Files) {
		if file.Use == shell.Moves {
			moved, _ := file.Expand() // what is not known to move may well stay
			for _, path := range moved {
				found.byMove[unlinked(p, path)] = file.Step
			}
		}
	}
	for step, command := range slices.Backward(call.Script.Commands) {
		g := command.Git()
		stashes := g != nil && g.Name == "stash" && !g.Operand(0).Is("pop", "apply", "drop", "clear", "list", "show")
		switch {
		case g != nil && g.Name == "add", stashes && g.Has("u", "include-untracked", "a", "all"):
			found.byGit[git.Tracked], found.byGit[git.Untracked] = step, step
		case g.Commits(), stashes:
			found.byGit[git.Tracked] = step
		}
	}
	return found
}

// comeBefore reports whether the call may have saved a file by the time that a command runs.
func (r rescues) comeBefore(command *shell.Command, path string, tracking git.Tracking) bool {
	isEarlier := func(step int, happens bool) bool { return happens && command != nil && step < command.Step }
	for above := range paths.Ancestors(path) {
		if step, moves := r.byMove[above]; isEarlier(step, moves) {
			return true
		}
	}
	step, saves := r.byGit[tracking]
	return isEarlier(step, saves)
}
