package project

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
)

// Abs resolves a path as Pi does: "~", file URLs, then lexically against the working folder.
func (p *Project) Abs(path string) string {
	if strings.HasPrefix(path, "file://") {
		if link, err := url.Parse(path); err == nil {
			path = link.Path
		}
	}
	rest, hasTilde := strings.CutPrefix(path, "~")
	isWholeName := rest == "" || os.IsPathSeparator(rest[0])
	if hasTilde && isWholeName && p.Home != "" {
		return filepath.Join(p.Home, rest)
	}
	if runtime.GOOS == "windows" {
		path = paths.OnDrive(path)
	}
	return paths.Absolute(p.Dir, path)
}

// Spellings returns the names that a file goes by: as given, and with its links followed.
func (p *Project) Spellings(path string) []string {
	if rel, ok := paths.Within(p.Dir, path); ok {
		path = filepath.Join(p.RealDir, rel)
	}
	return slices.Compact([]string{path, p.Real(path)})
}

// Real is paths.Real for a clean path. It remembers folders, since one call asks about many files in a few of them.
func (p *Project) Real(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	resolved := filepath.Join(p.RealFolder(dir), filepath.Base(path))
	if _, err := os.Readlink(resolved); err == nil {
		return paths.Real(resolved)
	}
	return resolved
}

// RealFolder is Real for a folder, and remembers that one too.
func (p *Project) RealFolder(dir string) string {
	if resolved, known := p.realDirs[dir]; known {
		return resolved
	}
	// Going name by name shares the work between folders, but is not linear in a deep path.
	// On Windows it would also miss short names, such as PROGRA~1.
	const deepest = 32
	resolve := p.Real
	if strings.Count(dir, "/") > deepest || runtime.GOOS == "windows" {
		resolve = paths.Real
	}
	resolved := resolve(dir)
	p.realDirs[dir] = resolved
	return resolved
}

// Escapes returns a warning when a path of the repository leads, through links, out of it.
// Through such a link, a clone could have any of the user's files read, and parts of it quoted.
func (p *Project) Escapes(path string) *diag.Diagnostic {
	if paths.Contains(p.Root, p.Real(path)) {
		return nil
	}
	return diag.Position{File: path}.Warnf("link", "ignored, because it leads outside the repository").
		Fixf("copy what it links to into the repository, or keep it in one of your own folders, such as ~/.pi/agent")
}

// IsOtherCheckout reports the top folder of another checkout of the repository. It starts no process.
func (p *Project) IsOtherCheckout(dir string) bool {
	return dir != p.Root && git.IsCheckout(dir) && paths.Real(git.CommonDir(dir)) == paths.Real(git.CommonDir(p.Root))
}

// Descent returns the folders from the root down to one of the repository's.
func (p *Project) Descent(dir string) []string {
	isOutside := func(folder string) bool { return !paths.Contains(p.Root, folder) }
	folders := slices.DeleteFunc(slices.Collect(paths.Ancestors(dir)), isOutside)
	slices.Reverse(folders)
	return folders
}
