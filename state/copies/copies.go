// Package copies is the store of kept versions of files, and of the records that say where each belongs.
//
// In the state folder, which only the user can read, it looks after:
//
//	copies/packed/<sum>          each content once, whichever records share it
//	checkpoints/<digest>.log     the records of one checkout, a line each, oldest first
//	checkpoints/<digest>.json    the checkout's latest snapshot, which package checkpoint writes
//
// Content is written before the record that names it, and gets its name only when it is whole. So a kill or a full disk
// leaves at most some content that nothing names, or half a line, and the next sweep removes those.
// Writers share one lock, and a sweep takes it for itself.
package copies

import (
	"io/fs"
	"time"

	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state"
)

// Version is the format of a record.
const Version = 2

// Kind is what a record is of.
type Kind string

// The kinds.
const (
	Message Kind = "message" // the user has written
	Call    Kind = "call"    // a call that can write is about to run; Files are as they were just before it
	End     Kind = "end"     // a session's calls have ended
	Look    Kind = "look"    // Files have changed since the last look, and Staged and Tips have gone
	Loss    Kind = "loss"    // the part of some looks that the user was told of
)

// Record is one line of a checkout's log. One that holds versions of files is a copy, and can be restored by its id.
type Record struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Project tree.Path `json:"project"`
	// Session has made the record. It works for Owner, which is itself unless it is a subagent.
	Session string `json:"session,omitempty"`
	Owner   string `json:"owner,omitempty"`
	// Call is the tool, or the program and its subcommand. For a message, it is the start of the text.
	Call string `json:"call,omitempty"`
	// Destroys says that the call visibly deletes or discards work, and Told that the copy was announced.
	Destroys bool `json:"destroys,omitempty"`
	Told     bool `json:"told,omitempty"`

	// Clock is Time by the clock that dates files.
	Clock time.Time `json:"clock,omitzero"`
	// Blind says that the call may change files that it does not name. Host is the process that runs it.
	Blind bool `json:"blind,omitempty"`
	Host  int  `json:"host,omitempty"`
	// BackTo is the moment to which an undo or a redo takes its files.
	BackTo time.Time `json:"backTo,omitzero"`
	// Checkouts lists the other worktrees in which the call works.
	Checkouts []tree.Path `json:"checkouts,omitempty"`
	// Left holds, for each repository whose HEAD a look finds moved, the commit that it was on.
	Left tree.ByPath[string] `json:"left,omitempty"`

	Files   []File      `json:"files,omitempty"`
	Staged  []Staged    `json:"staged,omitempty"`
	Tips    []Tip       `json:"tips,omitempty"`
	Folders []Folder    `json:"folders,omitempty"` // those around Files that others may not read
	Empty   []tree.Path `json:"empty,omitempty"`   // folders to make even if no file is in them
}

// File is a regular file or a symbolic link. Before is the version that the copy holds. A look can have one path
// several times, in the order of its changes, and has the unchanged parts of a database with After the same as Before.
type File struct {
	tree.Delta
	Fate
}

// Fate is what a look has found out about a change.
type Fate struct {
	// By lists the owners whose calls may have made it. "" stands for the user.
	By []string `json:"by,omitempty"`
	// Gone says that it has removed, emptied or reverted unsaved work.
	Gone bool `json:"gone,omitempty"`
}

// Staged is the version of a file that was in git's index.
type Staged struct {
	tree.Staged
	Fate
	Content string `json:"content"`
}

// Tip is a stash or a branch. Its content is a git pack of the commits that nothing else held.
type Tip struct {
	tree.Tip
	Fate
	Content string `json:"content"`
}

// Folder is the mode to give a folder that has to be made again.
type Folder struct {
	Path tree.Path   `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// Work describes what the record holds.
func (r Record) Work() unsaved.Work {
	var work unsaved.Work
	seen := map[tree.Path]bool{}
	for _, file := range r.Files {
		if file.Before.Exists() && !seen[file.Path] {
			work.Files = append(work.Files, string(file.Path))
		}
		seen[file.Path] = true
	}
	for _, staged := range r.Staged {
		work.Staged = append(work.Staged, staged.StagedFile)
	}
	for _, tip := range r.Tips {
		work.Tips = append(work.Tips, tip.Tip.Tip)
	}
	return work
}

// Store is the kept copies of all of a user's projects.
type Store struct {
	State  state.Store
	limits limits
}

// Open returns the copies in a state folder. It touches nothing.
func Open(stateDir string) Store {
	return Store{State: state.Store{Dir: stateDir}, limits: limits{total: MaxBytes, churn: maxChurn, large: largeSize}}
}
