package shell

import (
	"os/user"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file holds the two expansions that come before all others: braces and the tilde.

// braces returns the words that a{b,c} and {1..3} stand for.
func braces(b *budget, word *syntax.Word) []*syntax.Word {
	const mostBraces = 64 // splitting them is not linear
	opening := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	if opening == 0 {
		return []*syntax.Word{word}
	}
	if opening > mostBraces {
		b.fail(tooMuch())
	}
	split := &syntax.Word{Parts: word.Parts}
	syntax.SplitBraces(split)
	for i, part := range split.Parts {
		if isLongRange(part) {
			split.Parts[i] = &syntax.Lit{Value: "[0-9]*"}
		}
	}
	var words []*syntax.Word
	for next, err := range expand.BracesSeq(&expand.Config{}, split) {
		if err != nil {
			b.fail(tooMuch())
		}
		b.spend(wordWork + opening*len(next.Parts))
		words = append(words, next)
	}
	return words
}

// isLongRange reports a range such as {1..10000}, for whose numbers one wildcard can stand.
func isLongRange(part syntax.WordPart) bool {
	const longest = 256
	brace, ok := part.(*syntax.BraceExp)
	if !ok || !brace.Sequence {
		return false
	}
	first, firstErr := strconv.ParseUint(brace.Elems[0].Lit(), 10, 64)
	last, lastErr := strconv.ParseUint(brace.Elems[1].Lit(), 10, 64)
	return firstErr == nil && lastErr == nil && max(first, last)-min(first, last) > longest
}

// tilde replaces a leading ~ or ~name with that home folder, in the text that a word has expanded to.
func (r *reader) tilde(word *syntax.Word, text string) string {
	if !strings.HasPrefix(text, "~") {
		return text
	}
	if first, ok := word.Parts[0].(*syntax.Lit); !ok || !strings.HasPrefix(first.Value, "~") {
		return text // it is quoted, or is a variable's value
	}
	name, _, _ := strings.Cut(text[1:], "/")
	rest := text[1+len(name):]
	if name == "" {
		return r.value("HOME").text + rest
	}
	const lookUpWork = 64 << 10 // each look-up reads the user database
	r.spend(lookUpWork)
	account, err := user.Lookup(name)
	if err != nil {
		return text
	}
	return Text(account.HomeDir).text + rest
}
