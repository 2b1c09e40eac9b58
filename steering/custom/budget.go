package custom

import (
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"pirules/internal/shell"
)

// Budget is the work that all custom guards share while they judge one call. The zero value is a full budget.
type Budget struct {
	patternTime time.Duration
	filesDueBy  time.Time          // zero until the first file is looked at
	entries     int                // how many folder entries have been listed
	listings    map[string]listing // by folder
	expansions  map[shell.File]expansion
	checkouts   []string // nil until they are listed
}

// fileBudget is how long the guards may take over a call's files, from the first on. The work grows with the number
// of guards times the number of files, and must end well before the bridge gives up on the hook.
const fileBudget = 4 * time.Second

// hasTimeForFiles reports whether another file may be looked at. Once it is too late, the trial fails.
func (t *trial) hasTimeForFiles() bool {
	now := time.Now()
	if t.budget.filesDueBy.IsZero() {
		t.budget.filesDueBy = now.Add(fileBudget)
	}
	if t.timeout == nil && now.After(t.budget.filesDueBy) {
		t.timeout = t.At().Errorf("limit", "this call reaches more files than the guards can check in %v", fileBudget).
			Fixf("split it into calls that each reach fewer files")
	}
	return t.timeout == nil
}

// expansion is the result of shell.File.Expand.
type expansion struct {
	paths []string
	err   error
}

// expand returns the paths that a file of the call stands for. The disk is asked once for all guards.
func (b *Budget) expand(file shell.File) ([]string, error) {
	result, isExpanded := b.expansions[file]
	if isExpanded {
		return result.paths, result.err
	}
	result.paths, result.err = file.Expand()
	if b.expansions == nil {
		b.expansions = map[shell.File]expansion{}
	}
	b.expansions[file] = result
	return result.paths, result.err
}

// maxEntries is how many files and folders are listed for one call.
const maxEntries = 100_000

// foreignFolders hold other people's files, which may match any glob and can be fetched again.
var foreignFolders = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// listing is the files below a folder.
type listing struct {
	files     []string
	isPartial bool // the call's budget ran out
}

// list returns the files below a folder, without following links. Each folder is listed once for all guards.
func (b *Budget) list(dir string) listing {
	listed, isListed := b.listings[dir]
	if isListed {
		return listed
	}
	// What cannot be listed here cannot be deleted by the command either, so errors are passed over.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		b.entries++
		switch {
		case entry == nil:
		case entry.IsDir() && slices.Contains(foreignFolders, entry.Name()):
			return fs.SkipDir
		case b.entries > maxEntries:
			listed.isPartial = true
			return fs.SkipAll
		case !entry.IsDir():
			listed.files = append(listed.files, path)
		}
		return nil
	})
	if b.listings == nil {
		b.listings = map[string]listing{}
	}
	b.listings[dir] = listed
	return listed
}
