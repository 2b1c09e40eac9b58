package shell

import (
	"slices"
	"strings"
)

// move is a file that the call has moved. It is lost if the call then removes its new place.
type move struct{ from, to Word }

// liesIn reports whether a resolved path is another or lies below it, or a wildcard names it.
func liesIn(file, outer Word) bool {
	inner, pattern := file.opened(), outer.opened()
	if inner == pattern || strings.HasPrefix(inner, pattern+"/") {
		return !strings.Contains(pattern, unknown)
	}
	if folder, ok := strings.CutSuffix(pattern, "/"+wild+"*"); ok && outer.IsFresh() {
		return strings.HasPrefix(inner, folder+"/")
	}
	_, isGlob := outer.Glob()
	return isGlob && outer.mayName(inner, true)
}

// takeMoves returns, and forgets, the moves that have led to a path or below it.
func (r *reader) takeMoves(path Word) []move {
	var taken []move
	r.disk.moves = slices.DeleteFunc(r.disk.moves, func(earlier move) bool {
		if !r.spendCopy(len(path.text)+len(earlier.to.text)) || !liesIn(earlier.to, path) {
			return false
		}
		taken = append(taken, earlier)
		return true
	})
	return taken
}

func (r *reader) noteMove(next move) {
	for _, earlier := range r.takeMoves(next.from) {
		if earlier.to == next.from {
			next.from = earlier.from
		}
	}
	r.disk.moves = append(r.disk.moves, next)
}

// removeMoved reports, after "mv a b; rm b", that a is removed too: b is not yet on the disk to be looked at.
func (r *reader) removeMoved(removal File, f frame) {
	for _, earlier := range r.takeMoves(removal.Path) {
		if earlier.from != earlier.to {
			r.addFile(File{Path: earlier.from, Use: Removes, Recursive: removal.Recursive, Text: Unknown()}, f)
		}
	}
}
