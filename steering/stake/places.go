package stake

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// systemScratch and homeScratch are the folders whose content nobody expects to last.
var (
	systemScratch = []string{
		"/tmp", "/var/tmp", "/var/cache", "/var/folders", "/run", "/var/run", "/dev", "/proc", "/sys",
		"/private/tmp", "/private/var/tmp", "/private/var/folders", "/var/lib/apt/lists",
	}
	homeScratch = []string{
		".cache", "Library/Caches", "Library/Developer/Xcode/DerivedData", "AppData/Local/Temp",
		".npm", ".pnpm-store", ".local/share/pnpm/store", "Library/pnpm/store", ".yarn/cache", ".yarn/berry/cache",
		".bun/install/cache", "go/pkg", ".cargo/registry", ".cargo/git", ".gradle/caches", ".m2/repository",
		".nuget/packages", ".pub-cache",
	}
	scratchVariables = []string{"TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"}
)

// places tells the user's folders from scratch ones. Its paths have no links in them.
type places struct {
	project, home string
	scratch       []string

	// One call can name thousands of files, in a few folders.
	checkouts  map[string]string
	realFolder func(dir string) string
}

func placesOf(p *project.Project) places {
	found := places{
		project:    p.Root,
		scratch:    slices.Clone(systemScratch),
		realFolder: p.RealFolder,
		checkouts:  map[string]string{},
	}
	if p.Home != "" {
		found.home = p.RealFolder(p.Home)
		for _, name := range homeScratch {
			found.scratch = append(found.scratch, filepath.Join(found.home, name))
		}
	}
	for _, name := range scratchVariables {
		dir := p.EnvDir(name)
		if dir != "" {
			found.scratch = append(found.scratch, p.RealFolder(dir))
		}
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
	root := p.checkoutOf(path)
	if root == "" || innermost(p.scratch, root) == 0 {
		return true
	}
	return !p.isProjects(root)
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

// isProjects reports whether a checkout belongs to the project's own repository.
func (p places) isProjects(root string) bool {
	return paths.Real(git.CommonDir(root)) == paths.Real(git.CommonDir(p.project))
}

// isWorkFolder reports a folder of the project or of another checkout, outside .git and the scratch folders.
func (p places) isWorkFolder(dir string) bool {
	root := p.checkoutOf(dir)
	if root == "" {
		return paths.Contains(p.project, dir) && p.project != p.home
	}
	return !p.isScratch(dir) && !paths.Contains(filepath.Join(root, ".git"), dir)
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

// holdsNoWork reports a path that is in a tool's folder or a scratch one.
func (p places) holdsNoWork(path string) bool {
	return p.belongsToTool(path) || p.isScratch(path)
}

// checkoutOf returns the checkout that a file or folder belongs to, or "". A link to a checkout is only a link.
func (p places) checkoutOf(path string) string {
	if !isFolder(path) {
		path = filepath.Dir(path)
	}
	return p.repositoryRoot(path)
}

// locate returns a folder that the shell reader names with its links followed, and its checkout or "".
func (p places) locate(dir string) (resolved, root string) {
	resolved = p.realFolder(filepath.FromSlash(dir))
	return resolved, p.repositoryRoot(resolved)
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
