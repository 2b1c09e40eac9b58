package shell

import (
	"cmp"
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
		p.touchPatched(cmp.Or(Join(p.args, " "), p.stdin), Word{}, false)
	case "mkdir":
		p.followMkdir()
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
	case "npm", "pnpm", "yarn":
		p.followPackageManager()
	case "bun":
		p.followPackageManager()
		p.followInlineCode()
	default:
		p.followFileProgram(findFileProgram(name, p.args))
	}
}

func (p program) followMkdir() {
	for _, dir := range Options("m|mode=").Parse(p.args).Operands {
		p.disk.setFolder(p.disk.resolve(dir), true)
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

// followTar notes what tar packs and the archive that it makes, or the folder that it unpacks into.
func (p program) followTar() {
	args := p.args
	if len(args) > 0 && !args[0].hasPrefix("-") {
		args = append([]Word{{"-" + args[0].text}}, args[1:]...) // tar czf archive ...
	}
	const options Options = "c|create r|append u|update f|file= C|directory= T|files-from= X|exclude-from= exclude="
	parsed := options.Parse(args)
	switch {
	case parsed.Has("create"):
		p.touchAll(parsed.Values("file"), Overwrites, false)
	case parsed.Has("append", "update"):
		p.touchAll(parsed.Values("file"), Appends, false)
	}
	p.within(parsed.Values("directory"), func() {
		if parsed.Has("create", "append", "update") {
			p.touchAll(parsed.Operands, Copies, true)
		} else if parsed.Has("x", "extract", "get") && !parsed.Has("O", "to-stdout") {
			p.touch(newFile(Unknown(), Edits))
		}
	})
}

func (p program) followUnzip() {
	parsed := Options("d= P= x=").Parse(p.args)
	onlyShows := parsed.Has("l", "t", "p", "c", "v", "z", "Z", "h")
	if len(parsed.Operands) > 0 && !onlyShows {
		p.within(parsed.Values("d"), func() { p.touch(newFile(Unknown(), Edits)) })
	}
}

// followPackageManager follows "npm create vite", and a package's program that is run as a script is,
// as in "pnpm prettier --write a.ts".
func (p program) followPackageManager() {
	own := PackageOptions.ParseLeading(p.args)
	words := own.Operands
	if own.Operand(0).Is("run") {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	row, parsed := findFileProgram(words[0].text, words[1:])
	isPackaged := row.use == Edits || row.globs
	p.within(own.Values("cwd"), func() {
		if isPackaged && p.Name() != "npm" {
			p.followFileProgram(row, parsed)
		} else if own.Operand(0).Is("create", "init") && ProgramName(own.Operand(1)) == "vite" {
			p.followCreateVite(own.Operands[2:])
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
