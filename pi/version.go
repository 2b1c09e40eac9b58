package pi

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Version is a version of Pi, such as "1.11.0". It is "" when the host has not said.
type Version string

const (
	// Oldest is the oldest Pi that has all the events that pirules needs.
	Oldest Version = "1.3.0"
	// keepsAtSign is the first Pi that takes a path as it is written.
	keepsAtSign Version = "1.11.0"
)

// OlderThan reports whether v is known to come before another version. A pre-release counts as its release.
func (v Version) OlderThan(other Version) bool {
	return v != "" && semver.Compare(v.release(), other.release()) < 0
}

func (v Version) release() string {
	number, _, _ := strings.Cut(strings.TrimPrefix(string(v), "v"), "-")
	return "v" + number
}
