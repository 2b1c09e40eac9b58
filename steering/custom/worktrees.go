package custom

import (
	"path/filepath"

	"pirules/internal/paths"
)

// A guard is about the repository's files in whichever checkout they are, and a model often works in a worktree.
// So a path in another checkout is also known by the name that it has in the session's own.

// namesOf returns the names by which a guard may know a path: as given, with its links followed,
// and in the session's checkout.
func (t *trial) namesOf(path string) []string {
	p := t.context.Project
	names := p.Spellings(path)
	resolved := names[len(names)-1]
	for dir := range paths.Ancestors(resolved) {
		if dir == p.Root || len(dir) > paths.MaxLength {
			break
		}
		if t.isOtherCheckout(dir) {
			return append(names, filepath.Join(p.Root, resolved[len(dir):]))
		}
	}
	return names
}

// isOtherCheckout reports the top folder of another checkout of the session's repository. It starts no process.
func (t *trial) isOtherCheckout(dir string) bool {
	return remember(&t.budget.checkouts, dir, func() bool { return t.context.Project.IsOtherCheckout(dir) })
}
