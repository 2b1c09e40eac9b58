package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"pirules/internal/diag"
)

// The limits on one glob. Within them, matching takes no noticeable time.
const (
	maxGlobLength   = 1024
	maxAlternatives = 256
)

// Glob is one entry of a rule's scope.
type Glob struct {
	Word
	excludes bool
	patterns []string // for doublestar, without braces
}

// Globs is a rule's scope.
type Globs []Glob

// match reports whether a path is in scope, and the glob that decided so. The last glob that matches decides,
// except that exclusions at the head of the list, having nothing before them to cut from, cut from all.
func (globs Globs) match(file string) (decided *Glob, covered bool) {
	head := 0
	for ; head < len(globs) && globs[head].excludes; head++ {
		if globs[head].matches(file) {
			return &globs[head], false
		}
	}
	for i := len(globs) - 1; i >= head; i-- {
		if globs[i].matches(file) {
			return &globs[i], !globs[i].excludes
		}
	}
	return nil, head == len(globs)
}

// composed gives accented letters one spelling. macOS may store a name in the other.
func composed(text string) string { return norm.NFC.String(text) }

func (g *Glob) matches(file string) bool {
	file = composed(file)
	return slices.ContainsFunc(g.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}

func compileGlob(word Word) (Glob, *diag.Diagnostic) {
	text, excludes := strings.CutPrefix(word.Text, "!")
	glob := Glob{Word: word, excludes: excludes}
	problem, fix := unsupported(word.Text, text)
	if problem == "" {
		var err error
		if glob.patterns, err = patterns(composed(strings.TrimSpace(text))); err != nil {
			problem, fix = err.Error(), "balance its brackets and braces, or write it as several simple globs"
		}
	}
	if problem != "" {
		return glob, word.Errorf("glob", "the glob `%s` %s", diag.Clip(word.Text, 80), problem).Fixf("%s", fix)
	}
	return glob, nil
}

// unsupported names syntax that doublestar would take literally, and so never match.
func unsupported(written, text string) (problem, fix string) {
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(written, part) })
	}
	switch {
	case len(text) > maxGlobLength:
		return fmt.Sprintf("is longer than the limit of %d bytes", maxGlobLength), "split it into several globs"
	case strings.TrimSpace(text) == "":
		return "is empty", `write the exclusion in quotes, as "!dist/**"`
	case strings.ContainsRune(text, unicode.ReplacementChar):
		return "has a character that is not valid UTF-8", "save the file as UTF-8"
	case strings.ContainsAny(text, "\"“”`") || text[0] == '\'':
		return "has a stray quote", "put each glob in one pair of straight quotes"
	case holds("|", "+(", "?(", "/*(", ".*(", "@(", "!(", "[[:", "${") || text[0] == '^' || strings.HasSuffix(text, "$") && holds(".") ||
		strings.Count(text, "(") != strings.Count(text, ")"):
		return "uses extglob, POSIX class, regular expression or variable syntax, which is not supported",
			"use braces, as in *.{ts,tsx}, and a separate !glob to exclude"
	case holds("/../") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") || len(text) > 2 && text[1] == ':':
		return "points outside the folder that the rule governs", "write it relative to that folder, as in src/**"
	}
	if holds(";") || holds(" ") && runTogether(text) {
		return "looks like several globs", "put a comma between them"
	}
	for _, escaped := range strings.Split(text, `\`)[1:] {
		if strings.IndexAny(escaped, "[](){}!, ") != 0 {
			return "has a backslash", "separate folders with /"
		}
	}
	return "", ""
}

// runTogether reports a space after what ends a glob: a slash, ** or an extension. Any other is part of a name.
func runTogether(text string) bool {
	words := strings.Split(strings.NewReplacer(" ,", ",", " }", "}").Replace(text), " ")
	return slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
		isEnd := strings.HasSuffix(word, "/") || strings.HasSuffix(word, "**") || strings.IndexFunc(path.Ext(word), unicode.IsLetter) == 1
		return isEnd && !strings.ContainsAny(word, "{,") || strings.HasSuffix(word, "}") && strings.Contains(word, "*")
	})
}
