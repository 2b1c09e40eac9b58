package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"pirules/internal/paths"
)

// This file follows the commands whose output can be known.

// print writes to a command's output, if anything in the call reads it.
func (r *reader) print(text Word, f frame) {
	if f.stdout != nil && r.spendCopy(len(text.text)) {
		f.stdout.WriteString(text.text)
	}
}

// outputOf returns what a program prints.
func (r *reader) outputOf(name string, args []Word, f frame) Word {
	if f.stdout == nil {
		return Unknown() // nothing reads it, so it is not worth working out
	}
	switch name {
	case "echo":
		return r.echo(args)
	case "cat":
		return r.cat(plainOptions.Parse(args), f)
	case "tee":
		return f.stdin
	case "ls":
		return ls(plainOptions.Parse(args))
	case "grep", "egrep", "fgrep", "rg":
		return r.grepOutput(f.command.Grep(), f)
	case "sort", "head", "tail", "tac", "uniq":
		parsed := findFileProgram(name, args).options.Parse(args)
		if len(parsed.Operands) == 0 && !parsed.Has("c", "count", "bytes") {
			return r.someLines(f)
		}
	case "git":
		if listsFiles(f.command.Git(), r.dir()) {
			return r.filesMatching(f.command.Git().Operands)
		}
	}
	line := r.pathPrintedBy(name, args, f)
	if line == Unknown() {
		return line
	}
	return line.plus("\n")
}

func (r *reader) echo(args []Word) Word {
	flags := ""
	for len(args) > 0 && isEchoFlag(args[0].text) {
		flags, args = flags+args[0].text, args[1:]
		r.spendCopy(len(flags))
	}
	text := Join(args, " ")
	if strings.Contains(flags, "e") {
		text = r.format("%b", []Word{text})
	}
	if strings.Contains(flags, "n") {
		return text
	}
	return text.plus("\n")
}

func isEchoFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == ""
}

func (r *reader) printf(args []Word, f frame) {
	parsed := Options("v=").ParseLeading(args)
	isUsed := f.stdout != nil || parsed.Has("v")
	if len(parsed.Operands) == 0 || !isUsed {
		return
	}
	text := r.format(parsed.Operands[0].text, parsed.Operands[1:])
	if parsed.Has("v") {
		r.assignAll(parsed.Values("v"), text)
	} else {
		r.print(text, f)
	}
}

// format is printf, which reuses its format until the arguments run out.
func (r *reader) format(format string, args []Word) Word {
	// A width can ask for any amount of padding, and a number made from an unknown value would pass for known.
	directives := strings.Split(format, "%")
	for _, directive := range directives[1:] {
		if directive != "" && !startsWithAny(directive, "sb") {
			return Word{directives[0] + unknown}
		}
	}
	var out strings.Builder
	for r.spend(wordWork + len(format)) {
		next := []string{}
		for _, arg := range args[:min(len(args), len(directives))] {
			next = append(next, arg.text)
		}
		text, used, err := expand.Format(&expand.Config{}, format, next)
		if err != nil {
			return Unknown()
		}
		out.WriteString(text)
		args = args[used:]
		if used == 0 || len(args) == 0 {
			break
		}
	}
	return Word{out.String()}
}

func (r *reader) cat(parsed Parsed, f frame) Word {
	if len(parsed.Flags) > 0 {
		return Unknown()
	}
	if len(parsed.Operands) == 0 {
		return f.stdin
	}
	var texts []Word
	for _, file := range parsed.Operands {
		texts = append(texts, r.input(file, f))
	}
	if !r.spendCopies(texts) {
		return Unknown()
	}
	return Join(texts, "")
}

// ls prints the wildcards that it is given, which stand for the same files as the names that it would print.
func ls(parsed Parsed) Word {
	printsMore := func(flag Flag) bool { return !names{"1", "d", "t", "r", "a", "A", "S"}.has(flag.Name) }
	isPlain := func(operand Word) bool { return !strings.Contains(operand.base().text, wild) }
	if len(parsed.Operands) == 0 {
		return Unknown()
	}
	if slices.ContainsFunc(parsed.Flags, printsMore) || slices.ContainsFunc(parsed.Operands, isPlain) {
		return Unknown()
	}
	return Join(parsed.Operands, "\n").plus("\n")
}

// grepOutput returns the files that a search lists, or the lines of its input that it passes on.
func (r *reader) grepOutput(grep *Grep, f frame) Word {
	listsFiles := grep.Has("files-with-matches", "files")
	changesLines := grep.Has("only-matching", "count", "line-number", "replace")
	switch {
	case listsFiles && !grep.Has("null"):
		return r.someFilesIn(grep.Files)
	case listsFiles, changesLines, len(grep.Files) > 0:
		return Unknown()
	}
	return r.someLines(f)
}

// someLines follows a program that passes on some of the lines of its input.
func (r *reader) someLines(f frame) Word {
	if f.input == nil || len(f.stdin.text) > paths.MaxLength {
		return Unknown()
	}
	return r.filterList(f.stdin)
}

// listsFiles reports "git ls-files" with no option that changes the form of its lines.
func listsFiles(command *Git, dir Word) bool {
	if command == nil || command.Name != "ls-files" || command.Dir != dir {
		return false
	}
	plain := names{"o", "others", "m", "modified", "c", "cached", "i", "ignored", "exclude-standard"}
	return !slices.ContainsFunc(command.Flags, func(flag Flag) bool { return !plain.has(flag.Name) })
}

// filesMatching returns the lines that git prints for pathspecs. With '*.orig', it is known how each ends.
func (r *reader) filesMatching(pathspecs []Word) Word {
	pattern, known := Join(pathspecs, " ").Literal()
	ending, startsWithStar := strings.CutPrefix(pattern, "*")
	if known && startsWithStar && !strings.ContainsAny(ending, `*?[\ `) {
		return Unknown().plus(ending + "\n")
	}
	return r.someFilesIn(pathspecs)
}

// someFilesIn returns the lines that name unknown files in known folders.
func (r *reader) someFilesIn(folders []Word) Word {
	isOther := func(operand Word) bool { return !r.isFolder(r.resolve(operand)) }
	if len(folders) == 0 || slices.ContainsFunc(folders, isOther) {
		return Unknown()
	}
	line := "/" + unknown + "\n"
	return Join(folders, line).plus(line)
}
