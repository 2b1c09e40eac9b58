package copies

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"pirules/internal/git"
	"pirules/internal/unsaved"
	"pirules/state"
)

// usualFolderMode is not recorded.
const usualFolderMode = 0o755

// Durability says how far a copy has got when Keep returns.
type Durability int

const (
	// Flushed is on the drive, and so outlasts a power cut.
	Flushed Durability = iota
	// Written is with the operating system, and so outlasts any process. It spares a call some milliseconds.
	Written
)

// Request asks for one copy.
type Request struct {
	Work       unsaved.Work
	Project    string // the project's root
	Call       string
	Time       time.Time
	Durability Durability
	Git        *git.Client // reads stashes, branches and staged versions
}

// Keep makes a whole copy, or none. If all of the work has meanwhile gone, the copy's ID is "".
func (s Store) Keep(request Request) (Copy, error) {
	unlock, err := s.state.LockCopies()
	if err != nil {
		return Copy{}, err
	}
	defer unlock()
	kept, err := s.keep(request)
	s.sweepIfDue(request.Time)
	return kept, err
}

// keep is Keep for a caller that holds the lock, and that sweeps afterwards.
func (s Store) keep(request Request) (Copy, error) {
	if len(request.Work.Files)+len(request.Work.Staged) > unsaved.MaxFiles {
		return Copy{}, unsaved.ErrTooMany
	}
	for _, folder := range []string{contentDir, recordsDir} {
		if err := os.MkdirAll(s.path(folder), state.FolderMode); err != nil {
			return Copy{}, err
		}
	}
	// While the usage is unknown, a sweep is due. So a failure or a kill from here on is tidied up after.
	before := s.readUsage()
	if err := s.writeUsage(usage{}); err != nil {
		return Copy{}, err
	}
	w := s.newWriter()
	defer w.discardIncoming()
	kept, err := w.addWork(request)
	if err != nil {
		return Copy{}, err
	}
	if !kept.Work().IsEmpty() {
		kept.ID = fmt.Sprintf("%08x", rand.Uint32())
		if err := w.addRecord(kept, request.Durability); err != nil {
			return Copy{}, err
		}
	}
	_ = s.writeUsage(usage{bytes: before.bytes + w.added, swept: before.swept}) // failing that, a sweep counts it
	return kept, nil
}

func (s Store) newWriter() *writer {
	return &writer{store: s, buffer: make([]byte, 32<<10)}
}

func (w *writer) addWork(request Request) (Copy, error) {
	kept := Copy{Version: Version, Time: request.Time, Project: Path(request.Project), Call: request.Call}
	for _, path := range request.Work.Files {
		file, found, err := w.addFile(path)
		if err != nil {
			return Copy{}, err
		}
		if found {
			kept.Files = append(kept.Files, file)
		}
	}
	kept.Folders = unusualFolders(kept.Files)
	for _, folder := range request.Work.Folders {
		kept.Empty = append(kept.Empty, Path(folder))
	}
	for _, file := range request.Work.Staged {
		content, err := w.add(func(out io.Writer) error { return request.Git.ReadStaged(file, out) })
		if err != nil {
			return Copy{}, err
		}
		kept.Staged = append(kept.Staged,
			Staged{Root: Path(file.Root), Path: Path(file.Path), Mode: file.Mode, Content: content})
	}
	for _, tip := range request.Work.Tips {
		pack, err := w.add(func(out io.Writer) error { return request.Git.Pack(tip, out) })
		if err != nil {
			return Copy{}, err
		}
		kept.Tips = append(kept.Tips,
			Tip{Root: Path(tip.Root), Branch: tip.Branch, Message: tip.Message, Commit: tip.Commit, Content: pack})
	}
	return kept, nil
}

// addFile stores a file or a link. One that has gone since it was listed is no error.
func (w *writer) addFile(path string) (file File, found bool, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, false, nil
	}
	if err != nil {
		return File{}, false, err
	}
	file = File{Path: Path(path), Mode: info.Mode().Perm()}
	switch {
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(path)
		file.Link = Path(target)
		return file, true, err
	case !info.Mode().IsRegular():
		return File{}, false, fmt.Errorf("%s is not a regular file", path)
	case w.copied+info.Size() > unsaved.MaxBytes:
		return File{}, false, unsaved.ErrTooLarge
	}
	file.Content, err = w.add(w.fromFile(path))
	return file, true, err
}

// unusualFolders records the modes around the files, so that a private folder such as ~/.ssh comes back private.
func unusualFolders(files []File) []Folder {
	var folders []Folder
	seen := map[string]bool{}
	for _, file := range files {
		for dir := filepath.Dir(string(file.Path)); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			info, err := os.Stat(dir)
			if err == nil && info.Mode().Perm() != usualFolderMode {
				folders = append(folders, Folder{Path: Path(dir), Mode: info.Mode().Perm()})
			}
		}
	}
	return folders
}

func (w *writer) addRecord(kept Copy, durability Durability) error {
	record, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	err = w.receive(func(out io.Writer) error {
		_, err := out.Write(record)
		return err
	})
	if err != nil {
		return err
	}
	path := w.store.path(recordsDir, recordName(kept))
	if err := w.publish(path, int64(len(record))); err != nil {
		return err
	}
	if durability == Written {
		return nil
	}
	if err := w.sync(); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
