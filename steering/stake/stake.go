// Package stake works out what a tool call would destroy that exists nowhere else. It only looks: it changes nothing.
//
// The cheap questions come first. A call that names nothing to destroy costs no disk access, and git is asked only
// about a path that exists, inside a repository.
package stake

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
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
	// Way is the gravest way in which any of it is lost, and Command the first that does so (nil for a file tool).
	Way     Way
	Command *shell.Command
	// DeletesOlder says that a delete takes work from before the user's last message.
	DeletesOlder bool
	// Sweep is the first reason not to let the call run, even with a copy, or nil.
	Sweep *Sweep
	// Err says why Work is not all there is: it is too much to copy (an unsaved.Limit), or git failed.
	Err error
	// Uncopied lists the overwritten files that are left out of Work, because they would pass its limits.
	Uncopied []string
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
	Older   unsaved.Work
	// Repository is a .git folder that goes, or "".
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
	// PromptedAt returns when the user last sent a message. With the zero time, all work counts as older.
	PromptedAt func() time.Time
}

// Of returns what a call would lose, or nil if that is nothing.
func Of(call *toolcall.Call, situation Situation) *Stake {
	if !mayDestroy(call) {
		return nil
	}
	situation.PromptedAt = sync.OnceValue(situation.PromptedAt)
	s := &survey{
		Situation:  situation,
		call:       call,
		places:     placesOf(situation.Project),
		seen:       map[string]bool{},
		moves:      map[*shell.Command][]shell.File{},
		movesBy:    certainMoves(call.Files),
		histories:  map[string]bool{},
		unpacked:   map[*shell.Command]bool{},
		allIgnored: map[string]bool{},
		listsFiles: sync.OnceValue(func() bool { return listsFiles(call.Script) }),
		steps:      map[*shell.Command]map[string][]gitStep{},
	}
	s.arrivals = sync.OnceValue(func() []arrival { return arrivalsOf(call.Files, s.movesBy) })
	// Overwrites come last, so that a limit which they pass cannot hide a delete.
	for _, look := range []func() error{s.deletions, s.gitCommands, s.lostCommits, s.overwrites} {
		s.stake.Err = look()
		if s.stake.Err != nil {
			break
		}
	}
	if s.stake.Err != nil {
		s.blame(s.current)
	}
	if s.stake.Way == 0 {
		return nil
	}
	return &s.stake
}

func mayDestroy(call *toolcall.Call) bool {
	for _, file := range call.Files {
		if file.Use.Destroys() {
			return true
		}
	}
	for _, command := range call.Script.Commands {
		if discarderOf(command) != nil {
			return true
		}
	}
	return false
}

// act is one command's way of destroying some files.
type act struct {
	command *shell.Command // nil for a file tool
	way     Way
	reach   Breadth
}

func (a act) reaching(reach Breadth) act {
	a.reach = max(a.reach, reach)
	return a
}

// survey gathers a call's stake.
type survey struct {
	Situation
	call   *toolcall.Call
	places places
	stake  Stake

	current    act             // what is being looked into, to be blamed if that fails
	seen       map[string]bool // the files in stake.Work, and whether each is in a Sweep
	listsFiles func() bool
	arrivals   func() []arrival
	visited    int // what visit has counted
	tips       []doomedTip
	movesBy    map[*shell.Command][]shell.File
	moves      map[*shell.Command][]shell.File         // what movesBefore has worked out
	histories  map[string]bool                         // by checkout, whether its history is safe on a remote
	index      *git.Index                              // of the checkout that was last written to
	allIgnored map[string]bool                         // what ignoresAllIn has worked out
	steps      map[*shell.Command]map[string][]gitStep // what gitStepsBefore has worked out
	allSteps   map[string][]gitStep                    // what gitStepsIn has worked out
	unpacked   map[*shell.Command]bool                 // those that loseUnpacked has looked at
}

func (s *survey) blame(a act) {
	if a.way > s.stake.Way {
		s.stake.Way = a.way
		s.stake.Command = a.command
	}
}

// isOlder reports whether a file was last changed before the user's last message. If so, the user may have made it,
// or has at least seen it and let it stand. A file's time can lag behind the clock, which here errs on the safe side.
func (s *survey) isOlder(info fs.FileInfo) bool {
	promptedAt := s.PromptedAt()
	return promptedAt.IsZero() || info.ModTime().Before(promptedAt)
}

func (s *survey) hasOlderFile(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || s.isOlder(info)
}

// sweepBy returns the Sweep to add a command's older work to. Only the first such command gets a lasting one.
func (s *survey) sweepBy(a act) *Sweep {
	if s.stake.Sweep == nil {
		s.stake.Sweep = &Sweep{Command: a.command, Way: a.way, Breadth: a.reach}
	}
	if s.stake.Sweep.Command != a.command {
		s.stake.Sweep.HasOthers = true
		return &Sweep{}
	}
	return s.stake.Sweep
}

// loseFile puts a file at stake. Anything but a regular file or a link holds no work.
func (s *survey) loseFile(a act, path string) error {
	info, err := os.Lstat(path)
	if isAbsent(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSymlink {
		return nil
	}
	s.blame(a)
	swept, listed := s.seen[path]
	needsCare := a.way != Overwrites && !isTestDatabase(path)
	if needsCare && !swept && s.isOlder(info) {
		s.stake.DeletesOlder = true
		if a.reach != Named {
			older := &s.sweepBy(a).Older
			older.Files = append(older.Files, path)
			swept = true
		}
	}
	s.seen[path] = swept
	if listed {
		return nil
	}
	s.stake.Work.Files = append(s.stake.Work.Files, path)
	s.stake.Bytes += info.Size()
	return s.withinLimits()
}

// loseStaged puts at stake a version that only git's index holds.
func (s *survey) loseStaged(a act, file git.StagedFile) error {
	s.blame(a)
	s.stake.Work.Staged = append(s.stake.Work.Staged, file)
	// The index does not say when a version was staged. The file's own time is the nearest thing.
	if a.reach != Named && s.hasOlderFile(file.Abs()) {
		older := &s.sweepBy(a).Older
		older.Staged = append(older.Staged, file)
	}
	return s.withinLimits()
}

func (s *survey) withinLimits() error {
	switch {
	case len(s.stake.Work.Files)+len(s.stake.Work.Staged) > unsaved.MaxFiles:
		return unsaved.ErrTooMany
	case s.stake.Bytes > unsaved.MaxBytes:
		return unsaved.ErrTooLarge
	}
	return nil
}

// isAbsent reports the errors that mean that there is no such file for the call to reach either.
func isAbsent(err error) bool {
	return err != nil && !errors.Is(err, fs.ErrPermission)
}
