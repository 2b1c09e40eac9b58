package custom

import (
	"io/fs"
	"path/filepath"
	"time"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/tree"
)

// Budget is the work that all custom guards share while they judge one call. The zero value is a full budget.
type Budget struct {
	patternTime time.Duration
	filesDueBy  time.Time // zero until the first file is looked at
	walker      tree.Walker
	listings    map[string]listing // by folder
	expansions  map[shell.File]expansion
	checkouts   map[string]bool // by folder, whether it is another checkout
	branches    *branchTracker  // nil until a guard asks
}

// remember returns what a map holds for a key. The first time, it works that out.
func remember[K comparable, V any](known *map[K]V, key K, workOut func() V) V {
	value, isKnown := (*known)[key]
	if isKnown {
		return value
	}
	if *known == nil {
		*known = map[K]V{}
	}
	value = workOut()
	(*known)[key] = value
	return value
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
	result := remember(&b.expansions, file, func() expansion {
		found, err := file.Expand()
		return expansion{found, err}
	})
	return result.paths, result.err
}

// listing is the files below a folder.
type listing struct {
	files     []string
	isPartial bool // the call's budget ran out
}

// list returns the files below a folder, without following links. Each folder is listed once for all guards.
func (b *Budget) list(dir string) listing {
	return remember(&b.listings, dir, func() listing {
		switch {
		case !paths.IsDir(dir):
			return listing{files: []string{dir}}
		case holdsOthersFiles(dir):
			return listing{}
		}
		var files []string
		err := b.walker.Walk(dir, func(path string, entry fs.DirEntry) error {
			if !entry.IsDir() {
				files = append(files, path)
			}
			if holdsOthersFiles(path) {
				return fs.SkipDir
			}
			return nil
		})
		return listing{files: files, isPartial: err != nil}
	})
}

// holdsOthersFiles reports a folder whose files may match any glob, and can be fetched or made again.
func holdsOthersFiles(dir string) bool {
	name := filepath.Base(dir)
	return tree.IsToolName(name) || tree.IsHistoryName(name)
}
