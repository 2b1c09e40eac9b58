package copies

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/state"
)

// Restored says what Restore did.
type Restored struct {
	Work      unsaved.Work // what was put back; a branch has the name that it got
	Unchanged unsaved.Work // what was there already, just as the copy has it
	Undo      string       // the id of the copy of what was replaced, or ""
}

// Only returns the part of a copy that lies at or below some absolute paths. It has no stash and no branch.
func (c Record) Only(wanted []string) Record {
	isWanted := func(path string) bool {
		return slices.ContainsFunc(wanted, func(dir string) bool { return paths.Contains(dir, path) })
	}
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f File) bool { return !isWanted(string(f.Path)) })
	c.Staged = slices.DeleteFunc(slices.Clone(c.Staged), func(s Staged) bool { return !isWanted(s.Abs()) })
	c.Empty = slices.DeleteFunc(slices.Clone(c.Empty), func(folder tree.Path) bool { return !isWanted(string(folder)) })
	c.Tips = nil
	return c
}

// Restore puts a copy back. It changes nothing until it has checked the copy, and has kept what it will replace.
// With an error, the result says how far it got.
func (s Store) Restore(kept Record, client *git.Client, now time.Time) (Restored, error) {
	w, err := s.Write()
	if err != nil {
		return Restored{}, err
	}
	defer w.Close()
	reader := s.Reader(os.LookupEnv)
	defer reader.Close()

	seen := map[tree.Path]bool{}
	kept.Files = slices.DeleteFunc(slices.Clone(kept.Files), func(file File) bool {
		isLater := seen[file.Path]
		seen[file.Path] = true
		return isLater || !file.Before.WasRead()
	})
	r := restorer{store: s, reader: reader, kept: kept, git: client}
	if err := r.check(); err != nil {
		return Restored{}, fmt.Errorf("nothing was restored: %w", err)
	}
	if !r.replaced.IsEmpty() {
		undo := Record{Kind: Loss, Call: "pirules restore", Time: now, Told: true}
		for _, err := range w.Keep(&undo, Find(r.replaced.Files), unsaved.MaxBytes) {
			return Restored{}, fmt.Errorf("nothing was restored, since what it would replace cannot be kept: %w", err)
		}
		if err := cmp.Or(w.Append(string(kept.Project), &undo), w.Flush()); err != nil {
			return Restored{}, err
		}
		r.result.Undo = undo.ID
	}
	err = r.putBack()
	return r.result, err
}

// restorer carries out one Restore.
type restorer struct {
	store    Store
	reader   *Reader
	kept     Record
	git      *git.Client
	due      []File       // the files that differ from the copy
	replaced unsaved.Work // what is in their way, and in the way of the staged versions
	result   Restored
}

func (r *restorer) check() error {
	if err := r.checkContent(); err != nil {
		return err
	}
	for _, file := range r.kept.Files {
		if err := r.checkFile(file); err != nil {
			return err
		}
	}
	for _, folder := range r.kept.Empty {
		if err := r.checkFolder(string(folder)); err != nil {
			return err
		}
	}
	for _, staged := range r.kept.Staged {
		if err := r.checkStaged(staged.StagedFile); err != nil {
			return err
		}
	}
	for _, tip := range r.kept.Tips {
		if !git.IsCheckout(tip.Root) {
			return fmt.Errorf("%s is no longer a git repository; clone it there again", tip.Root)
		}
	}
	return nil
}

func (r *restorer) checkContent() error {
	for _, file := range r.kept.Files {
		if _, err := r.reader.Read(string(file.Path), file.Before); err != nil {
			return fmt.Errorf("%s: %w; name the other paths to restore those", file.Path, err)
		}
	}
	return nil
}

// checkFolder refuses a folder that has become a link, through which a file would land somewhere else.
// The project as a whole may have moved, and left a link behind.
func (r *restorer) checkFolder(dir string) error {
	expected := dir
	project := string(r.kept.Project)
	rel, inside := paths.Within(project, dir)
	if inside {
		expected = filepath.Join(paths.Real(project), rel)
	}
	actual := paths.Real(dir)
	if actual != expected {
		return fmt.Errorf("%s now leads through a link to %s; move the link away, and try again", dir, actual)
	}
	return nil
}

func (r *restorer) checkFile(file File) error {
	path := string(file.Path)
	if err := r.checkFolder(filepath.Dir(path)); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.due = append(r.due, file)
	case err != nil:
		return fmt.Errorf("%w; move away what is in the way, and try again", err)
	case !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSymlink:
		return fmt.Errorf("%s is now a folder or a special file; move it away, and try again", path)
	case tree.Read(path, unsaved.MaxBytes).Same(file.Before):
		r.result.Unchanged.Files = append(r.result.Unchanged.Files, path)
	default:
		r.due = append(r.due, file)
		r.replaced.Files = append(r.replaced.Files, path)
	}
	return nil
}

func (r *restorer) checkStaged(file git.StagedFile) error {
	if !git.IsCheckout(file.Root) {
		return fmt.Errorf("%s is no longer a git repository; run `git init` there", file.Root)
	}
	changes, err := r.git.Status(file.Root, []string{git.Literal(file.Path)}, git.StatusOptions{})
	for _, change := range changes {
		if change.HasStagedContent() {
			r.replaced.Staged = append(r.replaced.Staged, change.StagedFile(file.Root))
		}
	}
	return err
}

func (r *restorer) putBack() error {
	done := &r.result.Work
	for _, file := range r.due {
		if err := r.putFile(file); err != nil {
			return err
		}
		done.Files = append(done.Files, string(file.Path))
	}
	for _, folder := range r.kept.Empty {
		if err := r.makeFolder(string(folder)); err != nil {
			return err
		}
	}
	for _, staged := range r.kept.Staged {
		content, err := r.store.Read(staged.Content)
		if err != nil {
			return err
		}
		if err := r.git.Stage(staged.StagedFile, bytes.NewReader(content)); err != nil {
			return err
		}
		done.Staged = append(done.Staged, staged.StagedFile)
	}
	// Stashes are kept newest first, and each goes on top of the last.
	for _, tip := range slices.Backward(r.kept.Tips) {
		if err := r.putTip(tip); err != nil {
			return fmt.Errorf("restoring %s: %w", tip.Tip.Tip, err)
		}
	}
	return nil
}

func (r *restorer) putFile(file File) error {
	path := string(file.Path)
	if err := r.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	content, err := r.reader.Read(path, file.Before)
	if err != nil {
		return err
	}
	if file.Before.Mode.Type() == fs.ModeSymlink {
		_ = os.Remove(path) // if something stays in the way, making the link says so
		return os.Symlink(string(content), path)
	}
	return state.Replace(path, content, file.Before.Mode.Perm())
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
	for _, folder := range r.kept.Folders {
		if string(folder.Path) == dir {
			mode = folder.Mode.Perm() | 0o700 // the files still have to go in
		}
	}
	return cmp.Or(os.Mkdir(dir, mode), os.Chmod(dir, mode))
}

func (r *restorer) putTip(kept Tip) error {
	pack, err := r.store.Read(kept.Content)
	if err != nil {
		return err
	}
	tip := kept.Tip.Tip
	if err := r.git.Unpack(tip, bytes.NewReader(pack)); err != nil {
		return err
	}
	if tip.Branch == "" {
		return r.putStash(tip)
	}
	return r.putBranch(tip)
}

func (r *restorer) putStash(tip git.Tip) error {
	stashes, err := r.git.Stashes(tip.Root)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(stashes, func(stash git.Tip) bool { return stash.Commit == tip.Commit }) {
		r.result.Unchanged.Tips = append(r.result.Unchanged.Tips, tip)
		return nil
	}
	if _, err := r.git.Output(tip.Root, "stash", "store", "--message="+tip.Message, tip.Commit); err != nil {
		return err
	}
	r.result.Work.Tips = append(r.result.Work.Tips, tip)
	return nil
}

// putBranch never moves a branch. If the name is taken, the commits come back under another.
func (r *restorer) putBranch(tip git.Tip) error {
	refs, err := r.git.Refs(tip.Root)
	if err != nil {
		return err
	}
	current, taken := refs["refs/heads/"+tip.Branch]
	if taken && current != tip.Commit {
		tip.Branch += "-restored-" + r.kept.ID
		current = refs["refs/heads/"+tip.Branch]
	}
	if current == tip.Commit {
		r.result.Unchanged.Tips = append(r.result.Unchanged.Tips, tip)
		return nil
	}
	const mustNotExist = ""
	if _, err := r.git.Output(tip.Root, "update-ref", "refs/heads/"+tip.Branch, tip.Commit, mustNotExist); err != nil {
		return err
	}
	r.result.Work.Tips = append(r.result.Work.Tips, tip)
	return nil
}
