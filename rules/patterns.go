package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// patterns turns a glob as people write it into doublestar's, without braces.
func patterns(glob string) ([]string, error) {
	glob, err := settleBrackets(glob)
	if err != nil {
		return nil, err
	}
	all, err := expandBraces(glob)
	for i := range all {
		if all[i] = anchor(all[i]); !doublestar.ValidatePattern(all[i]) {
			return nil, errors.New("is malformed")
		}
	}
	return all, err
}

// anchor drops a leading ./ or /, and lets a folder's name stand for all that is in it.
func anchor(glob string) string {
	segments := make([]string, 0, 8)
	for segment := range strings.SplitSeq(glob, "/") {
		// **.ts is how some tools spell **/*.ts.
		if rest := strings.TrimLeft(segment, "*"); strings.HasPrefix(segment, "**") && rest != "" {
			segments = append(segments, "**")
			segment = "*" + rest
		}
		if segment != "" && segment != "." {
			segments = append(segments, segment)
		}
	}
	switch last := len(segments) - 1; {
	// To doublestar, build/** also matches a file named build.
	case last < 0 || strings.HasSuffix(glob, "/") || segments[last] == "**":
		segments = append(segments, "**", "*")
	case !strings.ContainsAny(segments[last], "*?"):
		segments = append(segments, "**")
	}
	return strings.Join(slices.CompactFunc(segments, func(a, b string) bool { return a == "**" && b == "**" }), "/")
}

// settleBrackets decides for each pair of brackets whether it is a class, a route's name such as [id], or may be either.
func settleBrackets(glob string) (string, error) {
	if !strings.Contains(glob, "[") {
		return glob, nil
	}
	rest, settled := strings.NewReplacer("[[]", `\[`, "[]]", `\]`).Replace(glob), ""
	for open, end := firstPair(rest, '[', ']'); end >= 0; open, end = firstPair(rest, '[', ']') {
		pair := rest[open : end+1]
		settled, rest = settled+rest[:open], rest[end+1:]
		name, literal := strings.Trim(pair, "[]"), strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pair)
		word, _, _ := strings.Cut(name, "-")
		startsName := settled == "" || strings.ContainsAny(settled[len(settled)-1:], "/@-){,")
		standsAlone := startsName && strings.IndexFunc(rest, unicode.IsLetter) != 0 && strings.IndexFunc(strings.TrimLeft(word, "_"), unicode.IsLetter) == 0
		switch {
		case strings.Contains(name, ","):
			return "", errors.New("lists alternatives in brackets, where they take braces")
		// The letters of a class come in order, as in [abc]. Those of a word seldom do.
		case strings.HasPrefix(name, "...") || strings.HasPrefix(pair, "[[") || standsAlone && !slices.IsSorted([]byte(word)):
			settled += literal
		case standsAlone:
			settled += "{" + literal + "," + pair + "}"
		default:
			settled += pair
		}
	}
	return settled + rest, nil
}

// expandBraces returns a glob's alternatives, without the spaces that people put around commas.
func expandBraces(glob string) ([]string, error) {
	open, end := firstPair(glob, '{', '}')
	switch {
	case open < 0:
		return []string{glob}, nil
	case end < 0:
		return nil, errors.New("has a brace that is never closed")
	}
	choices := splitOutsideBraces(glob[open+1 : end])
	if len(choices) == 1 {
		// With no comma, *.{ts} is one alternative, but {id} and {{cookiecutter.name}} are folders.
		literal := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob[open : end+1])
		switch {
		case strings.Contains(literal, ".."):
			return nil, errors.New("has a {a..b} range, which is not supported")
		case strings.HasPrefix(choices[0], "{") || strings.HasSuffix(glob[:open], "/"):
			choices = []string{literal}
		default:
			choices = append(choices, literal)
		}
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

// firstPair returns the offsets of the first opening character and of the one that closes it, each -1 when there is none.
func firstPair(text string, opening, closing byte) (open, end int) {
	open, depth := -1, 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == opening:
			if depth++; open < 0 {
				open = i
			}
		case text[i] == closing && open >= 0:
			if depth--; depth == 0 {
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
