package custom

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/shell"
)

// This file follows the usual way to rename something everywhere: grep -rl old src | xargs sed -i s/old/new/.
// The shell reader cannot name those files, since that takes a look into them.

const searchOptions shell.Options = "e|regexp= l|files-with-matches i|ignore-case F|fixed-strings v|invert-match " +
	"include= exclude= exclude-dir= g|glob= t|type= T|type-not= f|file="

// search is a command that lists the files that hold some text.
type search struct {
	starts   []string // the files and folders that it looks in
	includes []string // globs for the names of the files that it looks at; none means all
	// text is what it looks for, in lower case if ignoresCase. It is "" when that is not plain text.
	text        string
	ignoresCase bool
}

// searchFeeding returns the search whose result a command is given, by xargs or by $(...).
func (t *trial) searchFeeding(command *shell.Command) (found search, ok bool) {
	if command == nil {
		return found, false
	}
	if t.feeders == nil {
		t.feeders = map[*shell.Command]*shell.Command{}
		for _, each := range t.context.Call.Script.Commands {
			t.feeders[each.Output().To] = each
		}
	}
	for ; command != nil; command = command.Wrapper {
		writer := t.feeders[command]
		if writer != nil {
			return readSearch(writer)
		}
	}
	return found, false
}

// readSearch reads a grep -l or an rg -l. One that leaves files out may well leave out the guarded ones,
// and so is passed over.
func readSearch(command *shell.Command) (found search, ok bool) {
	if !slices.Contains([]string{"grep", "egrep", "fgrep", "rg"}, command.Name()) {
		return found, false
	}
	parsed := searchOptions.Parse(command.Args[1:])
	isNarrowed := parsed.Has("exclude", "exclude-dir", "glob", "type", "type-not", "invert-match", "file")
	if !parsed.Has("files-with-matches") || isNarrowed {
		return found, false
	}
	patterns, operands := parsed.Values("regexp"), parsed.Operands
	if len(patterns) == 0 && len(operands) > 0 {
		patterns, operands = operands[:1], operands[1:]
	}
	if len(operands) == 0 && command.PipedFrom == nil {
		operands = []shell.Word{shell.Text(".")}
	}
	for _, operand := range operands {
		starts, _ := shell.Resolve(command.Dir, operand).Expand() // a start that is unknown is no guilt
		found.starts = append(found.starts, starts...)
	}
	found.includes = shell.Strings(parsed.Values("include"))
	found.ignoresCase = parsed.Has("ignore-case")
	if len(patterns) == 1 {
		found.text = found.folded(plainText(patterns[0]))
	}
	return found, true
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
	hasName := func(glob string) bool {
		matches, _ := filepath.Match(glob, filepath.Base(path))
		return matches
	}
	if len(s.includes) > 0 && !slices.ContainsFunc(s.includes, hasName) {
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
