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
	if innermost(p.scratch, path) <= innermost([]string{p.project, p.home}, path) {
		return false
	}
	root := p.repositoryRoot(path)
	if root == "" || innermost(p.scratch, root) == 0 {
		return true
	}
	return !git.AreWorktrees(root, p.project)
}

// innermost returns the length of the longest of the folders that holds path, or 0.
func innermost(folders []string, path string) int {
	longest := 0
	for _, folder := range folders {
		if paths.Contains(folder, path) {
			longest = max(longest, len(folder))
		}
	}
	return longest
}

// valuedWithin returns those of the project and the home folder that lie inside dir.
func (p places) valuedWithin(dir string) []string {
	return slices.DeleteFunc([]string{p.project, p.home}, func(folder string) bool {
		return !paths.Contains(dir, folder)
	})
}

// isRepository reports whether dir is the top of a checkout that git would accept.
func isRepository(dir string) bool {
	return git.IsCheckout(dir) && paths.IsDir(filepath.Join(git.CommonDir(dir), "objects"))
}

// repositoryRoot returns the nearest such checkout at or above dir, or "".
func (p places) repositoryRoot(dir string) string {
	return remember(p.checkouts, dir, func(string) string {
		switch {
		case isRepository(dir):
			return dir
		case dir == filepath.Dir(dir):
			return ""
		}
		return p.repositoryRoot(filepath.Dir(dir))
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

// holdsNoWork reports a path that is in a tool's folder or a scratch one. What lies above the project does not count.
func (p places) holdsNoWork(path string) bool {
	belongsToTool := !paths.Contains(path, p.project) && slices.ContainsFunc(namesBelow(p.project, path), tree.IsToolName)
	return belongsToTool || p.isScratch(path)
}

// namesBelow returns the names that lead from dir down to path, or all of path's if it is not in dir.
func namesBelow(dir, path string) []string {
	rel, inside := paths.Within(dir, path)
	if !inside {
		rel = filepath.ToSlash(path)
	}
	return strings.Split(rel, "/")
}

// remember asks about each key only once.
func remember[K comparable, T any](answers map[K]T, key K, ask func(K) T) T {
	answer, known := answers[key]
	if !known {
		answer = ask(key)
		answers[key] = answer
	}
	return answer
}
