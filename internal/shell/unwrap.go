package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unwrap follows a program that runs another. It returns false when args is no such use.
func (r *reader) unwrap(name string, args []string, f frame) (proved int, ok bool) {
	for _, w := range r.wrappers.Find(wrappers, name) {
		parsed, ok := w.read(args[1:])
		if !ok || !r.spend(len(args)) {
			continue
		}
		follow := func() { r.nested(func() { proved = r.follow(w, args, parsed, f) }) }
		if proved = f.after; w.inShell {
			follow()
		} else {
			r.isolated(follow)
		}
		return proved, true
	}
	return none, false
}

// read sets a wrapper's own arguments apart, and leaves what it runs as the operands.
func (w *wrapper) read(args []string) (Parsed, bool) {
	if w.form == asShell || w.form == asFind {
		return Parsed{}, true
	}
	if w.form == asModule {
		parsed := Options("W= X= c= m").ParseLeading(asWordList(args))
		return parsed, parsed.Has("m") && !parsed.Has("c")
	}
	parsed := w.options.ParseLeading(asWordList(args))
	own := parsed
	// next passes over one operand, and over the options that follow it.
	next := func() string {
		word := parsed.Operand(0).text
		parsed = w.options.ParseLeading(parsed.Operands[min(1, len(parsed.Operands)):])
		own.Flags = append(own.Flags, parsed.Flags...)
		return word
	}
	if w.verbs != "" {
		if verb := next(); !Listed(w.verbs, verb) && (!strings.Contains(w.verbs, verb+",") || !Listed(w.verbs, verb+","+next())) {
			return own, false
		}
	}
	for range w.skip {
		// To timeout, a duration of 0 means no limit.
		if skipped := next(); w.bounded && strings.Trim(skipped, "0smhd") == "" {
			own.Flags = append(own.Flags, Flag{Name: "unlimited"})
		}
	}
	own.Operands = parsed.Operands
	switch w.form {
	case inOption:
		own = w.options.Parse(asWordList(args))
		own.Operands = nil
	case asTexts:
		own = w.options.Parse(asWordList(args))
	case afterDash:
		dash := slices.IndexFunc(args, func(arg string) bool { return Listed(cmp.Or(w.dash, "--"), arg) })
		if dash < 0 {
			return own, false
		}
		own = Parsed{Operands: asWordList(args[dash+1:])}
	}
	return own, !own.Has(strings.Fields(w.inert)...) && !own.Has("help", "version")
}

func (r *reader) follow(w *wrapper, args []string, parsed Parsed, f frame) int {
	words := asTextList(parsed.Operands)
	own := args[:len(args)-len(words)]
	if w.form == asTexts {
		own = args[:1]
	}
	f.after = r.emit(own, f)
	f.command = r.script.Commands[f.after]
	f.background = f.background || w.detach == always || parsed.Has(strings.Fields(w.detach)...)
	f.bounded = f.bounded || w.bounded && !parsed.Has("unlimited") || parsed.Has(strings.Fields(w.ends)...)
	for _, dir := range asTextList(parsed.Values(strings.Fields(w.chdir)...)) {
		r.export("PWD", resolve(r.dir(), dir))
	}
	if w.remote {
		f.remote = true
		r.export("PWD", unknown)
	}
	for w.assigns && len(words) > 0 {
		name, value, ok := strings.Cut(words[0], "=")
		if ok && syntax.ValidName(name) {
			r.export(name, value)
		} else if words[0] != "-" {
			break
		}
		words = words[1:]
	}

	proved := f.after
	scripts := asTextList(parsed.Values(strings.Fields(w.script)...))
	const keptWrappers = 3
	outer := append([][]string{args}, f.wrapped[:min(len(f.wrapped), keptWrappers)]...)
	f.wrapped = nil
	if len(scripts) == 0 && (w.form == asWords || w.form == asModule || w.form == afterDash ||
		w.form == asText && !strings.ContainsAny(strings.Join(words, " "), ";&|(`\n")) {
		f.wrapped = outer
	}
	switch {
	case w.form == asTexts:
		for _, text := range append(scripts, words...) {
			if name, ok := strings.CutPrefix(text, "npm:"); ok {
				text = "npm run " + name
			}
			r.subshell(text, nil, false, f)
		}
	case len(scripts) > 0:
		proved = r.textWithArgs(scripts[len(scripts)-1], words, f)
	case w.form == asShell:
		proved = r.followShell(args, f)
	case w.form == asFind:
		r.followFind(args[1:], f)
	case w.form == asXargs || w.form == asParallel:
		r.followInput(w.form, parsed, f)
	case len(words) == 0 && w.stdin:
		proved = r.subshell(f.stdin, nil, false, f)
	case w.form == asText || w.form == asTmux && len(words) == 1:
		proved = r.subshell(strings.Join(words, " "), nil, false, f)
	case w.as != "":
		proved = r.run(append([]string{w.as}, words...), f)
	default:
		proved = r.run(words, f)
	}
	if f.background {
		return f.after
	}
	return proved
}

// followShell follows "sh -c text", "sh script" and "sh < script".
func (r *reader) followShell(args []string, f frame) int {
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
		options = append(options, sourced)
	}
	text := f.stdin
	switch {
	case given["-c"] && len(operands) > 0:
		// The script is reported as the commands in it, not as an argument of the shell.
		r.script.Commands[f.after].Args = asWordList(args[:len(args)-len(operands)])
		text, operands = operands[0], operands[min(2, len(operands)):]
	case len(operands) > 0 && !given["-s"]:
		text, operands = r.input(operands[0], f), operands[1:]
	default:
		f.stdin = unknown
	}
	if text == unknown {
		f.print(unknown)
	}
	return r.subshell(text, operands, Listed("sh bash dash ash", programName(args[0])), f, options...)
}

func (r *reader) followFind(args []string, f frame) {
	found := []string{unknown}
	if end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); end > 0 {
		tests := args[end:]
		for len(tests) > 1 && Listed("-mindepth -maxdepth -type", tests[0]) && tests[1] != "d" {
			tests = tests[2:]
		}
		switch {
		// With no test before the action, find passes on the very folders that it starts from.
		case len(tests) > 0 && strings.HasPrefix(tests[0], "-exec") && !slices.Contains(args, "-type"):
			found = args[:end]
		case len(tests) > 1 && tests[0] == "-name" && !strings.ContainsAny(tests[1], "*?["):
			found = []string{unknown + "/" + tests[1]}
		}
	}
	f.print(unknown)
	if slices.Contains(args, "-delete") {
		r.touch(found[0], Removes, f)
	}
	for len(args) > 0 {
		action := args[0]
		args = args[1:]
		if !Listed("-exec -execdir -ok -okdir", action) {
			continue
		}
		length := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
		if length < 0 {
			length = len(args)
		}
		for _, item := range found {
			r.run(r.replaceAll(args[:length], "{}", item), f)
		}
		args = args[length:]
	}
}

// followInput follows xargs and parallel, which build commands from their input.
func (r *reader) followInput(how form, parsed Parsed, f frame) {
	words, input := asTextList(parsed.Operands), f.stdin
	if parsed.Has("arg-file", "null", "delimiter") {
		input = unknown
	}
	items := strings.Fields(input)
	if list := slices.Index(words, ":::"); how == asParallel && list >= 0 {
		words, items = words[:list], words[list+1:]
	}
	placeholder := ""
	if given := asTextList(parsed.Values("I", "J", "replace")); len(given) > 0 {
		placeholder = cmp.Or(given[0], "{}")
		if how == asXargs {
			items = strings.Split(strings.TrimSpace(input), "\n")
		}
	}
	f.stdin = unknown
	if how == asXargs && placeholder == "" {
		if len(words) > 0 {
			r.run(append(slices.Clip(words), items...), f)
		}
		return
	}
	placeholder = cmp.Or(placeholder, "{}")
	if how == asParallel && !strings.Contains(strings.Join(words, " "), placeholder) {
		words = append(slices.Clip(words), placeholder)
	}
	for _, item := range items {
		if command := r.replaceAll(words, placeholder, item); how == asXargs {
			r.run(command, f)
		} else {
			r.subshell(strings.Join(command, " "), nil, false, f)
		}
	}
}

func (r *reader) replaceAll(words []string, placeholder, item string) []string {
	var replaced []string
	for _, word := range words {
		if !r.spend(wordWork + len(word) + len(item)*strings.Count(word, placeholder)) {
			return nil
		}
		replaced = append(replaced, strings.ReplaceAll(word, placeholder, item))
	}
	return replaced
}
