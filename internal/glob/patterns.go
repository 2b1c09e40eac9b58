package glob

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one alternative of a glob, in doublestar's syntax and without braces.
type pattern struct {
	names       string // matches the whole path of each file or folder that the glob names
	foldersOnly bool   // as in build/ and build/**, which do not cover a file named build
}

// patternsOf turns a glob as people write it into patterns.
func patternsOf(written string) ([]pattern, *problem) {
	glob := strings.TrimPrefix(written, "!")
	if bad := unsupported(written, glob); bad != nil {
		return nil, bad
	}
	glob, bad := settleBrackets(strings.TrimSpace(glob))
	if bad != nil {
		return nil, bad
	}
	alternatives, bad := expandBraces(glob)
	patterns := make([]pattern, 0, len(alternatives))
	for _, alternative := range alternatives {
		switch p := newPattern(Normalize(alternative)); {
		case runTogether(alternative):
			return nil, &problem{"looks like several globs", "put a comma between them"}
		case !doublestar.ValidatePattern(p.names):
			return nil, malformed("is malformed")
		case alternative != "": // {a,} names a alone
			patterns = append(patterns, p)
		}
	}
	return patterns, bad
}

// newPattern spells out for doublestar what .gitignore leaves unsaid.
func newPattern(glob string) pattern {
	body, foldersOnly := strings.CutSuffix(glob, "/")
	segments := make([]string, 0, 8)
	if !strings.Contains(body, "/") {
		segments = append(segments, "**")
	}
	for segment := range strings.SplitSeq(body, "/") {
		// **.ts is how some tools spell **/*.ts.
		rest := strings.TrimLeft(segment, "*")
		if strings.HasPrefix(segment, "**") && rest != "" {
			segments = append(segments, "**")
			segment = "*" + rest
		}
		if segment != "" && segment != "." {
			segments = append(segments, segment)
		}
	}
	segments = slices.CompactFunc(segments, func(a, b string) bool { return a == "**" && b == "**" })
	names, wholeFolder := strings.CutSuffix(strings.Join(segments, "/"), "/**")
	if names == "" || names == "**" {
		return pattern{names: "**"}
	}
	return pattern{names: names, foldersOnly: foldersOnly || wholeFolder}
}

func (p pattern) coversFile(file string) bool {
	if !p.foldersOnly {
		return p.coversFolder(file)
	}
	slash := strings.LastIndexByte(file, '/')
	return slash >= 0 && p.coversFolder(file[:slash])
}

// coversFolder reports whether the pattern names the folder, or one above it.
func (p pattern) coversFolder(dir string) bool {
	if dir == "." {
		return p.names == "**"
	}
	return doublestar.MatchUnvalidated(p.names, dir) || doublestar.MatchUnvalidated(p.names+"/**", dir)
}

// reachesBelow reports whether the pattern could cover a file below the folder.
func (p pattern) reachesBelow(dir string) bool {
	if dir == "." {
		return true
	}
	rest := p.names
	for name := range strings.SplitSeq(dir, "/") {
		var segment string
		segment, rest, _ = strings.Cut(rest, "/")
		if segment == "" || segment == "**" {
			return true
		}
		if !doublestar.MatchUnvalidated(segment, name) {
			return false
		}
	}
	return true
}

// samples returns a shallow and a deep path that the pattern covers. A wildcard is as good a name as any.
func (p pattern) samples() []string {
	path := p.names
	if strings.ContainsAny(path, `\[`) {
		// An escape stands for its character, and a class for its first.
		path = regexp.MustCompile(`\\(.)|\[(.)[^\]]*\]`).ReplaceAllString(path, "$1$2")
	}
	if p.foldersOnly {
		path += "/_"
	}
	return []string{strings.ReplaceAll(path, "**/", ""), strings.ReplaceAll(path, "**", "_/_")}
}
