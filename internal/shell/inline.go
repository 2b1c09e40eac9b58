package shell

import (
	"cmp"
	"regexp"
	"strings"

	"pirules/internal/substring"
)

// Models often edit or delete a file with a few lines of Python or JavaScript. The reader does not follow those
// languages, but it finds the plain cases: a path in quotes, given directly or through a variable.

const (
	quotedPath = `['"](?P<path>[^'"\n]+)['"]`
	pathOrName = `(?:` + quotedPath + `|\b(?P<name>\w+))`

	// inlineSyntax matches one step. Its named groups say of which kind.
	inlineSyntax = `\b(?P<assigned>\w+) ?= ?(?:(?:(?:pathlib\.)?Path\()?` + quotedPath + `\)?(?:;|\n|$))?` +
		`|\bopen\(` + pathOrName + `, ?(?:mode=)?['"](?:[wx]|r\+|(?P<appends>a))` +
		`|\b(?:write|(?P<appends>append))File(?:Sync)?\(` + pathOrName + `,` +
		`|(?:\bPath\(` + pathOrName + `\)|\b(?P<name>\w+))\.write_(?:text|bytes)\(` +
		`|\b(?P<removes>shutil\.rmtree|os\.remove|os\.unlink|rmSync|unlinkSync)\(` + pathOrName + `[,)]`
)

// inlineClues holds a piece of each step that changes a file. Most code has none, and needs no closer look.
var inlineClues = []string{"write", "appendFile", "rmtree", "os.remove", "unlink", "rmSync"}

const interpreterOptions Options = "c|e|eval="

// followInlineCode notes the files that an interpreter's code changes. The code is an argument, or its input.
func (r *reader) followInlineCode(args []Word, f frame) {
	parsed := interpreterOptions.ParseLeading(args)
	code := ""
	if given := parsed.Values("eval"); len(given) > 0 {
		code = given[0].text
	} else if parsed.Operand(0).Is("", "-") {
		code = f.command.Stdin().text
	}
	hasClue := substring.Any(code, inlineClues...)
	// After a change of folder, a relative path would be taken for another file.
	if !hasClue || strings.Contains(code, "chdir(") || !r.spend(len(code)) {
		return
	}
	if r.inlineSyntax == nil {
		r.inlineSyntax = regexp.MustCompile(inlineSyntax)
	}
	variables := map[string]string{}
	for _, match := range r.inlineSyntax.FindAllStringSubmatch(code, -1) {
		step := namedGroups(r.inlineSyntax, match)
		if step["assigned"] != "" {
			variables[step["assigned"]] = step["path"]
			continue
		}
		file := newFile(Word{cmp.Or(step["path"], variables[step["name"]])}, Overwrites)
		switch {
		case step["removes"] != "":
			file.Use, file.Recursive = Removes, true
		case step["appends"] != "":
			file.Use = Appends
		}
		r.touch(file, f)
	}
}

// namedGroups returns the groups that have taken part in a match. Several groups may share a name.
func namedGroups(syntax *regexp.Regexp, match []string) map[string]string {
	groups := map[string]string{}
	for i, name := range syntax.SubexpNames() {
		if match[i] != "" {
			groups[name] = match[i]
		}
	}
	return groups
}
