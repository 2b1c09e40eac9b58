package shell

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/tree"
)

// Use is what a command does to a file.
type Use int

// The uses of a file.
const (
	Reads      Use = iota + 1 // its text is shown or searched
	Copies                    // its text is taken without being shown
	Overwrites                // its text is replaced: >, tee, the target of cp or mv, sed -i, truncate, dd
	Appends                   // it is added to or created, and nothing is lost: >>, tee -a, touch, cp -n
	Edits                     // it is changed in place by a patch, a formatter or a merge
	Moves                     // it is moved away or into the trash, and nothing is lost
	Alters                    // its mode changes, or git checks it out
	Removes                   // it is deleted
)

// Writes reports a use that changes the file's text.
func (u Use) Writes() bool { return u == Overwrites || u == Appends || u == Edits }

// Changes reports any use but reading and copying.
func (u Use) Changes() bool { return u.Writes() || u.TakesAway() || u == Alters }

// TakesAway reports a use after which the path no longer exists.
func (u Use) TakesAway() bool { return u == Moves || u == Removes }

// File is a file, or a set of files, that a command line names as one to read or change.
//
// Its Path is certain, or has wildcards, or has unknown parts. An unknown list, as in "rm $(cat list)", is
// an unknown name in the folder where the command runs. Expand and MayCover deal with all three.
type File struct {
	Path      Word // absolute, with slashes
	Use       Use
	Recursive bool // if it is a folder, the use extends to all that is below it
	// Text is what is written, as far as the call supplies it: by a here-document, echo or printf, the
	// added lines of a patch, or the replacement of sed's s///. Otherwise it is unknown.
	Text Word
	// From is the source when this is the target of cp, mv or their like, and is otherwise empty.
	From Word
	// Selection is set when find or rsync --delete picks the files. Path is then unknown below its start.
	Selection *Selection
	// Command is the one that uses the file. It is nil for a redirection that stands alone.
	Command *Command
	// Step orders the file among the commands: it is used after each command with a lower Step has ended.
	// A file of a pipeline has the Step of the pipeline's first command.
	Step int
}

// Known reports whether the disk can tell which files are meant, so that Expand does not return ErrUnknown.
func (f File) Known() bool {
	start := f.Path
	if f.Selection != nil {
		start = f.Selection.Start
	}
	return start.IsFresh() || start.settled().isKnown()
}

// Folder returns the deepest folder that is known to hold what the file names, as the system writes it.
// There is none for a path made by mktemp, or in an unknown working folder.
func (f File) Folder() (string, bool) {
	folder, _ := path.Split(beforeMark(f.Path.settled().text))
	if folder == "" {
		return "", false
	}
	return filepath.FromSlash(clean(folder)), true
}

// MayCover reports whether the use may reach an absolute path: by name, by wildcard, by selection, or
// through a folder above it. It lists no folder. An unknown part may be any text, so ask Known first
// where a guess must not count.
func (f File) MayCover(file string) bool {
	if f.Selection != nil && f.Known() {
		return f.Selection.covers(file, f.Recursive)
	}
	return f.Path.mayName(file, f.Recursive)
}

// Expand returns the paths that the file stands for: see Word.Expand and Selection. A folder is returned
// as itself, except where a copy is merged into it: then the result is the files that are replaced.
func (f File) Expand() ([]string, error) {
	walker := new(tree.Walker)
	if f.Selection != nil {
		return f.Selection.list(walker, f.Recursive)
	}
	if f.From.Is("") || !f.From.settled().isKnown() {
		return f.Path.expand(walker)
	}
	return f.targets(walker)
}

// targets returns the paths that a copy writes.
func (f File) targets(walker *tree.Walker) ([]string, error) {
	targets, targetErr := f.Path.expand(walker)
	sources, sourceErr := f.From.expand(walker)
	if err := cmp.Or(targetErr, sourceErr); err != nil || len(sources) == 0 {
		return targets, err // the call may have yet to make the sources
	}
	byName := map[string]string{}
	for _, source := range sources {
		byName[filepath.Base(source)] = source
	}
	makesLink := f.Command != nil && f.Command.Name() == "ln"
	var written []string
	for _, target := range targets {
		source := sources[0]
		if strings.Contains(f.Path.base().text, wild) {
			source = byName[filepath.Base(target)]
		}
		info, err := os.Lstat(source)
		switch {
		case source == "": // "cp *.js lib" writes lib/a.js only if there is an a.js to copy
		case err != nil, !info.IsDir(), !paths.IsDir(target), makesLink:
			written = append(written, target)
		default:
			replaced, err := replacedIn(target, source, walker)
			if err != nil {
				return nil, err
			}
			written = append(written, replaced...)
		}
	}
	return written, nil
}

// replacedIn returns the files below one folder that another has too.
func replacedIn(target, source string, walker *tree.Walker) ([]string, error) {
	var replaced []string
	err := walker.Walk(source, func(path string, entry fs.DirEntry) error {
		below, _ := paths.Within(source, path)
		inTarget := filepath.Join(target, below)
		if entry.IsDir() && paths.IsDir(inTarget) {
			return nil
		}
		if paths.Exists(inTarget) {
			replaced = append(replaced, inTarget)
		}
		return fs.SkipDir
	})
	return replaced, err
}
