package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// capture follows the statements of a substitution, and returns what they print.
func (r *reader) capture(stmts []*syntax.Stmt, f frame) Word {
	inner := f.writingTo(Output{Kind: Captured})
	inner.input, inner.tested = nil, false
	r.aside(func() { r.isolated(func() { r.block(stmts, inner) }) })
	r.places = append(r.places, &inner.output.To)

	onlyRedirects := len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) > 0
	if onlyRedirects {
		return r.disk.content(Word{stmts[0].Redirs[0].Word.Lit()}) // $(<file)
	}
	return inner.printed()
}

// aside runs visit apart from the statement around it: its commands take none of that statement's places, and it
// leaves none for that statement's command.
func (r *reader) aside(visit func()) {
	places := r.places
	r.places = nil
	visit()
	r.places = places
}

// processFile follows <(...) or >(...), and returns the name of the file that it stands for.
func (r *reader) processFile(part *syntax.ProcSubst, f frame) Word {
	text := Unknown()
	if part.Op == syntax.CmdIn {
		text = r.capture(part.Stmts, f)
	} else {
		r.aside(func() { r.isolated(r.branch(part.Stmts, f.readingFrom(Unknown()))) })
	}
	const firstDescriptor = 63
	name := Word{fmt.Sprint("/dev/fd/", firstDescriptor+len(r.disk.texts))}
	r.disk.noteText(&File{Path: name, Text: text})
	return name
}

// noteBackticks adds a substitution to Script.Backticks. quoted is the quoted text that it is a part of.
func (r *reader) noteBackticks(part *syntax.CmdSubst, quoted []syntax.WordPart, q quoting, f frame) {
	const context = 200
	before := f.between(quoted[0].Pos(), part.Pos())
	before = before[max(len(before)-context, 0):]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after := f.between(part.End(), quoted[len(quoted)-1].End())
	after, _, _ = strings.Cut(after[:min(len(after), context)], "\n")

	backtick := &Backtick{
		Text:       strings.Trim(Word{f.written(part)}.String(), "`"),
		InDocument: q == hereDocument,
		Before:     strings.ToValidUTF8(Word{before}.String(), ""),
		After:      strings.ToValidUTF8(Word{after}.String(), ""),
	}
	r.spend(wordWork + len(backtick.Text))
	r.backticks = append(r.backticks, backtick)
	r.places = append(r.places, &backtick.Command)
}

// substitutions follows the commands inside a test or an arithmetic expression.
// A variable that such an expression assigns becomes unknown.
func (r *reader) substitutions(expr syntax.Node, f frame) {
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			r.literal(node, f)
			return false
		case *syntax.BinaryArithm:
			target, isWord := node.X.(*syntax.Word)
			if node.Op == syntax.Assgn && isWord && syntax.ValidName(target.Lit()) {
				r.set(target.Lit(), Unknown())
			}
		}
		r.spend(1)
		return true
	}
	if visit(expr) {
		descend(expr, visit)
	}
}
