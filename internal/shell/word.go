package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Where a part of a word cannot be known, its text holds a mark: a Unicode noncharacter,
// which survives being passed on to "eval" or "sh -c" and read again.
const (
	unknown = "\uFDD0" // text that only running something would tell
	unset   = "\uFDD1" // a variable that neither the call nor the environment sets
	wild    = "\uFDD2" // precedes a wildcard that the shell will expand

	marks = unknown + unset + wild
)

// Word is an argument, a path or other text, of which parts may be unknown. The zero Word is empty text.
type Word struct{ text string }

// Text returns a word that is wholly known.
func Text(text string) Word {
	if !known(text) {
		text = strings.NewReplacer(unknown, "\uFFFD", unset, "\uFFFD", wild, "\uFFFD").Replace(text)
	}
	return Word{text}
}

// Unknown returns a word of which nothing is known.
func Unknown() Word { return Word{unknown} }

// Literal returns the word's text if it is certain: it has no unknown part and no wildcard.
func (w Word) Literal() (string, bool) {
	if !known(w.text) {
		return "", false
	}
	return w.text, true
}

// Is reports whether the word is certainly one of the texts.
func (w Word) Is(texts ...string) bool { return slices.Contains(texts, w.text) && known(w.text) }

// String returns the word for people and patterns to read, with "…" for each unknown part.
func (w Word) String() string {
	if known(w.text) {
		return w.text
	}
	return strings.NewReplacer(wild, "", unknown, "…", unset, "…").Replace(w.text)
}

// KnownPrefix returns the word up to its first unknown part.
func (w Word) KnownPrefix() string {
	text := strings.ReplaceAll(w.text, wild, "")
	if i := strings.IndexAny(text, marks); i >= 0 {
		return text[:i]
	}
	return text
}

// Glob returns a word that has wildcards, and is otherwise known, as a glob.
func (w Word) Glob() (string, bool) {
	glob := strings.ReplaceAll(w.text, wild, "")
	if glob == w.text || !known(glob) {
		return "", false
	}
	return glob, true
}

// WithoutUnset returns the word as it is when the variables that nothing sets expand to nothing.
func (w Word) WithoutUnset() Word { return Word{strings.ReplaceAll(w.text, unset, "")} }

// Cut is strings.Cut for the known parts of a word.
func (w Word) Cut(sep string) (before, after Word, found bool) {
	before.text, after.text, found = strings.Cut(w.text, sep)
	return before, after, found
}

// Join is strings.Join for words.
func Join(words []Word, sep string) Word { return Word{strings.Join(asTextList(words), sep)} }

// Strings returns the String of each word.
func Strings(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.String()
	}
	return texts
}

// Resolve returns the clean path of a word in dir, with slashes. It is known only if both are, or the word is absolute.
func Resolve(dir, word Word) Word { return Word{resolve(dir.text, word.text)} }

func resolve(dir, word string) string {
	word = filepath.ToSlash(word)
	if !path.IsAbs(word) && filepath.VolumeName(word) == "" {
		word = dir + "/" + word
	}
	if !known(strings.ReplaceAll(word, wild, "")) {
		// Cleaning would let ".." swallow the unknown part.
		return word
	}
	return path.Clean(word)
}

func known(text string) bool {
	return !strings.Contains(text, unknown[:2]) || !strings.ContainsAny(text, marks)
}

func asWordList(texts []string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Word{text}
	}
	return words
}

func asTextList(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.text
	}
	return texts
}
