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
	"errors"
	"io/fs"
	"slices"
	"sync"

	"pirules/internal/git"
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
	// Sweep is the first reason not to let the call run, even with a copy, or nil.
	Sweep *Sweep
	// Err says why a copy of Work would not do: it is too much, or git has failed.
	Err error
}

// IsTooMuch reports whether the work passes the limits of one copy.
func (s *Stake) IsTooMuch() bool {
	_, tooMuch := errors.AsType[unsaved.Limit](s.Err)
	return tooMuch || errors.Is(s.Err, tree.ErrTooMany)
}

// Sweep is older work that a command takes without naming it.
type Sweep struct {
	Command *shell.Command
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
	return look(call, situation, (*survey).deletions, (*survey).discards)
}

// WithOverwrites is Of with the work in the files that the call overwrites, for people to read.
func WithOverwrites(call *toolcall.Call, situation Situation) *Stake {
	return look(call, situation, (*survey).deletions, (*survey).discards, (*survey).overwrites)
}

// act is one command's way of picking files.
type act struct {
	command *shell.Command // nil for a file tool
	breadth Breadth
}

// survey gathers a call's stake.
type survey struct {
	Situation
	call    *toolcall.Call
	places  places
	rescues func() rescues
	walker  tree.Walker

	stake    Stake
	bytes    int64           // the size of its files
	listed   map[string]bool // those files
	isPushed map[string]bool // by repository, whether all its commits are on a remote
}

func look(call *toolcall.Call, situation Situation, parts ...func(*survey) error) *Stake {
	s := &survey{
		Situation: situation,
		call:      call,
		places:    placesOf(situation.Project),
		rescues:   sync.OnceValue(func() rescues { return rescuesOf(call, situation.Project) }),
		listed:    map[string]bool{},
		isPushed:  map[string]bool{},
	}
	for _, part := range parts {
		if err := part(s); err != nil {
			s.stake.Err = cmp.Or(s.stake.Err, err)
			break
		}
	}
	isAtStake := len(s.listed) > 0 || s.stake.Unlisted || s.stake.Sweep != nil || s.stake.Err != nil
	if !isAtStake {
		return nil
	}
	return &s.stake
}

// sweepBy returns the Sweep to add a command's older work to. Only the first such command gets a lasting one.
func (s *survey) sweepBy(a act) *Sweep {
	if s.stake.Sweep == nil {
		s.stake.Sweep = &Sweep{Command: a.command, Breadth: a.breadth}
	}
	if s.stake.Sweep.Command != a.command {
		s.stake.Sweep.HasOthers = true
		return &Sweep{}
	}
	return s.stake.Sweep
}

// lose puts a file at stake. Anything but a regular file or a link holds no work.
func (s *survey) lose(a act, path string, info fs.FileInfo, tracking git.Tracking) error {
	holdsWork := info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink
	if !holdsWork || s.listed[path] {
		return nil
	}
	s.listed[path] = true
	s.stake.Work.Files = append(s.stake.Work.Files, path)
	s.stake.Command = cmp.Or(s.stake.Command, a.command)

	if !tree.IsTestDatabase(path) && !s.rescues().comeBefore(a.command, path, tracking) && s.IsOlder(path) {
		s.stake.DeletesOlder = true
		// Taking one side of each conflict is routine.
		if a.breadth != Named && tracking != git.Unmerged {
			sweep := s.sweepBy(a)
			sweep.Older = append(sweep.Older, path)
		}
	}

	s.bytes += info.Size()
	if s.bytes > unsaved.MaxBytes {
		s.stake.Err = unsaved.ErrTooLarge // the list goes on, so that an override can keep what fits
	}
	if len(s.listed) > unsaved.MaxFiles {
		return unsaved.ErrTooMany
	}
	return nil
}
