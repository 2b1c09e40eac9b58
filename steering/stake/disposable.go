package stake

import (
	"bytes"
	"io"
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

// These are the output folders and extensions that are safe to judge with no git.
var (
	bareOutputNames      = []string{"dist", "build", "out", "target", "coverage", "_build", ".cache", "tmp"}
	bareOutputExtensions = []string{".log", ".o", ".class"}
)

func isToolName(name string) bool {
	return slices.Contains(toolNames, name) || slices.Contains(toolExtensions, filepath.Ext(name))
}

func isOutputName(name string) bool {
	extension := filepath.Ext(name)
	if isToolName(name) || slices.Contains(outputNames, name) || slices.Contains(outputExtensions, extension) {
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

func isDatabase(name string) bool {
	extension, _, _ := strings.Cut(filepath.Ext(name), "-")
	return slices.Contains([]string{".sqlite", ".sqlite3", ".db"}, extension)
}

// isStrayData reports a database or a .env file, which no build makes again even where it lies among output.
func isStrayData(path string) bool {
	name := filepath.Base(path)
	return isDatabase(name) || name == ".env" || strings.HasPrefix(name, ".env.")
}

// isTestDatabase reports a file such as test-cart.sqlite-wal, which tests leave behind. A silent copy of it is enough.
func isTestDatabase(path string) bool {
	name := filepath.Base(path)
	if !isDatabase(name) {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.", r) })
	return slices.Contains(words, "test") || slices.Contains(words, "e2e")
}

// namesBelow returns the names that lead from dir down to path, or all of path's if it is not in dir.
func namesBelow(dir, path string) []string {
	rel, inside := paths.Within(dir, path)
	if !inside {
		rel = filepath.ToSlash(path)
	}
	return strings.Split(rel, "/")
}

// belongsToTool reports a path such as node_modules/x/index.js. What lies above the project does not count.
func (p places) belongsToTool(path string) bool {
	return !paths.Contains(path, p.project) && slices.ContainsFunc(namesBelow(p.project, path), isToolName)
}

// ground says what is known about the files in a folder that is walked.
type ground int

const (
	untracked    ground = iota // git lists them, or would
	ignored                    // git ignores them
	noRepository               // there is no git to ask
	everything                 // inside .git, where a name such as "logs" means nothing
)

// isDisposable judges one file or folder by its own name and marks, and not by the folders above it.
func (p places) isDisposable(path string, on ground) bool {
	name := filepath.Base(path)
	switch {
	case on == everything:
		return false
	case isToolName(name), isMarkedAsCache(path):
		return true
	case on == ignored:
		return isOutputName(name) || isProgram(path)
	case on == noRepository:
		isOutputFolder := slices.Contains(bareOutputNames, name) && isFolder(path)
		isOutputFile := slices.Contains(bareOutputExtensions, filepath.Ext(name)) && !isFolder(path)
		return (isOutputFolder || isOutputFile) && p.isPackage(filepath.Dir(path))
	}
	return false
}

// isInDisposable is isDisposable for a path and for each folder above it, up to and including top.
func (p places) isInDisposable(top, path string, on ground) bool {
	for dir := range upTo(top, path) {
		if dir == p.project || dir == p.home {
			break
		}
		if p.isDisposable(dir, on) {
			return true
		}
	}
	return false
}

// isDisposableOutside judges a path that is in no repository.
func (p places) isDisposableOutside(path string) bool {
	return p.isInDisposable(filepath.VolumeName(path)+string(filepath.Separator), path, noRepository)
}

// isIgnoredOutput judges a path at or below entry, which git ignores.
func (s *survey) isIgnoredOutput(root, entry, path string) bool {
	if s.places.isInDisposable(entry, path, ignored) {
		return true
	}
	around := filepath.Dir(entry)
	return around != root && isOutputName(filepath.Base(around)) && s.ignoresAllIn(around)
}

// ignoresAllIn tells the pattern "dist/*", which leaves the folder itself unignored, from a source folder called
// "build" that holds an ignored file. It asks git about a name that no other pattern would match.
func (s *survey) ignoresAllIn(dir string) bool {
	return remember(s.allIgnored, dir, func(string) bool {
		_, err := s.Git.Output(dir, "check-ignore", "--quiet", "--no-index", "any name at all")
		return err == nil
	})
}

func (p places) isPackage(dir string) bool {
	if dir == p.home {
		return false
	}
	return dir == p.project || slices.ContainsFunc(manifests, func(name string) bool {
		return paths.Exists(filepath.Join(dir, name))
	})
}

// isMarkedAsCache reports a folder that says so itself, by the cache directory convention or as a Python environment.
func isMarkedAsCache(dir string) bool {
	return isFolder(dir) &&
		(paths.Exists(filepath.Join(dir, "CACHEDIR.TAG")) || paths.Exists(filepath.Join(dir, "pyvenv.cfg")))
}

// isProgram reports a compiled program (ELF or Mach-O), which can have any name.
func isProgram(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, err := io.ReadFull(file, magic); err != nil {
		return false
	}
	return bytes.Equal(magic, []byte("\x7fELF")) || bytes.Equal(magic, []byte("\xcf\xfa\xed\xfe"))
}
