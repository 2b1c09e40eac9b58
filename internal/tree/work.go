// Package tree looks at a project's files. It answers one question for all of pirules: what has changed?
package tree

import "io/fs"

// Version is one state of a file. The zero value is a file that does not exist.
type Version struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	Size int64       `json:"size,omitempty"`
	// Sum is the id that git would give the content. A file that was not read has a stand-in, made of its times.
	Sum string `json:"sum,omitempty"`
}

// Exists reports whether there is a file or a link.
func (v Version) Exists() bool { return v.Sum != "" }

// Author says who has made a change, as seen from one session.
type Author int

// The authors.
const (
	// Nobody is the user or a background job: no session's call was running.
	Nobody Author = iota
	// Session is the session that asks, with its subagents and its checks.
	Session
	// Unsure is that session, or somebody else who wrote at the same time or in between.
	Unsure
	// Another is some other session.
	Another
)

// Change is how one file differs between two moments.
type Change struct {
	Path     string // absolute
	Checkout string // the root of the worktree or project that holds it, or "" for a file outside them
	Before   Version
	After    Version
	Now      Version // After, unless somebody else has changed the file since
	Ignored  bool    // by git
	Author   Author
}

// ID stands for the content of the files that git does not ignore. Staging and committing leave it as it is.
type ID string

// Checkout is a worktree, or a project with no git, in which a session has worked.
type Checkout struct {
	Root string
	// Base and Head are its commit at the start and now. Each is "" where there is none.
	Base, Head string
	// Commits lists the other commits on which it has been in between, such as the tip of a side branch.
	Commits []string
}

// Loss is older work that a session has removed, emptied or reverted, and that has not come back.
type Loss struct {
	Name string // a file's absolute path, or the name of a stash or a branch
	Copy string // the id under which `pirules restore` finds it
}

// Work is what has happened since some moment in the checkouts of a session.
type Work struct {
	ID        ID
	Checkouts []Checkout // the project comes first
	// Changes has each file that differs, once, in the order of their paths. A file that several
	// have changed has the versions before the session's first change and after its last.
	Changes []Change
	Losses  []Loss
	// Committed lists the files whose older work the session has put into a commit.
	Committed []string
	// GitFault is why git could not be asked, so that files which it would ignore count too, or "".
	GitFault string
	// Unseen says, in a sentence each, what could not be looked at.
	Unseen []string
}
