package shell

import (
	"slices"
	"strings"
)

// Word is an argument, a path or other text, of which parts may be unknown. The zero Word is empty text.
//
// Compute with Literal, and show or log String: the Literal of a path may hold a value of the environment.
type Word struct{ text string }

// Text returns a word that is wholly known.
func Text(text string) Word {
	return Word{replaceMarks(text, func(_, _ string) string { return "\uFFFD" })}
}

// Unknown returns a word of which nothing is known.
func Unknown() Word { return Word{unknown} }

// Literal returns the word's text if it is certain: it has no unknown part and no wildcard.
func (w Word) Literal() (string, bool) {
	text := w.opened()
	if hasMark(text) {
		return "", false
	}
	return text, true
}

// Is reports whether the word is certainly one of the texts.
func (w Word) Is(texts ...string) bool {
	text, known := w.Literal()
	return known && slices.Contains(texts, text)
}

// String returns the word for people and patterns to read, with "…" for each unknown part
// and for each value of the environment.
func (w Word) String() string {
	return replaceMarks(w.text, func(mark, _ string) string {
		if mark == wild {
			return ""
		}
		return "…"
	})
}

// KnownPrefix returns the word up to its first unknown part.
func (w Word) KnownPrefix() string {
	return beforeMark(strings.ReplaceAll(w.opened(), wild, ""))
}

// Glob returns a word that has wildcards, and is otherwise known, as it would be written.
func (w Word) Glob() (string, bool) {
	text := w.opened()
	glob := strings.ReplaceAll(text, wild, "")
	if glob == text || hasMark(glob) {
		return "", false
	}
	return glob, true
}

// WithoutUnset returns the word as it is when the variables that nothing sets expand to nothing.
func (w Word) WithoutUnset() Word { return Word{strings.ReplaceAll(w.text, unset, "")} }

// Reveal returns the word with the values of the environment counted as known. They may be secrets, so
// match the result's Literal, and never show it. Resolve reveals every path.
func (w Word) Reveal() Word { return Word{strings.ReplaceAll(w.text, hidden, revealed)} }

// IsFresh reports a path that mktemp makes during the call, or one below it.
func (w Word) IsFresh() bool {
	text := w.opened()
	return strings.HasPrefix(text, fresh) && !strings.Contains(text+"/", "/../")
}

// Cut is strings.Cut for the known parts of a word.
func (w Word) Cut(sep string) (before, after Word, found bool) {
	before.text, after.text, found = strings.Cut(w.text, sep)
	return before, after, found
}

// Join is strings.Join for words.
func Join(words []Word, sep string) Word {
	var text strings.Builder
	for i, word := range words {
		if i > 0 {
			text.WriteString(sep)
		}
		text.WriteString(word.text)
	}
	return Word{text.String()}
}

// Strings returns the String of each word.
func Strings(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.String()
	}
	return texts
}

// opened returns the word's text with the revealed values written out. Other marks stay.
func (w Word) opened() string {
	if !strings.Contains(w.text, revealed) {
		return w.text
	}
	return replaceMarks(w.text, func(mark, digits string) string {
		if mark == revealed {
			return decode(digits)
		}
		return mark + digits
	})
}

// isKnown reports a word that has no unknown part. It may have wildcards.
func (w Word) isKnown() bool { return !hasMark(strings.ReplaceAll(w.opened(), wild, "")) }

// isOpaque reports a word that holds nothing but marks and spaces.
func (w Word) isOpaque() bool {
	return strings.TrimSpace(replaceMarks(w.text, func(_, _ string) string { return "" })) == ""
}

func (w Word) hasPrefix(prefix string) bool { return strings.HasPrefix(w.text, prefix) }

// plus appends text, which may hold marks.
func (w Word) plus(text string) Word { return Word{w.text + text} }

// wordsOf makes words of texts that may hold marks.
func wordsOf(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Word{text}
	}
	return words
}

// names is a list of programs, options or subcommands in a table. Unlike a map, it costs nothing at start-up.
type names []string

func (n names) has(name string) bool { return slices.Contains(n, name) }

// startsWithAny reports whether the first byte of text is one of the given ones.
func startsWithAny(text, bytes string) bool {
	return text != "" && strings.IndexByte(bytes, text[0]) >= 0
}

// Quote writes text as one word of a POSIX shell, in which nothing expands.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
