package state

import (
	"encoding/hex"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// MaxAge is how long the files of a session are kept after their last change.
	MaxAge = 30 * 24 * time.Hour
	// sessionLockWait and auditLockWait together stay well inside the bridge's 10 s,
	// so that the user is told of the lock and not of a time-out.
	sessionLockWait = 5 * time.Second
)

// Key names one session in one project. Whatever the session id holds, its files stay in the folder.
type Key struct{ Session, Project string }

func (s Store) sessions() string { return filepath.Join(s.Dir, "sessions") }

// Path returns a session's main file. Its other files have this name and a suffix.
func (s Store) Path(key Key) string {
	digest := fnv.New128a()
	digest.Write([]byte(key.Project + "\x00" + key.Session))
	return filepath.Join(s.sessions(), hex.EncodeToString(digest.Sum(nil))+".json")
}

// LockSession takes the one lock that guards all the files of a session.
func (s Store) LockSession(key Key) (unlock func(), err error) {
	return s.Lock(s.Path(key), sessionLockWait)
}

// Prune removes the files of the sessions that have not changed for MaxAge, except the one in use.
func (s Store) Prune(now time.Time, inUse Key) {
	if s.Dir == "" {
		return
	}
	entries, _ := os.ReadDir(s.sessions()) // a fault here shows when state is next written
	// A lock file never changes, so a session's files stay or go together.
	live := map[string]bool{sessionOf(filepath.Base(s.Path(inUse))): true}
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && now.Sub(info.ModTime()) <= MaxAge {
			live[sessionOf(entry.Name())] = true
		}
	}
	for _, entry := range entries {
		if !live[sessionOf(entry.Name())] {
			_ = os.Remove(filepath.Join(s.sessions(), entry.Name()))
		}
	}
}

// sessionOf returns the digest that starts the name of each of a session's files, temporary ones too.
func sessionOf(name string) string {
	digest, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return digest
}
