package shell

import (
	"os"
	"strings"

	"pirules/internal/paths"
)

// This file notes the files that commands name.

// newFile returns a use of the file that a word names. touch resolves it.
func newFile(word Word, use Use) File { return File{Path: word, Use: use, Text: Unknown()} }

// isStream reports a name that stands for no file, but for a stream or for nothing.
func isStream(word Word) bool {
	return word.hasPrefix("/dev/fd/") || word.Is("-", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr",
		"/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom")
}

// touch resolves a file's path, and adds it. It returns nil if the path names no one file.
func (d *disk) touch(file File) *File {
	word := file.Path
	if d.err != nil || word.WithoutUnset().Is("") || isStream(word) {
		return nil
	}
	if list, isList := d.lists[word]; isList {
		d.touchListed(file, list)
		return nil
	}
	file.Path = d.resolve(word)
	if file.Use == Removes && file.Recursive && strings.HasSuffix(word.text, "/") {
		file.Path = d.throughLink(file.Path)
	}
	return d.addFile(file)
}

// touchListed adds the files of a list, by each of its starts.
func (d *disk) touchListed(file File, list fileList) {
	if !d.spendCopies(list.starts) {
		return
	}
	for _, written := range list.starts {
		start := Resolve(list.dir, written)
		// "find .env* -exec cat {} +" is no search, but reads the files that it names.
		if file.Use == Reads && !list.search.Narrowed && !d.isFolder(start) {
			file.Path = start
			d.addFile(file)
		}
		d.touchSelected(file, &Selection{Start: start, search: list.search, written: written})
	}
}

// touchSelected adds the files of a selection.
func (d *disk) touchSelected(file File, selection *Selection) {
	file.Path = Word{strings.TrimSuffix(selection.Start.text, "/") + "/" + unknown + sharedEnding(selection.search)}
	file.Selection = selection
	d.addFile(file)
}

// throughLink returns the folder that a link leads to, which is what "rm -r link/" empties.
func (d *disk) throughLink(link Word) Word {
	path, ok := d.toAsk(link)
	if !ok {
		return link
	}
	if _, err := os.Readlink(path); err != nil {
		return link
	}
	return pathFrom(link, paths.Real(path)).Reveal()
}

// addFile adds a file whose path is resolved.
func (d *disk) addFile(file File) *File {
	if !d.spend(wordWork) || !d.spendCopy(len(file.Path.text)) {
		return nil
	}
	if d.shell.machine > 0 {
		d.remote = append(d.remote, &file)
		return &file
	}
	d.files = append(d.files, &file)
	if file.Use.Changes() && file.Use != Appends && file.Use != Alters {
		delete(d.texts, file.Path.opened())
	}
	if file.Use.TakesAway() && file.Recursive {
		d.setFolder(file.Path, false)
	}
	return &file
}

// noteText remembers what a redirection or tee has put into a file, since the call may read or run it later.
func (d *disk) noteText(file *File) {
	if file == nil || !d.spendCopy(len(file.Text.text)) {
		return
	}
	if file.Use == Appends {
		d.add(file.Path, file.Text)
	} else {
		d.write(file.Path, file.Text)
	}
}
