package custom

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// A guard is about the repository's files in whichever checkout they are, and a model often works in a worktree.
// So a path in another checkout is also known by the name that it has in the session's own.

// namesOf returns the names by which a guard may know a path: as given, with its links followed,
// and in the session's checkout.
func (t *trial) namesOf(path string) []string {
	p := t.context.Project
	names := p.Spellings(path)
	resolved := names[len(names)-1]
	for _, checkout := range t.checkouts() {
		rel, isInside := paths.Within(checkout, resolved)
		if !isInside {
			continue
		}
		if checkout != p.Root {
			names = append(names, filepath.Join(p.Root, rel))
		}
		break
	}
	return names
}

// isOtherCheckout reports the top folder of another checkout.
func (t *trial) isOtherCheckout(dir string) bool {
	dir = t.context.Project.Real(dir)
	return dir != t.context.Project.Root && slices.Contains(t.checkouts(), dir)
}

// checkouts returns the tops of the repository's checkouts. One that lies inside another comes before that other.
func (t *trial) checkouts() []string {
	if t.budget.checkouts == nil {
		t.budget.checkouts = listCheckouts(t.context.Project.Root)
	}
	return t.budget.checkouts
}

// listCheckouts reads git's own records, which takes no process.
func listCheckouts(root string) []string {
	found := []string{root}
	common := git.CommonDir(root)
	records, _ := textfile.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	if len(records) == 0 {
		return found
	}
	if filepath.Base(common) == ".git" {
		found = append(found, paths.Real(filepath.Dir(common)))
	}
	for _, record := range records {
		dir := filepath.Join(common, "worktrees", record.Name())
		dotGit, err := textfile.Read(filepath.Join(dir, "gitdir"))
		if err == nil {
			found = append(found, paths.Real(filepath.Dir(paths.Absolute(dir, strings.TrimSpace(dotGit)))))
		}
	}
	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	return found
}
