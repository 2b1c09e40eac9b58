package tree

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"maps"
	"slices"
	"time"

	"pirules/internal/git"
	"pirules/internal/paths"
)

// Snapshot is a checkout at one moment: its commits, and each file that git cannot give back.
type Snapshot struct {
	Root Path      `json:"root"`
	Time time.Time `json:"time"` // when the look began, by the clock that dates files
	// Repos holds the checkout, if git knows it, and the submodules and other repositories inside it.
	Repos ByPath[Repo] `json:"repos,omitempty"`
	// Files includes those that HEAD holds and that are gone.
	Files ByPath[File] `json:"files,omitempty"`
	// Unseen says why a file was not read, or why a folder was not listed whole.
	Unseen ByPath[string] `json:"unseen,omitempty"`
	// Skipped holds what is disposable, or has a snapshot of its own.
	Skipped ByPath[bool] `json:"skipped,omitempty"`
	// GitFault is why git could not be asked about a repository, whose files were therefore all looked at.
	GitFault string `json:"gitFault,omitempty"`

	Digest uint64 `json:"digest"` // see ID
}

// Repo is what git holds for one checkout.
type Repo struct {
	Head string `json:"head,omitempty"`
	Tips []Tip  `json:"tips,omitempty"`
	// Staged holds the versions that only the index has.
	Staged []Staged `json:"staged,omitempty"`
	Index  Index    `json:"index"`
}

// Tip is a stash or a branch, and when a look first saw it.
type Tip struct {
	git.Tip
	Since time.Time `json:"since"`
}

// Staged is a version in the index, and when a look first saw it.
type Staged struct {
	git.StagedFile
	Since time.Time `json:"since"`
}

// Index is what a look needs of git's index. It is read again only when its file has changed.
type Index struct {
	Stamp
	Digest     uint64 `json:"digest"`
	Submodules []Path `json:"submodules,omitempty"`
	// Hidden holds the files that git may call unchanged although it does not have their bytes.
	Hidden ByPath[File] `json:"hidden,omitempty"`
	// Sizes holds, where git converts line ends, each file's size by its sizeKey.
	Sizes map[uint64]int64 `json:"sizes,omitempty"`
	// IgnoresModes says that git's modes tell nothing about the files.
	IgnoresModes bool `json:"ignoresModes,omitempty"`
}

// IDOf returns the ID of the files of some checkouts together.
func IDOf(snapshots ...*Snapshot) ID {
	var digest uint64
	for _, snapshot := range snapshots {
		digest ^= snapshot.Digest
	}
	return ID(fmt.Sprintf("%016x", digest))
}

// digestOf is one file's share of a digest. Shares are joined with XOR, so one can be taken out and another put in.
func digestOf(path Path, version Version) uint64 {
	if !version.Exists() {
		return 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(version.Sum))
	hash.Write([]byte{byte(version.Mode & 0o100), byte(version.Mode & fs.ModeSymlink >> 24)})
	hash.Write([]byte(path))
	return hash.Sum64()
}

// sizeKey is short, since an index has one for each file.
func sizeKey(path Path, blob string) uint64 { return digestOf(path, Version{Sum: blob}) }

// Uncommitted returns, in order, the files that git does not ignore and that are not as HEAD has them.
func (s *Snapshot) Uncommitted() []Path {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Files)), func(path Path) bool {
		return s.Files[path].Standing == Ignored || s.Files[path].Saved
	})
}

// Sees reports whether the look has covered a path: if Files lacks it, it is then as HEAD has it, or not there.
func (s *Snapshot) Sees(path Path) bool {
	if _, listed := s.Files[path]; listed {
		return true
	}
	for dir := range paths.Ancestors(string(path)) {
		if s.Skipped[Path(dir)] || s.Unseen[Path(dir)] != "" {
			return false
		}
	}
	return paths.Contains(string(s.Root), string(path))
}

// IsSkipped reports a path that is disposable, or lies in a folder that is.
func (s *Snapshot) IsSkipped(path Path) bool {
	for dir := range paths.Ancestors(string(path)) {
		if s.Skipped[Path(dir)] {
			return true
		}
	}
	return false
}

// Blind says why the look may have missed a change to a file that git does not ignore, or returns "".
func (s *Snapshot) Blind() string {
	for _, path := range slices.Sorted(maps.Keys(s.Unseen)) {
		if _, isFile := s.Files[path]; !isFile && s.Unseen[path] != tooManyIgnored {
			return fmt.Sprintf("%s: %s", path, s.Unseen[path])
		}
	}
	return ""
}

// RepoOf returns the root of the innermost repository that holds a path, or "".
func (s *Snapshot) RepoOf(path Path) Path {
	for dir := range paths.Ancestors(string(path)) {
		if _, found := s.Repos[Path(dir)]; found {
			return Path(dir)
		}
	}
	return ""
}

// GitTips returns the tips without their times.
func (r Repo) GitTips() []git.Tip {
	var tips []git.Tip
	for _, tip := range r.Tips {
		tips = append(tips, tip.Tip)
	}
	return tips
}
