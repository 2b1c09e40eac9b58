// Package unsaved describes work that exists in only one place. A guard finds it, and state/copies keeps it.
package unsaved

import (
	"pirules/internal/git"
)

// The most that is copied for one call.
const (
	MaxBytes = 200 << 20
	MaxFiles = 5000
)

// Limit is an error which says that the work is too much to copy.
type Limit string

func (l Limit) Error() string { return string(l) }

// The two limits, as errors.
const (
	ErrTooLarge Limit = "it is more than 200 MiB, which is the most that pirules copies for one call"
	ErrTooMany  Limit = "it is more than 5,000 files, which is the most that pirules copies for one call"
)

// Work is what one call would lose.
type Work struct {
	Files  []string         // the absolute paths of regular files and symbolic links
	Staged []git.StagedFile // versions that only git's index holds
	Tips   []git.Tip        // stashes, and branches with commits that nothing else holds

	// Folders must exist after a restore, even if no file is in them. Git knows no repository without its refs folder.
	Folders []string
}

// IsEmpty reports whether there is nothing to lose.
func (w Work) IsEmpty() bool {
	return len(w.Files)+len(w.Staged)+len(w.Tips) == 0
}

// Names lists the work for a user. The function display shortens a path.
func (w Work) Names(display func(path string) string) []string {
	var names []string
	for _, path := range w.Files {
		names = append(names, display(path))
	}
	for _, file := range w.Staged {
		names = append(names, "the staged version of "+display(file.Abs()))
	}
	for _, tip := range w.Tips {
		names = append(names, tip.String())
	}
	return names
}

// Contents is work as JSON gives it, with absolute paths.
type Contents struct {
	Files    []string `json:"files"`
	Staged   []string `json:"staged,omitempty"`
	Stashes  []string `json:"stashes,omitempty"`
	Branches []string `json:"branches,omitempty"`
}

// Contents lists the work for JSON.
func (w Work) Contents() Contents {
	contents := Contents{Files: append([]string{}, w.Files...)}
	for _, file := range w.Staged {
		contents.Staged = append(contents.Staged, file.Abs())
	}
	for _, tip := range w.Tips {
		if tip.Branch == "" {
			contents.Stashes = append(contents.Stashes, tip.Message)
		} else {
			contents.Branches = append(contents.Branches, tip.Branch)
		}
	}
	return contents
}
