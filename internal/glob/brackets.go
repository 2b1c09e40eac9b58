package glob

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Web frameworks and project templates put brackets and braces in the names of folders, as in app/[id] and
// {{cookiecutter.name}}. Nobody escapes those in a glob, so this file tells them from classes and alternatives.

// settleBrackets escapes each pair of brackets that is part of a name. A pair that may be either matches both ways.
func settleBrackets(glob string) (string, *problem) {
	if !strings.Contains(glob, "[") {
		return glob, nil
	}
	rest := strings.NewReplacer("[[]", `\[`, "[]]", `\]`).Replace(glob)
	settled := ""
	for {
		open, end := FirstPair(rest, '[', ']')
		if end < 0 {
			return settled + rest, nil
		}
		pair := rest[open : end+1]
		if strings.Contains(pair, ",") {
			return "", malformed("lists alternatives in brackets, where they take braces")
		}
		settled += rest[:open]
		rest = rest[end+1:]
		settled += settlePair(settled, pair, rest)
	}
}

func settlePair(before, pair, after string) string {
	name := strings.Trim(pair, "[]")
	word, _, _ := strings.Cut(name, "-")
	literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pair)

	isCatchAll := strings.HasPrefix(name, "...") || strings.HasPrefix(pair, "[[")
	startsName := before == "" || strings.ContainsAny(before[len(before)-1:], "/@-){,")
	standsAlone := startsName && !startsWithLetter(after) && startsWithLetter(strings.TrimLeft(word, "_"))
	switch {
	case isCatchAll:
		return literal
	case !standsAlone:
		return pair
	case slices.IsSorted([]byte(word)):
		// The letters of a class come in order, as in [abc]. Those of a word seldom do.
		return "{" + literal + "," + pair + "}"
	default:
		return literal
	}
}

func startsWithLetter(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }

// expandBraces returns a glob's alternatives, without the spaces that people put around commas.
func expandBraces(glob string) ([]string, *problem) {
	open, end := FirstPair(glob, '{', '}')
	if open < 0 {
		return []string{glob}, nil
	}
	if end < 0 {
		return nil, malformed("has a brace that is never closed")
	}
	pair := glob[open : end+1]
	choices := splitOutsideBraces(glob[open+1:end], ",")
	if len(choices) == 1 {
		// With no comma, *.{ts} is one alternative, but api/{id} and {{cookiecutter.name}} are folders.
		if strings.Contains(pair, "..") {
			return nil, malformed("has a {a..b} range, which is not supported")
		}
		if strings.HasPrefix(pair, "{{") || strings.HasSuffix(glob[:open], "/") {
			choices = nil
		}
		choices = append(choices, strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pair))
	}
	var all []string
	for _, choice := range choices {
		more, bad := expandBraces(glob[:open] + strings.TrimSpace(choice) + glob[end+1:])
		if bad != nil {
			return nil, bad
		}
		all = append(all, more...)
		if len(all) > maxAlternatives {
			return nil, malformed(fmt.Sprintf("has more than the limit of %d alternatives", maxAlternatives))
		}
	}
	return all, nil
}

// FirstPair returns the offsets of the first opening character and of the one that closes it.
// Each is -1 when there is none. A character after a backslash does not count.
func FirstPair(text string, opening, closing byte) (open, end int) {
	open = -1
	depth := 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == opening:
			depth++
			if open < 0 {
				open = i
			}
		case text[i] == closing && open >= 0:
			depth--
			if depth == 0 {
				return open, i
			}
		}
	}
	return open, -1
}
