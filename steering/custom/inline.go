package custom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"pirules/internal/shell"
)

// Models often edit a file with a few lines of Python or JavaScript, which the shell reader does not follow.
// This file finds the plain cases: a path in quotes that is written to, directly or through a variable.

const (
	quotedPath   = `['"](?<path>[^'"\n]{1,500})['"]`
	variableName = `\b(?<name>\w{1,64})`
	writtenFile  = `(?:` + quotedPath + `|` + variableName + `)`

	// inlineSyntax matches an assignment, which has the group "assigned", or a write.
	inlineSyntax = `\b(?<assigned>\w{1,64}) ?= ?(?=\S)(?:(?:(?:pathlib\.)?Path\()?` + quotedPath + `\)?(?=;|\n|$))?` +
		`|\bopen\(` + writtenFile + `, ?(?:mode=)?['"](?:[wax]|r\+)` +
		`|\b(?:write|append)File(?:Sync)?\(` + writtenFile + `,` +
		`|(?:\bPath\(` + writtenFile + `\)|` + variableName + `)\.write_(?:text|bytes)\(`
)

// inlineWrites returns the files that the call's Python and JavaScript write to. They are found once for all guards.
func (t *trial) inlineWrites() []shell.File {
	if t.testsText() || !t.coversUse(shell.Overwrites) {
		return nil
	}
	if t.budget.inlineWrites == nil {
		t.budget.inlineWrites = new(findInlineWrites(t.context.Call.Script.Commands))
	}
	return *t.budget.inlineWrites
}

func findInlineWrites(commands []*shell.Command) []shell.File {
	var syntax *regexp2.Regexp
	var files []shell.File
	for _, command := range commands {
		code := inlineCode(command)
		if !strings.Contains(code, "write") && !strings.Contains(code, "appendFile") {
			continue
		}
		if syntax == nil {
			syntax = regexp2.MustCompile(inlineSyntax)
		}
		for _, path := range writtenBy(code, syntax) {
			file := shell.File{Use: shell.Overwrites, Command: command, Step: command.Step}
			file.Path = shell.Resolve(command.Dir, shell.Text(path))
			files = append(files, file)
		}
	}
	return files
}

// inlineCode returns the program that a call hands to an interpreter, as an argument or as its input.
func inlineCode(command *shell.Command) string {
	name := command.Name()
	isInterpreter := strings.HasPrefix(name, "python") || slices.Contains([]string{"node", "bun", "tsx"}, name)
	if !isInterpreter || command.Remote {
		return ""
	}
	const options shell.Options = "c|e|eval="
	code := options.Parse(command.Args[1:]).Values("eval")
	if len(code) > 0 {
		return code[0].String()
	}
	return command.Stdin().String()
}

func writtenBy(code string, syntax *regexp2.Regexp) []string {
	var written []string
	variables := map[string]string{}
	match, _ := syntax.FindStringMatch(code) // it has no time limit, and so cannot fail
	for ; match != nil; match, _ = syntax.FindNextMatch(match) {
		assigned := match.GroupByName("assigned").String()
		path := match.GroupByName("path").String()
		if assigned != "" {
			variables[assigned] = path
			continue
		}
		path = cmp.Or(path, variables[match.GroupByName("name").String()])
		if path != "" {
			written = append(written, path)
		}
	}
	return written
}
