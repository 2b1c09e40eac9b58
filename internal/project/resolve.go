package project

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// Abs resolves a path as Pi does: "~", file URLs, then lexically against the working folder.
func (p *Project) Abs(path string) string {
	if strings.HasPrefix(path, "file://") {
		if link, err := url.Parse(path); err == nil {
			path = link.Path
		}
	}
	if p.Home != "" && (path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])) {
		return filepath.Join(p.Home, path[1:])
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
	// One command can name thousands of files, in a few folders.
	dir := filepath.Dir(path)
	if p.realDirs[dir] == "" {
		p.realDirs[dir] = paths.Real(dir)
	}
	resolved := filepath.Join(p.realDirs[dir], filepath.Base(path))
	if _, err := os.Readlink(resolved); err == nil {
		resolved = paths.Real(resolved)
	}
	return slices.Compact([]string{path, resolved})
}
