// Package state keeps what must outlive one hook process: each session's files, and the audit log.
// Everything here is private to the user, locked while it changes, and versioned.
package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"pirules/internal/paths"
)

// The modes of everything in the state folder.
const (
	FolderMode fs.FileMode = 0o700
	FileMode   fs.FileMode = 0o600
)

// ErrNoFolder is why the zero Store fails every write.
var ErrNoFolder = errors.New("there is no home folder; set HOME or PI_CODING_AGENT_DIR")

// Store is the state folder. Dir is "" for a user with no home folder.
type Store struct{ Dir string }

// Lock takes the lock that guards a file in the store, and makes the file's folder.
// The system releases the lock if the process dies.
func (s Store) Lock(path string, wait time.Duration) (unlock func(), err error) {
	lock := flock.New(path + lockSuffix)
	return s.take(lock, lock.TryLock, lock.Lock, wait)
}

// Share is Lock for a holder who keeps out only those who have called Lock.
func (s Store) Share(path string, wait time.Duration) (unlock func(), err error) {
	lock := flock.New(path + lockSuffix)
	return s.take(lock, lock.TryRLock, lock.RLock, wait)
}

func (s Store) take(lock *flock.Flock, try func() (bool, error), await func() error, wait time.Duration) (func(), error) {
	if s.Dir == "" {
		return nil, ErrNoFolder
	}
	if err := os.MkdirAll(filepath.Dir(lock.Path()), FolderMode); err != nil {
		return nil, err
	}
	s.hideFromGit()
	unlock := func() { _ = lock.Unlock() }
	// The first try needs no goroutine, and nearly always succeeds.
	locked, err := try()
	if err == nil && !locked {
		err = awaitLock(await, unlock, wait)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return unlock, nil
}

// hideFromGit keeps the folder, which holds secrets, out of a dotfiles repository around it.
func (s Store) hideFromGit() {
	path := filepath.Join(s.Dir, ".gitignore")
	if !paths.Exists(path) {
		_ = Replace(path, []byte("*\n"), FileMode) // the write that follows fails too, and says why
	}
}

// ErrBusy says that the wait for a lock has run out.
var ErrBusy = errors.New("another process has held it")

// awaitLock queues for a lock. Polling instead would let many waiters starve the holder of the processor.
func awaitLock(await func() error, unlock func(), wait time.Duration) error {
	if wait <= 0 {
		return ErrBusy
	}
	result := make(chan error)
	gaveUp := make(chan struct{})
	go func() {
		err := await()
		select {
		case result <- err:
		case <-gaveUp:
			unlock()
		}
	}()
	select {
	case err := <-result:
		return err
	case <-time.After(wait):
		close(gaveUp)
		return fmt.Errorf("%w for %v", ErrBusy, wait)
	}
}

const lockSuffix = ".lock"

// Replace gives a file new content all at once, so that a reader, or a running program, sees the old or the new.
func Replace(path string, content []byte, mode fs.FileMode) error {
	err := replace(path, content, mode)
	if err != nil {
		// The error names the temporary file, which would make each repeat of one fault look new.
		return fmt.Errorf("writing %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func replace(path string, content []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(path), fmt.Sprintf(".%.50s.*", filepath.Base(path)))
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	err = cmp.Or(err, temp.Chmod(mode), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Writable returns why state could not be written, or nil. It leaves nothing behind.
func (s Store) Writable() error {
	if s.Dir == "" {
		return ErrNoFolder
	}
	probe, err := os.CreateTemp(nearestExisting(s.sessions()), ".probe")
	if err != nil {
		return err
	}
	// A full disk still takes an empty file, so the probe needs content.
	_, err = probe.Write(make([]byte, 4<<10))
	return cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
}

func nearestExisting(path string) string {
	for dir := range paths.Ancestors(path) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return dir
		}
	}
	return path
}
