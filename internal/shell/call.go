package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type function struct {
	body    *syntax.Stmt
	source  string
	running bool
}

// call follows a simple command.
func (r *reader) call(call *syntax.CallExpr, f frame) int {
	f.quote = f.written(call)
	if isTest(call) {
		r.vouchFor(call)
	}
	// The parser takes !(command) for a pattern. With extglob off, as it is by default, bash runs it.
	if len(call.Args) == 1 && strings.HasPrefix(f.quote, "!(") {
		r.inline(f.quote[1:], true, f)
		return f.after
	}
	args := r.fields(call.Args, f)
	// A variable that nothing sets leaves no word in front of the program: $SUDO rm ...
	for len(args) > 1 && args[0] == unset {
		args = args[1:]
	}
	// Assignments in front of a command last for it alone.
	var outer []change
	for _, assign := range call.Assigns {
		if name, values := assign.Name.Value, r.assigned(assign, f); len(args) == 0 {
			r.set(name, values...)
		} else {
			outer = append(outer, r.current(name))
			r.export(name, values...)
		}
	}
	proved := f.after
	if len(args) > 0 && r.funcs[args[0]] != nil {
		proved = r.invoke(r.funcs[args[0]], args[1:], f)
	} else if len(args) > 0 {
		proved = r.run(args, f)
	}
	r.restore(outer)
	return proved
}

// run follows a program with its arguments.
func (r *reader) run(args []string, f frame) int {
	if len(args) == 0 || !r.spend(wordWork) {
		return f.after
	}
	name := programName(args[0])
	if proved, ok := r.unwrap(name, args, f); ok {
		return proved
	}
	if f.after = r.emit(args, f); f.step == none {
		f.step = f.after
	}
	f.command = r.script.Commands[f.after]
	if f.wrapped = nil; r.builtin(name, args[1:], f) {
		return f.after
	}
	r.touchOperands(name, args[1:], f)
	f.print(unknown)
	// A script that the same call has written.
	if strings.Contains(args[0], "/") {
		text := r.content(args[0])
		if first, _, _ := strings.Cut(text, "\n"); text != unknown && (!strings.HasPrefix(first, "#!") || strings.Contains(first, "sh")) {
			return r.subshell(text, args[1:], false, f)
		}
	}
	return f.after
}

// emit adds a command to the script and returns its index.
func (r *reader) emit(args []string, f frame) int {
	command := &Command{
		Args: asWordList(args), Source: Word{f.quote}.String(), Dir: Word{r.dir()}, Step: len(r.script.Commands),
		After: r.script.command(f.after), Remote: f.remote,
		Background: f.background, Bounded: f.bounded, Conditional: f.conditional, wrapped: f.wrapped,
	}
	supply := func(name, text string) {
		if text == unknown {
			return
		}
		if command.inputs == nil {
			command.inputs = map[string]string{}
		}
		command.inputs[name] = text
	}
	supply("-", f.stdin)
	for _, arg := range args[1:] {
		name := arg[strings.IndexByte(arg, '=')+1:]
		if len(name) > 2 && name[0] == '-' {
			name = name[2:] // -Ffile
		}
		supply(name, r.content(name))
	}
	for _, index := range f.redirects {
		if r.script.Files[index].Command == nil {
			r.script.Files[index].Command = command
		}
	}
	r.script.Commands = append(r.script.Commands, command)
	return len(r.script.Commands) - 1
}

// define notes a function. Its commands count only where it is called.
func (r *reader) define(decl *syntax.FuncDecl, f frame) {
	if r.funcs == nil {
		r.funcs = map[string]*function{}
	}
	if decl.Name != nil {
		r.funcs[decl.Name.Value] = &function{body: decl.Body, source: f.source}
	}
}

func (r *reader) invoke(fn *function, args []string, f frame) int {
	if fn.running {
		return f.after
	}
	fn.running, f.source = true, fn.source
	outer := r.locals
	r.locals = []change{r.current(positional)}
	r.set(positional, args...)
	proved := r.statement(fn.body, f)
	r.restore(r.locals)
	fn.running, r.locals = false, outer
	return proved
}

// inline follows script text in the current shell, as eval does. A syntax error counts only when strict
// and all of the text is known: other shells have other grammars, and an unknown part may close a quote.
func (r *reader) inline(text string, strict bool, f frame) int {
	if !r.spend(parserWork + len(text)) {
		return f.after
	}
	if !known(strings.ReplaceAll(text, wild, "")) {
		strict = false
		if strings.Trim(text, marks+" \n") == "" {
			r.set(sourced, "on")
			return f.after
		}
	}
	proved, err := r.source(text, f)
	if err != nil && err.Limit {
		r.fail(err)
	} else if err != nil && strict {
		r.fail(&Error{Message: "in the script that it passes to a shell, " + err.Message})
	}
	return proved
}

// subshell follows script text in a new shell process, which sees only exported variables.
func (r *reader) subshell(text string, args []string, strict bool, f frame, options ...string) (proved int) {
	if r.on(sourced) || f.remote {
		options = append(options, sourced)
	}
	r.shell++
	r.isolated(func() {
		for _, option := range options {
			r.set(option, "on")
		}
		r.set(positional, args...)
		proved = r.inline(text, strict, f)
	})
	r.shell--
	return proved
}

// textWithArgs follows script text to which a program appends its further arguments.
func (r *reader) textWithArgs(text string, args []string, f frame) int {
	if len(args) > 0 {
		text += ` "$@"`
	}
	return r.subshell(text, args, false, f)
}

// content returns the text of a file that the call itself has written, or unknown.
func (r *reader) content(name string) string {
	if len(r.written) > 0 {
		if text, ok := r.written[resolve(r.dir(), name)]; ok {
			return text
		}
	}
	return unknown
}

func (r *reader) remember(path, text string) {
	if r.written == nil {
		r.written = map[string]string{}
	}
	r.written[path] = text
}

// print writes to a command's output, if anything in the call reads it.
func (r *reader) print(text string, f frame) {
	if f.stdout != nil {
		f.print(r.copy(text))
	}
}
