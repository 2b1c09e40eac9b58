package checkpoint

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// history is the looks of an owner's checkouts since some moment, folded into one account of each file.
type history struct {
	owner string
	// What the owner has done after until, unless that is zero, counts as somebody else's.
	since, until time.Time
	// firstCall is when the owner's first call began. What git held until then was there at that moment.
	firstCall time.Time
	lastCall  string // the subject of its latest

	files     map[tree.Path]*account
	hasLosses bool
	// olderSums holds the content that older work has had, by which it is followed through a move or a stash.
	olderSums map[string]bool
	left      map[tree.Path]string // the commit on which each repository was, if it has moved
	vanished  []copies.Record      // the parts of looks with the older stashes, branches and staged versions that the owner has lost
	told      map[string]told      // by the content that was announced
}

type told struct{ id, session string }

// account is what has become of one file.
type account struct {
	tree.Change
	holdsOlder bool // it now holds work that was there, unsaved, at the start
	committed  bool // the owner has committed that work
	// lost is the look in which the owner has removed, emptied or reverted it, with only that file and its database.
	lost *copies.Record
}

func (s Session) history(since, until time.Time) *history {
	h := &history{
		owner: s.Owner, since: since, until: until, files: map[tree.Path]*account{},
		olderSums: map[string]bool{}, left: map[tree.Path]string{}, told: map[string]told{},
	}
	home := s.since(s.Home, since)
	h.add(s.Home, home)
	for _, root := range s.checkoutsIn(home)[1:] {
		h.add(root, s.since(root, since))
	}
	return h
}

func (h *history) add(root string, records []copies.Record) {
	for _, record := range records {
		if record.Kind == copies.Look {
			h.addLook(root, record)
		}
		if record.Kind == copies.Call && record.Owner == h.owner {
			h.firstCall = cmp.Or(h.firstCall, record.Clock)
			h.lastCall = cmp.Or(record.Call, h.lastCall)
		}
		if record.Told && record.Owner == h.owner {
			for _, sum := range record.Sums() {
				h.told[sum] = told{record.ID, record.Session}
			}
		}
	}
}

func (h *history) addLook(root string, look copies.Record) {
	var steps []copies.File
	journals := map[string][]copies.File{} // by database
	for _, file := range look.Files {
		if database := tree.Database(string(file.Path)); database != string(file.Path) {
			journals[database] = append(journals[database], file)
		}
		if h.counts(file) {
			steps = append(steps, file)
			h.start(root, file)
		}
	}
	for _, file := range steps {
		h.step(file, look, journals[string(file.Path)])
	}
	if h.hasLosses {
		h.forgetWhatIsBack()
	}
	// A look that no call of the owner's comes before finds only what was done before the start.
	if h.firstCall.IsZero() {
		return
	}
	for repo, commit := range look.Left {
		if _, known := h.left[repo]; !known {
			h.left[repo] = commit
		}
	}
	part := copies.Record{ID: look.ID}
	for _, tip := range look.Tips {
		if h.hasLost(tip.Fate, tip.Since) {
			part.Tips = append(part.Tips, tip)
		}
	}
	for _, staged := range look.Staged {
		if h.hasLost(staged.Fate, staged.Since) {
			part.Staged = append(part.Staged, staged)
		}
	}
	h.vanished = append(h.vanished, part)
}

// forgetWhatIsBack drops the losses whose content is in some file: it has been moved, copied or restored.
func (h *history) forgetWhatIsBack() {
	present := map[string]bool{}
	for _, a := range h.files {
		present[a.Now.Sum] = true
	}
	h.hasLosses = false
	for _, a := range h.files {
		if a.lost != nil && (a.holdsOlder || present[a.lost.Files[0].Before.Sum]) {
			a.lost = nil
		}
		h.hasLosses = h.hasLosses || a.lost != nil
	}
}

func (h *history) hasLost(fate copies.Fate, seen time.Time) bool {
	return fate.Gone && isOwn(authorOf(fate.By, h.owner)) && !seen.After(h.firstCall)
}

// counts leaves out what a look after the start has found, but had happened before it.
func (h *history) counts(file copies.File) bool {
	if isOwn(authorOf(file.By, h.owner)) {
		return filetime.MayBeSince(file.At, h.since)
	}
	isCommittedBefore := file.Before == file.After && h.firstCall.IsZero()
	return file.At.After(h.since) && !isCommittedBefore
}

func (h *history) start(root string, file copies.File) {
	if h.files[file.Path] != nil {
		return
	}
	found := &account{holdsOlder: file.Unsaved}
	found.Change = tree.Change{Path: string(file.Path), Before: file.Before, After: file.Before, Ignored: true}
	if paths.Contains(root, found.Path) {
		found.Checkout = root
	}
	h.files[file.Path] = found
	if file.Unsaved && !file.Before.IsEmpty() {
		h.olderSums[file.Before.Sum] = true
	}
}

func (h *history) step(file copies.File, look copies.Record, journals []copies.File) {
	a := h.files[file.Path]
	author := authorOf(file.By, h.owner)
	if !h.until.IsZero() && file.At.After(h.until) {
		author = tree.Nobody
	}
	a.credit(file, author)
	a.Now = file.After
	a.Ignored = a.Ignored && file.Standing == tree.Ignored

	if a.holdsOlder && isOwn(author) {
		if file.Gone {
			h.hasLosses = true
			files := append([]copies.File{file}, journals...)
			a.lost = &copies.Record{ID: look.ID, Folders: look.Folders, Files: files}
		}
		a.committed = a.committed || file.Committed && !file.Gone && len(look.Left) > 0
	}
	switch {
	case file.After.IsEmpty() || file.Committed:
		a.holdsOlder = false
	case a.holdsOlder || h.olderSums[file.After.Sum]:
		a.holdsOlder = true
		h.olderSums[file.After.Sum] = true
	}
}

// credit keeps Before and After around the owner's changes, or around all if it has made none.
func (a *account) credit(file copies.File, author tree.Author) {
	switch {
	case file.Before == file.After:
	case !isOwn(author):
		if !isOwn(a.Author) {
			a.After, a.Author = file.After, max(a.Author, author)
		}
	case !isOwn(a.Author), file.Before.Same(a.Before): // an undo has taken its earlier changes back
		a.Before, a.After, a.Author = file.Before, file.After, author
	case !file.Before.Same(a.After):
		a.After, a.Author = file.After, tree.Unsure
	default:
		a.After, a.Author = file.After, max(a.Author, author)
	}
}

// losses returns the older work that the owner has destroyed, and that is in no file now. Each part has a look's id.
func (h *history) losses() []copies.Record {
	var parts []copies.Record
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		if a := h.files[path]; a.lost != nil {
			parts = append(parts, *a.lost)
		}
	}
	return append(parts, h.vanished...)
}
