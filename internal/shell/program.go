package shell

import (
	"slices"
	"strings"
)

// program is a command that runs no other. It says which files the command uses, and what it prints, from its
// arguments and the disk. It knows nothing of the shell's grammar.
type program struct {
	*Command
	*budget
	disk  *disk
	args  []Word // without the program's name
	stdin Word
	step  int // see File.Step
}

// touch notes a file that the program uses. It returns nil if the path names no one file.
func (p program) touch(file File) *File {
	file.Command, file.Step = p.Command, p.step
	return p.disk.touch(file)
}

// touchAll notes the same use of several files, which extends below folders if it is recursive.
func (p program) touchAll(files []Word, use Use, recursive bool) {
	for _, file := range files {
		p.touch(File{Path: file, Use: use, Recursive: recursive, Text: Unknown()})
	}
}

// editsUnknownFiles notes that some files change in the working folder, or where the given folders lead from it.
func (p program) editsUnknownFiles(dirs ...Word) {
	p.within(dirs, func() { p.touch(newFile(Unknown(), Edits)) })
}

// within runs visit in the folder that some options lead to, each from the one before.
func (p program) within(dirs []Word, visit func()) {
	p.disk.shell.undoing(func() {
		p.disk.shell.enterAll(dirs)
		visit()
	})
}

// touchFiles notes the files that the program names.
func (p program) touchFiles() {
	switch name := p.Name(); name {
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		p.followGrep()
	case "patch", "gpatch":
		p.followPatch()
	case "apply_patch", "applypatch":
		p.followApplyPatch()
	case "mkdir":
		p.followMkdir()
	case "tee", "sponge":
		p.followTee()
	case "dd", "gdd", "dcfldd":
		p.followDd()
	case "tar", "gtar", "bsdtar":
		p.followTar()
	case "unzip":
		p.followUnzip()
	case "python", "py", "node", "tsx":
		p.followInlineCode()
	case "create-vite":
		p.followCreateVite(p.args)
	case "npm", "pnpm", "yarn", "make", "just", "task":
		p.followScriptRunner()
	case "bun":
		p.followScriptRunner()
		p.followInlineCode()
	default:
		p.followCopy(name, p.args)
		p.followFileProgram(name, p.args)
	}
}

func (p program) followMkdir() {
	for _, dir := range Options("m|mode=").Parse(p.args).Operands {
		p.disk.setFolder(p.disk.resolve(dir), true)
	}
}

func (p program) followTee() {
	parsed := Options("~ a|append help version").Parse(p.args)
	if parsed.Has("help", "version") {
		return
	}
	file := File{Use: Overwrites, Text: p.stdin}
	if parsed.Has("append") {
		file.Use = Appends
	}
	for _, operand := range parsed.Operands {
		file.Path = operand
		p.disk.noteText(p.touch(file))
	}
}

func (p program) followDd() {
	for _, arg := range p.args {
		key, file, _ := arg.Cut("=")
		if rest, ok := strings.CutPrefix(file.text, "~/"); ok {
			file = p.disk.shell.value("HOME").plus("/" + rest)
		}
		switch key.text {
		case "if":
			p.touch(newFile(file, Reads))
		case "of":
			p.touch(newFile(file, Overwrites))
		}
	}
}

// followScriptRunner notes the files that a package's script or program changes, as far as its name tells.
func (p program) followScriptRunner() {
	own := PackageOptions.ParseLeading(p.args)
	words := own.Operands
	if own.Operand(0).Is("run", "run-script") {
		words = PackageOptions.ParseLeading(words[1:]).Operands
	}
	if len(words) == 0 {
		return
	}
	script, rest := words[0].text, words[1:]
	// These run a package's programs as they do its scripts: pnpm prettier --write a.ts
	runsPrograms := names{"pnpm", "yarn", "bun"}.has(p.Name())
	row := findFileProgram(script, rest)
	isPackaged := row != nil && row.formats != nil || script == "rimraf"
	p.within(own.Values("cwd"), func() {
		switch {
		case runsPrograms && isPackaged:
			p.followFileProgram(script, rest)
		case own.Operand(0).Is("create", "init") && ProgramName(own.Operand(1)) == "vite":
			p.followCreateVite(own.Operands[2:])
		case isFormatScript(script, rest):
			p.editsUnknownFiles()
		}
	})
}

// followCreateVite notes that --overwrite empties the project's folder of all but .git.
func (p program) followCreateVite(args []Word) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return arg.Is("--") })
	parsed := Options("t|template= overwrite").Parse(args)
	if !parsed.Has("overwrite") || len(parsed.Operands) == 0 {
		return
	}
	for _, pattern := range []string{"/*", "/.[!g]*"} {
		content := parsed.Operand(0).plus(markWildcards(pattern))
		p.touch(File{Path: content, Use: Removes, Recursive: true, Text: Unknown()})
	}
}

// isFormatScript reports a script such as "format", "lint:fix" or "lint -- --fix".
func isFormatScript(script string, args []Word) bool {
	parts := names(strings.FieldsFunc(script, func(c rune) bool { return c == ':' || c == '-' || c == '_' }))
	fixes := slices.ContainsFunc(args, func(arg Word) bool { return arg.Is("--fix", "--write") })
	checks := parts.has("check") || slices.Contains(args, Text("--check"))
	formats := parts.has("format") || parts.has("fmt")
	if formats {
		return !checks
	}
	return fixes || parts.has("fix")
}
