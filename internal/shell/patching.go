package shell

import (
	"cmp"
	"strconv"
	"strings"
)

// This file follows the programs that apply a patch.

// followPatch follows "patch [file [patchfile]]".
func (p program) followPatch() {
	const options Options = "p|strip= i|input= d|directory= o|output= r|reject-file= F|fuzz= R|reverse C|check|dry-run"
	parsed := options.Parse(p.args)
	if parsed.Has("dry-run", "help", "version") {
		return
	}
	text := p.stdin
	for _, name := range append(parsed.Values("input"), parsed.Operands[min(1, len(parsed.Operands)):]...) {
		text = p.disk.input(name, p.stdin)
	}
	p.within(parsed.Values("directory"), func() { p.touchPatched(text, parsed, parsed.Operand(0)) })
}

// followApplyPatch follows apply_patch, which takes its patch as an argument or as input.
func (p program) followApplyPatch() {
	text := p.stdin
	if len(p.args) > 0 {
		text = p.args[0]
	}
	p.touchPatched(text, Parsed{}, Word{})
}

// touchPatched notes the files of a patch, or unknown files if the call does not supply it.
// The options "strip" and "reverse" say how it is applied. A target that is not empty takes the place of every path.
func (p program) touchPatched(text Word, options Parsed, target Word) {
	if !p.spend(len(text.text)) {
		return
	}
	strip := guessStrip
	for _, value := range options.Values("strip") {
		if count, err := strconv.Atoi(value.text); err == nil && count >= 0 {
			strip = count
		}
	}
	reverses := options.Has("reverse")
	files := readPatch(text.text, strip)
	if len(files) == 0 {
		p.touch(newFile(cmp.Or(target, Unknown()), Edits))
	}
	for _, patched := range files {
		file := File{Path: cmp.Or(target, Word{patched.Path}), Use: patched.Use, Text: Word{patched.Added}}
		if reverses {
			file.Use, file.Text = Edits, Unknown()
		}
		p.touch(file)
	}
}

func (p program) followGitApply(git *Git) {
	onlyReports := git.Has("check", "stat", "numstat", "summary") && !git.Has("apply")
	if onlyReports {
		return
	}
	patches := git.Operands
	if len(patches) == 0 {
		patches = []Word{Text("-")}
	}
	for _, name := range patches {
		if !p.spend(len(git.Flags)) {
			return
		}
		text := p.disk.input(name, p.stdin)
		dirs := git.Values("directory")
		// The paths in git's own format count from the root.
		if p.spend(len(text.text)) && strings.Contains(text.text, "diff --git ") {
			dirs = append([]Word{p.topFolder()}, dirs...)
		}
		p.within(dirs, func() { p.touchPatched(text, git.Parsed, Word{}) })
	}
}
