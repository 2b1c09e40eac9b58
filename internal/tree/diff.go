package tree

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
)

// Delta is how one file differs between two looks.
type Delta struct {
	Path   Path    `json:"path"`
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
	// At is the latest time at which it can have changed, by the clock that dates files.
	At       time.Time `json:"at"`
	Standing Standing  `json:"standing,omitempty"`
	// Unsaved says that only the file held Before, and Committed that HEAD holds After.
	Unsaved   bool `json:"unsaved,omitempty"`
	Committed bool `json:"committed,omitempty"`
}

// CheckedOut returns the version that a file had, given the one that git has made of it. A size of 0 is not known.
type CheckedOut func(path Path, inGit Version, size int64) Version

// Diff returns the files that differ between an earlier snapshot and one that has just been taken, in the order of
// their paths. It also returns those whose unsaved content has been committed, for which Before is the same as After.
func Diff(client *git.Client, earlier, now *Snapshot, checkedOut CheckedOut) ([]Delta, error) {
	committed, err := committedBetween(client, earlier, now)
	if err != nil {
		return nil, err
	}
	candidates := slices.AppendSeq(slices.Collect(maps.Keys(committed)), maps.Keys(earlier.Files))
	candidates = slices.AppendSeq(candidates, maps.Keys(now.Files))
	slices.Sort(candidates)

	var deltas []Delta
	for _, path := range slices.Compact(candidates) {
		after := now.fileAt(path, earlier)
		before, wasListed := earlier.Files[path]
		if !wasListed {
			before = earlier.unlisted(path, after, committed, now)
			before.Version = checkedOut(path, before.Version, earlier.sizeOf(path, before.Version))
		}
		delta := Delta{
			Path: path, Before: before.Version, After: after.Version, At: after.ChangedAt(), Standing: after.Standing,
			Unsaved: before.Exists() && !before.Saved, Committed: after.Exists() && after.Saved,
		}
		if after.Standing == Ignored && before.Exists() {
			delta.Standing = before.Standing
		}
		isUntouched := after.Exists() && !filetime.MayBeFrom(delta.At, earlier.Time)
		isSame := before.Same(after.Version) || earlier.stillHas(path, after)
		cameIntoSight := isUntouched && before.Sum == unread // as when .gitignore changes
		mayBeOlder := after.Exists() && !before.Exists() && filetime.MayBeSince(earlier.Time, delta.At)
		if isSame || cameIntoSight {
			delta.After = delta.Before
		} else if isUntouched || mayBeOlder {
			delta.At = now.lastChangeAbove(path) // it has come with its folder
		}
		if delta.Before != delta.After || delta.Unsaved && delta.Committed {
			deltas = append(deltas, delta)
		}
	}
	return deltas, nil
}

func (s *Snapshot) sizeOf(path Path, inGit Version) int64 {
	return s.Repos[s.RepoOf(path)].Index.Sizes[sizeKey(path, inGit.Sum)]
}

func (s *Snapshot) lastChangeAbove(path Path) time.Time {
	var latest Stamp
	for dir := range paths.Ancestors(string(path)) {
		_, _, stamp, _ := lstat(dir)
		latest.Changed = max(latest.Changed, stamp.Changed)
		if Path(dir) == s.Root {
			break
		}
	}
	return latest.ChangedAt()
}

// fileAt returns the file at a path that may have dropped out of Files: it has gone, or git has it now.
func (s *Snapshot) fileAt(path Path, earlier *Snapshot) File {
	file, listed := s.Files[path]
	if listed {
		return file
	}
	file = Stat(string(path))
	if earlier.stillHas(path, file) {
		file.Sum = earlier.Files[path].Sum
	} else {
		file = Read(string(path), MaxFileSize)
	}
	file.Saved = s.Sees(path) && s.RepoOf(path) != ""
	if !file.Exists() || !file.Saved {
		file.Standing = earlier.Files[path].Standing
	}
	return file
}

// unlisted returns what was at a path that Files lacks: HEAD's version or nothing, if the look has covered it.
func (s *Snapshot) unlisted(path Path, after File, committed map[Path]Version, now *Snapshot) File {
	base, hasMoved := committed[path]
	if !hasMoved {
		base = after.Base
	}
	// Git holds only whether a file can be run. The rest of its mode is likely to be as it was.
	held := fs.ModeType | 0o100
	if s.Repos[s.RepoOf(path)].Index.IgnoresModes {
		held = fs.ModeType
	}
	if base.Exists() && after.Exists() && base.Mode&held == after.Mode&held {
		base.Mode = after.Mode
	}
	_, hasRepo := now.Repos[s.RepoOf(path)]
	hasLostRepo := s.RepoOf(path) != "" && !hasRepo
	if !base.Exists() && (hasLostRepo || !s.Sees(path)) {
		base = Version{Sum: unread}
	}
	return File{Version: base, Saved: true}
}

// committedBetween returns the earlier version of each file that differs between the commits of two snapshots.
func committedBetween(client *git.Client, earlier, now *Snapshot) (map[Path]Version, error) {
	found := map[Path]Version{}
	for root, repo := range now.Repos {
		base := earlier.HeadOf(client, root, repo.Head)
		differences, err := client.Between(string(root), base, repo.Head)
		// Git fails if the earlier commit is gone. The files that were not committed can still be compared.
		if err != nil && git.ExitCode(err) < 0 {
			return nil, err
		}
		for path, blob := range differences {
			found[Path(path)] = versionOf(blob)
		}
	}
	return found, nil
}

// HeadOf returns the commit on which a repository was. For one that the snapshot does not know, it goes by the reflog:
// the commits that a clone or a new worktree starts with are nobody's work, but those of a new repository are.
func (s *Snapshot) HeadOf(client *git.Client, root Path, head string) string {
	if repo, known := s.Repos[root]; known {
		return repo.Head
	}
	for _, move := range client.Moves(string(root)) {
		head = move.Commit
		if move.Time.Before(filetime.FirstCommitTime(s.Time)) {
			break
		}
		if move.IsFirstCommit {
			return ""
		}
	}
	return head
}
