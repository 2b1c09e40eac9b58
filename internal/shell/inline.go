package shell

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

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

var inlineSteps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(inlineSyntax) })

// inlineClues holds a piece of each step that changes a file. Most code has none, and needs no closer look.
var inlineClues = []string{"write", "appendFile", "rmtree", "os.remove", "unlink", "rmSync"}

const interpreterOptions Options = "c|e|eval="

// followInlineCode notes the files that an interpreter's code changes. The code is an argument, or its input.
func (p program) followInlineCode() {
	parsed := interpreterOptions.ParseLeading(p.args)
	code := ""
	if given := parsed.Values("eval"); len(given) > 0 {
		code = given[0].text
	} else if parsed.Operand(0).Is("", "-") {
		code = p.Stdin().text
	}
	hasClue := substring.Any(code, inlineClues...)
	// After a change of folder, a relative path would be taken for another file.
	if !hasClue || strings.Contains(code, "chdir(") {
		return
	}
	p.spend(len(code))
	steps := inlineSteps()
	variables := map[string]string{}
	for _, match := range steps.FindAllStringSubmatch(code, -1) {
		step := namedGroups(steps, match)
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
		p.touch(file)
	}
}

// namedGroups returns the groups that have taken part in a match. Several groups may share a name.
func namedGroups(steps *regexp.Regexp, match []string) map[string]string {
	groups := map[string]string{}
	for i, name := range steps.SubexpNames() {
		if match[i] != "" {
			groups[name] = match[i]
		}
	}
	return groups
}
