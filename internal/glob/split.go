package glob

import (
	"strings"

	"pirules/internal/textfile"
)

// Split cuts a list that is written as one string into its items, and takes the quotes off each.
// Line ends separate items, and so do commas and semicolons outside braces and brackets.
func Split(text string) []string {
	var items []string
	for line := range strings.Lines(text) {
		for _, item := range splitOutsideBraces(strings.TrimPrefix(line, "- "), ",;") {
			item = unquote(strings.Trim(item, textfile.Blanks))
			if item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

func splitOutsideBraces(text, separators string) []string {
	var parts []string
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

var quotes = [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}}

func unquote(text string) string {
	for _, pair := range quotes {
		inner, opened := strings.CutPrefix(text, pair[0])
		inner, closed := strings.CutSuffix(inner, pair[1])
		if opened && closed {
			return inner
		}
	}
	return text
}
