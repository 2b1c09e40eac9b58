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
	opening, hasList := 0, false
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
			hasList = hasList || strings.Contains(lit.Value, ",") || strings.Contains(lit.Value, "..")
		}
	}
	if opening == 0 || !hasList {
		return []*syntax.Word{word}
	}
	if opening > mostBraces {
		b.overspend()
		return nil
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
		if err != nil || !b.spend(wordWork+opening*len(next.Parts)) {
			b.overspend()
			return nil
		}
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

// tilde replaces a leading ~ or ~name with that home folder.
func (r *reader) tilde(parts []syntax.WordPart) []syntax.WordPart {
	if len(parts) == 0 {
		return parts
	}
	lit, ok := parts[0].(*syntax.Lit)
	if !ok || !strings.HasPrefix(lit.Value, "~") {
		return parts
	}
	name, _, hasSlash := strings.Cut(lit.Value[1:], "/")
	isPlain := (&syntax.Word{Parts: parts}).Lit() != ""
	if !hasSlash && !isPlain {
		return parts // as in ~$name
	}
	home, ok := r.homeOf(name)
	if !ok {
		return parts
	}
	rest := lit.Value[1+len(name):]
	return append([]syntax.WordPart{&syntax.SglQuoted{Value: home.text}, &syntax.Lit{Value: rest}}, parts[1:]...)
}

// homeOf returns the folder that ~name stands for, if it stands for one.
func (r *reader) homeOf(name string) (Word, bool) {
	if name == "" {
		return r.value("HOME"), true
	}
	const lookUpWork = 64 << 10 // each look-up reads the user database
	if !r.spend(lookUpWork) {
		return Word{}, false
	}
	account, err := user.Lookup(name)
	if err != nil {
		return Word{}, false
	}
	return Text(account.HomeDir), true
}
