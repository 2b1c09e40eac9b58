package shell

import (
	"slices"
	"strings"
)

// This file follows the programs that the table in wrappers.go describes.

// wrapperCall is a use of a wrapper. Its Flags are the wrapper's own, and its Operands are what it runs.
type wrapperCall struct {
	*wrapper
	Parsed
	skipped Word
}

// unwrap follows a program that runs another. It returns false when args is no such use.
func (r *reader) unwrap(name string, args []Word, f frame) (*Command, bool) {
	for i := range wrappers {
		if !wrappers[i].names.has(name) {
			continue
		}
		r.spend(len(args))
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
	if w.form == ownSyntax {
		return call, true
	}
	call.Parsed = w.options.ParseLeading(args)
	if w.verbs != nil && !call.takeVerb() {
		return call, false
	}
	if w.skips {
		call.skipped = call.takeOperand()
	}
	switch {
	case w.form == asModule && !call.Has("m"):
		return call, false
	case w.form == inOption:
		call.Parsed = Parsed{Flags: w.options.Parse(args).Flags}
	case w.form == asTexts:
		call.Parsed = w.options.Parse(args)
	case w.after != nil:
		start := slices.IndexFunc(args, func(arg Word) bool { return arg.Is(w.after...) })
		call.Parsed = Parsed{Operands: args[start+1:]}
		return call, start >= 0
	}
	return call, !call.Has("help", "version")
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
		return strings.Trim(c.skipped.text, "0smhd") != "" // to timeout, 0 means no limit
	}
	return c.Has("success") // concurrently ends the others when one is done
}

// spellsCommand reports a call whose arguments end in those of one command, so that a pattern may name both.
func (c *wrapperCall) spellsCommand() bool {
	isOneCommand := c.form == asText && !strings.ContainsAny(Join(c.Operands, " ").text, ";&|(`\n")
	return !c.Has("command") && (isOneCommand || c.form == asWords || c.form == asModule || c.form == asFd)
}

// followWrapper reports the wrapper as a command, and then follows what it runs.
func (r *reader) followWrapper(call wrapperCall, args []Word, f frame) *Command {
	own := args[:len(args)-len(call.Operands)]
	if call.form == asTexts {
		own = args[:1]
	}
	f.command = r.emit(own, f)
	f.after, f.wrapper = f.command, f.command
	f.background = f.background || call.detaches || call.Has("detach")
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
		r.enterAll(call.Values("cwd"))
		if call.loads {
			r.turn(sourced, true)
		}
		for _, assignment := range assignments {
			name, value, _ := assignment.Cut("=")
			r.export(name.text, value)
		}
		for _, name := range call.Values("unset") {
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
	for _, value := range call.Values("env") {
		if !strings.Contains(value.text, "=") {
			value = value.plus("=" + r.value(value.text).text)
		}
		assignments = append(assignments, value)
	}
	// Unlike the shell, env takes any name, such as a.b, and a lone dash.
	for call.assigns && (strings.Index(call.Operand(0).text, "=") > 0 || call.Operand(0).Is("-")) {
		assignments, call.Operands = append(assignments, call.Operands[0]), call.Operands[1:]
	}
	return assignments
}

// followWrapped follows what a wrapper runs.
func (r *reader) followWrapped(call wrapperCall, args []Word, f frame) *Command {
	words, scripts := call.Operands, call.Values("command")
	switch name := f.command.Name(); {
	case name == "pwsh", name == "powershell":
		return r.followPowerShell(args, f)
	case name == "cmd":
		return r.followCmd(args, f)
	case name == "find", name == "gfind":
		r.followFind(args[1:], f)
	case call.form == ownSyntax:
		return r.followShell(args, f)
	case call.form == asFd:
		r.followFd(args[1:len(args)-len(words)], words, f)
	case call.form == asXargs:
		r.followXargs(call.Parsed, f)
	case call.form == asTexts:
		for _, text := range append(scripts, words...) {
			if script, ok := strings.CutPrefix(text.text, "npm:"); ok {
				text = Word{"npm run " + script}
			}
			r.subshell(text, nil, lenient, f)
		}
	case len(scripts) > 0:
		return r.scriptWithArgs(scripts[len(scripts)-1], words, f)
	case len(words) == 0 && call.stdin:
		return r.subshell(f.stdin, nil, lenient, f.readingFrom(Unknown()))
	case call.form == asText, call.form == asTmux && len(words) == 1:
		return r.subshell(Join(words, " "), nil, lenient, f)
	default:
		return r.run(slices.Concat(call.as, words), f)
	}
	return f.after
}
