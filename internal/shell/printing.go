package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// This file follows the commands whose output can be known.

// output returns what the program prints.
func (p program) output() Word {
	parsed := plainOptions.Parse(p.args)
	switch name := p.Name(); name {
	case "echo":
		return p.echo(p.args)
	case "cat":
		return p.cat(parsed)
	case "tee":
		return p.stdin
	case "ls":
		return ls(parsed)
	case "grep", "egrep", "fgrep", "rg":
		return p.grepOutput(p.Grep())
	case "sort", "head", "tail", "tac", "uniq":
		_, parsed = findFileProgram(name, p.args)
		if len(parsed.Operands) == 0 && !parsed.Has("c", "count", "bytes") {
			return p.disk.someOf(p.stdin)
		}
	case "git":
		return p.gitOutput(p.Git())
	case "pwd":
		return p.Dir.plus("\n")
	case "mktemp":
		return p.disk.freshPath(parsed.Has("d", "directory")).plus("\n")
	case "which", "command": // only "command -v" gets this far
		return Word{unknown + "/" + parsed.Operand(0).text + "\n"}
	}
	if cacheQuestions.has(p.Name() + " " + Join(p.args, " ").text) {
		return p.disk.freshPath(true).plus("\n") // like a temp folder, it holds no work
	}
	return Unknown()
}

var cacheQuestions = names{
	"go env GOCACHE", "go env GOMODCACHE", "npm config get cache", "pnpm store path", "yarn cache dir",
	"bun pm cache", "pip cache dir", "pip3 cache dir", "uv cache dir", "brew --cache",
}

func (p program) echo(args []Word) Word {
	flags := ""
	for len(args) > 0 && isEchoFlag(args[0].text) {
		flags, args = flags+args[0].text, args[1:]
		p.spendCopy(len(flags))
	}
	text := Join(args, " ")
	if strings.Contains(flags, "e") {
		text = formatted(p.budget, "%b", []Word{text})
	}
	if strings.Contains(flags, "n") {
		return text
	}
	return text.plus("\n")
}

func isEchoFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == ""
}

func (p program) cat(parsed Parsed) Word {
	if len(parsed.Flags) > 0 {
		return Unknown()
	}
	if len(parsed.Operands) == 0 {
		return p.stdin
	}
	var texts []Word
	for _, file := range parsed.Operands {
		texts = append(texts, p.disk.input(file, p.stdin))
	}
	p.spendCopies(texts)
	return Join(texts, "")
}

// ls prints the wildcards that it is given, which stand for the same files as the names that it would print.
func ls(parsed Parsed) Word {
	printsMore := func(flag Flag) bool { return !names{"1", "d", "t", "r", "a", "A", "S"}.has(flag.Name) }
	isPlain := func(operand Word) bool { return !strings.Contains(operand.base().text, wild) }
	hasOnlyWildcards := len(parsed.Operands) > 0 && !slices.ContainsFunc(parsed.Operands, isPlain)
	if !hasOnlyWildcards || slices.ContainsFunc(parsed.Flags, printsMore) {
		return Unknown()
	}
	return Join(parsed.Operands, "\n").plus("\n")
}

// grepOutput returns the files that a search lists, or the lines of its input that it passes on.
func (p program) grepOutput(grep *Grep) Word {
	listsFiles := grep.Has("files-with-matches", "files")
	changesLines := grep.Has("only-matching", "count", "line-number", "replace")
	switch {
	case listsFiles && !grep.Has("null"):
		return p.someFilesIn(grep.Files)
	case listsFiles, changesLines, len(grep.Files) > 0:
		return Unknown()
	}
	return p.disk.someOf(p.stdin)
}

// gitOutput follows "git rev-parse --show-toplevel", and a "git ls-files" that prints plain names.
func (p program) gitOutput(git *Git) Word {
	plain := names{"o", "others", "m", "modified", "c", "cached", "i", "ignored", "exclude-standard"}
	changesLines := func(flag Flag) bool { return !plain.has(flag.Name) }
	switch {
	case git == nil:
		return Unknown()
	case git.Name == "rev-parse" && Join(git.Args, " ").Is("--show-toplevel"):
		return p.disk.rootOf(git.Dir).plus("\n")
	case git.Name != "ls-files", git.Dir != p.Dir, slices.ContainsFunc(git.Flags, changesLines):
		return Unknown()
	}
	// With '*.orig', it is known how each line ends.
	pattern, known := Join(git.Operands, " ").Literal()
	ending, startsWithStar := strings.CutPrefix(pattern, "*")
	if known && startsWithStar && !strings.ContainsAny(ending, `*?[\ `) {
		return Unknown().plus(ending + "\n")
	}
	return p.someFilesIn(git.Operands)
}

// someFilesIn returns the lines that name unknown files in known folders.
func (p program) someFilesIn(folders []Word) Word {
	isOther := func(operand Word) bool { return !p.disk.isFolder(p.disk.resolve(operand)) }
	if len(folders) == 0 || slices.ContainsFunc(folders, isOther) {
		return Unknown()
	}
	line := "/" + unknown + "\n"
	return Join(folders, line).plus(line)
}

// formatted is printf, which reuses its format until the arguments run out.
func formatted(b *budget, format string, args []Word) Word {
	// A width can ask for any amount of padding, and a number made from an unknown value would pass for known.
	directives := strings.Split(format, "%")
	for _, directive := range directives[1:] {
		if directive != "" && !startsWithAny(directive, "sb") {
			return Word{directives[0] + unknown}
		}
	}
	var out strings.Builder
	for {
		b.spend(wordWork + len(format))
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
