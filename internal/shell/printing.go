package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"pirules/internal/git"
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
	case "grep", "egrep", "fgrep", "rg", "sort", "head", "tail", "tac", "uniq":
		return r.filter(name, args, f)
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

// filter follows a program that passes on some of the lines of its input.
func (r *reader) filter(name string, args []Word, f frame) Word {
	const longestList = paths.MaxLength
	program := findFileProgram(name, args)
	if program == nil || f.input == nil || len(f.stdin.text) > longestList {
		return Unknown()
	}
	parsed := program.options.Parse(args)
	changesLines := parsed.Has("o", "only-matching", "c", "count", "bytes", "n", "l", "replace")
	if changesLines || len(program.files(parsed)) > 0 {
		return Unknown()
	}
	return r.filterList(f.stdin)
}

// pathPrintedBy returns the one path that a program such as pwd or dirname prints.
func (r *reader) pathPrintedBy(name string, args []Word, f frame) Word {
	switch name {
	case "pwd":
		return r.dir()
	case "mktemp":
		return r.mktemp(Options("d|directory p= t= suffix=").Parse(args))
	case "git":
		return r.repositoryRoot(f.command.Git())
	case "which", "command": // only "command -v" gets this far
		return Word{unknown + "/" + plainOptions.Parse(args).Operand(0).text}
	case "dirname":
		return dirname(plainOptions.Parse(args))
	case "basename":
		return basename(plainOptions.Parse(args))
	case "realpath", "readlink":
		return r.realpath(name, plainOptions.Parse(args))
	}
	return Unknown()
}

func (r *reader) mktemp(parsed Parsed) Word {
	r.tempPaths++
	made := Word{fresh + encode(strconv.Itoa(r.tempPaths))}
	r.disk.setFolder(made, parsed.Has("directory"))
	return made
}

// repositoryRoot follows "git rev-parse --show-toplevel".
func (r *reader) repositoryRoot(command *Git) Word {
	if command == nil || command.Name != "rev-parse" || !Join(command.rest, " ").Is("--show-toplevel") {
		return Unknown()
	}
	return r.rootOf(command.Dir)
}

// rootOf returns the root of the repository that a folder is in.
func (r *reader) rootOf(dir Word) Word {
	folder, ok := r.toAsk(dir)
	if !ok || !paths.IsDir(folder) || !r.spend(diskWork*strings.Count(dir.opened(), "/")) {
		return Unknown()
	}
	root := git.Root(paths.Real(folder))
	if root == "" {
		return Unknown()
	}
	return pathFrom(dir, root)
}

func (r *reader) realpath(name string, parsed Parsed) Word {
	follows := name == "realpath" || parsed.Has("f", "e", "m", "canonicalize")
	if !follows || len(parsed.Operands) != 1 || parsed.Has("relative-to", "relative-base") {
		return Unknown()
	}
	given := r.resolve(parsed.Operands[0])
	if given.IsFresh() {
		return given
	}
	file, ok := r.toAsk(given)
	depth := strings.Count(given.opened(), "/")
	if !ok || !r.spend(diskWork*depth*depth) {
		return Unknown()
	}
	return pathFrom(given, paths.Real(file))
}

// pathFrom returns a path that was worked out from origin. It is not shown if that may not be.
func pathFrom(origin Word, file string) Word {
	word := Text(filepath.ToSlash(file))
	if hasMark(origin.text) {
		return Word{hidden + encode(word.text)}
	}
	return word
}

func dirname(parsed Parsed) Word {
	operand := parsed.Operand(0)
	text, known := operand.Reveal().Literal()
	if !known || len(parsed.Operands) != 1 {
		return Unknown()
	}
	if text != "/" {
		text = strings.TrimSuffix(text, "/")
	}
	return pathFrom(operand, path.Dir(text))
}

func basename(parsed Parsed) Word {
	operand := parsed.Operand(0)
	text, known := operand.Reveal().Literal()
	suffix, suffixKnown := parsed.Operand(1).Literal()
	if !known || !suffixKnown || text == "" || len(parsed.Flags) > 0 {
		return Unknown()
	}
	name := path.Base(text)
	if name != suffix {
		name = strings.TrimSuffix(name, suffix)
	}
	return pathFrom(operand, name)
}
