package tree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// The limits of one snapshot, and the words for what passes them.
const (
	MaxFileSize   = 50 << 20
	maxBytes      = 200 << 20
	maxFiles      = 50_000
	maxPerIgnored = 10_000

	tooLarge       = "it is larger than 50 MiB"
	tooMuch        = "smaller files have used up the limit of 200 MiB"
	tooMany        = "more than 50,000 files there are not committed"
	tooManyIgnored = "it is ignored, and holds more than 10,000 files"
	unreadable     = "it cannot be read"
)

// Budget is how long git may take over one look, which can need eight processes.
const Budget = 90 * time.Second

// look takes one snapshot.
type look struct {
	*Snapshot
	earlier *Snapshot
	project *project.Project
	git     *git.Client
	walker  Walker
	// indexed holds the index's version of each tracked file in Files.
	indexed map[Path]Version
	judged  map[string]bool // by folder, what isInSkipped has found
}

// Look takes a snapshot of the checkout, or the plain folder, at root. It does not read again the files that an earlier
// snapshot, which may be nil, has read and that have not changed. It fails only if git takes too long.
func Look(p *project.Project, client *git.Client, root string, earlier *Snapshot) (*Snapshot, error) {
	l := look{
		Snapshot: NewSnapshot(root, filetime.Now()),
		earlier:  cmp.Or(earlier, &Snapshot{}),
		project:  p,
		git:      client,
		walker:   Walker{Limit: 2 * maxFiles},
		indexed:  map[Path]Version{},
		judged:   map[string]bool{},
	}
	if err := l.folder(root, NoGit); err != nil {
		return nil, err
	}
	l.limitCount()
	l.readFiles()
	l.finish()
	return l.Snapshot, nil
}

// NewSnapshot returns the snapshot of a folder that holds nothing.
func NewSnapshot(root string, moment time.Time) *Snapshot {
	return &Snapshot{
		Root: Path(root), Time: moment,
		Repos: map[Path]Repo{}, Files: map[Path]File{}, Unseen: map[Path]string{}, Skipped: map[Path]bool{},
	}
}

// folder lists a folder, through git if it is a checkout.
func (l *look) folder(dir string, standing Standing) error {
	if !git.IsCheckout(dir) {
		return l.walk(dir, standing)
	}
	isOtherWorktree := Path(dir) != l.Root && git.AreWorktrees(dir, string(l.Root))
	if isOtherWorktree {
		l.Skipped[Path(dir)] = true
		return nil
	}
	err := l.checkout(dir, standing == Ignored)
	if err == nil || errors.Is(err, git.ErrTimeout) {
		return err
	}
	l.GitFault = err.Error()
	return l.walk(dir, standing)
}

// skips reports, and notes, an entry that holds no work. Pi's own folder changes all the time.
func (l *look) skips(path string, mode fs.FileMode, standing Standing) bool {
	isPis := mode.IsDir() && l.project.AgentDir != "" &&
		(path == l.project.RealFolder(l.project.AgentDir) || path == l.project.RealFolder(l.project.StateDir()))
	if isPis || IsHistoryName(filepath.Base(path)) || Disposable(path, mode, standing) {
		l.Skipped[Path(path)] = true
	}
	return l.Skipped[Path(path)]
}

// walk lists a folder without git.
func (l *look) walk(dir string, standing Standing) error {
	walker, reason := &l.walker, tooMany
	if standing == Ignored {
		walker, reason = &Walker{Limit: maxPerIgnored}, tooManyIgnored
	}
	var found []string
	err := walker.Walk(dir, func(path string, entry fs.DirEntry) error {
		switch {
		case !entry.IsDir():
			found = append(found, path)
		case l.skips(path, fs.ModeDir, standing):
			return fs.SkipDir
		case git.IsCheckout(path):
			return cmp.Or(l.folder(path, standing), fs.SkipDir)
		}
		return nil
	})
	if errors.Is(err, ErrTooMany) {
		l.Unseen[Path(dir)] = reason
		err = nil
		// A part of a data set is worth little, but a database may lie beside it.
		found = slices.DeleteFunc(found, func(path string) bool { return standing == Ignored && filepath.Dir(path) != dir })
	}
	for _, path := range found {
		l.addUntracked(path, standing)
	}
	return err
}

func (l *look) addUntracked(path string, standing Standing) {
	file := Stat(path)
	file.Standing = standing
	tracked, isTracked := l.Files[Path(path)] // as after `git rm --cached`
	file.Base = tracked.Base
	if isTracked || file.Exists() && !l.skips(path, file.Mode, standing) {
		l.Files[Path(path)] = file
	}
}

// limitCount drops the files past maxFiles: first those that git can give back, then ignored ones, the deepest first.
func (l *look) limitCount() {
	if len(l.Files) <= maxFiles {
		return
	}
	rank := func(path Path) int {
		depth := strings.Count(string(path), string(filepath.Separator))
		switch file := l.Files[path]; {
		case file.Saved:
			return 2*paths.MaxLength + depth
		case file.Standing == Ignored:
			return paths.MaxLength + depth
		}
		return depth
	}
	ordered := slices.SortedFunc(maps.Keys(l.Files), func(a, b Path) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
	for _, path := range ordered[maxFiles:] {
		delete(l.Files, path)
	}
	l.Unseen[l.Root] = tooMany
}

// readFiles gives the files their sums, small files first, as far as the limits allow.
func (l *look) readFiles() {
	room := int64(maxBytes)
	for _, path := range SmallFirst(l.Files) {
		file := l.Files[path]
		earlier := l.earlier.Files[path]
		switch {
		case !file.Exists():
			continue
		case file.Size > MaxFileSize:
			l.Unseen[path] = tooLarge
			continue
		case earlier.WasRead() && l.earlier.stillHas(path, file):
			file.Sum, file.Kept = earlier.Sum, earlier.Kept
		case file.Size > room:
			l.Unseen[path] = tooMuch
			continue
		default:
			var err error
			if file.Version, err = file.Copy(string(path), io.Discard); err != nil {
				l.Unseen[path] = unreadable
			}
		}
		room -= file.Size
		l.Files[path] = file
	}
}

// stillHas reports whether a file is surely as the snapshot has it. One that was written just as the look began may
// have been written again within the same step of the clock.
func (s *Snapshot) stillHas(path Path, file File) bool {
	earlier, listed := s.Files[path]
	isSame := listed && earlier.Stamp == file.Stamp && earlier.Size == file.Size
	return isSame && !filetime.MayBeFrom(file.ChangedAt(), s.Time)
}

// finish works out what needs the files' sums.
func (l *look) finish() {
	for path, file := range l.Files {
		if file.Standing != Ignored {
			l.Digest ^= digestOf(path, l.indexed[path]) ^ digestOf(path, file.Version)
		}
		file.Saved = file.Saved && file.Exists() || file.Same(file.Base)
		l.Files[path] = file
	}
	for root, repo := range l.Repos {
		repo.Staged = slices.DeleteFunc(repo.Staged, func(staged Staged) bool {
			return l.Files[Path(staged.Abs())].Sum == staged.Blob
		})
		l.Repos[root] = repo
	}
}
