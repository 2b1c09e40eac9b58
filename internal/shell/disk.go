package shell

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
)

// disk is this machine's files as the call has left them so far. The keys of its maps are resolved paths.
type disk struct {
	*budget
	shell *variables // has the working folder, and says which machine the reading is on

	// The script gets these at the end, when their commands and their text are known.
	files, remote []*File

	texts     map[string]*strings.Builder // the files that the call has written
	folders   map[string]bool             // true for one that it has made, false for one that it has removed
	lists     map[Word]fileList           // see find.go
	walker    tree.Walker                 // counts what matchesOnDisk has listed
	tempPaths int                         // how many mktemp has made
}

func newDisk(shell *variables) *disk {
	return &disk{
		budget:  shell.budget,
		shell:   shell,
		texts:   map[string]*strings.Builder{},
		folders: map[string]bool{},
		lists:   map[Word]fileList{},
	}
}

func (d *disk) setFolder(dir Word, exists bool) { d.folders[dir.opened()] = exists }

// resolve returns the path of a word in the working folder.
func (d *disk) resolve(word Word) Word {
	dir := d.shell.dir()
	d.spendCopy(len(dir.text) + len(word.text))
	return Resolve(dir, word)
}

// content returns the text of a file that the call itself has written. Any other file's is unknown.
func (d *disk) content(name Word) Word {
	if len(d.texts) == 0 {
		return Unknown()
	}
	if text, ok := d.texts[d.resolve(name).opened()]; ok {
		return Word{text.String()}
	}
	return Unknown()
}

// input returns the text that a command reads from a file operand.
func (d *disk) input(name, stdin Word) Word {
	if name.Is("-", "/dev/stdin") {
		return stdin
	}
	return d.content(name)
}

// isFolder reports a resolved path that is a folder by now.
func (d *disk) isFolder(dir Word) bool {
	if exists, changed := d.folders[dir.opened()]; changed {
		return exists
	}
	return d.isFolderOnDisk(dir)
}

func (d *disk) isFolderOnDisk(dir Word) bool {
	path, ok := d.toAsk(dir)
	return ok && paths.IsDir(path)
}

func (d *disk) existsOnDisk(file Word) bool {
	path, ok := d.toAsk(file)
	return ok && paths.Exists(path)
}

// toAsk returns a resolved path as the system writes it, if this machine's disk can be asked about it.
func (d *disk) toAsk(file Word) (string, bool) {
	path, known := file.onDisk()
	d.spend(diskWork + len(path))
	return path, known && d.shell.machine == 0
}

// matchesOnDisk reports a resolved path whose wildcards match anything, or may in a folder that is too large to tell.
func (d *disk) matchesOnDisk(glob Word) bool {
	if d.shell.machine > 0 {
		return false
	}
	d.spend(diskWork + wordWork*len(glob.text))
	matches, err := glob.expand(&d.walker)
	return len(matches) > 0 || errors.Is(err, ErrTooMany)
}

// mayBeFile reports an operand that names a file, where it might also be a value or a revision.
func (d *disk) mayBeFile(operand Word) bool {
	file := d.resolve(operand)
	if _, isGlob := file.Glob(); isGlob {
		return d.matchesOnDisk(file)
	}
	return d.existsOnDisk(file)
}

// settleBrackets makes a word such as app/[id]/page.tsx certain. Its brackets are a wildcard,
// but bash leaves a wildcard that matches nothing as it is.
func (d *disk) settleBrackets(word Word) Word {
	if !strings.Contains(word.text, wild+"[") {
		return word
	}
	plain := Word{strings.ReplaceAll(word.text, wild+"[", "[")}
	if strings.Contains(plain.text, wild) || d.matchesOnDisk(d.resolve(word)) {
		return word
	}
	return plain
}

// rootOf returns the root of the repository that a folder is in.
func (d *disk) rootOf(dir Word) Word {
	folder, ok := d.toAsk(dir)
	if !ok || !paths.IsDir(folder) {
		return Unknown()
	}
	d.spend(diskWork * strings.Count(dir.opened(), "/"))
	root := git.Root(paths.Real(folder))
	if root == "" {
		return Unknown()
	}
	return pathFrom(dir, root)
}

// pathFrom returns a path that was worked out from origin. It is not shown if that may not be.
func pathFrom(origin Word, file string) Word {
	word := Text(filepath.ToSlash(file))
	if hasMark(origin.text) {
		return Word{hidden + encode(word.text)}
	}
	return word
}

// freshPath returns a path that mktemp makes.
func (d *disk) freshPath(isFolder bool) Word {
	d.tempPaths++
	made := Word{fresh + encode(strconv.Itoa(d.tempPaths))}
	d.setFolder(made, isFolder)
	return made
}
