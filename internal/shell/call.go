package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call follows a simple command.
func (r *reader) call(call *syntax.CallExpr, f frame) *Command {
	f.quote = r.quote(call, f)
	if isTest(call) {
		r.vouchFor(call)
	}
	args := r.fields(call.Args, f)
	// A variable that nothing sets leaves no word in front of the program: $SUDO rm ...
	for len(args) > 1 && args[0].text == unset {
		args = args[1:]
	}
	if len(args) == 0 {
		for _, assign := range call.Assigns {
			r.set(assign.Name.Value, r.assigned(assign, f)...)
		}
		return f.after
	}

	// Assignments in front of a command last for it alone.
	outer := scope{}
	for _, assign := range call.Assigns {
		r.keep(outer, assign.Name.Value)
		r.aside(func() { r.export(assign.Name.Value, r.assigned(assign, f)...) })
	}
	defer r.restore(outer)
	if fn, ok := r.funcs[args[0].text]; ok {
		return r.invoke(fn, args[1:], f)
	}
	return r.run(args, f)
}

// quote returns a command as it is written, for Command.Source.
func (r *reader) quote(node syntax.Node, f frame) string {
	written := f.written(node)
	r.spendCopy(len(written) / 16) // looking for marks costs far less than copying
	return Word{written}.String()
}

// run follows a program with its arguments.
func (r *reader) run(args []Word, f frame) *Command {
	if len(args) == 0 {
		return f.after
	}
	r.spend(wordWork)
	name := ProgramName(args[0])
	if proved, ok := r.unwrap(name, args, f); ok {
		return proved
	}
	f = r.start(args, f)
	f.wrapped = nil
	if r.builtin(name, args[1:], f) {
		return f.command
	}
	p := program{Command: f.command, budget: r.budget, disk: r.disk, args: args[1:], stdin: f.stdin, step: f.step}
	if f.stdout != nil {
		r.print(p.output(), f)
	}
	if git := f.command.Git(); git != nil {
		r.aside(func() { r.isolated(func() { r.followGit(git, p, f) }) })
	} else {
		p.touchFiles()
	}

	if strings.Contains(args[0].text, "/") {
		text := r.disk.content(args[0])
		if isShellScript(text) {
			f.wrapper = f.command
			return r.subshell(text, args[1:], lenient, f)
		}
	}
	return f.command
}

// isShellScript reports the known text of a file that a shell would run.
func isShellScript(text Word) bool {
	first, _, _ := strings.Cut(text.text, "\n")
	if strings.HasPrefix(first, "#!") {
		return strings.Contains(first, "sh")
	}
	return text != Unknown()
}

// start adds a command to the script, and returns the frame for what that command does.
func (r *reader) start(args []Word, f frame) frame {
	f.command = r.emit(args, f)
	f.after = f.command
	if f.step == noStep {
		f.step = f.command.Step
	}
	return f
}

// emit adds a command to the script.
func (r *reader) emit(args []Word, f frame) *Command {
	command := &Command{
		Args:        args,
		Source:      f.quote,
		Dir:         r.dir(),
		Step:        len(r.script.Commands),
		After:       f.after,
		Wrapper:     f.wrapper,
		Background:  f.background,
		Conditional: f.conditional,
		Bounded:     f.bounded,
		Remote:      r.machine > 0,
		UnseenEnv:   r.on(sourced),
		wrapped:     f.wrapped,
		output:      f.output,
		vars:        r.vars,
	}
	r.script.Commands = append(r.script.Commands, command)
	r.connect(command, f)
	r.supplyInputs(command, f)
	return command
}

// connect ties a command to its pipes, redirections and substitutions.
func (r *reader) connect(command *Command, f frame) {
	// A command takes a place from its wrapper too: in "sudo cat < file", cat takes sudo's.
	take := func(place **Command) {
		if *place == nil || *place == f.wrapper {
			*place = command
		}
	}
	if f.output != nil {
		f.output.writer = command
	}
	if f.input != nil {
		command.PipedFrom = f.input.writer
		take(&f.input.To)
	}
	r.spend(len(r.places))
	for _, place := range r.places {
		take(place)
	}
}

// supplyInputs notes the texts that Command.Input returns.
func (r *reader) supplyInputs(command *Command, f frame) {
	supply := func(name, text Word) {
		if text == Unknown() {
			return
		}
		r.spend(len(text.text)) // many commands can share one text, and callers read it for each
		if command.inputs == nil {
			command.inputs = map[Word]Word{}
		}
		command.inputs[name] = text
	}
	supply(Text("-"), f.stdin)
	for _, arg := range command.Args[1:] {
		name := arg.text[strings.IndexByte(arg.text, '=')+1:] // --file=name
		if len(name) > 2 && name[0] == '-' {
			name = name[2:] // -Fname
		}
		supply(Word{name}, r.disk.content(Word{name}))
	}
}

// touch adds a file to the script, as one that the frame's command uses. It returns nil if the path names no one file.
func (r *reader) touch(file File, f frame) *File {
	file.Command, file.Step = f.command, f.step
	if file.Step == noStep {
		file.Step = len(r.script.Commands) // a redirection, of the command that comes next
	}
	return r.disk.touch(file)
}
