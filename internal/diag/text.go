package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable spells out the characters that a terminal would act on. Newlines and tabs stay.
// The spelling is JSON's, so encoded JSON keeps its meaning.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isActive) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isActive(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isActive reports control characters, and the overrides that reorder a line on screen.
func isActive(r rune) bool {
	isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
	isOverride := r >= 0x202A && r <= 0x202E
	isIsolate := r >= 0x2066 && r <= 0x2069
	return isControl || isOverride || isIsolate
}

// OneLine is Printable for text that must not start a line of its own.
func OneLine(text string) string {
	return strings.ReplaceAll(Printable(text), "\n", `\n`)
}

// Clip shortens text to at most limit characters and an ellipsis.
func Clip(text string, limit int) string {
	characters := 0
	for i := range text {
		if characters >= limit {
			return text[:i] + "…"
		}
		characters++
	}
	return text
}

// Count returns "1 rule" or "2 rules".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Brief joins the first few names into a phrase, such as "a, b, c and 7 more".
func Brief(names []string, most int) string {
	lines := BriefLines(names, most)
	named := min(len(names), most)
	phrase := []string{strings.Join(lines[:named], ", ")}
	return strings.Join(append(phrase, lines[named:]...), " ")
}

// BriefLines returns the first few names, each made safe for a line of its own, and then "and 7 more".
func BriefLines(names []string, most int) []string {
	var lines []string
	for _, name := range names[:min(len(names), most)] {
		lines = append(lines, OneLine(name))
	}
	if len(names) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(names)-most))
	}
	return lines
}

// Nearest returns the candidate that word is probably a slip for, or "".
func Nearest(word string, candidates []string) string {
	allowedSlips := min(len(word)/4+1, 3)
	best, least := "", allowedSlips+1
	for _, candidate := range candidates {
		if len(word) > len(candidate)+least {
			continue
		}
		distance := editDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Suggest words the fix for a name that is none of the valid ones.
func Suggest(word string, valid []string) string {
	if near := Nearest(word, valid); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(valid, ", ")
}

// editDistance is the Levenshtein distance, worked out one row of its table at a time.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
