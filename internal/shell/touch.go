package shell

import (
	"os"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// newFile returns a use of the file that a word names. touch resolves it.
func newFile(word Word, use Use) File { return File{Path: word, Use: use, Text: Unknown()} }

// isStream reports a name that stands for no file, but for a stream or for nothing.
func isStream(word Word) bool {
	return word.hasPrefix("/dev/fd/") || word.Is("-", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr",
		"/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom")
}

// touch adds a file to the script, with its path resolved. It returns nil if the path names no one file.
func (r *reader) touch(file File, f frame) *File {
	word := file.Path
	if r.err != nil || word.WithoutUnset().Is("") || isStream(word) {
		return nil
	}
	list, isList := r.lists[word]
	if isList {
		if !r.spendCopies(list.starts) {
			return nil
		}
		for _, start := range list.starts {
			selection := &Selection{Start: Resolve(list.dir, start), search: list.search, written: start}
			r.touchSelected(file, selection, list.suffix, f)
		}
		return nil
	}
	file.Path = r.resolve(word)
	endsInSlash := strings.HasSuffix(word.text, "/")
	file.onlyFolders = endsInSlash && file.Use.TakesAway() && strings.Contains(word.text, wild)
	if file.Use == Removes && file.Recursive && endsInSlash {
		file.Path = r.throughLink(file.Path)
	}
	return r.addFile(file, f)
}

// touchSelected adds the files of a selection. suffix is how the path of each is known to end.
func (r *reader) touchSelected(file File, selection *Selection, suffix string, f frame) {
	file.Path = Word{strings.TrimSuffix(selection.Start.text, "/") + "/" + unknown + suffix}
	file.Selection = selection
	r.addFile(file, f)
}

// throughLink returns the folder that a link leads to, which is what "rm -r link/" empties.
func (r *reader) throughLink(link Word) Word {
	path, ok := r.toAsk(link)
	if !ok {
		return link
	}
	if _, err := os.Readlink(path); err != nil {
		return link
	}
	return pathFrom(link, paths.Real(path)).Reveal()
}

// addFile adds a file whose path is resolved.
func (r *reader) addFile(file File, f frame) *File {
	if !r.spend(wordWork) || !r.spendCopy(len(file.Path.text)) {
		return nil
	}
	file.Command, file.Step = f.command, f.step
	if file.Step == noStep {
		file.Step = len(r.script.Commands) // a redirection, of the command that comes next
	}
	if r.machine > 0 {
		r.remote = append(r.remote, &file)
		return &file
	}
	if file.Moved && file.Use == Overwrites {
		r.script.OverwrittenOrigins = append(r.script.OverwrittenOrigins, file)
		return nil
	}
	r.files = append(r.files, &file)
	if file.Moved {
		return &file // nothing happens in its old place
	}

	if file.Use.Changes() && file.Use != Appends && file.Use != Alters {
		delete(r.disk.texts, file.Path.opened())
	}
	if file.Use.TakesAway() && file.Recursive {
		r.disk.setFolder(file.Path, false)
	}
	if file.Use.Destroys() {
		r.destroyOrigins(file, f)
	}
	return &file
}

// noteText remembers what a redirection or tee has put into a file, since the call may read or run it later.
func (r *reader) noteText(file *File) {
	if file == nil || !r.spendCopy(len(file.Text.text)) {
		return
	}
	if file.Use == Appends {
		r.disk.add(file.Path, file.Text)
	} else {
		r.disk.write(file.Path, file.Text)
	}
}

// touchOperands notes the files that the command just started names.
func (r *reader) touchOperands(name string, args []Word, f frame) {
	switch name {
	case "git":
		r.followGit(f.command.Git(), f)
	case "patch", "gpatch":
		r.followPatch(args, f)
	case "apply_patch", "applypatch":
		r.followApplyPatch(args, f)
	case "mkdir":
		r.followMkdir(args)
	case "tee", "sponge":
		r.followTee(args, f)
	case "dd":
		r.followDd(args, f)
	case "tar", "gtar", "bsdtar":
		r.followTar(args, f)
	case "unzip":
		r.followUnzip(args, f)
	case "python", "py", "node", "tsx":
		r.followInlineCode(args, f)
	case "create-vite":
		r.followCreateVite(args, f)
	case "npm", "pnpm", "yarn", "bun", "make", "just", "task":
		r.followScriptRunner(name, args, f)
		if name == "bun" {
			r.followInlineCode(args, f)
		}
	default:
		if grep := f.command.Grep(); grep != nil {
			r.followGrep(grep, f)
		}
		copier := findCopyProgram(name)
		if copier != nil {
			r.followCopy(copier, args, f)
		}
		program := findFileProgram(name, args)
		if program != nil {
			r.followFileProgram(program, args, f)
		}
	}
}

func (r *reader) followMkdir(args []Word) {
	for _, dir := range Options("m|mode=").Parse(args).Operands {
		r.disk.setFolder(r.resolve(dir), true)
	}
}

func (r *reader) followTee(args []Word, f frame) {
	parsed := Options("~ a|append help version").Parse(args)
	if parsed.Has("help", "version") {
		return
	}
	file := File{Use: Overwrites, Text: f.stdin}
	if parsed.Has("append") {
		file.Use = Appends
	}
	for _, operand := range parsed.Operands {
		file.Path = operand
		r.noteText(r.touch(file, f))
	}
}

func (r *reader) followDd(args []Word, f frame) {
	for _, arg := range args {
		key, file, _ := arg.Cut("=")
		if rest, ok := strings.CutPrefix(file.text, "~/"); ok {
			file = r.value("HOME").plus("/" + rest)
		}
		switch key.text {
		case "if":
			r.touch(newFile(file, Reads), f)
		case "of":
			r.touch(newFile(file, Overwrites), f)
		}
	}
}

// enterAll follows options that each name a working folder, relative to the one before.
func (r *reader) enterAll(dirs []Word) {
	if len(dirs) > 0 {
		r.export("PWD", resolveAll(r.dir(), dirs))
	}
}

// resolveAll resolves each word in the folder that the one before it names, in linear time.
func resolveAll(dir Word, steps []Word) Word {
	first := 0
	for i, step := range steps {
		if isAbsolute(step.Reveal().opened()) {
			first = i
		}
	}
	joined := Join(steps[first:], "/")
	if len(steps) > 0 && steps[first].Is("") {
		joined = Word{"." + joined.text} // an empty step stays where it is
	}
	return Resolve(dir, joined)
}

// followScriptRunner notes the files that a package's script or program changes, as far as its name tells.
func (r *reader) followScriptRunner(runner string, args []Word, f frame) {
	own := PackageOptions.ParseLeading(args)
	words := own.Operands
	if own.Operand(0).Is("run", "run-script") {
		words = PackageOptions.ParseLeading(words[1:]).Operands
	}
	if len(words) == 0 {
		return
	}
	script, rest := words[0].text, words[1:]
	// These run a package's programs as they do its scripts: pnpm prettier --write a.ts
	runsPrograms := names{"pnpm", "yarn", "bun"}.has(runner)
	program := findFileProgram(script, rest)
	isFormatter := program != nil && program.formats != nil
	isPackaged := isFormatter || script == "rimraf"
	r.undoing(func() {
		r.enterAll(own.Values("cwd"))
		switch {
		case runsPrograms && isPackaged:
			r.followFileProgram(program, rest, f)
		case own.Operand(0).Is("create", "init") && ProgramName(own.Operand(1)) == "vite":
			r.followCreateVite(own.Operands[2:], f)
		case isFormatScript(script, rest):
			r.touch(newFile(Unknown(), Edits), f)
		}
	})
}

// followCreateVite notes that --overwrite empties the project's folder of all but .git.
func (r *reader) followCreateVite(args []Word, f frame) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return arg.Is("--") })
	parsed := Options("t|template= overwrite").Parse(args)
	if !parsed.Has("overwrite") || len(parsed.Operands) == 0 {
		return
	}
	for _, pattern := range []string{"/*", "/.[!g]*"} {
		content := parsed.Operand(0).plus(markWildcards(pattern))
		r.touch(File{Path: content, Use: Removes, Recursive: true, Text: Unknown()}, f)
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
