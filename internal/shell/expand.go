package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file turns the words of the syntax into the words that a command gets.

type quoting int

const (
	unquoted quoting = iota
	unsplit          // unquoted, but with no splitting and no wildcards, as in an assignment
	doubleQuoted
	hereDocument
)

// escapes reports whether a backslash before some text quotes its first character.
func (q quoting) escapes(text string) bool {
	switch q {
	case doubleQuoted:
		return startsWithAny(text, "$`\\\"")
	case hereDocument:
		return startsWithAny(text, "$`\\")
	}
	return text != ""
}

// unescape returns source text, less the backslashes that quote in this context.
func (q quoting) unescape(text string) string {
	var out strings.Builder
	for text != "" {
		plain, rest, hasBackslash := strings.Cut(text, `\`)
		if q == unquoted {
			plain = markWildcards(plain)
		}
		out.WriteString(plain)
		if q.escapes(rest) {
			out.WriteByte(rest[0])
			rest = rest[1:]
		} else if hasBackslash {
			out.WriteByte('\\')
		}
		text = rest
	}
	return out.String()
}

// fields expands words into a command's arguments.
func (r *reader) fields(words []*syntax.Word, f frame) []Word {
	fields := make([]Word, 0, len(words))
	for _, word := range words {
		for _, word := range braces(r.budget, word) {
			text := r.tilde(word, r.parts(word.Parts, unquoted, f))
			for field := range strings.SplitSeq(text, gap) {
				r.spend(1)
				fields = append(fields, r.arguments(field)...)
			}
		}
	}
	return fields
}

// arguments returns what a command gets for one field.
func (r *reader) arguments(field string) []Word {
	if field == "" {
		return nil
	}
	r.spend(wordWork)
	word := r.disk.settleBrackets(Word{strings.ReplaceAll(field, empty, "")})
	if r.on(dotglob) {
		return withDotFiles(word)
	}
	return []Word{word}
}

// literal expands a word into one text, as in an assignment.
func (r *reader) literal(word *syntax.Word, f frame) Word {
	if word == nil {
		return Word{}
	}
	r.spend(stepWork)
	return joinFields(r.tilde(word, r.parts(word.Parts, unsplit, f)))
}

func joinFields(text string) Word {
	return Word{strings.ReplaceAll(strings.ReplaceAll(text, empty, ""), gap, " ")}
}

// document expands the body of a here-document.
func (r *reader) document(redirect *syntax.Redirect, f frame) Word {
	if redirect.Hdoc == nil {
		return Word{}
	}
	body := Word{redirect.Hdoc.Lit()}
	r.spendCopy(len(body.text))
	delimiter := redirect.Word.Lit()
	isQuoted := delimiter == "" || strings.Contains(delimiter, `\`)
	if !isQuoted {
		body = joinFields(r.parts(redirect.Hdoc.Parts, hereDocument, f))
	}
	if redirect.Op == syntax.Hdoc {
		return body
	}
	var unindented strings.Builder
	for line := range strings.Lines(body.text) {
		unindented.WriteString(strings.TrimLeft(line, "\t"))
	}
	return Word{unindented.String()}
}

// parts expands the parts of a word into text with the marks "gap" and "empty".
func (r *reader) parts(parts []syntax.WordPart, q quoting, f frame) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			r.spend(len(part.Value))
			texts[i] = q.unescape(part.Value)
		case *syntax.SglQuoted:
			r.spend(len(part.Value))
			texts[i] = cmp.Or(singleQuoted(part), empty)
		case *syntax.DblQuoted:
			texts[i] = r.parts(part.Parts, doubleQuoted, f)
			if len(part.Parts) == 0 {
				texts[i] = empty
			}
		case *syntax.ParamExp:
			r.nested(func() { texts[i] = r.split(q, r.parameter(part, f)...) })
		case *syntax.CmdSubst:
			if part.Backquotes && q >= doubleQuoted {
				r.noteBackticks(part, parts, q, f)
			}
			texts[i] = r.split(q, Word{strings.TrimRight(r.capture(part.Stmts, f).text, "\n")})
		case *syntax.ProcSubst:
			texts[i] = r.processFile(part, f).text
		default:
			r.nested(func() { r.substitutions(part, f) })
			texts[i] = unknown
		}
		r.spend(partWork)
	}
	return strings.Join(texts, "")
}

func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	text, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
	return text
}

// split marks the fields in the result of an expansion. Each value is one field, or several if it is unquoted.
func (r *reader) split(q quoting, values ...Word) string {
	r.spendCopies(values)
	if len(values) == 0 {
		return ""
	}
	if q != unquoted {
		return empty + Join(values, gap+empty).text
	}
	const mostSeparators = 16
	separators := " \t\n"
	ifs, _ := r.own("IFS")
	if len(ifs) == 1 && len(ifs[0].text) <= mostSeparators && !hasMark(ifs[0].text) {
		separators = ifs[0].text
	}
	text := markWildcards(Join(values, gap).text)
	for _, separator := range separators {
		text = strings.ReplaceAll(text, string(separator), gap)
	}
	return text
}
