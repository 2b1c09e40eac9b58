package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/state"
	"pirules/state/copies"
)

// latest is the content of a checkout's snapshot file.
type latest struct {
	Snapshot *tree.Snapshot  `json:"snapshot"`
	Folders  []copies.Folder `json:"folders,omitempty"`
	// Seen is the id of the last record that the look has read, and Settled that of the last before any call that was
	// still running.
	Seen    string `json:"seen,omitempty"`
	Settled string `json:"settled,omitempty"`
	// Named holds what the user has been told is not covered.
	Named tree.ByPath[string] `json:"named,omitempty"`
}

var latestFormat = state.Format[latest]{Version: 1}

// LookLimit bounds a look: its wait for another, git, and the copying.
const LookLimit = 3 * tree.Budget

// inHome is why the home folder is not looked at.
const inHome = "it holds your home folder, so only the files that calls name are kept"

// Options says how a checkpoint is taken. The zero value suits a command that a user waits for.
type Options struct {
	// Budget is how long git may take, if not tree.Budget.
	Budget time.Duration
	// Thorough has it make sure that the store still has the content of unchanged files.
	Thorough bool
	// Tells says that the user will be told of Result.Uncovered, which is then not returned again.
	Tells bool
	// Began, if it is set, is called as soon as calls would wait for the checkpoint.
	Began func()
}

// Result is what a checkpoint has found.
type Result struct {
	Snapshot *tree.Snapshot
	// Uncovered says why each of some files and folders has no copy. It has only those that are new.
	Uncovered map[tree.Path]string
	// Unkept is why content could not be written.
	Unkept error
	// HasGrown says that a sweep should follow.
	HasGrown bool
}

// Await waits for a checkpoint that is being taken at root, and reports whether there is a finished one.
func (s Session) Await(root string, wait time.Duration) (exists bool, err error) {
	store := s.Store()
	unlock, err := store.State.Share(store.SnapshotPath(root), wait)
	if err != nil {
		return false, err
	}
	unlock()
	return paths.Exists(store.SnapshotPath(root)), nil
}

// Take takes a checkpoint of the checkout at root.
func (s Session) Take(root string, options Options) (Result, error) {
	store := s.Store()
	path := store.SnapshotPath(root)
	unlock, err := store.State.Lock(path, cmp.Or(options.Budget, tree.Budget))
	if options.Began != nil {
		options.Began()
	}
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	saved, err := latestFormat.Load(path)
	if err != nil {
		return Result{}, err
	}
	l := &looker{Session: s, root: root, earlier: saved.Data}
	l.git = git.NewClient(s.Project.Env, cmp.Or(options.Budget, tree.Budget))
	if l.now, err = s.snapshot(l.git, root, l.earlier.Snapshot); err != nil {
		return Result{}, err
	}
	if l.writer, err = store.Write(); err != nil {
		return Result{}, err
	}
	defer l.writer.Close()

	result := Result{Snapshot: l.now, Unkept: l.keepContent(options.Thorough)}
	if saved.Data, err = l.logChanges(); err != nil {
		return result, err
	}
	if options.Tells {
		result.Uncovered = maps.Clone(l.now.Unseen)
		maps.DeleteFunc(result.Uncovered, func(path tree.Path, why string) bool { return l.earlier.Named[path] == why })
		saved.Data.Named = l.now.Unseen
	}
	result.Unkept = cmp.Or(result.Unkept, l.unkept)
	result.HasGrown = l.writer.HasGrown()
	return result, saved.Save()
}

func (s Session) snapshot(client *git.Client, root string, earlier *tree.Snapshot) (*tree.Snapshot, error) {
	if !holdsHome(s.Project, root) {
		return tree.Look(s.Project, client, root, earlier)
	}
	nothing := tree.NewSnapshot(root, filetime.Now())
	nothing.Unseen[nothing.Root] = inHome
	return nothing, nil
}

// Latest returns the snapshot of a checkout's last checkpoint, or nil.
func (s Session) Latest(root string) *tree.Snapshot {
	return latestFormat.Peek(s.Store().SnapshotPath(root)).Snapshot
}

// TreeID returns the ID of the files as they are now, or "" if that cannot be told at once. It writes nothing.
func (s Session) TreeID() tree.ID {
	var snapshots []*tree.Snapshot
	for _, root := range s.CheckoutsSinceMessage() {
		now, err := s.snapshot(git.NewClient(s.Project.Env, git.Budget), root, s.Latest(root))
		if err != nil || now.Blind() != "" {
			return ""
		}
		snapshots = append(snapshots, now)
	}
	return tree.IDOf(snapshots...)
}

// maxGlanced bounds the snapshot's file for MayHaveLost. It is about a thousand files.
const maxGlanced = 256 << 10

// MayHaveLost glances at the unsaved files of the last checkpoint, with no git, for one that is gone, empty or reverted.
func (s Session) MayHaveLost(root string) bool {
	info, err := os.Stat(s.Store().SnapshotPath(root))
	if err != nil || info.Size() > maxGlanced {
		return false
	}
	for path, earlier := range cmp.Or(s.Latest(root), &tree.Snapshot{}).Files {
		if earlier.Saved || earlier.IsEmpty() {
			continue
		}
		now := tree.Stat(string(path))
		if now.Size == 0 {
			return true
		}
		if now.Stamp != earlier.Stamp && earlier.Base.Exists() && tree.Read(string(path), maxGlanced).Same(earlier.Base) {
			return true
		}
	}
	return false
}

// looker takes one checkpoint.
type looker struct {
	Session
	root    string
	git     *git.Client
	writer  *copies.Writer
	earlier latest
	now     *tree.Snapshot
	windows windows
	unkept  error // why something that git held has no copy
}

// keepContent puts the files that git cannot give back into the store, small files first.
func (l *looker) keepContent(thorough bool) error {
	due := maps.Clone(l.now.Files)
	maps.DeleteFunc(due, func(_ tree.Path, file tree.File) bool {
		return l.NoCopies || !file.WasRead() || file.Kept && !thorough || file.Same(file.Base)
	})
	for _, path := range tree.SmallFirst(due) {
		file := due[path]
		kept, err := l.writer.Add(string(path), file.Version)
		// A file that has changed or gone since it was read has another stamp by now, and the next look will find it.
		hasChanged := err != nil && tree.Stat(string(path)).Stamp != file.Stamp
		if err != nil && !hasChanged && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		file.Version, file.Kept = kept, err == nil
		l.now.Files[path] = file
	}
	return nil
}

// logChanges logs what has changed since the earlier snapshot, and returns what the next look starts from.
func (l *looker) logChanges() (latest, error) {
	// The log is read after the files, so that it has every call whose work they show.
	records, _ := l.Store().After(l.root, func(r copies.Record) bool { return r.ID == l.earlier.Settled })
	l.windows = windowsIn(records, l.earlier.Seen)
	next := latest{
		Snapshot: l.now, Folders: copies.PrivateFolders(l.now.Files), Named: l.earlier.Named,
		Seen: l.earlier.Seen, Settled: l.earlier.Settled,
	}
	for _, record := range records {
		next.Seen = record.ID
	}
	for _, record := range records {
		if slices.ContainsFunc(l.windows, func(w *window) bool { return w.isOpen() && w.call.ID == record.ID }) {
			break
		}
		next.Settled = record.ID
	}

	if l.earlier.Snapshot == nil {
		l.earlier.Snapshot = l.firstSnapshot()
	}
	record, err := l.changes()
	if err != nil || len(record.Files)+len(record.Tips)+len(record.Staged)+len(record.Left) == 0 {
		return next, err
	}
	record.Folders = l.earlier.Folders
	return next, l.writer.Append(l.root, &record)
}

// firstSnapshot stands in for the earlier one at a checkout's first look. Nothing has changed, unless a call came first.
// Then the files that it has touched are as HEAD had them, or new if it has made the worktree, or else unknown.
func (l *looker) firstSnapshot() *tree.Snapshot {
	if len(l.windows) == 0 {
		return l.now
	}
	first := tree.NewSnapshot(l.root, l.windows[0].call.Clock)
	link := tree.Stat(filepath.Join(l.root, ".git"))
	if link.Exists() && !first.Time.IsZero() && filetime.MayBeFrom(link.ChangedAt(), first.Time) {
		return first
	}
	first.Unseen[first.Root] = "no checkpoint was taken"
	if first.Time.IsZero() {
		first.Repos = l.now.Repos // nothing tells which commits are new
	}
	for path, file := range l.now.Files {
		if !filetime.MayBeFrom(file.ChangedAt(), first.Time) {
			first.Files[path] = file
		}
	}
	return first
}
