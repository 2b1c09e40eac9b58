// Package stake says what a tool call may change, and which of the work that exists nowhere else it plainly destroys.
// It only looks: it changes nothing.
//
// It does not follow a call step by step. Where only that would tell, the call is not stopped: a checkpoint has the
// content, and the look after the turn shows what has gone.
//
// The cheap questions come first. A call that names nothing to destroy costs no disk access, and git is asked only
// about a path that exists, inside a repository.
package stake

import (
	"cmp"
	"io/fs"
	"slices"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// Stake is what a call would lose.
type Stake struct {
	Work unsaved.Work
	// Unlisted says that git may drop more than Work, such as a stash or a branch, which a checkpoint covers.
	Unlisted bool
	// Command is the first that loses any of it. It is nil for a file tool.
	Command *shell.Command
	// DeletesOlder says that Work holds some from before the user's last message.
	DeletesOlder bool
	// Sweeps are the reasons not to let the call run, even with a copy.
	Sweeps []Sweep
	// Err says why a copy of Work would not do: it is too much, or git has failed.
	Err error
}

// Sweep is older work that one command takes without naming it.
type Sweep struct {
	Command *shell.Command
	Older   []string
	// Repository is a .git folder whose history goes, or "".
	Repository string
}

// Situation is what surrounds a call.
type Situation struct {
	Project *project.Project
	Git     *git.Client
	// IsOlder reports whether a file was there at the user's last message.
	IsOlder func(path string) bool
	// Overwrites asks for the work in the files that the call overwrites too, for people to read. Reach has them kept.
	Overwrites bool
}

// survey gathers a call's stake.
type survey struct {
	Situation
	Stake
	call   *toolcall.Call
	walker tree.Walker

	bytes    int64           // the size of the files at stake
	listed   map[string]bool // those files
	isPushed map[string]bool // by repository, whether all its commits are on a remote
	// The step at which the call first moves a path away, and first stages, commits or stashes a kind of file.
	movedAt map[string]int
	savedAt map[git.Tracking]int
}

// Of returns what a call would delete or discard, or nil if that is nothing.
func Of(call *toolcall.Call, situation Situation) *Stake {
	s := &survey{Situation: situation, call: call, listed: map[string]bool{}, isPushed: map[string]bool{}}
	err := s.deletions()
	if err == nil {
		err = s.discards()
	}
	s.Err = cmp.Or(s.Err, err)
	if len(s.listed)+len(s.Sweeps) == 0 && !s.Unlisted && s.Err == nil {
		return nil
	}
	return &s.Stake
}

// target is a file, or a folder with all that is in it, that a command destroys.
type target struct {
	command *shell.Command // nil for a file tool
	path    string
	// isSwept says that the command does not name it, but picks it by a folder, a wildcard or an unknown list.
	isSwept bool
	// covers narrows a folder to the files that a long or unknown list could name. It is nil for any other target.
	covers func(path string) bool
}

func (t target) at(path string) target {
	t.path = path
	return t
}

// lose puts a file at stake. Anything but a regular file or a link holds no work.
func (s *survey) lose(file target, info fs.FileInfo, tracking git.Tracking) error {
	holdsWork := info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink
	if !holdsWork || s.listed[file.path] {
		return nil
	}
	s.listed[file.path] = true
	s.Work.Files = append(s.Work.Files, file.path)
	s.Command = cmp.Or(s.Command, file.command)

	if !tree.IsTestDatabase(file.path) && !s.mayBeRescued(file, tracking) && s.IsOlder(file.path) {
		s.DeletesOlder = true
		// Taking one side of each conflict is routine.
		if file.isSwept && tracking != git.Unmerged {
			sweep := s.sweepBy(file.command)
			sweep.Older = append(sweep.Older, file.path)
		}
	}

	s.bytes += info.Size()
	if s.bytes > unsaved.MaxBytes {
		s.Err = unsaved.ErrTooLarge // the list goes on, so that an override can keep what fits
	}
	if len(s.listed) > unsaved.MaxFiles {
		return unsaved.ErrTooMany
	}
	return nil
}

func (s *survey) sweepBy(command *shell.Command) *Sweep {
	if len(s.Sweeps) == 0 || s.Sweeps[len(s.Sweeps)-1].Command != command {
		s.Sweeps = append(s.Sweeps, Sweep{Command: command})
	}
	return &s.Sweeps[len(s.Sweeps)-1]
}

// mayBeRescued reports a file that the call may first put in safety, as `git stash && git checkout .` and
// `mv a/* . && rm -r a` do. Whether it really does is not worked out: such a file is copied, but is no sweep.
func (s *survey) mayBeRescued(file target, tracking git.Tracking) bool {
	if s.movedAt == nil {
		s.findRescues()
	}
	isEarlier := func(step int, happens bool) bool { return happens && file.command != nil && step < file.command.Step }
	for above := range paths.Ancestors(file.path) {
		if step, moves := s.movedAt[above]; isEarlier(step, moves) {
			return true
		}
	}
	step, saves := s.savedAt[tracking]
	return isEarlier(step, saves)
}

func (s *survey) findRescues() {
	s.movedAt, s.savedAt = map[string]int{}, map[git.Tracking]int{}
	for _, file := range slices.Backward(s.call.Files) {
		if file.Use == shell.Moves {
			moved, _ := file.Expand() // what is not known to move may well stay
			for _, path := range moved {
				s.movedAt[unlinked(s.Project, path)] = file.Step
			}
		}
	}
	for step, command := range slices.Backward(s.call.Script.Commands) {
		g := command.Git()
		stashes := g != nil && g.Name == "stash" && !g.Operand(0).Is("pop", "apply", "drop", "clear", "list", "show")
		switch {
		case g != nil && g.Name == "add", stashes && g.Has("u", "include-untracked", "a", "all"):
			s.savedAt[git.Tracked], s.savedAt[git.Untracked] = step, step
		case g.Commits(), stashes:
			s.savedAt[git.Tracked] = step
		}
	}
}
