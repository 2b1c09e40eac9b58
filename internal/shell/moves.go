package shell

import (
	"slices"
	"strings"
)

// A move loses nothing, unless the call then destroys the file in its new place. A caller cannot see that,
// since the new place is not yet on the disk. So after "mv a b; rm b" the reader reports a as removed too.

// noteMove remembers where a file has come from. Both paths are resolved.
func (r *reader) noteMove(from, to Word) {
	if r.disk.origins == nil {
		r.disk.origins = map[Word]Word{}
	}
	origin, _ := r.originOf(from)
	r.takeOrigins(File{Path: from})
	if origin != to {
		r.disk.origins[to] = origin
	}
}

// originOf returns where a path was before the call moved it, or a folder above it. Any other path is its own origin.
func (r *reader) originOf(file Word) (origin Word, moved bool) {
	if len(r.disk.origins) == 0 {
		return file, false
	}
	for end := len(file.text); end > 0 && r.spendCopy(end); end = strings.LastIndexByte(file.text[:end], '/') {
		origin, moved = r.disk.origins[Word{file.text[:end]}]
		if moved && !strings.Contains(file.text[:end], unknown) {
			return origin.plus(file.text[end:]), true
		}
	}
	return file, false
}

// destroyOrigins adds the first places of the moved files that a removal or an overwrite reaches.
func (r *reader) destroyOrigins(file File, f frame) {
	old := File{Use: file.Use, Recursive: file.Recursive, Text: Unknown(), From: file.From, Moved: true}
	origin, moved := r.originOf(file.Path)
	if moved {
		inner := old
		inner.Path, inner.onlyFolders = origin, file.onlyFolders
		if file.Selection != nil {
			selection := *file.Selection
			selection.Start, _ = r.originOf(selection.Start)
			inner.Selection = &selection
		}
		r.addFile(inner, f)
	}
	if file.Use != Removes {
		return
	}
	for _, taken := range r.takeOrigins(file) {
		if taken != origin {
			old.Path = taken
			r.addFile(old, f)
		}
	}
}

// takeOrigins returns, and forgets, where the moved files that a file covers have come from.
func (r *reader) takeOrigins(file File) []Word {
	var origins []Word
	take := func(to Word) {
		if origin, ok := r.disk.origins[to]; ok {
			origins = append(origins, origin)
			delete(r.disk.origins, to)
		}
	}
	if !strings.Contains(file.Path.text, unknown) {
		take(file.Path)
	}
	if !file.Recursive && !strings.Contains(file.Path.text, wild) {
		return origins
	}
	for to := range r.disk.origins {
		if r.spend(wordWork) && r.spendCopy(len(to.text)+len(file.Path.text)) && liesIn(to, file.Path) {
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
