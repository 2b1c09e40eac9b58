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

const searchOptions shell.Options = "e|regexp= l|name-only|files-with-matches i|ignore-case F|fixed-strings " +
	"v|invert-match include= exclude= exclude-dir= g|glob= t|type= T|type-not= f|file="

// search is a command that lists files: those that hold some text, or all that git tracks.
type search struct {
	starts []string  // the files and folders that it looks in
	dir    string    // the folder that its globs start from
	globs  glob.List // the files that it looks at
	// text is what it looks for, in lower case if ignoresCase. It is "" when that is not plain text.
	text        string
	ignoresCase bool
}

// feeders tells whose output the commands of a call are given.
type feeders struct {
	direct map[*shell.Command]*shell.Command // by a pipe, or as arguments
	// stored gives, by step, the latest earlier command whose output has gone into a variable or a loop.
	stored []*shell.Command
}

func findFeeders(commands []*shell.Command) *feeders {
	f := &feeders{direct: map[*shell.Command]*shell.Command{}}
	var latest *shell.Command
	for _, command := range commands {
		f.stored = append(f.stored, latest)
		output := command.Output()
		switch {
		case output.To == nil && output.Kind == shell.Captured:
			latest = command
		case output.To != nil && output.To.Name() == "read":
			latest = command
		case output.To != nil:
			f.direct[output.To] = command
		}
	}
	return f
}

// searchFeeding returns the search whose result a use is given: by xargs, by $(...), or through a variable.
func (t *trial) searchFeeding(file shell.File) (found search, ok bool) {
	if file.Command == nil {
		return found, false
	}
	if t.feeders == nil {
		t.feeders = findFeeders(t.context.Call.Script.Commands)
	}
	for command := file.Command; command != nil; command = command.Wrapper {
		writer := t.feeders.direct[command]
		if writer != nil {
			return readSearch(writer, file.Use)
		}
	}
	writer := t.feeders.stored[file.Command.Step]
	if writer == nil {
		return found, false
	}
	found, ok = readSearch(writer, file.Use)
	// In "$f.bak" or "out/$f", the listed file is not the one that is used.
	folder, name := filepath.Split(nameOf(file))
	folder = filepath.Clean(folder)
	isInSearch := folder == found.dir || slices.Contains(found.starts, folder)
	return found, ok && isInSearch && name == shell.Unknown().String()
}

// readSearch reads a grep -l, an rg -l, a git grep -l or a git ls-files, whose files are put to a use.
func readSearch(command *shell.Command, use shell.Use) (found search, ok bool) {
	git := command.Git()
	switch {
	case git != nil && git.Name == "ls-files":
		// To read every file is to search the whole project, which is everyday work.
		isSubset := slices.ContainsFunc(git.Flags, func(flag shell.Flag) bool { return flag.Name != "z" })
		return searchIn(git.Dir, git.Operands, nil), use.Changes() && !isSubset
	case git != nil && git.Name == "grep":
		return readGrep(git.Dir, git.Args)
	case slices.Contains([]string{"grep", "egrep", "fgrep", "rg"}, command.Name()) && command.PipedFrom == nil:
		return readGrep(command.Dir, command.Args[1:])
	}
	return found, false
}

func readGrep(dir shell.Word, args []shell.Word) (found search, ok bool) {
	parsed := searchOptions.Parse(args)
	// A search that leaves out files which we cannot name may well leave out the guarded ones.
	if !parsed.Has("files-with-matches") || parsed.Has("type-not", "invert-match", "file") {
		return found, false
	}
	patterns, operands := parsed.Values("regexp"), parsed.Operands
	if len(patterns) == 0 && len(operands) > 0 {
		patterns, operands = operands[:1], operands[1:]
	}
	globs := shell.Strings(parsed.Values("include", "glob"))
	for _, kind := range shell.Strings(parsed.Values("type")) {
		globs = append(globs, "*."+kind, "*."+kind+"x") // most of rg's types are named after their ending
	}
	for _, excluded := range shell.Strings(parsed.Values("exclude", "exclude-dir")) {
		globs = append(globs, "!"+excluded)
	}

	found = searchIn(dir, operands, globs)
	found.ignoresCase = parsed.Has("ignore-case")
	if len(patterns) == 1 {
		found.text = found.folded(plainText(patterns[0]))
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

func (s search) folded(text string) string {
	if s.ignoresCase {
		return strings.ToLower(text)
	}
	return text
}

// mayList reports whether the search may list a file that lies below one of its starts.
func (s search) mayList(path string) bool {
	rel, isBelow := paths.Within(s.dir, path)
	if !isBelow {
		rel = strings.TrimPrefix(filepath.ToSlash(path), "/")
	}
	if !s.globs.Match(rel) {
		return false
	}
	return s.text == "" || strings.Contains(s.folded(currentText(path)), s.text)
}

// reachedBySearch is reached for files that a search has listed.
func (t *trial) reachedBySearch(file shell.File, found search, picks func(target) bool) []suspect {
	isListed := func(each target) bool { return picks(each) && found.mayList(each.names[0]) }
	var suspects []suspect
	for _, start := range found.starts {
		suspects = append(suspects, t.below(file, start, isListed)...)
	}
	return suspects
}
