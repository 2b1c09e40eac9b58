package shell

import (
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pirules/internal/diag"
)

func parse(text string) (*syntax.File, *Error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil {
		return nil, syntaxError(text, err)
	}
	return file, nil
}

// parseStatements yields a script's statements one at a time, so that a long one is never in memory whole.
// It ends at a syntax error, which it stores in fault.
func parseStatements(text string, fault **Error) iter.Seq[*syntax.Stmt] {
	return func(yield func(*syntax.Stmt) bool) {
		// A here-document's body is parsed only after every statement on its line, so those must wait.
		waits := strings.Contains(text, "<<")
		var waiting []*syntax.Stmt
		parsed := 0
		for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(text)}) {
			if err != nil {
				*fault = syntaxError(text, err)
				(*fault).parsed = parsed
				continue
			}
			parsed = min(int(stmt.End().Offset()), len(text))
			if waits {
				waiting = append(waiting, stmt)
			} else if !yield(stmt) {
				return
			}
		}
		for _, stmt := range waiting {
			if !yield(stmt) {
				return
			}
		}
	}
}

// backticksBreak reports whether text would parse if its backticks were plain characters.
func backticksBreak(text string) bool {
	_, fault := parse(withoutBackticks(text))
	return fault == nil
}

func withoutBackticks(text string) string { return strings.ReplaceAll(text, "`", unknown) }

// Comments returns the text of a command line's own comments, not of quoted ones.
// Of a line that does not parse, only the comments at its very start are certain.
func Comments(line string) []string {
	file, err := parse(line)
	if err != nil {
		return leadingComments(line)
	}
	var comments []string
	descend(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			comments = append(comments, comment.Text)
		}
		return true
	})
	return comments
}

func leadingComments(line string) []string {
	var comments []string
	for text := range strings.Lines(strings.TrimSpace(line)) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(text), "#")
		if !ok {
			break
		}
		comments = append(comments, comment)
	}
	return comments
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
	message = fmt.Sprintf("line %d, column %d: %s", at.Line, at.Col, diag.Clip(message, 200))
	return &Error{Message: message}
}

// shallowReader fails once its caller's stack is too deep. The parser recurses without a limit,
// and a stack overflow cannot be recovered from; but it must keep reading to go deeper.
type shallowReader struct{ text *strings.Reader }

func (s shallowReader) Read(buffer []byte) (int, error) {
	const harmlessSize = 4 << 10 // too short to fill the stack, so not worth the look
	if s.text.Size() > harmlessSize && stackIsDeep() {
		return 0, tooDeep()
	}
	return s.text.Read(buffer)
}

func stackIsDeep() bool {
	const framesPerLevel = 40
	var caller [1]uintptr
	if runtime.Callers(MaxDepth*framesPerLevel, caller[:]) == 0 {
		return false
	}
	// The lexer also recurses, in small frames, through a run of comments. That is not nesting.
	return !strings.HasSuffix(runtime.FuncForPC(caller[0]).Name(), ".next")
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
