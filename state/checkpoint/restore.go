package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state/copies"
)

// This file is the one way in which files are put back, for a restore, an undo and a redo.

const (
	// RestoreLimit is generous, since a user is waiting for their work and not for a verdict.
	RestoreLimit = 5 * time.Minute
	// restoring follows the owner in the Session of a restore's records.
	restoring = " restore"
)

// IsRestore reports the record of a restore. Its files go from Before, which it keeps, to After.
func IsRestore(r copies.Record) bool {
	return r.Kind == copies.Call && strings.HasSuffix(r.Session, restoring)
}

// Request says what to put back.
type Request struct {
	// Targets gives the version that each file is to have. One that does not exist removes the file.
	Targets map[string]tree.Version
	// Copy has the rest: folders, staged versions, stashes and branches.
	Copy copies.Record
	// Command names the restore in the log. By is the owner whose agent runs it, or "" for the user.
	Command, By string
	// BackTo is the moment of a Rewind.
	BackTo time.Time
}

// Restored says what Restore did.
type Restored struct {
	Work      unsaved.Work // what was put back; a branch has the name that it got
	Unchanged unsaved.Work // what was there already
	Removed   unsaved.Work
	Missing   unsaved.Work // the files of which there is no copy
	Undo      string       // the id of the copy of what was replaced or removed, or ""
}

// restorer carries out one Restore.
type restorer struct {
	Session
	kept    copies.Record
	git     *git.Client
	writer  *copies.Writer
	content map[string][]byte // by sum
	call    copies.Record     // its files are those that must change
	result  Restored
}

// Restore changes nothing until it has read all that it needs, and has kept what it will replace.
// With an error, the result says how far it got.
func (s Session) Restore(request Request) (Restored, error) {
	w, err := s.Store().Write()
	if err != nil {
		return Restored{}, err
	}
	defer w.Close()
	s.ID, s.Owner = s.Owner+restoring, request.By
	r := restorer{Session: s, kept: request.Copy, writer: w, git: git.NewClient(s.Project.Env, RestoreLimit)}
	r.call = s.NewRecord(copies.Call, time.Now())
	r.call.Call, r.call.BackTo, r.call.Host = request.Command, request.BackTo, os.Getpid()
	if err := r.prepare(maps.Clone(request.Targets)); err != nil {
		return Restored{}, fmt.Errorf("nothing was changed: %w", err)
	}
	if !r.call.Work().IsEmpty() {
		r.result.Undo = r.call.ID
	}
	err = r.putBack()
	end := s.NewRecord(copies.End, time.Now())
	end.Checkouts = r.call.Checkouts
	return r.result, cmp.Or(err, s.Append(w, &end))
}

// prepare does all that can fail without changing a file, and logs the restore.
func (r *restorer) prepare(targets map[string]tree.Version) error {
	if err := r.read(targets); err != nil {
		return err
	}
	dirs := map[string]bool{}
	for _, path := range slices.Collect(maps.Keys(targets)) {
		dirs[filepath.Dir(path)] = true
		obstacles, err := inTheWay(path, targets[path])
		if err != nil {
			return fmt.Errorf("%s is now a folder, and %w; move it away, and try again", path, err)
		}
		for _, obstacle := range obstacles {
			targets[obstacle] = tree.Version{}
		}
	}
	for _, folder := range r.kept.Empty {
		dirs[string(folder)] = true
	}
	for dir := range dirs {
		if err := r.checkFolder(dir); err != nil {
			return err
		}
	}
	if err := cmp.Or(r.keepReplaced(targets), r.checkGit()); err != nil {
		return err
	}
	r.call.Told, r.call.Checkouts = true, r.CheckoutsAt(slices.Collect(maps.Keys(dirs)))
	return cmp.Or(r.Append(r.writer, &r.call), r.writer.Flush())
}

// read gets the content of the targets. It drops those that have no copy, each with the rest of its database.
func (r *restorer) read(targets map[string]tree.Version) error {
	reader := r.Store().Reader(r.Project.Env)
	defer reader.Close()
	r.content = map[string][]byte{}
	missing := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		content, err := reader.Read(path, targets[path])
		switch {
		case errors.Is(err, copies.ErrGone):
			missing[tree.Database(path)] = true
			r.result.Missing.Files = append(r.result.Missing.Files, path)
		case err != nil:
			return fmt.Errorf("%s: %w; name the other paths to restore those", path, err)
		default:
			r.content[targets[path].Sum] = content
		}
	}
	maps.DeleteFunc(targets, func(path string, _ tree.Version) bool { return missing[tree.Database(path)] })
	return nil
}

// inTheWay returns the files that must go before one can be at a path: all in a folder that has taken its place,
// or one that has taken the place of its folder.
func inTheWay(path string, target tree.Version) (files []string, err error) {
	if !target.Exists() {
		return nil, nil
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		err := new(tree.Walker).Walk(path, func(below string, entry fs.DirEntry) error {
			if !entry.IsDir() {
				files = append(files, below)
			}
			return nil
		})
		return files, err
	}
	for dir := range paths.Ancestors(filepath.Dir(path)) {
		if paths.IsDir(dir) {
			break
		}
		if paths.Exists(dir) {
			return []string{dir}, nil
		}
	}
	return nil, nil
}

// checkFolder refuses a folder that has become a link, through which a file would land somewhere else.
// The project as a whole may have moved, and left a link behind.
func (r *restorer) checkFolder(dir string) error {
	expected := dir
	if rel, inside := paths.Within(r.Home, dir); inside {
		expected = filepath.Join(paths.Real(r.Home), rel)
	}
	if actual := paths.Real(dir); actual != expected {
		return fmt.Errorf("%s now leads through a link to %s; move the link away, and try again", dir, actual)
	}
	return nil
}

// keepReplaced adds the files that differ from their targets to the restore's record.
func (r *restorer) keepReplaced(targets map[string]tree.Version) error {
	found := copies.Found{}
	isDue := map[string]bool{} // by database, which is kept whole
	for path, target := range targets {
		now := tree.Read(path, unsaved.MaxBytes)
		found[tree.Path(path)] = now
		isDue[tree.Database(path)] = isDue[tree.Database(path)] || !now.Same(target)
	}
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		now := found[tree.Path(path)]
		var err error
		switch {
		case !isDue[tree.Database(path)]:
			r.result.Unchanged.Files = append(r.result.Unchanged.Files, path)
			continue
		case now.Size > unsaved.MaxBytes:
			err = unsaved.ErrTooLarge
		case now.Exists():
			now.Version, err = r.writer.Add(path, now.Version)
		}
		if err != nil {
			return fmt.Errorf("%s cannot be kept first: %w; move it away, and try again", path, err)
		}
		change := tree.Delta{Path: tree.Path(path), Before: now.Version, After: targets[path], At: now.ChangedAt()}
		r.call.Files = append(r.call.Files, copies.File{Delta: change})
	}
	r.call.Folders = copies.PrivateFolders(found)
	return nil
}

func (r *restorer) putBack() error {
	for _, file := range r.call.Files {
		if file.Before.Exists() && !file.After.Exists() {
			if err := r.remove(string(file.Path)); err != nil {
				return err
			}
		}
	}
	for _, file := range r.call.Files {
		if file.After.Exists() {
			if err := r.putFile(string(file.Path), file.After); err != nil {
				return err
			}
		}
	}
	for _, folder := range r.kept.Empty {
		if err := r.makeFolder(string(folder)); err != nil {
			return err
		}
	}
	return r.putGit()
}

// remove removes a file, and the folders of its checkout that this leaves empty, short of the working folder.
func (r *restorer) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	r.result.Removed.Files = append(r.result.Removed.Files, path)
	for dir := range paths.Ancestors(filepath.Dir(path)) {
		holds := func(root tree.Path) bool { return paths.Contains(string(root), filepath.Dir(dir)) }
		isInside := holds(tree.Path(r.Home)) || slices.ContainsFunc(r.call.Checkouts, holds)
		if !isInside || dir == r.Project.RealDir || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// putFile makes the file in the store and moves it, so that a kill leaves neither half of it nor a temporary one in
// the project. On another drive it is written in place, as git does.
func (r *restorer) putFile(path string, version tree.Version) error {
	if err := r.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	content, spare := r.content[version.Sum], r.Store().SparePath()
	defer os.Remove(spare)
	if create(spare, version.Mode, content) != nil || os.Rename(spare, path) != nil {
		// A folder in its place holds no files by now.
		if err := cmp.Or(os.RemoveAll(path), create(path, version.Mode, content)); err != nil {
			return err
		}
	}
	r.result.Work.Files = append(r.result.Work.Files, path)
	return nil
}

func create(path string, mode fs.FileMode, content []byte) error {
	if mode.Type() == fs.ModeSymlink {
		return os.Symlink(string(content), path)
	}
	return cmp.Or(os.WriteFile(path, content, mode.Perm()), os.Chmod(path, mode.Perm()))
}

// makeFolder makes a folder and those above it, each with the mode that it had.
func (r *restorer) makeFolder(dir string) error {
	if paths.Exists(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	if err := r.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	mode := fs.FileMode(0o755)
	for _, folder := range slices.Concat(r.call.Folders, r.kept.Folders) {
		if string(folder.Path) == dir {
			mode = folder.Mode.Perm() | 0o700 // the files still have to go in
		}
	}
	return cmp.Or(os.Mkdir(dir, mode), os.Chmod(dir, mode))
}
