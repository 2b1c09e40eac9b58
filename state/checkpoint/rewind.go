package checkpoint

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file works out how to take a session's files back to some moment. An undo goes to one of the user's messages,
// a redo to just before an undo, and a move in the conversation to any moment. Each is logged as a restore with BackTo.

// Redo ends the command of a rewind that goes forward again.
const Redo = "redo"

// Why a rewind leaves a file alone.
const (
	NotOurs = "it has other changes too"
	NoCopy  = "pirules has no copy of it"
)

// Rewind takes the owner's changes since a moment back.
type Rewind struct {
	To      time.Time
	Message string // the start of the user's message at that moment, if there is one
	// Changes go from what is there now to what was there then.
	Changes []tree.Change
	Left    []Left
	Folders []copies.Folder
}

// Left is a file that a rewind leaves alone.
type Left struct {
	Path, Why string
	Copy      string // the id of the copy that has the version which it would have got, or ""
}

// move is one change to a file.
type move struct {
	tree.Delta
	author tree.Author
	copy   string    // the id under which Before is kept
	backTo time.Time // for a change that a rewind has made
}

// Past is what has happened in the owner's checkouts.
type Past struct {
	Session
	// Messages and rewinds are the owner's, oldest first.
	messages, rewinds []copies.Record
	moves             map[string][]move // by path, oldest first
	folders           []copies.Folder
	lastChange        time.Time // the agent's
}

// Past reads the logs.
func (s Session) Past() *Past {
	p := &Past{Session: s, moves: map[string][]move{}}
	home := s.since(s.Home, time.Time{})
	for _, record := range home {
		if record.Kind == copies.Message && record.Owner == s.Owner {
			p.messages = append(p.messages, record)
		}
		if p.isRewind(record) {
			p.rewinds = append(p.rewinds, record)
		}
	}
	p.add(home)
	for _, root := range s.checkoutsIn(home)[1:] {
		p.add(s.since(root, time.Time{}))
	}
	return p
}

func (s Session) isRewind(r copies.Record) bool {
	return r.Session == s.Owner+restoring && !r.BackTo.IsZero()
}

// RewoundSince returns the files that the user has taken back, or forward, since a moment.
func (s Session) RewoundSince(moment time.Time) (files []string) {
	for _, record := range s.since(s.Home, moment) {
		for _, file := range record.Files {
			if s.isRewind(record) && record.Owner == "" {
				files = append(files, string(file.Path))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// IsAtWork reports whether a call that the owner has made since its last message still runs.
func (s Session) IsAtWork() bool {
	records, _ := s.sinceMessage()
	return slices.ContainsFunc(windowsIn(records, ""), func(w *window) bool { return w.isOpen() && w.call.Owner == s.Owner })
}

func (p *Past) add(records []copies.Record) {
	var calls []copies.Record
	awaited := map[tree.Path]move{} // what rewinds have set out to do, until a look finds it done
	for _, record := range records {
		switch {
		case p.isRewind(record):
			for _, file := range record.Files {
				file.At = record.Time
				awaited[file.Path] = move{Delta: file.Delta, author: tree.Session, copy: record.ID, backTo: record.BackTo}
			}
		case record.Kind == copies.Call && record.Owner == p.Owner:
			calls = append(calls, record)
		case record.Kind == copies.Look:
			p.folders = append(p.folders, record.Folders...)
			p.addLook(record, calls, awaited)
		}
	}
}

func (p *Past) addLook(look copies.Record, calls []copies.Record, awaited map[tree.Path]move) {
	layers := map[tree.Path]int{}
	for _, file := range look.Files {
		layers[file.Path]++
		next := move{Delta: file.Delta, author: authorOf(file.By, p.Owner), copy: look.LayerID(layers[file.Path])}
		rewound, isAwaited := awaited[file.Path]
		switch {
		case file.Before == file.After:
			continue
		case isAwaited && rewound.After.Same(file.After):
			next = rewound
		case isOwn(next.author):
			next.At = notBeforeItsCall(next.At, calls)
			p.lastChange = later(p.lastChange, next.At)
		}
		delete(awaited, file.Path)
		p.moves[string(file.Path)] = append(p.moves[string(file.Path)], next)
	}
}

// notBeforeItsCall corrects a file's time, whose clock lags, so that a change never seems older than its message.
func notBeforeItsCall(at time.Time, calls []copies.Record) time.Time {
	for _, call := range slices.Backward(calls) {
		if !call.Clock.After(at) {
			return later(at, call.Time)
		}
	}
	return at
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Scope narrows a rewind.
type Scope struct {
	Paths []string  // absolute; with none, all files
	Until time.Time // unless it is zero, the owner's later changes count as somebody else's
	// StandingOnly leaves out the files whose changes have all been taken back already.
	StandingOnly bool
}

// To returns the rewind to a moment.
func (p *Past) To(moment time.Time, scope Scope) Rewind {
	rewind := Rewind{To: moment, Folders: p.folders}
	why := map[string]string{} // by database, which goes back whole or not at all
	var due []tree.Change
	copyOf := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(p.moves)) {
		moves := p.movesSince(path, moment, scope.Until)
		if len(moves) == 0 || len(scope.Paths) > 0 && !copies.Covers(scope.Paths, path) {
			continue
		}
		first := slices.IndexFunc(moves, func(m move) bool { return isOwn(m.author) })
		if first < 0 {
			why[tree.Database(path)] = NotOurs
		}
		if first < 0 || scope.StandingOnly && !anyStands(moves) {
			continue
		}
		now, then := tree.Read(path, tree.MaxFileSize).Version, moves[first].Before
		if now.Same(then) {
			continue
		}
		why[tree.Database(path)] = cmp.Or(why[tree.Database(path)], p.whyLeft(moves[first:], now))
		due = append(due, tree.Change{Path: path, Before: now, After: then})
		if p.canReturn(moves[first]) {
			copyOf[path] = moves[first].copy
		}
	}
	removed := map[string]bool{}
	for _, change := range due {
		removed[change.Path] = !change.After.Exists() && why[tree.Database(change.Path)] == ""
	}
	for _, change := range due {
		reason := why[tree.Database(change.Path)]
		if obstacles, _ := inTheWay(change.Path, change.After); slices.ContainsFunc(obstacles, func(o string) bool { return !removed[o] }) {
			reason = NotOurs
		}
		if reason == "" {
			rewind.Changes = append(rewind.Changes, change)
		} else {
			rewind.Left = append(rewind.Left, Left{change.Path, reason, copyOf[change.Path]})
		}
	}
	return rewind
}

func (p *Past) movesSince(path string, moment, until time.Time) (moves []move) {
	for _, m := range p.moves[path] {
		if !until.IsZero() && m.At.After(until) && m.backTo.IsZero() {
			m.author = tree.Nobody
		}
		if len(moves) > 0 || !m.At.Before(moment) {
			moves = append(moves, m)
		}
	}
	return moves
}

// anyStands reports whether one of the agent's changes is in effect. A rewind cancels all since the moment it goes to.
func anyStands(moves []move) bool {
	var cancelledFrom time.Time
	for _, m := range slices.Backward(moves) {
		switch {
		case !cancelledFrom.IsZero() && !m.At.Before(cancelledFrom):
		case !m.backTo.IsZero():
			cancelledFrom = m.backTo
		case isOwn(m.author):
			return true
		}
	}
	return false
}

// whyLeft returns "" if the owner's changes alone lead from the first version to the present one, and both were read.
func (p *Past) whyLeft(moves []move, now tree.Version) string {
	then := moves[0].Before
	reached := []tree.Version{then}
	for _, m := range moves {
		if m.author == tree.Session && slices.ContainsFunc(reached, m.Before.Same) {
			reached = append(reached, m.After)
		}
	}
	switch {
	case !p.canReturn(moves[0]) && then.Exists(), now.Exists() && !now.WasRead():
		return NoCopy
	case !slices.ContainsFunc(reached, now.Same):
		return NotOurs
	}
	return ""
}

// canReturn reports whether the store or git has the version from before a change.
func (p *Past) canReturn(m move) bool {
	return m.Before.WasRead() && (!m.Unsaved || p.Store().Has(m.Before.Sum))
}

// Undo returns the rewind to the last message after which the agent has made changes that still stand.
// It stops once at a message whose files must all be left alone. Its To is zero if there is none.
func (p *Past) Undo(paths []string) Rewind {
	named := 0
	for _, message := range slices.Backward(p.messages) {
		rewind := p.To(message.Time, Scope{Paths: paths, StandingOnly: true})
		rewind.Message = message.Call
		isPassed := slices.ContainsFunc(p.rewinds, func(r copies.Record) bool {
			return r.Time.After(message.Time) && !r.BackTo.After(message.Time)
		})
		if len(rewind.Changes) > 0 || len(rewind.Left) > named && !isPassed {
			return rewind
		}
		named = len(rewind.Left)
	}
	return Rewind{}
}

// Redo returns the rewind to just before the last undo that is in effect, unless the agent has changed files since.
func (p *Past) Redo() Rewind {
	var rewind Rewind
	redoneTo := time.Now()
	for i, record := range slices.Backward(p.rewinds) {
		finishesKilled := i > 0 && p.rewinds[i-1].BackTo.Equal(record.BackTo)
		switch {
		case record.Time.After(redoneTo), record.Time.Before(p.lastChange):
		case strings.HasSuffix(record.Call, Redo):
			redoneTo = record.BackTo
		case !finishesKilled:
			rewind = p.To(record.Time, Scope{})
		}
		if len(rewind.Changes) > 0 {
			break
		}
	}
	return rewind
}

// HeadsAt returns, for each repository whose HEAD has moved since a moment, the commit that it was on, or "".
func (s Session) HeadsAt(moment time.Time) map[tree.Path]string {
	return s.history(moment, time.Time{}).left
}
