package tree

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// This file tells build output, dependencies and caches from work. A tool can make those again.

// Some names are only ever a tool's, wherever they are and whatever git says.
var (
	toolNames = []string{
		"node_modules", "bower_components", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
		".venv", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".vite", ".astro", ".docusaurus",
		".angular", ".dart_tool", ".nyc_output", ".zig-cache", ".stack-work", ".eslintcache", ".stylelintcache",
		".tox", ".nox", ".hypothesis", ".DS_Store", "Thumbs.db",
	}
	toolExtensions = []string{".pyc", ".pyo", ".tsbuildinfo", ".egg-info"}
)

// Other names mean output only where git ignores them: a tracked "build" folder is source.
var (
	outputNames = []string{
		"dist", "build", "out", "target", "bin", "obj", "coverage", "htmlcov", "vendor", "deps", "venv", "Pods",
		"_build", ".build", ".output", "_site", "DerivedData", "CMakeFiles", "zig-out", "storybook-static",
		"generated", "__generated__", "gen", ".gradle", ".expo", ".serverless", ".terraform", ".pnpm-store", ".direnv",
		"tmp", "temp", ".tmp", ".temp", "cache", ".cache", "log", "logs", "test-results", "playwright-report",
		".coverage", "coverage.out", "cover.out", "coverage.xml", "coverage.html", "coverage.txt", "lcov.info",
		"package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "Cargo.lock", "next-env.d.ts",
		"site", "staticfiles", "TestResults", "CMakeCache.txt", "compile_commands.json", "junit.xml",
	}
	outputPrefixes   = []string{"dist", "build", "bazel"} // as in dist-ssr
	outputStarts     = []string{"cmake-build-", ".coverage."}
	outputSuffixes   = []string{"-cache", "_cache", ".cache", "-dist", "-build"}
	outputExtensions = []string{
		".o", ".a", ".so", ".dylib", ".dll", ".exe", ".class", ".jar", ".wasm", ".map", ".test", ".prof", ".vsix",
		".log", ".tmp", ".pid", ".swp",
	}
)

// manifests mark a folder as a package, in which "dist" and its like are output even with no git to say so.
var manifests = []string{
	"package.json", "Cargo.toml", "go.mod", "pyproject.toml", "setup.py", "pom.xml", "build.gradle",
	"build.gradle.kts", "CMakeLists.txt", "Makefile", "mix.exs", "composer.json", "Gemfile",
}

// These folders and extensions are likely to be output even where git cannot say so.
var (
	bareOutputNames      = []string{"dist", "build", "out", "target", "coverage", "_build", ".cache", "tmp", "venv"}
	bareOutputExtensions = []string{".log", ".o", ".class"}
)

// emptiedNames are the folders of which a project often ignores all but a placeholder.
var emptiedNames = []string{"cache", "log", "logs", "tmp", "temp", "generated"}

// Standing is what git says about a file or folder.
type Standing int

// The standings.
const (
	NotIgnored Standing = iota
	Ignored
	NoGit // it is in no repository
)

// Disposable reports a file or folder that holds no work, so that no copy of it is needed. It goes by the entry's own
// name and marks, and not by the folders above it. The mode is that of os.Lstat.
func Disposable(path string, mode fs.FileMode, standing Standing) bool {
	name := filepath.Base(path)
	if IsToolName(name) || mode.IsDir() && isMarkedAsCache(path) {
		return true
	}
	return standing == Ignored && (isOutputName(name) || isProgram(path, mode))
}

// LooksBuilt reports a path below root that is probably output, though it is not Disposable: dist/a.js where there is
// no git, or under the pattern "dist/*". It may as well be build/release.sh, so it is worth a copy, but no word.
func LooksBuilt(root, path string, standing Standing) bool {
	if standing == NotIgnored || IsData(path) {
		return false
	}
	for dir := filepath.Dir(path); dir != root && paths.Contains(root, dir); dir = filepath.Dir(dir) {
		isIgnoredInside := standing == Ignored && slices.Contains(emptiedNames, filepath.Base(dir))
		if isIgnoredInside || IsBuilt(root, dir, fs.ModeDir) {
			return true
		}
	}
	return IsBuilt(root, path, 0)
}

// IsBuilt reports a file or folder that is probably output by its own name, and that lies in root or in a package.
func IsBuilt(root, path string, mode fs.FileMode) bool {
	hasName := slices.Contains(bareOutputExtensions, filepath.Ext(path))
	if mode.IsDir() {
		hasName = IsRebuiltName(filepath.Base(path))
	}
	return hasName && isPackage(root, filepath.Dir(path))
}

// IsToolName reports a name, such as node_modules, that is only ever a tool's.
func IsToolName(name string) bool {
	return slices.Contains(toolNames, name) || slices.Contains(toolExtensions, filepath.Ext(name))
}

// IsRebuiltName reports the name of a folder, such as dist, that is likely to be a tool's when no more is known.
func IsRebuiltName(name string) bool {
	return IsToolName(name) || slices.Contains(bareOutputNames, name)
}

// IsHistoryName reports the folder in which a version control system keeps its history.
func IsHistoryName(name string) bool {
	return slices.Contains([]string{".git", ".hg", ".jj", ".svn"}, name)
}

// IsData reports a database or a .env file, which no build makes again even where it lies among output.
func IsData(path string) bool {
	name := filepath.Base(path)
	return isDatabase(name) || name == ".env" || strings.HasPrefix(name, ".env.")
}

// IsTestDatabase reports a file such as test-cart.sqlite-wal, which tests leave behind. A silent copy of it is enough.
func IsTestDatabase(path string) bool {
	name := filepath.Base(path)
	if !isDatabase(name) {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.", r) })
	return slices.Contains(words, "test") || slices.Contains(words, "e2e")
}

func isDatabase(name string) bool {
	extension, _, _ := strings.Cut(filepath.Ext(name), "-")
	return slices.Contains([]string{".sqlite", ".sqlite3", ".db"}, extension)
}

func isOutputName(name string) bool {
	extension := filepath.Ext(name)
	if slices.Contains(outputNames, name) || slices.Contains(outputExtensions, extension) {
		return true
	}
	// With an extension, as in build-notes.md, such a start says nothing.
	first, _, _ := strings.Cut(name, "-")
	if extension == "" && slices.Contains(outputPrefixes, first) {
		return true
	}
	return slices.ContainsFunc(outputStarts, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		slices.ContainsFunc(outputSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isPackage(root, dir string) bool {
	return dir == root || slices.ContainsFunc(manifests, func(name string) bool {
		return paths.Exists(filepath.Join(dir, name))
	})
}

// isMarkedAsCache reports a folder that says so itself, by the cache directory convention or as a Python environment.
func isMarkedAsCache(dir string) bool {
	return paths.Exists(filepath.Join(dir, "CACHEDIR.TAG")) || paths.Exists(filepath.Join(dir, "pyvenv.cfg"))
}

// isProgram reports a compiled program (ELF or Mach-O), which can have any name.
func isProgram(path string, mode fs.FileMode) bool {
	if !mode.IsRegular() || mode&0o111 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, 4)
	_, err = io.ReadFull(file, magic)
	return err == nil && (string(magic) == "\x7fELF" || string(magic) == "\xcf\xfa\xed\xfe")
}
