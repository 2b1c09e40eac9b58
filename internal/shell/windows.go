package shell

import (
	"slices"
	"strings"
)

// This file reads the simple commands of PowerShell and cmd: native programs, cd, variables, and the
// built-ins that delete and kill. A command inside a block counts as conditional. Everything else is
// reported by its name alone or passed over, and nothing is a syntax error.

// windowsShell reads one of the two. It shares the variables of its host, which follows the native programs.
type windowsShell struct {
	*variables
	windowsSyntax
	host    *reader
	dialect Dialect
	rest    string // what is left of the script
}

func (r *reader) windows(dialect Dialect) *windowsShell {
	syntax := powerShellSyntax
	if dialect == Cmd {
		syntax = cmdSyntax
	}
	return &windowsShell{variables: r.variables, windowsSyntax: syntax(), host: r, dialect: dialect}
}

// followPowerShell follows "pwsh -Command text". To powershell, unlike pwsh, the option is the default.
func (r *reader) followPowerShell(args []Word, f frame) *Command {
	const options Options = "~ - command file encodedcommand ep|executionpolicy= w|windowstyle= workingdirectory= " +
		"inputformat= outputformat= version="
	parsed := options.ParseLeading(withLowerCaseFlags(args[1:]))
	takesText := parsed.Has("command") || f.command.Name() == "powershell"
	if !takesText || parsed.Has("file", "encodedcommand") {
		return f.after
	}
	f.command.Args = args[:len(args)-len(parsed.Operands)]
	script := Join(args[len(f.command.Args):], " ")
	if script.Is("-") {
		script = f.stdin
	}
	return r.windows(PowerShell).follow(script, f)
}

// followCmd follows "cmd /c text", which Git Bash needs written as "cmd //c text".
func (r *reader) followCmd(args []Word, f frame) *Command {
	option := slices.IndexFunc(args, func(arg Word) bool {
		return arg.Is("/c", "/C", "//c", "//C", "/k", "/K", "//k", "//K")
	})
	if option < 0 {
		return f.after
	}
	f.command.Args = args[:option+1]
	words := slices.Clone(args[option+1:])
	for i, word := range words {
		if len(words) > 1 && strings.Contains(word.text, " ") {
			words[i] = Word{`"` + word.text + `"`}
		}
	}
	return r.windows(Cmd).follow(Join(words, " "), f)
}

// follow follows a script, and returns the last command that must have succeeded if all of it did.
func (w *windowsShell) follow(script Word, f frame) *Command {
	w.host.print(Unknown(), f)
	f.stdout, w.rest = nil, script.text
	proved := f.after
	w.spend(parserWork + len(script.text))
	for w.rest != "" {
		w.spend(1)
		proved = w.block(f)
	}
	return proved
}

// block follows statements up to a closing bracket.
func (w *windowsShell) block(outer frame) *Command {
	proved, f := outer.after, outer
	for w.rest != "" {
		w.spend(1)
		statement := w.takeStatement()
		f.quote, f.conditional = statement.source, f.conditional || statement.isGuarded
		if statement.end == "|" {
			f.output = &stream{Output: Output{Kind: Piped}}
		}
		if len(statement.words) > 0 {
			proved = w.statement(statement, f)
		}
		if statement.end != "&&" {
			w.host.settleFailedCd(true)
		}

		next := outer
		switch statement.end {
		case "&&":
			next.after, next.conditional = proved, f.conditional
		case "|":
			next.input, next.stdin = f.output, Unknown()
		case "||":
			next.conditional, proved = true, outer.after
		case "{", "(":
			inner, dir := f, w.dir() // with the input, as in "dir | ForEach-Object { del $_ }"
			inner.conditional, proved = true, outer.after
			w.nested(func() { w.block(inner) })
			if w.dir() != dir {
				w.host.enter(Unknown()) // the block may not have run
			}
		case "}", ")":
			return outer.after
		}
		if next.conditional {
			proved = outer.after
		}
		f = next
	}
	return proved
}

// windowsKeywords start a statement that is no command, or is a comment.
var windowsKeywords = names{
	"if", "elseif", "else", "for", "foreach", "while", "do", "switch", "try", "catch", "finally", "function",
	"param", "return", "rem", "::",
}

func (w *windowsShell) statement(statement windowsStatement, f frame) *Command {
	words := statement.words
	if statement.variable != "" {
		defer w.assign(statement, f)
	}
	if len(words) > 1 && strings.EqualFold(words[0].text, "call") {
		words = words[1:]
	}
	if !statement.isValue && windowsKeywords.has(ProgramName(words[0])) {
		return f.after
	}
	places := w.host.places
	defer func() { w.host.places = places }()
	for _, redirect := range statement.redirects {
		if file := w.host.touch(redirect, f); file != nil {
			w.host.places = append(w.host.places, &file.Command)
		}
	}
	if statement.isValue || words[0].isOpaque() {
		return f.after
	}
	name := ProgramName(words[0])
	isProgram := strings.Contains(w.path(words[0]).base().text, ".")
	switch {
	case isProgram:
	case w.dialect == Cmd && cmdBuiltins.has(name):
		return w.cmdBuiltin(name, words, f)
	case w.dialect == PowerShell && cmdletOf(name) != "":
		return w.cmdlet(name, words, f)
	}
	return w.host.run(words, f)
}

// assign follows "$name = value". What a command gives is unknown.
func (w *windowsShell) assign(statement windowsStatement, f frame) {
	value := Unknown()
	if statement.isValue && len(statement.words) == 1 && !f.conditional {
		value = statement.words[0]
	}
	if _, inEnvironment, ok := strings.Cut(statement.variable, ":"); ok {
		w.export(inEnvironment, value)
	} else {
		w.set(strings.ToLower(statement.variable), value)
	}
}

// path returns a path with slashes, and with a leading "~" replaced.
func (w *windowsShell) path(word Word) Word {
	text := strings.ReplaceAll(strings.ReplaceAll(word.text, wild, ""), `\`, "/")
	if text == "~" || strings.HasPrefix(text, "~/") {
		return w.value("HOME").plus(text[1:])
	}
	if strings.EqualFold(text, "nul") {
		return Text("/dev/null")
	}
	return Word{text}
}
