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
	if word.WithoutUnset().Is("") || isStream(word) {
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
	d.spend(wordWork)
	d.spendCopy(len(file.Path.text))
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

// noteText remembers what has been put into a file, since the call may read or run it later.
func (d *disk) noteText(file *File) {
	if file == nil {
		return
	}
	d.spendCopy(len(file.Text.text))
	path := file.Path.opened()
	if file.Use != Appends {
		d.texts[path] = new(strings.Builder)
	} else if d.texts[path] == nil {
		d.texts[path] = new(strings.Builder)
		d.texts[path].WriteString(unknown) // what it held before
	}
	d.texts[path].WriteString(file.Text.text)
}

// removeThroughMounts notes what a container deletes in the folders that it shares with this machine, as in
// "docker run -v $PWD:/work alpine rm -rf /work/data".
func (d *disk) removeThroughMounts(mounts []Word, inContainer []*File) {
	for _, mount := range mounts {
		host, rest, _ := mount.Reveal().Cut(":")
		inner, mode, _ := rest.Cut(":")
		isFolder := isAbsolute(host.opened()) || host.hasPrefix(".") // any other name is a volume's
		if !isFolder || !inner.hasPrefix("/") || mode.Is("ro") {
			continue
		}
		d.spend(wordWork * len(inContainer))
		for _, file := range inContainer {
			below, isBelow := strings.CutPrefix(file.Path.text+"/", strings.TrimSuffix(inner.text, "/")+"/")
			if file.Use != Removes || file.Selection != nil || !isBelow {
				continue
			}
			onHost := *file
			onHost.Path = d.resolve(host.plus("/" + below))
			d.addFile(onHost)
		}
	}
}
