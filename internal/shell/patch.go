package shell

import (
	"cmp"
	"strconv"
	"strings"
)

// This file reads patches, and follows the programs that apply one.

// PatchedFile is a file that a patch changes.
type PatchedFile struct {
	Path string // as the patch names it, without git's "a/" or "b/"
	// Use is Edits; Appends for a new file in a diff; Overwrites for "Add File" and the target of a rename;
	// Moves for its source; or Removes.
	Use   Use
	Added string // the lines that the patch adds, each with its newline
}

// patchHeaders are the lines that name a file, but for those of a unified diff.
var patchHeaders = []struct {
	prefix string
	use    Use
}{
	{"rename from ", Moves},
	{"rename to ", Overwrites},
	{"*** Add File:", Overwrites},
	{"*** Update File:", Edits},
	{"*** Delete File:", Removes},
	{"*** Move to:", Overwrites},
}

// Patch lists the files of a unified diff, or of a patch in the format with "*** Add File:" lines.
func Patch(text string) []PatchedFile {
	var files []PatchedFile
	last := &PatchedFile{} // what comes before the first header belongs to no file
	var added strings.Builder
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for len(lines) > 0 {
		file, length := patchHeader(lines)
		isJustRenamed := length > 1 && *last == PatchedFile{Path: file.Path, Use: Overwrites}
		switch {
		case length > 0 && !isJustRenamed:
			if strings.Contains(lines[0], "*** Move to:") {
				last.Use = Moves
			}
			files = append(files, file)
			last = &files[len(files)-1]
			added.Reset()
		case strings.HasPrefix(lines[0], "+"):
			added.WriteString(lines[0][1:] + "\n")
			last.Added = added.String()
		}
		lines = lines[max(length, 1):]
	}
	return files
}

// patchHeader returns the file that the first lines name, and how many they are: none if they are no header.
func patchHeader(lines []string) (PatchedFile, int) {
	// It takes three lines to tell the start of a diff from a removed "-- a" and an added "++ b".
	// The counts in a hunk's header would tell too, but models often get them wrong.
	if len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") &&
		strings.HasPrefix(lines[2], "@@") {
		return diffedFile(unquotePath(lines[0][len("--- "):]), unquotePath(lines[1][len("+++ "):])), 2
	}
	line := lines[0]
	if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "***") {
		line = trimmed
	}
	for _, header := range patchHeaders {
		if path, ok := strings.CutPrefix(line, header.prefix); ok {
			return PatchedFile{Path: unquotePath(path), Use: header.use}, 1
		}
	}
	return PatchedFile{}, 0
}

// diffedFile reads the two paths of a diff. Where they start in different folders, such as a/ and b/, those only
// tell the versions apart.
func diffedFile(oldPath, newPath string) PatchedFile {
	const none = "/dev/null"
	oldTop, _, _ := strings.Cut(oldPath, "/")
	newTop, below, isBelow := strings.Cut(newPath, "/")
	switch {
	case newPath == none:
		return PatchedFile{Path: strings.TrimPrefix(oldPath, "a/"), Use: Removes}
	case oldPath == none:
		return PatchedFile{Path: strings.TrimPrefix(newPath, "b/"), Use: Appends}
	case isBelow && oldTop != newTop:
		return PatchedFile{Path: below, Use: Edits}
	}
	return PatchedFile{Path: newPath, Use: Edits}
}

// unquotePath reads a path in a diff, which git may quote and diff may follow with a tab and a date.
func unquotePath(text string) string {
	text, _, _ = strings.Cut(text, "\t")
	if unquoted, err := strconv.Unquote(text); err == nil && strings.HasPrefix(text, `"`) {
		return Text(unquoted).text
	}
	return strings.TrimSpace(text)
}

// followPatch follows "patch [file [patchfile]]".
func (p program) followPatch() {
	const options Options = "p|strip= i|input= d|directory= o|output= r|reject-file= F|fuzz= R|reverse C|check|dry-run"
	parsed := options.Parse(p.args)
	if !parsed.Has("dry-run", "help", "version") {
		text := p.disk.input(cmp.Or(Join(parsed.Values("input"), ""), parsed.Operand(1), Text("-")), p.stdin)
		p.within(parsed.Values("directory"), func() { p.touchPatched(text, parsed.Operand(0), parsed.Has("reverse")) })
	}
}

func (p program) followGitApply(git *Git) {
	onlyReports := git.Has("check", "stat", "numstat", "summary") && !git.Has("apply")
	if onlyReports {
		return
	}
	text := p.disk.input(cmp.Or(git.Operand(0), Text("-")), p.stdin)
	dirs := git.Values("directory")
	// The paths in git's own format count from the root.
	if strings.Contains(text.text, "diff --git ") {
		dirs = append([]Word{p.topFolder()}, dirs...)
	}
	p.within(dirs, func() { p.touchPatched(text, Word{}, git.Has("reverse")) })
}

// touchPatched notes the files of a patch, or unknown files if the call does not supply it.
// A target that is not empty takes the place of every path.
func (p program) touchPatched(text, target Word, reverses bool) {
	p.spend(len(text.text))
	files := Patch(text.text)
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
