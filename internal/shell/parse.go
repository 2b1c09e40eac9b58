package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pirules/internal/diag"
)

func parse(text string, options ...syntax.ParserOption) (*syntax.File, *Error) {
	file, err := syntax.NewParser(options...).Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil {
		return nil, syntaxError(text, err)
	}
	return file, nil
}

// respell rewrites what bash accepts and the parser does not, into bash that means the same.
// It reports false when that does not make the text parse.
func respell(text string) (string, bool) {
	const attempts, longest = 8, 64 << 10
	_, fault := parse(text)
	for attempt := 0; fault != nil && !fault.Limit && attempt < attempts && len(text) <= longest; attempt++ {
		at := fault.offset
		for _, candidate := range respellings(text, at) {
			if _, next := parse(candidate); next == nil || next.offset > at+2 {
				text, fault = candidate, next
				break
			}
		}
	}
	return text, fault == nil
}

func respellings(text string, fault int) (candidates []string) {
	before := text[:min(fault+3, len(text))]
	// ((a; b) | c) starts with two subshells, not with arithmetic.
	if i := strings.LastIndex(before, "(("); i >= 0 {
		candidates = append(candidates, text[:i+1]+" "+text[i+1:])
	}
	// The key in map[src/a.ts]=1 is text, not arithmetic.
	if i := strings.LastIndex(before, "["); i >= 0 {
		if key, rest, closed := strings.Cut(text[i+1:], "]"); closed && !strings.ContainsAny(key, " \n\"'") {
			candidates = append(candidates, text[:i+1]+`"`+key+`"]`+rest)
		}
	}
	// A here-document's last line may close the substitution around it: EOF)
	if header, ok := strings.CutPrefix(text[min(fault, len(text)):], "<<"); ok {
		header, _, _ = strings.Cut(header, "\n")
		end := "\n" + strings.Trim(header, `-'" `)
		candidates = append(candidates, text[:fault]+strings.Replace(text[fault:], end+")", end+"\n)", 1))
	}
	return candidates
}

// pieces cuts text that does not parse into what may be simple commands.
func pieces(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) })
	for i := range all {
		for {
			word, rest, _ := strings.Cut(strings.TrimSpace(all[i]), " ")
			if !Listed("if then elif else while until do {", word) {
				break
			}
			all[i] = rest
		}
	}
	return all
}

func syntaxError(text string, err error) *Error {
	if limit, ok := errors.AsType[*Error](err); ok {
		return limit
	}
	message, pos := err.Error(), syntax.Pos{}
	if wrong, ok := errors.AsType[syntax.ParseError](err); ok {
		message, pos = wrong.Text, wrong.Pos
	} else if lang, ok := errors.AsType[syntax.LangError](err); ok {
		message, pos = lang.Feature+" is not bash syntax", lang.Pos
	}
	at := diag.At("", text, int(pos.Offset()))
	return &Error{offset: int(pos.Offset()), Message: fmt.Sprintf("line %d, column %d: %s", at.Line, at.Col, diag.Clip(message, 200))}
}

// shallowReader fails once its caller's stack is too deep. The parser recurses without a limit,
// and a stack overflow cannot be recovered from; but it must keep reading to go deeper.
type shallowReader struct{ text *strings.Reader }

func (s shallowReader) Read(buffer []byte) (int, error) {
	const (
		framesPerLevel = 40
		harmlessSize   = 4 << 10 // too short to fill the stack, so not worth the look
	)
	// The lexer also recurses, in small frames, through a run of comments. That is not nesting.
	var caller [1]uintptr
	if s.text.Size() > harmlessSize && runtime.Callers(MaxDepth*framesPerLevel, caller[:]) > 0 &&
		!strings.HasSuffix(runtime.FuncForPC(caller[0]).Name(), ".next") {
		return 0, tooDeep()
	}
	return s.text.Read(buffer)
}

// descend calls visit on the nodes under root, and goes on below each for which it returns true.
// Unlike syntax.Walk it does not recurse, since a long chain is as deep as it is long.
func descend(root syntax.Node, visit func(syntax.Node) bool) {
	for queue := []syntax.Node{root}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		syntax.Walk(parent, func(node syntax.Node) bool {
			if node != nil && node != parent && visit(node) {
				queue = append(queue, node)
			}
			return node == parent
		})
	}
}

// Comments returns the text of a command line's own comments, not of quoted ones.
// Of a line that does not parse, only the comments at its very start are certain.
func Comments(line string) (comments []string) {
	file, err := parse(line, syntax.KeepComments(true))
	if err != nil {
		respelt, _ := respell(line)
		file, err = parse(respelt, syntax.KeepComments(true))
	}
	if err != nil {
		for text := range strings.Lines(strings.TrimSpace(line)) {
			comment, ok := strings.CutPrefix(strings.TrimSpace(text), "#")
			if !ok {
				break
			}
			comments = append(comments, comment)
		}
		return comments
	}
	descend(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			comments = append(comments, comment.Text)
		}
		return true
	})
	return comments
}
