package tree

import (
	"path/filepath"
	"slices"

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

// ScratchFolders returns the machine's temp and cache folders, with their links followed. A project may lie in one.
func ScratchFolders(p *project.Project) []string {
	folders := slices.Clone(systemScratch)
	if p.Home != "" {
		for _, name := range homeScratch {
			folders = append(folders, filepath.Join(p.RealFolder(p.Home), name))
		}
	}
	for _, name := range scratchVariables {
		dir := p.EnvDir(name)
		if dir != "" {
			folders = append(folders, p.RealFolder(dir))
		}
	}
	return folders
}
