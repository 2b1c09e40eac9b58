package state

import "pirules/internal/paths"

// CopiesDir returns the folder of kept content, or "" when it cannot be known. Package copies looks after it.
func (s Store) CopiesDir() string { return paths.Join(s.Dir, "copies") }

// CheckpointsDir returns the folder of the checkouts' logs and snapshots, or "".
func (s Store) CheckpointsDir() string { return paths.Join(s.Dir, "checkpoints") }
