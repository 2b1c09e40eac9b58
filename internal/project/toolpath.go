package project

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxPath is longer than any path that a system accepts. Past it there is no file to look for.
const maxPath = 4096

// ToolPath returns the file that Pi's read, edit or write tool opens for a path as the model wrote it.
func (p *Project) ToolPath(tool, written string) string {
	first := p.Abs(written)
	if tool == "write" || len(first) > maxPath || Exists(first) {
		return first
	}
	for _, base := range []string{written, PlainSpaces(written)} {
		decomposed := norm.NFD.String(base)
		screenshot := strings.NewReplacer(" AM.", "\u202fAM.", " PM.", "\u202fPM.", " am.", "\u202fam.", " pm.", "\u202fpm.")
		for _, form := range []string{base, screenshot.Replace(base), decomposed, curly(base), curly(decomposed)} {
			if path := p.Abs(form); path != first && Exists(path) {
				return path
			}
		}
	}
	return first
}

func curly(path string) string { return strings.ReplaceAll(path, "'", "\u2019") }

// PlainSpaces turns the Unicode spaces that Pi knows into ordinary ones.
func PlainSpaces(path string) string {
	return strings.Map(func(r rune) rune {
		if r == 0xA0 || r >= 0x2000 && r <= 0x200A || r == 0x202F || r == 0x205F || r == 0x3000 {
			return ' '
		}
		return r
	}, path)
}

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
		path = drivePath(path)
	}
	return absolute(p.Dir, path)
}

// drivePath turns /c/x, /C:/x, /mnt/c/x and /cygdrive/c/x into C:/x.
func drivePath(path string) string {
	for _, prefix := range []string{"/mnt/", "/cygdrive/", "/"} {
		rest, ok := strings.CutPrefix(path, prefix)
		drive, rest, _ := strings.Cut(rest, "/")
		if drive = strings.TrimSuffix(drive, ":"); ok && len(drive) == 1 {
			return strings.ToUpper(drive) + ":/" + rest
		}
	}
	return path
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Spellings returns the names that a file goes by: as given, and with its links followed.
func (p *Project) Spellings(path string) []string {
	if rel, ok := Within(p.Dir, path); ok {
		path = filepath.Join(p.RealDir, rel)
	}
	// One command can name thousands of files, in a few folders.
	dir := filepath.Dir(path)
	if p.realDirs[dir] == "" {
		p.realDirs[dir] = Real(dir)
	}
	resolved := filepath.Join(p.realDirs[dir], filepath.Base(path))
	if _, err := os.Readlink(resolved); err == nil {
		resolved = Real(resolved)
	}
	return slices.Compact([]string{path, resolved})
}

// Real follows the links in an absolute path, of which only a part may exist yet.
func Real(path string) string {
	missing := ""
	for hops := 0; hops < 40 && len(path) <= maxPath; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		parent := filepath.Dir(path)
		if target, err := os.Readlink(path); err == nil {
			// Writing through a dangling link creates its target.
			path, hops = absolute(parent, target), hops+1
			continue
		}
		if parent == path {
			break
		}
		path, missing = parent, filepath.Join(filepath.Base(path), missing)
	}
	return filepath.Join(path, missing)
}
