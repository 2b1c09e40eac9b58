package shell

import (
	"slices"
	"strings"
)

// form is how a wrapper takes the command that it runs.
type form int

const (
	asWords      form = iota // its operands are the command
	asText                   // its operands, joined, are shell text
	asTexts                  // each operand is shell text
	afterDash                // the command follows "--"
	inOption                 // only its script options hold commands
	asModule                 // python -m module ...
	asShell                  // sh, with -c, a script or stdin
	asPowerShell             // pwsh -Command text
	asCmd                    // cmd /c text
	asFind                   // find ... -exec
	asFd                     // fd ... -x
	asXargs                  // its input is appended or substituted
	asTmux                   // one operand is shell text, several are words
)

// wrapper describes a program that runs another.
type wrapper struct {
	names   names
	verbs   names // the subcommands that run something, of one word or two
	options Options
	form    form
	skip    int    // how many operands come before the command
	as      string // the program that it stands in for, when its operands do not name one
	dashes  names  // for afterDash and asFd: what stands in for "--"

	script names // options whose value is shell text
	chdir  names // options that name the folder to run in
	sets   names // options whose value is NAME=value, or a NAME to pass on
	unsets names // options whose value is a variable to remove
	inert  names // options with which it runs nothing
	ends   names // options with which what it runs is ended
	detach names // options with which it does not wait

	assigns bool // NAME=value operands may precede the command
	loads   bool // it adds variables from a file or a vault
	bounded bool // it ends the command after the time that its first operand gives
	remote  bool // the command runs on another machine or in a container
	stdin   bool // given no command, it runs its input in a shell
	inShell bool // the command runs in the calling shell, and can change it
}

// wrapperCall is a use of a wrapper. Its Flags are the wrapper's own, and its Operands are what it runs.
type wrapperCall struct {
	*wrapper
	Parsed
	skipped []Word
}

// unwrap follows a program that runs another. It returns false when args is no such use.
func (r *reader) unwrap(name string, args []Word, f frame) (*Command, bool) {
	for i := range wrappers {
		if !wrappers[i].names.has(name) || !r.spend(len(args)) {
			continue
		}
		call, ok := wrappers[i].read(args[1:])
		if !ok {
			continue
		}
		proved := f.after
		follow := func() { r.nested(func() { proved = r.followWrapper(call, args, f) }) }
		if call.inShell {
			follow()
		} else {
			r.isolated(follow)
		}
		return proved, true
	}
	return nil, false
}

// read sets a wrapper's own arguments apart, and reports whether it runs anything.
func (w *wrapper) read(args []Word) (wrapperCall, bool) {
	call := wrapperCall{wrapper: w}
	switch w.form {
	case asShell, asFind, asPowerShell, asCmd:
		return call, true
	case asModule:
		call.Parsed = Options("W= X= c= m").ParseLeading(args)
		return call, call.Has("m") && !call.Has("c")
	}

	call.Parsed = w.options.ParseLeading(args)
	if w.verbs != nil && !call.takeVerb() {
		return call, false
	}
	for range w.skip {
		call.skipped = append(call.skipped, call.takeOperand())
	}
	switch w.form {
	case inOption:
		call.Parsed = Parsed{Flags: w.options.Parse(args).Flags}
	case asTexts:
		call.Parsed = w.options.Parse(args)
	case afterDash, asFd:
		dash := slices.IndexFunc(args, w.isDash)
		if dash < 0 {
			return call, false
		}
		call.Parsed = Parsed{Operands: args[dash+1:]}
	}
	return call, !call.given(w.inert) && !call.Has("help", "version")
}

func (w *wrapper) isDash(arg Word) bool {
	if w.dashes == nil {
		return arg.Is("--")
	}
	return arg.Is(w.dashes...)
}

// takeOperand passes over one operand, and reads the options that follow it.
func (c *wrapperCall) takeOperand() Word {
	operand := c.Operand(0)
	rest := c.options.ParseLeading(c.Operands[min(1, len(c.Operands)):])
	c.Parsed = Parsed{Flags: append(c.Flags, rest.Flags...), Operands: rest.Operands}
	return operand
}

// takeVerb passes over the subcommand, and reports whether it is one that runs something.
func (c *wrapperCall) takeVerb() bool {
	verb := c.takeOperand().text
	return c.verbs.has(verb) || c.verbs.has(verb+" "+c.takeOperand().text)
}

// limitsTime reports a call that ends what it runs.
func (c *wrapperCall) limitsTime() bool {
	if c.bounded {
		return strings.Trim(c.skipped[0].text, "0smhd") != "" // to timeout, 0 means no limit
	}
	return c.given(c.ends)
}

// spellsCommand reports a call whose arguments end in those of one command, so that a pattern may name both.
func (c *wrapperCall) spellsCommand() bool {
	switch {
	case c.given(c.script):
		return false
	case c.form == asText:
		return !strings.ContainsAny(Join(c.Operands, " ").text, ";&|(`\n")
	}
	return c.form == asWords || c.form == asModule || c.form == afterDash || c.form == asFd
}

// followWrapper reports the wrapper as a command, and then follows what it runs.
func (r *reader) followWrapper(call wrapperCall, args []Word, f frame) *Command {
	own := args[:len(args)-len(call.Operands)]
	if call.form == asTexts {
		own = args[:1]
	}
	f.command = r.emit(own, f)
	f.after, f.wrapper = f.command, f.command
	f.background = f.background || call.given(call.detach)
	f.bounded = f.bounded || call.limitsTime()

	const keptWrappers = 3
	outer := f.wrapped[:min(len(f.wrapped), keptWrappers)]
	f.wrapped = nil
	if call.spellsCommand() {
		f.wrapped = append([][]Word{args}, outer...)
	}

	var proved *Command
	assignments := r.takeAssignments(&call)
	follow := func() {
		r.enterAll(call.Values(call.chdir...))
		if call.loads {
			r.turn(sourced, true)
		}
		for _, assignment := range assignments {
			name, value, _ := assignment.Cut("=")
			r.export(name.text, value)
		}
		for _, name := range call.Values(call.unsets...) {
			r.export(name.text)
		}
		proved = r.followWrapped(call, args, f)
	}
	if call.remote {
		before := len(r.disk.remote)
		r.onOtherMachine(follow)
		r.disk.removeThroughMounts(call.Values("volume"), r.disk.remote[before:])
	} else {
		follow()
	}
	if f.background {
		return f.after
	}
	return proved
}

// takeAssignments returns each NAME=value that a wrapper puts into the environment, and leaves the command.
func (r *reader) takeAssignments(call *wrapperCall) []Word {
	var assignments []Word
	for _, value := range call.Values(call.sets...) {
		if !strings.Contains(value.text, "=") {
			value = value.plus("=" + r.value(value.text).text)
		}
		assignments = append(assignments, value)
	}
	for call.assigns && len(call.Operands) > 0 {
		operand := call.Operands[0]
		// Unlike the shell, env takes any name, such as a.b.
		if strings.Index(operand.text, "=") > 0 {
			assignments = append(assignments, operand)
		} else if !operand.Is("-") {
			break
		}
		call.Operands = call.Operands[1:]
	}
	return assignments
}

// followWrapped follows what a wrapper runs.
func (r *reader) followWrapped(call wrapperCall, args []Word, f frame) *Command {
	words, scripts := call.Operands, call.Values(call.script...)
	switch {
	case call.form == asTexts:
		r.followTexts(append(scripts, words...), f)
	case len(scripts) > 0:
		return r.scriptWithArgs(scripts[len(scripts)-1], words, f)
	case call.form == asShell:
		return r.followShell(args, f)
	case call.form == asPowerShell:
		return r.followPowerShell(args, f)
	case call.form == asCmd:
		return r.followCmd(args, f)
	case call.form == asFind:
		r.followFind(args[1:], f)
	case call.form == asFd:
		r.followFd(args[1:len(args)-len(words)], words, f)
	case call.form == asXargs:
		r.followXargs(call.Parsed, f)
	case len(words) == 0 && call.stdin:
		return r.subshell(f.stdin, nil, lenient, f.readingFrom(Unknown()))
	case call.form == asText, call.form == asTmux && len(words) == 1:
		return r.subshell(Join(words, " "), nil, lenient, f)
	case call.as != "":
		return r.run(append([]Word{Text(call.as)}, words...), f)
	default:
		return r.run(words, f)
	}
	return f.after
}

// followTexts follows the commands that a program such as concurrently runs side by side.
func (r *reader) followTexts(texts []Word, f frame) {
	for _, text := range texts {
		if script, ok := strings.CutPrefix(text.text, "npm:"); ok {
			text = Word{"npm run " + script}
		}
		r.subshell(text, nil, lenient, f)
	}
}
