//go:build !linux

package filetime

import "time"

// Now returns the earliest time that a file can bear if it is written from now on.
func Now() time.Time { return time.Now().Add(-tick) }
