package shell

import (
	"slices"
	"strings"
)

// A move loses nothing, unless the call then removes the file from its new place. A caller cannot see that,
// since the new place is not yet on the disk. So after "mv a b; rm b" the reader reports a as removed too.

// noteMove remembers where a file has come from. Both paths are resolved.
func (r *reader) noteMove(from, to Word) {
	if r.disk.origins == nil {
		r.disk.origins = map[Word]Word{}
	}
	origin, movedBefore := r.disk.origins[from]
	if !movedBefore {
		origin = from
	}
	r.takeOrigins(File{Path: from})
	if origin != to {
		r.disk.origins[to] = origin
	}
}

// removeOrigins adds the first places of the moved files that a removal takes.
func (r *reader) removeOrigins(removal File, f frame) {
	for _, origin := range r.takeOrigins(removal) {
		r.addFile(File{Path: origin, Use: Removes, Recursive: removal.Recursive, Text: Unknown()}, f)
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
