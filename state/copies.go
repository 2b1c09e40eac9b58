package state

import "pirules/internal/paths"

// CopiesDir returns the folder of kept copies, or "" when it cannot be known. Package copies looks after it.
func (s Store) CopiesDir() string {
	return paths.Join(s.Dir, "copies")
}

// LockCopies takes the one lock that guards all kept copies.
func (s Store) LockCopies() (unlock func(), err error) {
	return s.Lock(s.CopiesDir(), sessionLockWait)
}
