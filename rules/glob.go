package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// The limits on one glob. Within them, matching takes no noticeable time.
const (
	maxGlobLength   = 1024
	maxAlternatives = 256
)

// Glob is one entry of a rule's scope.
type Glob struct {
	Word
	excludes bool
	patterns []string // for doublestar, without braces
}

// Globs is a rule's scope.
type Globs []Glob

// match reports whether a path is in scope, and the glob that decided so. The last glob that matches decides,
// except that exclusions at the head of the list, having nothing before them to cut from, cut from all.
func (globs Globs) match(path string) (decided *Glob, covered bool) {
	head := 0
	for ; head < len(globs) && globs[head].excludes; head++ {
		if globs[head].matches(path) {
			return &globs[head], false
		}
	}
	for i := len(globs) - 1; i >= head; i-- {
		if globs[i].matches(path) {
			return &globs[i], !globs[i].excludes
		}
	}
	return nil, head == len(globs)
}

// composed gives accented letters one spelling. macOS may store a name in the other.
func composed(text string) string { return norm.NFC.String(text) }

func (g *Glob) matches(path string) bool {
	path = composed(path)
	return slices.ContainsFunc(g.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}

func compileGlob(word Word) (Glob, *diag.Diagnostic) {
	text, excludes := strings.CutPrefix(word.Text, "!")
	glob := Glob{Word: word, excludes: excludes}
	problem, fix := unsupported(word.Text, text)
	if problem == "" {
		var err error
		if glob.patterns, err = patterns(composed(strings.TrimSpace(text))); err != nil {
			problem, fix = err.Error(), "balance its brackets and braces, or write it as several simple globs"
		}
	}
	if problem != "" {
		return glob, word.Errorf("glob", "the glob `%s` %s", diag.Clip(word.Text, 80), problem).Fixf("%s", fix)
	}
	return glob, nil
}

// unsupported names syntax that doublestar would take literally, and so never match.
func unsupported(written, text string) (problem, fix string) {
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(written, part) })
	}
	switch {
	case len(text) > maxGlobLength:
		return fmt.Sprintf("is longer than the limit of %d bytes", maxGlobLength), "split it into several globs"
	case strings.TrimSpace(text) == "":
		return "is empty", `write the exclusion in quotes, as "!dist/**"`
	case strings.ContainsRune(text, unicode.ReplacementChar):
		return "has a character that is not valid UTF-8", "save the file as UTF-8"
	case strings.ContainsAny(text, "\"“”`") || text[0] == '\'':
		return "has a stray quote", "put each glob in one pair of straight quotes"
	case holds("|", "+(", "?(", "/*(", ".*(", "@(", "/!(", ".!(", "[[:") || strings.HasPrefix(written, "!(") && !holds(")/") ||
		text[0] == '^' || text[len(text)-1] == '$':
		return "uses extglob, POSIX class or regular expression syntax, which is not supported", "use braces, as in *.{ts,tsx}, and a separate !glob to exclude"
	case holds("/../") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") || len(text) > 2 && text[1] == ':':
		return "points outside the folder that the rule governs", "write it relative to that folder, as in src/**"
	}
	for _, escaped := range strings.Split(text, `\`)[1:] {
		if strings.IndexAny(escaped, "[](){}!, ") != 0 {
			return "has a backslash", "separate folders with /"
		}
	}
	return "", ""
}

// patterns turns a glob as people write it into doublestar's.
func patterns(text string) ([]string, error) {
	// A template's folder, such as {{cookiecutter.name}}, holds no alternatives.
	if !strings.Contains(text, ",") && strings.Contains(text, "{{") {
		text = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(text)
	}
	alternatives, err := expandBraces(text)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, alternative := range alternatives {
		pattern, err := anchor(alternative)
		if err != nil {
			return nil, err
		}
		if strings.Contains(pattern, "[") {
			// Brackets always match themselves. They are a class too, unless they name a route's folder.
			all = append(all, escapeBrackets(pattern, func(string) bool { return true }))
			pattern = escapeBrackets(pattern, isRouteFolder)
		}
		if !doublestar.ValidatePattern(pattern) {
			return nil, errors.New("is malformed")
		}
		all = append(all, pattern)
	}
	return slices.Compact(all), nil
}

// anchor drops a leading ./ or /, and lets a folder's name stand for all that is in it.
func anchor(glob string) (string, error) {
	var segments []string
	for segment := range strings.SplitSeq(glob, "/") {
		if star := strings.IndexByte(segment, '*'); star >= 0 && strings.ContainsAny(segment[star:], " ;") {
			return "", errors.New("looks like several globs without commas between them")
		}
		// **.ts is how some tools spell **/*.ts.
		if rest := strings.TrimLeft(segment, "*"); strings.HasPrefix(segment, "**") && rest != "" {
			segments = append(segments, "**")
			segment = "*" + rest
		}
		repeated := segment == "**" && len(segments) > 0 && segments[len(segments)-1] == "**"
		if segment != "" && segment != "." && !repeated {
			segments = append(segments, segment)
		}
	}
	switch {
	case len(segments) == 0 || strings.HasSuffix(glob, "/"):
		segments = append(segments, "**", "*")
	case !strings.ContainsAny(segments[len(segments)-1], "*?"):
		segments = append(segments, "**")
	}
	return strings.Join(segments, "/"), nil
}

func escapeBrackets(pattern string, inSegment func(string) bool) string {
	segments := strings.Split(pattern, "/")
	for i, segment := range segments {
		if strings.Contains(segment, "[") && inSegment(segment) {
			segments[i] = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(segment)
		}
	}
	return strings.Join(segments, "/")
}

// isRouteFolder reports a segment such as [id], [post-id], [...slug] or [[...slug]], but not [a-z] or [12].
func isRouteFolder(segment string) bool {
	if strings.Contains(segment, "[...") || strings.HasPrefix(segment, "[[") {
		return true
	}
	name, bracketed := strings.CutPrefix(segment, "[")
	name, rest, closed := strings.Cut(name, "]")
	word, _, _ := strings.Cut(name, "-")
	// [id].tsx is a route, but [abc].txt may well be a class.
	isFile := strings.HasPrefix(rest, ".") && (len(name) > 3 || name == "id")
	return bracketed && closed && (rest == "" || isFile) && len(word) > 1 && unicode.IsLetter(rune(name[0]))
}

// expandBraces returns a glob's alternatives, without the spaces that people put around commas.
func expandBraces(glob string) ([]string, error) {
	open, end := firstBraces(glob)
	switch {
	case open < 0:
		return []string{glob}, nil
	case end < 0:
		return nil, errors.New("has a brace that is never closed")
	}
	choices := splitOutsideBraces(glob[open+1 : end])
	if len(choices) == 1 && strings.Contains(choices[0], "..") {
		return nil, errors.New("has a {a..b} range, which is not supported")
	}
	var all []string
	for _, choice := range choices {
		more, err := expandBraces(glob[:open] + strings.TrimSpace(choice) + glob[end+1:])
		if err != nil {
			return nil, err
		}
		if all = append(all, more...); len(all) > maxAlternatives {
			return nil, fmt.Errorf("has more than the limit of %d alternatives", maxAlternatives)
		}
	}
	return all, nil
}

// firstBraces returns the offsets of the first { and of its }, each -1 when there is none.
func firstBraces(glob string) (open, end int) {
	open, depth := -1, 0
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '{':
			if depth++; open < 0 {
				open = i
			}
		case '}':
			if depth--; depth == 0 && open >= 0 {
				return open, i
			}
		}
	}
	return open, -1
}

func splitOutsideBraces(text string) (parts []string) {
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		case ',':
			if depth == 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}
