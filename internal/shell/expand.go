package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file turns the words of the syntax into the words that a command gets.

type quoting int

const (
	unquoted quoting = iota
	doubleQuoted
	hereDocument
)

// escapes reports whether a backslash quotes a character in this context.
func (q quoting) escapes(c byte) bool {
	switch q {
	case doubleQuoted:
		return strings.IndexByte("$`\\\"", c) >= 0
	case hereDocument:
		return strings.IndexByte("$`\\", c) >= 0
	}
	return true
}

// splitter builds the fields that words expand to.
type splitter struct {
	fields  []Word
	current strings.Builder
	started bool // the current field exists, even if it is empty
	whole   bool // no splitting and no wildcards, as in an assignment
}

func (s *splitter) addQuoted(text string) {
	s.current.WriteString(text)
	s.started = true
}

func (s *splitter) addUnquoted(text string) {
	if text == "" {
		return
	}
	if !s.whole {
		text = markWildcards(text)
	}
	s.addQuoted(text)
}

// addSource adds source text, less the backslashes that quote in this context.
func (s *splitter) addSource(text string, q quoting) {
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		if q == unquoted {
			s.addUnquoted(plain)
		} else {
			s.addQuoted(plain)
		}
		switch {
		case !escaped:
		case rest != "" && q.escapes(rest[0]):
			s.addQuoted(rest[:1])
			rest = rest[1:]
		default:
			s.addQuoted(`\`)
		}
		text = rest
	}
}

func (s *splitter) endField() {
	if s.started {
		s.fields = append(s.fields, s.word())
	}
	s.current.Reset()
	s.started = false
}

func (s *splitter) word() Word { return Word{s.current.String()} }

// fields expands words into a command's arguments.
func (r *reader) fields(words []*syntax.Word, f frame) []Word {
	s := splitter{fields: make([]Word, 0, len(words))}
	for _, word := range words {
		for _, word := range braces(r.budget, word) {
			r.parts(&s, r.tilde(word.Parts), unquoted, f)
			s.endField()
		}
	}
	r.spend(wordWork * len(s.fields))
	for i, field := range s.fields {
		s.fields[i] = r.disk.settleBrackets(field)
	}
	if !r.on(dotglob) {
		return s.fields
	}
	var all []Word
	for _, field := range s.fields {
		all = append(all, withDotFiles(field)...)
	}
	return all
}

// literal expands a word into one text, as in an assignment.
func (r *reader) literal(word *syntax.Word, f frame) Word {
	if word == nil || !r.spend(stepWork) {
		return Word{}
	}
	s := splitter{whole: true}
	r.parts(&s, r.tilde(word.Parts), unquoted, f)
	return s.word()
}

// document expands the body of a here-document.
func (r *reader) document(redirect *syntax.Redirect, f frame) Word {
	if redirect.Hdoc == nil {
		return Word{}
	}
	s := splitter{whole: true}
	delimiter := redirect.Word.Lit()
	isQuoted := delimiter == "" || strings.Contains(delimiter, `\`)
	if isQuoted {
		s.addQuoted(redirect.Hdoc.Lit())
		r.spendCopy(s.current.Len())
	} else {
		r.parts(&s, redirect.Hdoc.Parts, hereDocument, f)
	}
	if redirect.Op == syntax.Hdoc {
		return s.word()
	}
	r.spend(s.current.Len())
	var unindented strings.Builder
	for line := range strings.Lines(s.word().text) {
		unindented.WriteString(strings.TrimLeft(line, "\t"))
	}
	return Word{unindented.String()}
}

func (r *reader) parts(s *splitter, parts []syntax.WordPart, q quoting, f frame) {
	for _, part := range parts {
		if !r.spend(partWork) {
			return
		}
		switch part := part.(type) {
		case *syntax.Lit:
			if r.spend(len(part.Value)) {
				s.addSource(part.Value, q)
			}
		case *syntax.SglQuoted:
			if r.spend(len(part.Value)) {
				s.addQuoted(singleQuoted(part))
			}
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				s.addQuoted("")
			}
			r.parts(s, part.Parts, doubleQuoted, f)
		case *syntax.ParamExp:
			r.nested(func() { r.addValues(s, r.parameter(part, f), q) })
		case *syntax.CmdSubst:
			if part.Backquotes && q != unquoted {
				r.noteBackticks(part, parts, q, f)
			}
			text := strings.TrimRight(r.capture(part.Stmts, f).text, "\n")
			r.addValues(s, []Word{{text}}, q)
		case *syntax.ProcSubst:
			s.addQuoted(r.processFile(part, f).text)
		default:
			r.nested(func() { r.substitutions(part, f) })
			s.addQuoted(unknown)
		}
	}
}

func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	text, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
	return text
}

// addValues adds the result of an expansion, which is split into fields unless it is quoted.
func (r *reader) addValues(s *splitter, values []Word, q quoting) {
	for i, value := range values {
		if !r.spend(1) || !r.spendCopy(len(value.text)) {
			return
		}
		if i > 0 && s.whole {
			s.addQuoted(" ")
		} else if i > 0 {
			s.endField()
		}
		if q != unquoted || s.whole {
			s.addQuoted(value.text)
		} else {
			r.addSplit(s, value.text)
		}
	}
}

// addSplit adds unquoted text, and starts a field at each separator in it.
func (r *reader) addSplit(s *splitter, text string) {
	const mostSeparators = 16
	separators := " \t\n"
	ifs, _ := r.own("IFS")
	if len(ifs) == 1 && len(ifs[0].text) <= mostSeparators && !hasMark(ifs[0].text) {
		separators = ifs[0].text
	}
	for r.spend(1) {
		cut := strings.IndexAny(text, separators)
		if cut < 0 {
			s.addUnquoted(text)
			return
		}
		s.addUnquoted(text[:cut])
		s.endField()
		text = text[cut+1:]
	}
}
