// Package checkpoint keeps a timeline for each checkout: what has changed in it, who changed it, and what was there before.
//
// All sessions share a checkout's timeline. It is a log of records and the latest snapshot, whose content is in the
// store. A session notes in the log when the user writes, and when its calls begin and end. A look compares the files
// with the snapshot, gives each change to the sessions whose calls were running, and logs it with the version that it
// replaced. So any earlier state is the present one with the later changes taken back, and no other snapshot is kept.
package checkpoint

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// Session is one session's view of the timelines.
type Session struct {
	Project *project.Project
	// ID names the session, and Owner the one that it works for: itself, unless it is a subagent.
	// Both are "" for the user at a terminal.
	ID, Owner string
	// Home is the checkout whose log has the owner's messages and all its calls.
	Home string
	// NoCopies says that changes are only noted, and no content is kept.
	NoCopies bool
}

// Of returns the view of a session that works for itself.
func Of(p *project.Project, id string) Session {
	return Session{Project: p, ID: id, Owner: id, Home: RootOf(p)}
}

// Variable is set to a session's Ref for the processes that its calls start.
const Variable = "PIRULES_SESSION"

// Ref names the owner and its home, for subagents.
func (s Session) Ref() string { return url.QueryEscape(s.Owner) + " " + s.Home }

// For returns the view of the session as a subagent of the one that a Ref names. Any other text changes nothing.
func (s Session) For(ref string) Session {
	escaped, home, _ := strings.Cut(ref, " ")
	owner, err := url.QueryUnescape(escaped)
	if err == nil && filepath.IsAbs(home) {
		s.Owner, s.Home = owner, filepath.Clean(home)
	}
	return s
}

// RootOf returns the checkout of a project. A repository of dotfiles is not that of every folder below it.
func RootOf(p *project.Project) string {
	if holdsHome(p, p.Root) {
		return p.RealDir
	}
	return p.Root
}

func holdsHome(p *project.Project, dir string) bool {
	return p.Home != "" && paths.Contains(dir, p.RealFolder(p.Home))
}

// Store returns the store that has the timelines.
func (s Session) Store() copies.Store { return copies.Open(s.Project.StateDir()) }

// CheckoutsAt returns the checkouts besides Home in which the session works, if it works at some paths.
func (s Session) CheckoutsAt(places []string) []tree.Path {
	roots := []string{RootOf(s.Project)}
	for _, place := range places {
		if root := worktreeAround(place, s.Project.Root); root != "" && root != s.Project.Root {
			roots = append(roots, root)
		}
	}
	var others []tree.Path
	for _, root := range roots {
		if root != s.Home && !slices.Contains(others, tree.Path(root)) {
			others = append(others, tree.Path(root))
		}
	}
	return others
}

// worktreeAround returns the innermost folder around a path that is root, or a worktree of the same repository, or "".
func worktreeAround(path, root string) string {
	for dir := range paths.Ancestors(path) {
		if dir == root || git.IsCheckout(dir) && git.AreWorktrees(dir, root) {
			return dir
		}
	}
	return ""
}

// NewRecord returns a record that the session makes now.
func (s Session) NewRecord(kind copies.Kind, now time.Time) copies.Record {
	record := copies.Record{Kind: kind, Time: now.UTC(), Clock: filetime.Now().UTC(), Session: s.ID, Owner: s.Owner}
	if kind == copies.Call {
		record.Host = os.Getppid()
	}
	return record
}

// Append adds a record to the log of Home, and to those of the other checkouts that it names.
func (s Session) Append(w *copies.Writer, record *copies.Record) error {
	for _, root := range record.Checkouts {
		if err := w.Append(string(root), record); err != nil {
			return err
		}
	}
	return w.Append(s.Home, record)
}

// Note is Append for a record that holds no content.
func (s Session) Note(record copies.Record) error {
	w, err := s.Store().Write()
	if err != nil {
		return err
	}
	defer w.Close()
	return s.Append(w, &record)
}

// LastMessage returns the owner's latest message. Its Time is zero if there is none.
func (s Session) LastMessage() copies.Record {
	_, message := s.sinceMessage()
	return message
}

func (s Session) sinceMessage() ([]copies.Record, copies.Record) {
	return s.Store().After(s.Home, func(r copies.Record) bool { return r.Kind == copies.Message && r.Owner == s.Owner })
}

func (s Session) since(root string, moment time.Time) []copies.Record {
	records, _ := s.Store().After(root, func(r copies.Record) bool { return r.Time.Before(moment) })
	return records
}

// Checkouts returns Home, and the other checkouts in which the owner has worked since a moment.
func (s Session) Checkouts(moment time.Time) []string {
	return s.checkoutsIn(s.since(s.Home, moment))
}

// CheckoutsSinceMessage is Checkouts since the owner's latest message.
func (s Session) CheckoutsSinceMessage() []string {
	records, _ := s.sinceMessage()
	return s.checkoutsIn(records)
}

func (s Session) checkoutsIn(records []copies.Record) []string {
	roots := []string{s.Home}
	for _, record := range records {
		for _, root := range record.Checkouts {
			if record.Owner == s.Owner && !slices.Contains(roots, string(root)) {
				roots = append(roots, string(root))
			}
		}
	}
	return roots
}

// Turn is what a session's calls have done, as far as the host tells at their end.
type Turn struct {
	// Wrote says that a call which could write has run.
	Wrote bool
	// Checkouts are those besides Home in which they have worked. Some may not have existed when they began.
	Checkouts []tree.Path
}

// Ended is what the log has of those calls.
type Ended struct {
	Checkouts []string // those that they can have changed
	Destroys  bool
}

// EndCalls notes that the session's calls have ended.
func (s Session) EndCalls(turn Turn, now time.Time) (Ended, error) {
	records, previous := s.Store().After(s.Home, func(r copies.Record) bool {
		return r.Session == s.ID && (r.Kind == copies.End || r.Kind == copies.Message)
	})
	calls := slices.DeleteFunc(records, func(r copies.Record) bool { return r.Kind != copies.Call || r.Session != s.ID })
	if len(calls) == 0 && !turn.Wrote {
		return Ended{}, nil
	}
	known := s.checkoutsIn(calls)
	isNew := func(root tree.Path) bool { return !slices.Contains(known, string(root)) }
	if len(calls) == 0 || slices.ContainsFunc(turn.Checkouts, isNew) {
		// The host has not said when its calls began, or one of them has made a worktree and gone into it.
		late := s.NewRecord(copies.Call, now)
		late.Blind, late.Checkouts, late.Clock = true, turn.Checkouts, previous.Clock
		if len(calls) > 0 {
			late.Clock = calls[0].Clock
		}
		calls = append(calls, late)
		if err := s.Note(late); err != nil {
			return Ended{}, err
		}
	}
	roots := s.checkoutsIn(calls)
	end := s.NewRecord(copies.End, now)
	for _, root := range roots[1:] {
		end.Checkouts = append(end.Checkouts, tree.Path(root))
	}
	destroys := slices.ContainsFunc(calls, func(call copies.Record) bool { return call.Destroys })
	return Ended{roots, destroys}, s.Note(end)
}

// Do runs something that is no tool call, and has what it changes in some checkouts count as the owner's work.
func (s Session) Do(roots []string, work func()) {
	s.ID = cmp.Or(s.ID, "-") + " aside" // its end must not end the calls that run beside it
	call := s.NewRecord(copies.Call, time.Now())
	call.Blind = true
	for _, root := range roots[1:] {
		call.Checkouts = append(call.Checkouts, tree.Path(root))
	}
	_ = s.Note(call) // the look that follows fails too, and says why
	work()
	_, _ = s.EndCalls(Turn{}, time.Now())
}
