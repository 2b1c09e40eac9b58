// Package glob matches paths against the globs that users write. Rules, guards and checks all use it.
//
// Globs follow .gitignore: one with no slash matches at any depth, one with a slash starts from the base folder,
// and one that matches a folder covers all that is below it. Unlike .gitignore, they may hold {a,b} alternatives,
// and an exclusion can cut a part out of a folder that an earlier glob covers.
//
// Every path given to this package is relative to the base folder, clean, and separated by slashes.
package glob

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pirules/internal/diag"
)

// Glob is one entry of a List.
type Glob struct {
	Text     string // as the user wrote it, with any leading "!"
	At       diag.Position
	Excludes bool

	patterns []pattern
}

// List is a user's globs, in order. An empty list covers every path. Two lists are joined with append.
type List []Glob

// maxPatterns bounds one list, since a few bytes of braces can stand for very many globs.
const maxPatterns = 10_000

// Parse reads the globs that are written at one place in a user's file. Each text may hold several: see Split.
// It leaves out those that cannot be used, and returns the error of the first, which names the cause and the fix.
func Parse(at diag.Position, texts ...string) (List, *diag.Diagnostic) {
	var list List
	var first *diag.Diagnostic
	count := 0
	for _, text := range texts {
		for _, item := range Split(text) {
			patterns, bad := patternsOf(item)
			count += len(patterns)
			if count > maxPatterns {
				return nil, at.Errorf("glob", "the list stands for more than the limit of %d globs", maxPatterns).
					Fixf("write fewer, wider globs")
			}
			if bad == nil {
				list = append(list, Glob{Text: item, At: at, Excludes: item[0] == '!', patterns: patterns})
			} else if first == nil {
				first = at.Errorf("glob", "the glob `%s` %s", diag.Clip(item, 80), bad.cause).Fixf("%s", bad.fix)
			}
		}
	}
	return list, first
}

// Normalize gives a path the spelling in which it is compared with Patterns.
func Normalize(path string) string { return normalize(runtime.GOOS, path) }

// normalize composes accented letters, which macOS may store apart. Where Src/a.ts opens src/a.ts, as it does by
// default on macOS and Windows, it also ignores letter case, as git does there.
func normalize(system, text string) string {
	text = norm.NFC.String(text)
	if system == "darwin" || system == "windows" {
		return strings.ToLower(text)
	}
	return text
}

// Match reports whether the list covers a file.
func (l List) Match(file string) bool {
	_, covered := l.Decide(file)
	return covered
}

// Decide is Match, and also returns the glob that decided, or nil when none matches.
func (l List) Decide(file string) (decided *Glob, covered bool) {
	return l.decide(Normalize(file), pattern.coversFile, pattern.coversFile)
}

// MatchFolder reports whether the list covers a folder. The base folder is ".".
// Both src/ and src/** cover the folder src itself, and src/* covers the folders in it.
func (l List) MatchFolder(dir string) bool {
	_, covered := l.decide(Normalize(dir), pattern.coversFolder, pattern.coversFolder)
	return covered
}

// MayMatchBelow reports whether the list could cover a file below a folder, whether or not there is one.
// For *.sql that is every folder, so a caller that wants to be sure must then look at the files.
func (l List) MayMatchBelow(dir string) bool {
	_, covered := l.decide(Normalize(dir), pattern.reachesBelow, pattern.coversFolder)
	return covered
}

// Includes reports whether the list covers every file that another does. It judges by a few sample paths for each
// glob, so it is for advice to the user, and not for a verdict.
func (l List) Includes(other List) bool {
	const maxSamples = 200 // keeps the time linear in the number of globs
	samples := []string{"_", "_/_"}
	for _, glob := range slices.Concat(l, other) {
		for _, p := range glob.patterns {
			samples = append(samples, p.samples()...)
		}
	}
	samples = samples[:min(len(samples), maxSamples)]
	return !slices.ContainsFunc(samples, func(file string) bool { return other.Match(file) && !l.Match(file) })
}

// Texts returns the globs as they were written.
func (l List) Texts() []string {
	var texts []string
	for _, glob := range l {
		texts = append(texts, glob.Text)
	}
	return texts
}

// Including returns the globs that are no exclusions.
func (l List) Including() List {
	var including List
	for _, glob := range l {
		if !glob.Excludes {
			including = append(including, glob)
		}
	}
	return including
}

// decide lets the last glob that passes its test decide. An exclusion at the start of the list has nothing before it
// to cut from, so its author must mean it to cut from the globs that follow.
func (l List) decide(path string, includes, excludes func(pattern, string) bool) (decided *Glob, covered bool) {
	atStart := true
	for i, glob := range l {
		test := excludes
		if !glob.Excludes {
			test, atStart = includes, false
		}
		if slices.ContainsFunc(glob.patterns, func(p pattern) bool { return test(p, path) }) {
			decided = &l[i]
			if atStart {
				break
			}
		}
	}
	if decided == nil {
		return nil, atStart
	}
	return decided, !decided.Excludes
}

// Patterns returns the glob's alternatives in doublestar's syntax, without braces, for a search of many files.
// The glob covers each file or folder whose whole path matches one of them.
func (g *Glob) Patterns() []string {
	var texts []string
	for _, p := range g.patterns {
		texts = append(texts, p.names)
	}
	return texts
}
