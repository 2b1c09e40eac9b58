package shell

import "mvdan.cc/sh/v3/syntax"

// This file follows shell text that a command runs: a function, an "eval", or the script of a new shell.

type function struct {
	body    *syntax.Stmt
	source  string
	running bool
}

// define notes a function. Its commands count only where it is called.
func (r *reader) define(decl *syntax.FuncDecl, f frame) {
	if decl.Name != nil {
		r.funcs[decl.Name.Value] = &function{body: decl.Body, source: f.source}
	}
}

// invoke follows a call of a function. A call from inside itself adds nothing new.
func (r *reader) invoke(fn *function, args []Word, f frame) *Command {
	if fn.running {
		return f.after
	}
	outerLocals := r.locals
	fn.running = true
	r.locals = scope{positional: r.vars[positional]}
	r.set(positional, args...)

	f.source = fn.source
	proved := r.statement(fn.body, f)

	r.restore(r.locals)
	r.locals = outerLocals
	fn.running = false
	return proved
}

// grammar says whether a syntax error in some text is an error of the whole line.
type grammar int

const (
	lenient grammar = iota // another shell, with another grammar, may be the one to run it
	strict
)

// inline follows script text in the current shell, as eval does.
func (r *reader) inline(script Word, g grammar, f frame) *Command {
	r.spend(parserWork + len(script.text))
	if !script.isKnown() {
		g = lenient // an unknown part may close a quote
		if script.isOpaque() {
			r.turn(sourced, true)
			return f.after
		}
	}
	proved, err := r.source(script.text, f)
	switch {
	case err == nil:
	case err.Limit:
		r.fail(err)
	case g == strict:
		message := "in the script that it passes to a shell, " + err.Message
		r.fail(&Error{Message: message, Backticks: backticksBreak(script.text)})
	}
	return proved
}

// subshell follows script text in a new shell process, which sees only exported variables.
func (r *reader) subshell(script Word, args []Word, g grammar, f frame, options ...string) (proved *Command) {
	if r.on(sourced) {
		options = append(options, sourced)
	}
	f.tested = false
	r.shell++
	r.isolated(func() {
		for _, option := range options {
			r.turn(option, true)
		}
		r.set(positional, args...)
		proved = r.inline(script, g, f)
	})
	r.shell--
	return proved
}

// scriptWithArgs follows script text to which a program appends its further arguments.
func (r *reader) scriptWithArgs(script Word, args []Word, f frame) *Command {
	if len(args) > 0 {
		script = script.plus(` "$@"`)
	}
	return r.subshell(script, args, lenient, f)
}

// followShell follows "sh -c text", "sh script" and "sh < script".
func (r *reader) followShell(args []Word, f frame) *Command {
	given, operands := shellOptions(args[1:])
	if given["-n"] || given["--version"] || given["--help"] {
		return f.after
	}
	var options []string
	for _, option := range []string{errexit, nounset, pipefail} {
		if given[option] {
			options = append(options, option)
		}
	}
	if given["-l"] || given["--login"] || given["-i"] {
		options = append(options, sourced) // it reads the user's profile
	}

	script := f.stdin
	switch {
	case given["-c"] && len(operands) > 0:
		// The script is reported as the commands in it, not as an argument of the shell.
		f.command.Args = args[:len(args)-len(operands)]
		script, operands = operands[0], operands[min(2, len(operands)):]
	case len(operands) > 0 && !given["-s"]:
		script, operands = r.disk.input(operands[0], f.stdin), operands[1:]
	default:
		f = f.readingFrom(Unknown())
	}
	if script == Unknown() {
		r.print(Unknown(), f)
	}
	g := lenient
	if f.command.Args[0].isKnown() && (names{"sh", "bash", "dash", "ash"}).has(f.command.Name()) {
		g = strict
	}
	return r.subshell(script, operands, g, f, options...)
}
