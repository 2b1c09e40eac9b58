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
	"errors"
	"io/fs"
	"slices"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
)

// Way is how a call destroys something. A later way in this list is the graver.
type Way int

// The ways.
const (
	Overwrites Way = iota + 1
	Deletes
	Discards // by a git command
)

// Stake is what a call would lose.
type Stake struct {
	Work  unsaved.Work
	Bytes int64 // the size of Work's files
	// Unlisted says that git may discard more than Work, such as a stash or a branch, which a checkpoint covers.
	Unlisted bool
	// Way is the gravest way in which any of it is lost, and Command the first that does so (nil for a file tool).
	Way     Way
	Command *shell.Command
	// DeletesOlder says that Work holds some from before the user's last message.
	DeletesOlder bool
	// Sweep is the first reason not to let the call run, even with a copy, or nil.
	Sweep *Sweep
	// Err says why a copy of Work would not do: it is too much (an unsaved.Limit), or git failed.
	Err error
}

// IsTooMuch reports whether the work passes the limits of one copy.
func (s *Stake) IsTooMuch() bool {
	_, tooMuch := errors.AsType[unsaved.Limit](s.Err)
	return tooMuch
}

// Sweep is older work that a command takes without naming it.
type Sweep struct {
	Command *shell.Command
	Way     Way
	Breadth Breadth
	Older   []string
	// Repository is a .git folder whose history goes, or "".
	Repository string
	// HasOthers says that another command of the call sweeps too.
	HasOthers bool
}

// Breadth is how a command picks what it destroys.
type Breadth int

// The breadths.
const (
	Named   Breadth = iota // it names each file
	Broad                  // a folder, a wildcard or the whole tree
	Unknown                // a list that only running something would tell
)

// Situation is what surrounds a call.
type Situation struct {
	Project *project.Project
	Git     *git.Client
	// IsOlder reports whether a file was there at the user's last message.
	IsOlder func(path string) bool
}

// Of returns what a call would delete or discard, or nil if that is nothing. What it overwrites is left to Reach.
func Of(call *toolcall.Call, situation Situation) *Stake {
	deletes := slices.ContainsFunc(call.Files, isDeleted)
	if !deletes && !slices.ContainsFunc(call.Script.Commands, mayDiscard) {
		return nil
	}
	s := newSurvey(call, situation)
	return s.run(s.deletions, s.discards)
}

// WithOverwrites is Of with the work in the files that the call overwrites, for people to read.
func WithOverwrites(call *toolcall.Call, situation Situation) *Stake {
	s := newSurvey(call, situation)
	return s.run(s.deletions, s.discards, s.overwrites)
}

// act is one command's way of destroying some files.
type act struct {
	command *shell.Command // nil for a file tool
	way     Way
	breadth Breadth
}

func (a act) atLeast(breadth Breadth) act {
	a.breadth = max(a.breadth, breadth)
	return a
}

// survey gathers a call's stake.
type survey struct {
	Situation
	call   *toolcall.Call
	places places
	before forerunners
	walker tree.Walker
	stake  Stake

	current   act             // what is being looked into, to be blamed if that fails
	swept     map[string]bool // the files in stake.Work, and whether each is in a Sweep
	histories map[string]bool // by repository, whether all its commits are on a remote
}

func newSurvey(call *toolcall.Call, situation Situation) *survey {
	return &survey{
		Situation: situation,
		call:      call,
		places:    placesOf(situation.Project),
		before:    forerunnersOf(call, situation.Project),
		swept:     map[string]bool{},
		histories: map[string]bool{},
	}
}

func (s *survey) run(looks ...func() error) *Stake {
	for _, look := range looks {
		if err := look(); err != nil {
			s.doubt(s.current, err)
			break
		}
	}
	if s.stake.Way == 0 {
		return nil
	}
	return &s.stake
}

func (s *survey) blame(a act) {
	if a.way > s.stake.Way {
		s.stake.Way = a.way
		s.stake.Command = a.command
	}
}

// doubt notes the first reason for which a copy would not do.
func (s *survey) doubt(a act, err error) {
	s.blame(a)
	if s.stake.Err == nil {
		s.stake.Err = err
	}
}

// sweepBy returns the Sweep to add a command's older work to. Only the first such command gets a lasting one.
func (s *survey) sweepBy(a act) *Sweep {
	if s.stake.Sweep == nil {
		s.stake.Sweep = &Sweep{Command: a.command, Way: a.way, Breadth: a.breadth}
	}
	if s.stake.Sweep.Command != a.command {
		s.stake.Sweep.HasOthers = true
		return &Sweep{}
	}
	return s.stake.Sweep
}

// lose puts a file at stake. Anything but a regular file or a link holds no work.
func (s *survey) lose(a act, path string, info fs.FileInfo, tracking git.Tracking) error {
	if !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSymlink {
		return nil
	}
	s.blame(a)
	isSwept, isListed := s.swept[path]
	if !isSwept && s.takesOlder(a, path, tracking) {
		s.stake.DeletesOlder = true
		// Taking one side of each conflict is routine.
		isSwept = a.breadth != Named && tracking != git.Unmerged
		if isSwept {
			sweep := s.sweepBy(a)
			sweep.Older = append(sweep.Older, path)
		}
	}
	s.swept[path] = isSwept
	if isListed {
		return nil
	}
	s.stake.Work.Files = append(s.stake.Work.Files, path)
	s.stake.Bytes += info.Size()
	if s.stake.Bytes > unsaved.MaxBytes {
		s.doubt(a, unsaved.ErrTooLarge) // the list goes on, so that an override can keep what fits
	}
	if len(s.stake.Work.Files) > unsaved.MaxFiles {
		return unsaved.ErrTooMany
	}
	return nil
}

// takesOlder reports a file that the user may have made, or has at least seen and let stand, and that surely goes.
func (s *survey) takesOlder(a act, path string, tracking git.Tracking) bool {
	if a.way == Overwrites || tree.IsTestDatabase(path) || s.before.maySave(a.command, path, tracking) {
		return false
	}
	return s.IsOlder(path)
}
