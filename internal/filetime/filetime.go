// Package filetime compares the times that files and commits bear with moments that were read from the clock.
//
// The two cannot be compared as they are. A system dates files by a clock that moves in steps, and some disks and git
// round that down further, so what is written just after a moment can bear a time before it.
package filetime

import "time"

const (
	// tick bounds a step of that clock, which is up to 10 ms on Linux and 16 ms on Windows.
	tick = 20 * time.Millisecond
	// coarsestDisk is the step of FAT. HFS+, ext3 and some network disks keep whole seconds.
	coarsestDisk = 2 * time.Second
)

// MayBeSince reports whether a file that bears a time can have been written after a moment.
func MayBeSince(modified, moment time.Time) bool { return MayBeFrom(modified, moment.Add(-tick)) }

// MayBeFrom is MayBeSince for a moment that Now has given.
func MayBeFrom(modified, moment time.Time) bool {
	if modified.Nanosecond() == 0 {
		moment = moment.Add(-coarsestDisk)
	}
	return !modified.Before(moment)
}

// FirstCommitTime returns the earliest time that a commit can bear if it was made after a moment.
func FirstCommitTime(moment time.Time) time.Time {
	return moment.Add(-tick).Truncate(time.Second)
}
