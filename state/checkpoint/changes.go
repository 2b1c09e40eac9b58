package checkpoint

import (
	"bytes"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/tree"
	"pirules/state/copies"
)

// This file turns the difference between two snapshots into the files of a look's record.

// changes returns the record of all that has changed.
func (l *looker) changes() (copies.Record, error) {
	record := copies.Record{Kind: copies.Look, Left: map[tree.Path]string{}}
	reader := l.Store().Reader(l.Project.Env)
	defer reader.Close()
	deltas, err := tree.Diff(l.git, l.earlier.Snapshot, l.now, l.checkedOut(reader))
	if err != nil {
		return record, err
	}
	byPath := map[tree.Path]tree.Delta{}
	for _, delta := range deltas {
		byPath[delta.Path] = delta
	}
	sightings := l.sightings()
	for path, seen := range sightings {
		if _, found := byPath[path]; !found {
			byPath[path] = l.namedDelta(path, seen[0])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		record.Files = append(record.Files, l.steps(byPath[path], sightings[path])...)
	}
	l.markGone(record.Files)
	record.Files = l.withCompanions(record.Files)

	for root, repo := range l.now.Repos {
		if left := l.earlier.Snapshot.HeadOf(l.git, root, repo.Head); left != repo.Head {
			record.Left[root] = left
		}
		l.keepVanished(&record, root)
	}
	record.Time = time.Now().UTC()
	return record, nil
}

// checkedOut keeps a committed file as it was, where git's version would not be the same as the file's: git has taken
// its CRLF line ends out, or names it by SHA-256.
func (l *looker) checkedOut(reader *copies.Reader) tree.CheckedOut {
	return func(path tree.Path, inGit tree.Version, size int64) tree.Version {
		isSHA256 := len(inGit.Sum) == 64
		if l.NoCopies || size == 0 && !isSHA256 {
			return inGit
		}
		content, err := reader.Read(string(path), inGit)
		withCRLF := bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
		switch {
		case err != nil || len(content) > tree.MaxFileSize:
			return inGit
		case int64(len(withCRLF)) == size:
			content = withCRLF
		case !isSHA256:
			return inGit
		}
		sum, err := l.writer.AddOutput(func(out io.Writer) error {
			_, err := out.Write(content)
			return err
		})
		if err != nil {
			l.unkept = err
			return inGit
		}
		return tree.Version{Mode: inGit.Mode, Size: int64(len(content)), Sum: sum}
	}
}

// sighting is a file as it was just before a call that names it.
type sighting struct {
	tree.Delta
	earlier windows // those of the calls before that one
}

// sightings returns, by path and in order, the versions from before the calls that this look accounts for.
func (l *looker) sightings() map[tree.Path][]sighting {
	found := map[tree.Path][]sighting{}
	for i, w := range l.windows {
		for _, file := range w.call.Files {
			// No snapshot has a file that looks do not see, so it waits until its call has ended.
			isDue := w.hasJustEnded
			if l.now.Sees(file.Path) {
				isDue = w.isNew
			}
			if isDue && l.answersFor(w.call, file.Path) {
				found[file.Path] = append(found[file.Path], sighting{file.Delta, l.windows[:i]})
			}
		}
	}
	return found
}

// answersFor reports whether a named file belongs in this checkout's log. That of Home has all that lie in no other.
func (l *looker) answersFor(call copies.Record, path tree.Path) bool {
	holder := worktreeAround(string(path), l.root)
	isHome := !slices.Contains(call.Checkouts, tree.Path(l.root))
	return holder == l.root || isHome && !slices.Contains(call.Checkouts, tree.Path(holder))
}

// namedDelta compares a file that the snapshots do not show as changed with what the first call to name it has found.
func (l *looker) namedDelta(path tree.Path, first sighting) tree.Delta {
	now, listed := l.now.Files[path]
	if !listed {
		now = tree.Read(string(path), tree.MaxFileSize)
	}
	delta := tree.Delta{Path: path, Before: now.Version, After: now.Version, At: now.ChangedAt(), Standing: now.Standing}
	switch {
	case l.now.Sees(path):
		delta.Unsaved = listed && now.Exists() && !now.Saved
		return delta
	case l.now.IsSkipped(path):
		delta.Standing = tree.Ignored
	default:
		delta.Unsaved = first.Before.Exists() && git.Root(filepath.Dir(string(path))) == ""
	}
	if !first.At.Equal(delta.At) || first.Before.Size != now.Size || now.WasRead() {
		delta.Before = first.Before
	}
	if now.WasRead() && !l.NoCopies {
		_, _ = l.writer.Add(string(path), now.Version) // only a redo needs it, and says so if it is missing
	}
	return delta
}

// steps splits a change at each version that a call has found, since each part can have another author.
func (l *looker) steps(whole tree.Delta, sightings []sighting) []copies.File {
	var files []copies.File
	rest := whole
	for _, seen := range sightings {
		isAsAtLastLook := len(files) == 0 && !filetime.MayBeFrom(seen.At, l.earlier.Snapshot.Time)
		if isAsAtLastLook && seen.Before.WasRead() && rest.Before.Exists() {
			rest.Before = seen.Before // its very bytes and mode, which git may not have
		}
		isUnchangedSince := seen.At.Equal(whole.At) && seen.Before.Size == whole.After.Size && !whole.After.WasRead()
		if seen.Before.Same(rest.Before) || isUnchangedSince {
			continue
		}
		step := rest
		step.After, step.At, step.Committed = seen.Before, seen.At, false
		files = append(files, copies.File{Delta: step, Fate: copies.Fate{By: seen.earlier.authors(step)}})
		rest.Before, rest.Unsaved = seen.Before, seen.Before.Exists()
	}
	switch {
	case !rest.Before.Same(rest.After):
	case rest.Unsaved && rest.Committed:
		rest.After, rest.At = rest.Before, l.now.Time // the file's own time says nothing of when it was committed
	default:
		return files
	}
	by := l.windows.authors(rest)
	if rest.Before == rest.After {
		by = l.anyAuthors()
	}
	return append(files, copies.File{Delta: rest, Fate: copies.Fate{By: by}})
}

// anyAuthors returns the owners who may have made a change that bears no time, such as one to git's refs.
func (l *looker) anyAuthors() []string { return l.windows.authors(tree.Delta{At: time.Now()}) }

// markGone marks the changes that have removed, emptied or reverted unsaved work.
func (l *looker) markGone(files []copies.File) {
	shelved := map[tree.Path]map[tree.Path]bool{} // by repository
	for i := range files {
		file := &files[i]
		path := string(file.Path)
		isTaken := !file.After.Exists() || file.After.IsEmpty() || file.Committed
		isRoutine := tree.Database(path) != path || tree.IsTestDatabase(path) || tree.LooksBuilt(l.root, path, file.Standing)
		if !file.Unsaved || !isTaken || file.Before.IsEmpty() || file.Before == file.After || isRoutine {
			continue
		}
		repo := l.now.RepoOf(file.Path)
		if shelved[repo] == nil {
			shelved[repo] = l.shelvedIn(repo)
		}
		// Git overwrites an ignored file without a word, so a commit that has its name need not have its content.
		wasIgnored := l.earlier.Snapshot.Files[file.Path].Standing == tree.Ignored
		file.Gone = !shelved[repo][file.Path] || wasIgnored
	}
}

// shelvedIn returns the files that have gone into a commit or a stash since the last look.
func (l *looker) shelvedIn(repo tree.Path) map[tree.Path]bool {
	shelved := map[tree.Path]bool{}
	tips, earlier := l.now.Repos[repo].GitTips(), l.earlier.Snapshot.Repos[repo].GitTips()
	if len(tips) == 0 {
		return shelved
	}
	names, _ := l.git.WrittenIn(string(repo), tips, earlier, l.earlier.Snapshot.Time) // if git fails, the user is told of more
	for _, name := range names {
		shelved[tree.Path(filepath.Join(string(repo), name))] = true
	}
	return shelved
}

// withCompanions adds the unchanged parts of each database that has changed, so that it can be restored as one.
func (l *looker) withCompanions(files []copies.File) []copies.File {
	listed := map[tree.Path]bool{}
	for _, file := range files {
		listed[file.Path] = true
	}
	for _, file := range files {
		for _, name := range tree.Companions(string(file.Path)) {
			path := tree.Path(name)
			if part := l.earlier.Snapshot.Files[path]; part.Exists() && !listed[path] {
				listed[path] = true
				files = append(files, copies.File{Delta: tree.Delta{Path: path, Before: part.Version, After: part.Version}})
			}
		}
	}
	return files
}
