package shell

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pirules/internal/project"
)

// The limits on a command line. Chains and pipelines are not nesting.
const (
	MaxSize  = 2 << 20
	MaxDepth = 200
)

// Error says why a command line could not be read to its end.
type Error struct {
	Message string
	Limit   bool // a limit stopped the reading, not the syntax
	offset  int  // where the fault is
	parsed  int  // where the last whole statement before it ends
}

func (e *Error) Error() string { return e.Message }

func tooDeep() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)}
}

// reader holds what is known at the current point of a command line.
type reader struct {
	variables
	script  *Script
	funcs   map[string]*function
	locals  []change          // what to restore when the running function returns
	vouched []change          // see vouchFor
	traps   []func()          // what runs when the current shell ends
	jobs    []*Command        // what the current shell has put in the background with &
	written map[string]string // the text of files that the call itself writes, and with a final slash its new folders
	depth   int
	work    int // how much is left
	copied  int
	homes   map[string]string // by user name; "" for no such user
	err     *Error

	wrappers     Index[wrapper]
	filePrograms Index[fileProgram]
}

// frame is how a statement is run. It is passed down by value.
type frame struct {
	source      string     // the script that positions refer to
	quote       string     // the simple command as written
	wrapped     [][]string // the arguments of the nearest wrappers whose operands are this command
	stdin       string
	stdout      *strings.Builder // nil when nothing in the call reads it
	command     *Command         // the one whose operands are being followed
	redirects   []int            // the files that the enclosing redirections name
	after       int
	step        int // the first command of the enclosing pipeline, or none
	background  bool
	conditional bool
	bounded     bool
	remote      bool // on another machine or in a container
}

// written returns a node's source text.
func (f frame) written(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(f.source))
	return f.source[min(int(node.Pos().Offset()), end):end]
}

func (f frame) print(text string) {
	if f.stdout != nil {
		f.stdout.WriteString(text)
	}
}

// Read returns what a command line would do in the project's working folder.
// With a syntax error, the script holds as much as can be made out.
func Read(line string, p *project.Project) (*Script, *Error) {
	if len(line) > MaxSize {
		return &Script{}, &Error{Limit: true, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20)}
	}
	line = Text(line).text
	script, fault := read(p, line)
	if fault == nil || fault.Limit {
		return script, fault
	}
	if respelt, ok := respell(line); ok {
		return read(p, respelt)
	}
	// The refusal of an unparsed command can be overridden, and the other guards must then still see something.
	salvaged, worse := read(p, append([]string{line}, pieces(line[fault.parsed:])...)...)
	if salvaged.proved = nil; worse != nil && worse.Limit {
		fault = worse
	}
	return salvaged, fault
}

// read follows texts one after another in one shell, and returns the first fault.
func read(p *project.Project, texts ...string) (script *Script, fault *Error) {
	r := &reader{script: &Script{}, work: baseWork, depth: -1}
	r.variables = variables{env: p.Env, vars: map[string]variable{}}
	r.export("PWD", filepath.ToSlash(p.Dir))
	if p.Home != "" {
		r.export("HOME", filepath.ToSlash(p.Home))
	}
	r.isolated(func() {
		for _, text := range texts {
			if !r.spend(parserWork - workPerByte*len(text)) {
				break
			}
			proved, err := r.source(text, frame{stdin: unknown, after: none, step: none})
			if fault = cmp.Or(fault, err); fault == nil {
				r.script.proved = r.script.command(proved)
			}
		}
	})
	return r.script, cmp.Or(r.err, fault)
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
		parsed := 0
		for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(text)}) {
			if err != nil {
				fault = syntaxError(text, err)
				fault.parsed = parsed
				continue
			}
			if parsed = min(int(stmt.End().Offset()), len(text)); wait {
				queue = append(queue, stmt)
			} else if r.err == nil && !yield(stmt) {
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
