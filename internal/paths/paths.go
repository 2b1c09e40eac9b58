// Package paths compares and resolves file paths.
package paths

import (
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"sort"
	"strings"
)

// MaxLength is longer than any path that a system accepts. Past it there is no file to look for.
const MaxLength = 4096

// Join is filepath.Join, except that an unknown ("") folder stays unknown.
func Join(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// Within returns path relative to dir, with slashes, if it is dir or lies below it. Both must be clean.
func Within(dir, path string) (string, bool) {
	if dir == "" || len(path) < len(dir) || !sameName(dir, path[:len(dir)]) {
		return "", false
	}
	switch rest := path[len(dir):]; {
	case rest == "":
		return ".", true
	case os.IsPathSeparator(rest[0]):
		return filepath.ToSlash(rest[1:]), true
	default:
		return filepath.ToSlash(rest), os.IsPathSeparator(dir[len(dir)-1])
	}
}

// Contains reports whether path is dir or lies below it.
func Contains(dir, path string) bool {
	_, ok := Within(dir, path)
	return ok
}

// Ancestors yields a clean path and then each folder above it, up to and including the root. For "" it yields nothing.
func Ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir, last := path, ""; dir != last; dir, last = filepath.Dir(dir), dir {
			if !yield(dir) {
				return
			}
		}
	}
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Exists reports whether anything, even a broken link, has this path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path is a folder or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Absolute resolves path against dir, without looking at the disk.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Real follows the links in an absolute path, of which only a part may exist yet.
func Real(path string) string {
	const mostLinks = 40
	missing := ""
	for hops := 0; hops < mostLinks && len(path) <= MaxLength; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		if target, err := os.Readlink(path); err == nil {
			// Writing through a dangling link creates its target.
			path = Absolute(filepath.Dir(path), target)
			hops++
			continue
		}
		above, rest := cutMissing(path)
		if above == path {
			break
		}
		path, missing = above, filepath.Join(rest, missing)
	}
	return filepath.Join(path, missing)
}

// cutMissing splits a path after the deepest entry above it that exists, or else after its root.
// It searches by halves, since a path can be thousands of names deep.
func cutMissing(path string) (above, rest string) {
	var cuts []int
	root := len(filepath.VolumeName(path)) + 1
	for i := root; i < len(path); i++ {
		if os.IsPathSeparator(path[i]) {
			cuts = append(cuts, i)
		}
	}
	existing := sort.Search(len(cuts), func(i int) bool { return !Exists(path[:cuts[i]]) })
	if existing == 0 {
		root = min(root, len(path))
		return path[:root], path[root:]
	}
	cut := cuts[existing-1]
	return path[:cut], path[cut+1:]
}
