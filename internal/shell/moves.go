package shell

import (
	"slices"
	"strings"
)

// A move loses nothing, unless the call then destroys the file in its new place. A caller cannot see that,
// since the new place is not yet on the disk. So after "mv a b; rm b" the reader reports a as removed too.

// noteMove remembers where a file has come from. Both paths are resolved.
func (d *disk) noteMove(from, to Word) {
	if d.origins == nil {
		d.origins = map[Word]Word{}
	}
	origin, _ := d.originOf(from)
	d.takeOrigins(File{Path: from})
	if origin != to {
		d.origins[to] = origin
	}
}

// originOf returns where a path was before the call moved it, or a folder above it. Any other path is its own origin.
func (d *disk) originOf(file Word) (origin Word, moved bool) {
	if len(d.origins) == 0 {
		return file, false
	}
	for end := len(file.text); end > 0 && d.spendCopy(end); end = strings.LastIndexByte(file.text[:end], '/') {
		origin, moved = d.origins[Word{file.text[:end]}]
		if moved && !strings.Contains(file.text[:end], unknown) {
			return origin.plus(file.text[end:]), true
		}
	}
	return file, false
}

// destroyOrigins adds the first places of the moved files that a removal or an overwrite reaches.
func (d *disk) destroyOrigins(file File) {
	old := File{Use: file.Use, Recursive: file.Recursive, Text: Unknown(), From: file.From, Moved: true, Command: file.Command, Step: file.Step}
	origin, moved := d.originOf(file.Path)
	if moved {
		inner := old
		inner.Path = origin
		if file.Selection != nil {
			selection := *file.Selection
			selection.starts = nil
			selection.Start, _ = d.originOf(selection.Start)
			inner.Selection = &selection
		}
		d.addFile(inner)
	}
	if file.Use != Removes {
		return
	}
	for _, taken := range d.takeOrigins(file) {
		if taken != origin {
			old.Path = taken
			d.addFile(old)
		}
	}
}

// takeOrigins returns, and forgets, where the moved files that a file covers have come from.
func (d *disk) takeOrigins(file File) []Word {
	var origins []Word
	take := func(to Word) {
		if origin, ok := d.origins[to]; ok {
			origins = append(origins, origin)
			delete(d.origins, to)
		}
	}
	if !strings.Contains(file.Path.text, unknown) {
		take(file.Path)
	}
	if !file.Recursive && !strings.Contains(file.Path.text, wild) {
		return origins
	}
	for to := range d.origins {
		if d.spend(wordWork) && d.spendCopy(len(to.text)+len(file.Path.text)) && liesIn(to, file.Path) {
			take(to)
		}
	}
	slices.SortFunc(origins, func(a, b Word) int { return strings.Compare(a.text, b.text) })
	return origins
}

// liesIn reports whether a resolved path certainly is another or lies below it, or a wildcard names it.
func liesIn(file, outer Word) bool {
	inner, folder := file.opened(), outer.opened()
	if strings.Contains(folder, unknown) {
		return false
	}
	if _, isGlob := outer.Glob(); isGlob {
		return outer.mayName(inner, true)
	}
	folder = strings.TrimSuffix(folder, "/"+wild+"*") // all that is in a fresh folder
	return inner == folder || strings.HasPrefix(inner, strings.TrimSuffix(folder, "/")+"/")
}
