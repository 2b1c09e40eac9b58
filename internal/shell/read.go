package shell

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/project"

	"mvdan.cc/sh/v3/syntax"
)

// The limits on a command line. Chains and pipelines are not nesting.
const (
	MaxSize  = 2 << 20
	MaxDepth = 200
)

// Work is counted in bytes of expanded words. It keeps loops, functions and variables
// that multiply from making time or memory grow faster than the input.
const (
	baseWork    = 8 << 20
	workPerByte = 24
	wordWork    = 32
)

// Error says why a command line could not be read to its end.
type Error struct {
	Message string
	Limit   bool // a limit stopped the reading, not the syntax
}

func (e *Error) Error() string { return e.Message }

func tooDeep() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)}
}

// reader holds what is known at the current point of a command line.
type reader struct {
	variables
	project *project.Project
	script  *Script
	funcs   map[string]*function
	locals  []change          // what to restore when the running function returns
	traps   []func()          // what runs when the current shell ends
	jobs    []*Command        // what the current shell has put in the background with &
	written map[string]string // the text of files that the call itself writes
	depth   int
	work    int // how much is left
	err     *Error

	wrappers     Index[wrapper]
	filePrograms Index[fileProgram]
}

// frame is how a statement is run. It is passed down by value.
type frame struct {
	source     string // the script that positions refer to
	quote      string // the simple command as written
	stdin      string
	stdout     *strings.Builder // nil when nothing in the call reads it
	after      int
	step       int // the first command of the enclosing pipeline, or None
	background bool
	bounded    bool
	remote     bool // on another machine or in a container
}

func (f frame) print(text string) {
	if f.stdout != nil {
		f.stdout.WriteString(text)
	}
}

// Read returns what a command line would do in the project's working folder.
// With an error, the script holds what comes before the fault.
func Read(line string, p *project.Project) (*Script, *Error) {
	script := &Script{Proved: None}
	if len(line) > MaxSize {
		return script, &Error{Limit: true, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20)}
	}
	if !Known(line) {
		line = strings.NewReplacer(Unknown, "\uFFFD", unset, "\uFFFD", wild, "\uFFFD").Replace(line)
	}
	r := &reader{project: p, script: script, work: baseWork + workPerByte*len(line), depth: -1}
	r.variables = variables{env: p.Env, vars: map[string]variable{}}
	r.export("PWD", filepath.ToSlash(p.Dir))
	if p.Home != "" {
		r.export("HOME", filepath.ToSlash(p.Home))
	}
	r.isolated(func() {
		proved, err := r.source(line, frame{stdin: Unknown, after: None, step: None})
		if r.fail(err); r.err == nil {
			script.Proved = proved
		}
	})
	return script, r.err
}

// isolated runs visit as a shell of its own: its traps run at its end, and then its assignments are undone.
func (r *reader) isolated(visit func()) {
	traps, jobs := r.traps, r.jobs
	r.traps, r.jobs = nil, nil
	r.undoing(func() {
		visit()
		for _, trap := range r.traps {
			trap()
		}
	})
	r.traps, r.jobs = traps, jobs
}

// source follows a script one statement at a time, so that a long one is never in memory whole.
func (r *reader) source(text string, f frame) (proved int, fault *Error) {
	f.source = text
	statements := func(yield func(*syntax.Stmt) bool) {
		// A here-document's body is parsed only after every statement on its line.
		wait := strings.Contains(text, "<<")
		var queue []*syntax.Stmt
		for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(text)}) {
			switch {
			case err != nil:
				fault = syntaxError(text, err)
			case wait:
				queue = append(queue, stmt)
			case r.err == nil && !yield(stmt):
				return
			}
		}
		for _, stmt := range queue {
			if !yield(stmt) {
				return
			}
		}
	}
	proved = r.sequence(statements, f)
	return proved, fault
}

func syntaxError(text string, err error) *Error {
	if limit, ok := errors.AsType[*Error](err); ok {
		return limit
	}
	message, pos := err.Error(), syntax.Pos{}
	if parse, ok := errors.AsType[syntax.ParseError](err); ok {
		message, pos = parse.Text, parse.Pos
	} else if lang, ok := errors.AsType[syntax.LangError](err); ok {
		message, pos = lang.Feature+" is not bash syntax", lang.Pos
	}
	at := diag.At("", text, int(pos.Offset()))
	return &Error{Message: fmt.Sprintf("line %d, column %d: %s", at.Line, at.Col, diag.Clip(message, 200))}
}

// shallowReader fails once its caller's stack is too deep. The parser recurses without a limit,
// and a stack overflow cannot be recovered from; but it must keep reading to go deeper.
type shallowReader struct{ text *strings.Reader }

func (s shallowReader) Read(buffer []byte) (int, error) {
	const (
		framesPerLevel = 40
		harmlessSize   = 4 << 10 // too short to fill the stack, so not worth the look
	)
	var caller [1]uintptr
	if s.text.Size() > harmlessSize && runtime.Callers(MaxDepth*framesPerLevel, caller[:]) > 0 {
		return 0, tooDeep()
	}
	return s.text.Read(buffer)
}

// fail keeps the first error, which ends the reading.
func (r *reader) fail(err *Error) {
	if r.err == nil {
		r.err = err
	}
}

// nested runs visit one level deeper, unless the reading has ended.
func (r *reader) nested(visit func()) {
	if r.depth++; r.depth > MaxDepth {
		r.fail(tooDeep())
	}
	if r.err == nil {
		visit()
	}
	r.depth--
}

// spend counts work, and reports whether the reading may go on.
func (r *reader) spend(work int) bool {
	if r.work -= work; r.work < 0 && r.err == nil {
		r.err = &Error{Limit: true, Message: "its loops, functions or variables expand past the limit of what can be checked"}
	}
	return r.err == nil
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
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(line)}, "")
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
