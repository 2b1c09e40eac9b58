package stake

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// isPattern reports a pathspec that git itself expands.
func isPattern(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":") || strings.ContainsAny(pathspec, "*?[")
}

// pathOf makes a pathspec absolute, for a git command that runs in dir. After ":/", it counts from the root.
func pathOf(pathspec, dir, root string) string {
	if rest, fromRoot := strings.CutPrefix(pathspec, ":/"); fromRoot {
		return filepath.Join(root, filepath.FromSlash(rest))
	}
	return paths.Absolute(dir, filepath.FromSlash(pathspec))
}

// cutExclusion returns what a pathspec such as ":!docs" leaves out.
func cutExclusion(pathspec shell.Word) (shell.Word, bool) {
	for _, magic := range []string{":!", ":^", ":(exclude)"} {
		before, excluded, found := pathspec.Cut(magic)
		if found && before.Is("") {
			return excluded, true
		}
	}
	return pathspec, false
}

// names reports whether pathspecs are certain to cover a file.
func (g gitStep) names(pathspecs []shell.Word, file string) bool {
	named, onlyExcludes := false, len(pathspecs) > 0
	for _, word := range pathspecs {
		pathspec, excludes := cutExclusion(word)
		matches, known := g.matches(pathspec, file)
		if excludes && (matches || !known) {
			return false
		}
		named = named || matches
		onlyExcludes = onlyExcludes && excludes
	}
	return named || (onlyExcludes && paths.Contains(g.dir, file))
}

// mayName reports whether pathspecs may cover a file.
func (g gitStep) mayName(pathspecs []shell.Word, file string) bool {
	return slices.ContainsFunc(pathspecs, func(pathspec shell.Word) bool {
		matches, known := g.matches(pathspec, file)
		return matches || !known
	})
}

// matches reports whether one pathspec covers a file, if that can be known.
func (g gitStep) matches(pathspec shell.Word, file string) (matches, known bool) {
	if _, isGlob := pathspec.Glob(); isGlob {
		byShell := shell.File{Path: shell.Resolve(shell.Text(filepath.ToSlash(g.dir)), pathspec), Recursive: true}
		return byShell.MayCover(filepath.ToSlash(file)), true
	}
	text, known := pathspec.Literal()
	hasMagic := strings.HasPrefix(text, ":") && !strings.HasPrefix(text, ":/")
	if !known || hasMagic {
		return false, false
	}
	named := pathOf(text, g.dir, g.root)
	if paths.Contains(named, file) {
		return true, true
	}
	// Git's own wildcards match a slash too.
	flat := func(name string) string {
		rel, _ := paths.Within(g.root, name)
		return strings.ReplaceAll(rel, "/", "\x00")
	}
	matches, err := path.Match(flat(named), flat(file))
	return matches, err == nil
}
