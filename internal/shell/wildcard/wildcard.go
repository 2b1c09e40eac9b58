// Package wildcard matches the patterns of bash and find: "*", "?", a class in brackets, and a backslash that takes
// the meaning from the next character. Unlike in the globs that users write, a slash is a character like any other.
package wildcard

import (
	"path"
	"strings"
)

// Pattern is a compiled pattern. A malformed one matches nothing.
type Pattern struct{ text string }

// Compile respells a pattern for path.Match.
func Compile(glob string) Pattern {
	if strings.Contains(glob, "[") {
		glob = strings.NewReplacer(
			`\\`, `\\`, `\[`, `\[`, `\-`, `\-`,
			"[!-", `[^\-`, "[^-", `[^\-`, "[!", "[^", "[-", `[\-`, "-]", `\-]`, "[]", `[\]`,
			"[:digit:]", "0-9", "[:upper:]", "A-Z", "[:lower:]", "a-z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9",
			"[:xdigit:]", "a-fA-F0-9", "[:space:]", " \t-\r", "[:blank:]", " \t", "[:punct:]", "!-.:-@[-`{-~",
		).Replace(glob)
	}
	return Pattern{withoutSlashes(glob)}
}

// Matches reports whether the pattern matches all of a text.
func (p Pattern) Matches(text string) bool {
	matched, _ := path.Match(p.text, withoutSlashes(text))
	return matched
}

// MatchesName matches a file's name as bash does: only a dot in the pattern matches the dot that starts a name.
func (p Pattern) MatchesName(name string) bool {
	isHidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(p.text, ".")
	return !isHidden && p.Matches(name)
}

func withoutSlashes(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
