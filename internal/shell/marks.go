package shell

import "strings"

// Where a part of a word is not plain text, the word holds a mark: a Unicode noncharacter. Marks are kept
// inside the text so that they survive being passed to "eval" or "sh -c" and parsed again. Text removes
// them from what the user wrote, and they never leave this package.
const (
	unknown = "\uFDD0" // text that only running something would tell
	unset   = "\uFDD1" // a variable that neither the call nor the environment sets
	wild    = "\uFDD2" // the next character is a wildcard

	// These marks last only until an expanded word is split into fields.
	gap   = "\uFDD7" // a field ends here
	empty = "\uFDD8" // quotes around nothing, which still make a field

	// These marks are followed by a payload.
	hidden   = "\uFDD3" // a value of the environment, which counts as unknown
	revealed = "\uFDD4" // a value of the environment, which counts as known but is never shown
	fresh    = "\uFDD5" // a path made by mktemp; the payload tells one from another
	found    = "\uFDD6" // any file of a list; the payload tells which list
)

// The last sixteen noncharacters of the block are the digits in which a payload is written, so that no separator
// or quote in it is ever seen by the shell.
const (
	firstMark  = '\uFDD0'
	firstDigit = '\uFDE0'
	lastDigit  = '\uFDEF'

	markSize = len(unknown)
	markLead = "\xef\xb7" // how they all start in UTF-8
)

// indexMark returns the index of the first mark in text, or -1.
func indexMark(text string) int {
	if !strings.Contains(text, markLead) {
		return -1
	}
	return strings.IndexFunc(text, func(c rune) bool { return c >= firstMark && c <= lastDigit })
}

func hasMark(text string) bool { return indexMark(text) >= 0 }

// beforeMark returns text up to its first mark.
func beforeMark(text string) string {
	i := indexMark(text)
	if i < 0 {
		return text
	}
	return text[:i]
}

// cutDigits splits text after the digits that it starts with.
func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeftFunc(text, func(c rune) bool { return c >= firstDigit && c <= lastDigit })
	return text[:len(text)-len(rest)], rest
}

// replaceMarks replaces each mark, together with the digits of its payload.
func replaceMarks(text string, replace func(mark, digits string) string) string {
	i := indexMark(text)
	if i < 0 {
		return text
	}
	var out strings.Builder
	for ; i >= 0; i = indexMark(text) {
		digits, rest := cutDigits(text[i+markSize:])
		out.WriteString(text[:i])
		out.WriteString(replace(text[i:i+markSize], digits))
		text = rest
	}
	out.WriteString(text)
	return out.String()
}

// encode writes a payload as digits, two for each byte.
func encode(payload string) string {
	var digits []rune
	for _, b := range []byte(payload) {
		digits = append(digits, firstDigit+rune(b>>4), firstDigit+rune(b&0xF))
	}
	return string(digits)
}

func decode(text string) string {
	var payload []byte
	for digits := []rune(text); len(digits) >= 2; digits = digits[2:] {
		payload = append(payload, byte(digits[0]-firstDigit)<<4|byte(digits[1]-firstDigit))
	}
	return string(payload)
}
