// Package state keeps locked, atomically replaced, versioned files, and the audit log.
package state

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Version is the format of the state files and of the audit log's lines.
const Version = 1

const (
	// MaxAge is how long an unchanged state file is kept.
	MaxAge = 30 * 24 * time.Hour
	// lockWait is well inside the bridge's time-out, so that the cause is what gets reported.
	lockWait = 6 * time.Second
)

// Store is the state folder. The zero value, for a user with no home folder, fails every write.
type Store struct{ Dir string }

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Key names one session in one project. Whatever the session id holds, the file stays in the folder.
type Key struct{ Session, Project string }

func (s Store) sessions() string { return filepath.Join(s.Dir, "sessions") }

// Path returns the state file for a key.
func (s Store) Path(key Key) string {
	digest := fnv.New128a()
	fmt.Fprintf(digest, "%s\x00%s", key.Project, key.Session)
	return filepath.Join(s.sessions(), fmt.Sprintf("%x.json", digest.Sum(nil)))
}

// Update passes the key's state to change under a lock, and saves it if it changed. A missing file gives the
// zero value. So does a corrupt one, which is set aside: change is told where. A newer version's is an error.
// With an error, change may or may not have been called, and nothing has been saved.
func Update[T any](s Store, key Key, change func(data *T, setAside string)) error {
	path := s.Path(key)
	unlock, err := s.lock(path)
	if err != nil {
		return err
	}
	defer unlock()

	file, setAside := envelope[T]{Version: Version}, ""
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		old, err = json.Marshal(file)
	} else if err == nil {
		file = envelope[T]{}
		if corrupt := json.Unmarshal(old, &file); file.Version > Version {
			err = fmt.Errorf("%s is from a newer pirules (state format %d); upgrade pirules, or start a new session", path, file.Version)
		} else if corrupt != nil || file.Version < 1 {
			file, setAside = envelope[T]{Version: Version}, path+".corrupt"
			err = os.Rename(path, setAside)
		}
	}
	if err != nil {
		return err
	}
	change(&file.Data, setAside)
	updated, err := json.Marshal(file)
	if err != nil || bytes.Equal(old, updated) {
		return err
	}
	return Replace(path, updated, 0o600)
}

// Read returns the key's state as last saved, without waiting for the lock. What cannot be read is the zero value.
func Read[T any](s Store, key Key) (data T) {
	var file envelope[T]
	saved, err := os.ReadFile(s.Path(key))
	if s.Dir == "" || err != nil || json.Unmarshal(saved, &file) != nil || file.Version != Version {
		return data
	}
	return file.Data
}

// lock takes the lock that guards a file. The system releases it if the process dies.
func (s Store) lock(path string) (unlock func(), err error) {
	if s.Dir == "" {
		return nil, errors.New("there is no home folder; set HOME or PI_CODING_AGENT_DIR")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Replace gives a file new content all at once, so that a reader, or a running program, sees the old or the new.
func Replace(path string, content []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err == nil {
		_, err = temp.Write(content)
		if err = cmp.Or(err, temp.Chmod(mode), temp.Close()); err == nil {
			err = os.Rename(temp.Name(), path)
		}
		if err == nil {
			return nil
		}
		_ = os.Remove(temp.Name())
	}
	// The temporary name would make each repeat of one fault look new.
	return fmt.Errorf("writing %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

// Prune removes the files of sessions that have not changed for MaxAge, except those of the one in use.
func (s Store) Prune(now time.Time, inUse Key) {
	if s.Dir == "" {
		return
	}
	isOld := func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || now.Sub(info.ModTime()) > MaxAge
	}
	kept := s.Path(inUse)
	entries, _ := os.ReadDir(s.sessions()) // a fault here shows when state is next written
	for _, entry := range entries {
		path := filepath.Join(s.sessions(), entry.Name())
		// A lock file never changes, so it is as young as the file that it guards.
		if !strings.HasPrefix(path, kept) && isOld(path) && (filepath.Ext(path) != ".lock" || isOld(path[:len(path)-len(".lock")])) {
			_ = os.Remove(path)
		}
	}
}

// Writable returns why state could not be written, or nil. It leaves nothing behind.
func (s Store) Writable() error {
	if s.Dir == "" {
		_, err := s.lock("")
		return err
	}
	dir := s.sessions()
	for _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist); _, err = os.Lstat(dir) {
		dir = filepath.Dir(dir)
	}
	probe, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
