package custom

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// This file follows the usual way to rename something everywhere: grep -rl old src | xargs sed -i s/old/new/.
// The shell reader cannot name those files, since that takes a look into them.

// search is a command that lists files: those that hold some text, or all that git tracks.
type search struct {
	starts []string  // the files and folders that it looks in
	dir    string    // the folder that its globs start from
	globs  glob.List // the files that it looks at
	text   string    // what it looks for, in lower case, or "" when that is not plain text
}

// searchFeeding returns the search whose result a use is given: by xargs, by $(...), or through a variable.
func (t *trial) searchFeeding(file shell.File) (found search, ok bool) {
	if file.Command == nil {
		return found, false
	}
	// In "$f.bak" or "out/$f", the listed file is not the one that is used.
	folder, name := filepath.Split(nameOf(file))
	for _, earlier := range slices.Backward(t.context.Call.Script.Commands[:file.Command.Step]) {
		output := earlier.Output()
		isStored := output.To == nil && output.Kind == shell.Captured || output.To != nil && output.To.Name() == "read"
		switch {
		case runs(output.To, file.Command):
			return readSearch(earlier, file.Use)
		case isStored:
			found, ok = readSearch(earlier, file.Use)
			isInSearch := filepath.Clean(folder) == found.dir || slices.Contains(found.starts, filepath.Clean(folder))
			return found, ok && isInSearch && name == shell.Unknown().String()
		}
	}
	return found, false
}

// runs reports whether one command is another, or a wrapper around it.
func runs(outer, command *shell.Command) bool {
	return command != nil && (command == outer || runs(outer, command.Wrapper))
}

// readSearch reads a grep -l, an rg -l, a git grep -l or a git ls-files, whose files are put to a use.
func readSearch(command *shell.Command, use shell.Use) (found search, ok bool) {
	git, grep := command.Git(), command.Grep()
	switch {
	case git != nil && git.Name == "ls-files":
		// To read every file is to search the whole project, which is everyday work.
		isSubset := slices.ContainsFunc(git.Flags, func(flag shell.Flag) bool { return flag.Name != "z" })
		return searchIn(git.Dir, git.Operands, nil), use.Changes() && !isSubset
	case grep == nil || command.PipedFrom != nil || !grep.Has("files-with-matches"):
		return found, false
	case grep.Has("type-not", "invert-match", "file"):
		return found, false // it leaves out files that we cannot name, and they may well be the guarded ones
	}
	globs := shell.Strings(grep.Values("include", "glob"))
	for _, kind := range shell.Strings(grep.Values("type")) {
		globs = append(globs, "*."+kind, "*."+kind+"x") // most of rg's types are named after their ending
	}
	for _, excluded := range shell.Strings(grep.Values("exclude", "exclude-dir")) {
		globs = append(globs, "!"+excluded)
	}

	found = searchIn(grep.Dir, grep.Files, globs)
	if len(grep.Patterns) == 1 {
		found.text = strings.ToLower(plainText(grep.Patterns[0]))
	}
	return found, true
}

// searchIn returns the search of some files and folders. Git also takes quoted globs and exclusions among them.
func searchIn(dir shell.Word, operands []shell.Word, globs []string) search {
	asExclusion := strings.NewReplacer(":!", "!", ":^", "!", ":(exclude)", "!")
	var starts []shell.Word
	for _, operand := range operands {
		text, _ := operand.Literal()
		if strings.HasPrefix(text, ":") || strings.Contains(text, "*") {
			globs = append(globs, asExclusion.Replace(text))
		} else {
			starts = append(starts, operand)
		}
	}
	if starts == nil {
		starts = []shell.Word{shell.Text(".")}
	}

	var found search
	folder, _ := dir.Literal()
	found.dir = filepath.FromSlash(folder)
	found.globs, _ = glob.Parse(diag.Position{}, globs...) // one that cannot be read narrows nothing
	for _, start := range starts {
		expanded, _ := shell.Resolve(dir, start).Expand() // a start that is unknown is no guilt
		found.starts = append(found.starts, expanded...)
	}
	return found
}

// plainText returns the text that a pattern stands for, or "" if it has operators. A dot is taken for a dot.
func plainText(pattern shell.Word) string {
	text, _ := pattern.Literal()
	text = strings.NewReplacer(`\b`, "", `\<`, "", `\>`, "", `\.`, ".").Replace(text)
	if strings.ContainsAny(text, `\[]*+?|^${}`) {
		return ""
	}
	return text
}

// mayList reports whether the search may list a file that lies below one of its starts.
func (s search) mayList(path string) bool {
	rel, isBelow := paths.Within(s.dir, path)
	if !isBelow {
		rel = strings.TrimPrefix(filepath.ToSlash(path), "/")
	}
	return s.globs.Match(rel) && (s.text == "" || strings.Contains(strings.ToLower(currentText(path)), s.text))
}
