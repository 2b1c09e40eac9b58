package shell

import (
	"fmt"
	"os/user"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxBraceWords is how many words of one brace expansion are followed. The rest are unknown.
const maxBraceWords = 256

type quoting int

const (
	unquoted quoting = iota
	doubleQuoted
	hereDocument
)

// splitter builds the fields that words expand to.
type splitter struct {
	fields  []string
	current strings.Builder
	started bool
	whole   bool // no splitting and no wildcards, as in an assignment
}

func (s *splitter) add(text string) {
	s.current.WriteString(text)
	s.started = true
}

func (s *splitter) addBare(text string) {
	if !s.whole && strings.ContainsAny(text, "*?") {
		for _, wildcard := range []string{"*", "?"} {
			text = strings.ReplaceAll(strings.ReplaceAll(text, wild+wildcard, wildcard), wildcard, wild+wildcard)
		}
	}
	if text != "" {
		s.add(text)
	}
}

func (s *splitter) end() {
	if s.started {
		s.fields = append(s.fields, s.current.String())
	}
	s.current.Reset()
	s.started = false
}

// fields expands words into a command's arguments.
func (r *reader) fields(words []*syntax.Word, f frame) []string {
	s := splitter{fields: make([]string, 0, len(words))}
	for _, word := range words {
		for _, word := range r.braces(word) {
			r.parts(&s, r.tilde(word.Parts), unquoted, f)
			s.end()
		}
	}
	r.spend(wordWork * len(s.fields))
	return s.fields
}

// literal expands a word into one string, as in an assignment.
func (r *reader) literal(word *syntax.Word, f frame) string {
	if word == nil {
		return ""
	}
	s := splitter{whole: true}
	r.parts(&s, r.tilde(word.Parts), unquoted, f)
	return s.current.String()
}

// document expands the body of a here-document.
func (r *reader) document(redirect *syntax.Redirect, f frame) string {
	if redirect.Hdoc == nil {
		return ""
	}
	s := splitter{whole: true}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		r.spend(len(redirect.Hdoc.Lit()))
		s.add(redirect.Hdoc.Lit())
	} else {
		r.parts(&s, redirect.Hdoc.Parts, hereDocument, f)
	}
	if redirect.Op == syntax.Hdoc {
		return s.current.String()
	}
	var text strings.Builder
	for line := range strings.Lines(s.current.String()) {
		text.WriteString(strings.TrimLeft(line, "\t"))
	}
	return text.String()
}

func (r *reader) braces(word *syntax.Word) []*syntax.Word {
	opening := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	if opening == 0 || opening > 16 || r.work < baseWork/2 {
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: word.Parts}
	syntax.SplitBraces(split)
	var words []*syntax.Word
	for next, err := range expand.BracesSeq(&expand.Config{}, split) {
		if err != nil || len(words) == maxBraceWords {
			return append(words, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: unknown}}})
		}
		words = append(words, next)
	}
	return words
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
	name, rest, slash := strings.Cut(lit.Value[1:], "/")
	if slash {
		rest = "/" + rest
	} else if len(parts) > 1 {
		if next, ok := parts[1].(*syntax.Lit); !ok || next.Value != "" && next.Value[0] != '/' {
			return parts
		}
	}
	home := unknown
	switch name {
	case "":
		home = r.value("HOME")
	case "+":
		home = r.dir()
	case "-":
	default:
		if home = r.homeOf(name); home == "" {
			return parts
		}
	}
	return append([]syntax.WordPart{&syntax.SglQuoted{Value: home}, &syntax.Lit{Value: rest}}, parts[1:]...)
}

// homeOf looks up a few users' home folders. Each look-up reads the user database.
func (r *reader) homeOf(name string) string {
	if _, known := r.homes[name]; !known && len(r.homes) < 16 {
		if r.homes == nil {
			r.homes = map[string]string{}
		}
		r.homes[name] = ""
		if account, err := user.Lookup(name); err == nil {
			r.homes[name] = account.HomeDir
		}
	}
	return r.homes[name]
}

func (r *reader) parts(s *splitter, parts []syntax.WordPart, q quoting, f frame) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if r.spend(len(part.Value)) {
				addLiteral(s, part.Value, q)
			}
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _ = expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
			}
			if r.spend(len(text)) {
				s.add(text)
			}
		case *syntax.DblQuoted:
			s.started = s.started || len(part.Parts) == 0
			r.parts(s, part.Parts, doubleQuoted, f)
		case *syntax.ParamExp:
			r.nested(func() { r.addValues(s, r.parameter(part, f), q) })
		case *syntax.CmdSubst:
			r.addValues(s, []string{strings.TrimRight(r.output(part.Stmts, f), "\n")}, q)
		case *syntax.ProcSubst:
			text := r.output(part.Stmts, f)
			name := fmt.Sprint("/dev/fd/", 63+len(r.written))
			r.remember(name, text)
			s.add(name)
		default:
			r.nested(func() { r.substitutions(part, f) })
			s.add(unknown)
		}
	}
}

// addLiteral adds source text, less the backslashes that quote in this context.
func addLiteral(s *splitter, text string, q quoting) {
	escapable := [...]string{doubleQuoted: "$`\\\"", hereDocument: "$`\\"}[q]
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		if q == unquoted {
			s.addBare(plain)
		} else {
			s.add(plain)
		}
		switch {
		case !escaped:
		case rest != "" && (q == unquoted || strings.Contains(escapable, rest[:1])):
			s.add(rest[:1])
			rest = rest[1:]
		default:
			s.add(`\`)
		}
		text = rest
	}
}

// addValues adds the result of an expansion, which is split into fields unless it is quoted.
func (r *reader) addValues(s *splitter, values []string, q quoting) {
	separators := " \t\n"
	if ifs, ok := r.own("IFS"); ok && len(ifs) == 1 {
		separators = ifs[0]
	}
	for i, value := range values {
		if value = r.copy(value); !r.spend(1) {
			return
		}
		if i > 0 && s.whole {
			s.add(" ")
		} else if i > 0 {
			s.end()
		}
		if q != unquoted || s.whole {
			s.add(value)
			continue
		}
		for cut := strings.IndexAny(value, separators); cut >= 0; cut = strings.IndexAny(value, separators) {
			s.addBare(value[:cut])
			s.end()
			value = value[cut+1:]
		}
		s.addBare(value)
	}
}

// output follows the statements of a substitution and returns what they print.
func (r *reader) output(stmts []*syntax.Stmt, f frame) string {
	f.stdout, f.redirects = new(strings.Builder), nil
	r.isolated(func() { r.block(stmts, f) })
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) > 0 {
		return r.content(stmts[0].Redirs[0].Word.Lit()) // $(<file)
	}
	return f.stdout.String()
}
