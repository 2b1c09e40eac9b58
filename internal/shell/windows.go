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
	host    *reader
	dialect Dialect
}

func (r *reader) windows(dialect Dialect) windowsShell {
	return windowsShell{r.variables, r, dialect}
}

// followArgs follows the script that a shell's arguments hold from an index on.
func (w windowsShell) followArgs(args []Word, start int, f frame) *Command {
	f.command.Args = args[:start]
	words := slices.Clone(args[start:])
	for i, word := range words {
		if w.dialect == Cmd && len(words) > 1 && strings.Contains(word.text, " ") {
			words[i] = Word{`"` + word.text + `"`}
		}
	}
	script := Join(words, " ")
	if script.Is("-") {
		script = f.stdin
	}
	w.host.print(Unknown(), f)
	f.stdout = nil
	return w.follow(script, f)
}

// follow follows a script, and returns the last command that must have succeeded if all of it did.
func (w windowsShell) follow(script Word, outer frame) *Command {
	scanner := windowsScanner{variables: w.variables, dialect: w.dialect, rest: script.text}
	proved, f := outer.after, outer
	var blocks []Word // the working folder at the start of each open block
	w.spend(parserWork + len(script.text))
	for scanner.rest != "" && w.spend(1) {
		statement := scanner.statement()
		f.quote = statement.source
		if statement.end == "|" {
			f.output = &stream{Output: Output{Kind: Piped}}
		}
		if len(statement.words) > 0 {
			proved = w.statement(statement, f)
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
			blocks = append(blocks, w.dir())
			next.input = f.input // as in "dir | ForEach-Object { del $_ }"
		case "}", ")":
			blocks, proved = w.closeBlock(blocks), outer.after
		}
		if statement.end != "&&" {
			w.host.settleFailedCd(true)
		}
		next.conditional = next.conditional || len(blocks) > 0
		if next.conditional {
			proved = outer.after
		}
		f = next
	}
	return proved
}

// closeBlock returns the blocks that stay open. A block may not have run, so a cd in it leaves the folder unknown.
func (w windowsShell) closeBlock(blocks []Word) []Word {
	last := len(blocks) - 1
	if last < 0 {
		return nil
	}
	if blocks[last] != w.dir() {
		w.host.enter(Unknown())
	}
	return blocks[:last]
}

// windowsKeywords start a statement that is no command, or is a comment.
var windowsKeywords = names{
	"if", "elseif", "else", "for", "foreach", "while", "do", "switch", "try", "catch", "finally", "function",
	"param", "return", "rem", "::",
}

func (w windowsShell) statement(statement windowsStatement, f frame) *Command {
	words := statement.words
	if statement.variable != "" {
		return w.assign(statement, f)
	}
	if w.dialect == Cmd {
		words, f = withoutCmdPrefix(words, f)
	}
	if len(words) == 0 || !statement.isValue && windowsKeywords.has(ProgramName(words[0])) {
		return f.after
	}
	for _, redirect := range statement.redirects {
		redirect.Path = w.path(redirect.Path)
		file := w.host.touch(redirect, f)
		if file != nil {
			f = f.withOwners([]**Command{&file.Command})
		}
	}
	if statement.isValue || words[0].isOpaque() {
		return f.after
	}

	name := ProgramName(words[0])
	namesModule := strings.HasPrefix(strings.ToLower(words[0].text), "microsoft.powershell.")
	isProgram := strings.ContainsAny(words[0].text, `./\`) && !namesModule
	switch {
	case isProgram:
	case w.dialect == Cmd:
		if command, ok := w.cmdBuiltin(name, words, f); ok {
			return command
		}
	default:
		if command, ok := w.powerShellBuiltin(name, words, f); ok {
			return command
		}
	}
	return w.host.run(words, f)
}

// assign follows "$name = value". A value that is not plain text may be a command.
func (w windowsShell) assign(statement windowsStatement, f frame) *Command {
	name, value := statement.variable, Unknown()
	statement.variable = ""
	proved := w.statement(statement, f)
	isNumber := strings.Trim(statement.words[0].text, "0123456789") == ""
	isPlain := statement.isValue || isNumber
	if isPlain && len(statement.words) == 1 && !f.conditional {
		value = statement.words[0]
	}
	if inEnvironment, ok := environmentName(name); ok {
		w.export(inEnvironment, value)
	} else {
		w.set("$"+strings.ToLower(name), value)
	}
	return proved
}

func (w windowsShell) changeDir(name string, operands []Word, f frame) {
	switch {
	case strings.HasPrefix(name, "pop"):
		w.host.changeDir("popd", nil, f)
	case len(operands) == 0:
	case strings.HasPrefix(name, "push"):
		w.host.changeDir("pushd", []Word{w.path(operands[0])}, f)
	default:
		w.host.tryEnter(w.path(operands[0]))
	}
}

// touchPattern notes a path in which, quoted or not, wildcards match any name.
func (w windowsShell) touchPattern(file File, f frame) {
	text := strings.ReplaceAll(file.Path.text, "*.*", "*")
	pattern := w.host.disk.settleBrackets(Word{markWildcards(text)})
	for _, word := range withDotFiles(pattern) {
		file.Path = word
		w.host.touch(file, f)
	}
}

// path returns a path with slashes, and with a leading "~" replaced.
func (w windowsShell) path(word Word) Word {
	text := strings.ReplaceAll(strings.ReplaceAll(word.text, wild, ""), `\`, "/")
	if text == "~" || strings.HasPrefix(text, "~/") {
		return w.value("HOME").plus(text[1:])
	}
	if strings.EqualFold(text, "nul") {
		return Text("/dev/null")
	}
	return Word{text}
}
