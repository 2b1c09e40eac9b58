package stake

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/tree"
)

// places tells the user's folders from scratch ones. Its paths have no links in them.
type places struct {
	project, home string
	scratch       []string
	// One call can name thousands of files, in a few folders.
	checkouts map[string]string
}

func placesOf(p *project.Project) places {
	found := places{project: p.Root, scratch: tree.ScratchFolders(p), checkouts: map[string]string{}}
	if p.Home != "" {
		found.home = p.RealFolder(p.Home)
	}
	return found
}

// IsScratch reports whether an absolute path is in a temp or cache folder, and is none of the user's own.
func IsScratch(p *project.Project, path string) bool {
	return placesOf(p).isScratch(p.Real(path))
}

// isScratch reports whether path is in a temp or cache folder. The innermost folder decides, so the project and the
// home folder count even inside a temp folder, and so does another worktree of the project.
func (p places) isScratch(path string) bool {
	for dir := range paths.Ancestors(path) {
		switch {
		case dir == p.project, dir == p.home:
			return false
		case slices.Contains(p.scratch, dir):
			root := p.checkoutOf(path)
			return !paths.Contains(dir, root) || !git.AreWorktrees(root, p.project)
		}
	}
	return false
}

// checkoutOf is git.Root with a memory.
func (p places) checkoutOf(path string) string {
	if git.IsCheckout(path) {
		return path
	}
	dir := filepath.Dir(path)
	if _, isKnown := p.checkouts[dir]; !isKnown {
		p.checkouts[dir] = git.Root(dir)
	}
	return p.checkouts[dir]
}

// holdsNoWork reports a path that is in a tool's folder or a scratch one. What lies above the project does not count.
func (p places) holdsNoWork(path string) bool {
	below, isInside := paths.Within(p.project, path)
	if !isInside {
		below = filepath.ToSlash(path)
	}
	belongsToTool := !paths.Contains(path, p.project) && slices.ContainsFunc(strings.Split(below, "/"), tree.IsToolName)
	return belongsToTool || p.isScratch(path)
}

// valuedWithin narrows a target to the project and the home folder, as far as they lie inside it.
func (p places) valuedWithin(t target) []target {
	return slices.DeleteFunc([]target{t.at(p.project), t.at(p.home)}, func(valued target) bool {
		return !paths.Contains(t.path, valued.path)
	})
}

// isFolder is paths.IsDir without following a link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// unlinked follows the links on the way to a file, but not the file itself: removing a link leaves its target.
func unlinked(p *project.Project, path string) string {
	return filepath.Join(p.RealFolder(filepath.Dir(path)), filepath.Base(path))
}
