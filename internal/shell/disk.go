package shell

import (
	"strings"

	"pirules/internal/paths"
)

// diskChanges is what the call itself has done to the disk so far. Its keys are resolved paths.
type diskChanges struct {
	texts   map[string]*strings.Builder // the files that it has written
	folders map[string]bool             // true for one that it has made, false for one that it has removed
	origins map[Word]Word               // see moves.go
	matches map[Word]bool               // see matchesOnDisk

	// See mayHaveMade.
	mentioned map[string]bool
	unpacked  bool
	scanned   int
}

// write notes the whole text of a file.
func (d *diskChanges) write(file, text Word) {
	if d.texts == nil {
		d.texts = map[string]*strings.Builder{}
	}
	content := new(strings.Builder)
	content.WriteString(text.text)
	d.texts[file.opened()] = content
}

// add notes text at the end of a file.
func (d *diskChanges) add(file, text Word) {
	if content, ok := d.texts[file.opened()]; ok {
		content.WriteString(text.text)
		return
	}
	d.write(file, Unknown().plus(text.text))
}

func (d *diskChanges) setFolder(dir Word, exists bool) {
	if d.folders == nil {
		d.folders = map[string]bool{}
	}
	d.folders[dir.opened()] = exists
}

// resolve returns the path of a word in the working folder.
func (r *reader) resolve(word Word) Word {
	dir := r.dir()
	if !r.spendCopy(len(dir.text) + len(word.text)) {
		return Unknown()
	}
	return Resolve(dir, word)
}

// content returns the text of a file that the call itself has written. Any other file's is unknown.
func (r *reader) content(name Word) Word {
	if len(r.disk.texts) == 0 {
		return Unknown()
	}
	if text, ok := r.disk.texts[r.resolve(name).opened()]; ok {
		return Word{text.String()}
	}
	return Unknown()
}

// input returns the text that a command reads from a file operand.
func (r *reader) input(name Word, f frame) Word {
	if name.Is("-", "/dev/stdin") {
		return f.stdin
	}
	return r.content(name)
}

// isFolder reports a resolved path that is a folder by now.
func (r *reader) isFolder(dir Word) bool {
	if exists, changed := r.disk.folders[dir.opened()]; changed {
		return exists
	}
	return r.isFolderOnDisk(dir)
}

func (r *reader) isFolderOnDisk(dir Word) bool {
	path, ok := r.toAsk(dir)
	return ok && paths.IsDir(path)
}

func (r *reader) existsOnDisk(file Word) bool {
	path, ok := r.toAsk(file)
	return ok && paths.Exists(path)
}

// toAsk returns a resolved path as the system writes it, if this machine's disk can be asked about it.
func (r *reader) toAsk(file Word) (string, bool) {
	path, known := file.onDisk()
	return path, known && r.machine == 0 && r.spend(diskWork+len(path))
}

// matchesOnDisk reports a resolved path whose wildcards match anything.
func (r *reader) matchesOnDisk(glob Word) bool {
	if matches, ok := r.disk.matches[glob]; ok {
		return matches
	}
	if r.machine > 0 || !r.spend(diskWork+wordWork*len(glob.text)) {
		return false
	}
	var disk lister
	matches, _ := disk.expand(glob)
	r.spend(wordWork * disk.seen)
	if r.disk.matches == nil {
		r.disk.matches = map[Word]bool{}
	}
	r.disk.matches[glob] = len(matches) > 0
	return len(matches) > 0
}
