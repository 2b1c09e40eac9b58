package filetime

import (
	"time"

	"golang.org/x/sys/unix"
)

// Now returns the earliest time that a file can bear if it is written from now on.
func Now() time.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // it fails only for an unknown clock
	return time.Unix(now.Unix())
}
