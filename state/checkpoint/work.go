package checkpoint

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file answers questions about what has happened since some moment.

// Work takes a checkpoint of each checkout in which the owner has worked since a moment, and returns what has changed.
// It fails only if Home cannot be looked at.
func (s Session) Work(since time.Time, options Options) (tree.Work, error) {
	var snapshots []*tree.Snapshot
	var unseen []string
	for _, root := range s.Checkouts(since) {
		result, err := s.Take(root, options)
		switch {
		case err != nil && root == s.Home:
			return tree.Work{}, err
		case err != nil:
			unseen = append(unseen, root+": "+err.Error())
		default:
			snapshots = append(snapshots, result.Snapshot)
		}
	}
	h := s.history(since, time.Time{})
	work := tree.Work{ID: tree.IDOf(snapshots...), Unseen: unseen, Changes: h.changes(), Committed: h.committed()}
	client := git.NewClient(s.Project.Env, cmp.Or(options.Budget, tree.Budget))
	for _, snapshot := range snapshots {
		work.Checkouts = append(work.Checkouts, h.checkouts(client, snapshot)...)
		work.GitFault = cmp.Or(work.GitFault, snapshot.GitFault)
		if blind := snapshot.Blind(); blind != "" {
			work.Unseen = append(work.Unseen, blind)
		}
	}
	for _, part := range h.losses() {
		sums := part.Sums()
		for i, name := range part.Work().Names(func(path string) string { return path }) {
			if i == 0 || len(part.Files) == 0 {
				work.Losses = append(work.Losses, tree.Loss{Name: name, Copy: cmp.Or(h.told[sums[i]].id, part.ID)})
			}
		}
	}
	return work, nil
}

// Changes is the Changes of Work as the last checkpoints have them, for the time between two moments.
// The zero time stands for now. A change that came later is in Now alone.
func (s Session) Changes(since, until time.Time) []tree.Change {
	return s.history(since, until).changes()
}

func (h *history) changes() []tree.Change {
	var changes []tree.Change
	ignoresAnew := false
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		change := h.files[path].Change
		wentWithWorktree := change.Checkout != "" && !paths.Exists(change.Checkout)
		if !change.Before.Same(change.After) && !change.Before.Same(change.Now) && !wentWithWorktree {
			changes = append(changes, change)
			ignoresAnew = ignoresAnew || isOwn(change.Author) && filepath.Base(change.Path) == ".gitignore"
		}
	}
	for i, change := range changes {
		// To ignore a file that one has made is no way to keep it from being looked at.
		if ignoresAnew && isOwn(change.Author) && !change.Before.Exists() && change.Checkout != "" {
			changes[i].Ignored = false
		}
	}
	return changes
}

func (h *history) committed() []string {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		if h.files[path].committed {
			names = append(names, string(path))
		}
	}
	return names
}

// checkouts describes a snapshot's root, and each repository in it that has moved.
func (h *history) checkouts(client *git.Client, snapshot *tree.Snapshot) []tree.Checkout {
	found := []tree.Checkout{h.checkout(client, snapshot.Root, snapshot.Repos[snapshot.Root].Head)}
	for _, root := range slices.Sorted(maps.Keys(snapshot.Repos)) {
		if _, hasMoved := h.left[root]; hasMoved && root != snapshot.Root {
			found = append(found, h.checkout(client, root, snapshot.Repos[root].Head))
		}
	}
	return found
}

func (h *history) checkout(client *git.Client, root tree.Path, head string) tree.Checkout {
	checkout := tree.Checkout{Root: string(root), Base: head, Head: head}
	if left, hasMoved := h.left[root]; hasMoved {
		checkout.Base = left
	}
	reflog, err := os.Stat(filepath.Join(git.Dir(checkout.Root), "logs", "HEAD"))
	if head == "" || h.firstCall.IsZero() || err == nil && !filetime.MayBeFrom(reflog.ModTime(), h.firstCall) {
		return checkout
	}
	for _, move := range client.Moves(checkout.Root) {
		isKnown := move.Commit == checkout.Base || move.Commit == head || slices.Contains(checkout.Commits, move.Commit)
		if !isKnown && !move.Time.Before(filetime.FirstCommitTime(h.firstCall)) {
			checkout.Commits = append(checkout.Commits, move.Commit)
		}
	}
	return checkout
}

// Older returns a test of whether a file holds work that was there, unsaved, at a moment, whatever has touched it since.
// For what no checkpoint has covered, it goes by the file's time.
func (s Session) Older(since time.Time) func(path string) bool {
	if since.IsZero() {
		return func(string) bool { return true }
	}
	h := s.history(since, time.Time{})
	var snapshots []*tree.Snapshot
	if !s.LastMessage().Time.Before(since) {
		for _, root := range s.Checkouts(since) {
			snapshots = append(snapshots, cmp.Or(s.Latest(root), &tree.Snapshot{}))
		}
	}
	return func(path string) bool {
		if a := h.files[tree.Path(path)]; a != nil {
			return a.holdsOlder
		}
		for _, snapshot := range snapshots {
			if file := snapshot.Files[tree.Path(path)]; file.Exists() && !file.Saved {
				return true
			}
		}
		info, err := os.Lstat(path)
		return err != nil || info.ModTime().Before(since)
	}
}

// TellLosses logs, as one copy, the older work that the owner has destroyed since a moment and that this session has
// not been told of. The record's ID is "" if there is none.
func (s Session) TellLosses(since, now time.Time) (copies.Record, error) {
	h := s.history(since, time.Time{})
	isNews := func(sum string) bool { return h.told[sum].id == "" || h.told[sum].session != s.ID }
	loss := s.NewRecord(copies.Loss, now)
	loss.Told = true
	for _, part := range h.losses() {
		if sums := part.Sums(); len(sums) == 0 || !isNews(sums[0]) {
			continue
		}
		loss.Files = append(loss.Files, part.Files...)
		loss.Tips = append(loss.Tips, part.Tips...)
		loss.Staged = append(loss.Staged, part.Staged...)
		if len(part.Folders) > len(loss.Folders) {
			loss.Folders = part.Folders
		}
	}
	if loss.Work().IsEmpty() {
		return copies.Record{}, nil
	}
	loss.Call = h.lastCall
	w, err := s.Store().Write()
	if err != nil {
		return copies.Record{}, err
	}
	defer w.Close()
	w.Include(loss.Sums())
	err = cmp.Or(s.Append(w, &loss), w.Flush())
	return loss, err
}
