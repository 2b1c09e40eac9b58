package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pirules/internal/project"
)

// ErrMisplaced says that a placeholder stands where a list of arguments cannot.
var ErrMisplaced = errors.New("the placeholder is not an argument of its own")

// WithArguments replaces a placeholder, such as {files}, by "$@". The values then travel beside the command line,
// and are never read as shell text. It reports whether the line holds the placeholder.
//
// The placeholder must be a whole argument, with or without quotes. Anywhere else the values would be joined into
// one word or run as a command, which is ErrMisplaced.
func WithArguments(line, placeholder string) (replaced string, found bool, err error) {
	if !strings.Contains(line, placeholder) {
		return line, false, nil
	}
	file, fault := parse(line, syntax.KeepComments(true))
	if fault != nil {
		return "", false, errors.New(fault.Message)
	}
	spellings := []string{placeholder, `"` + placeholder + `"`, `'` + placeholder + `'`}
	var places []*syntax.Word
	harmless := strings.Count(line, "$"+placeholder) // ${files} is a variable
	descend(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			harmless += strings.Count(comment.Text, placeholder) - strings.Count(comment.Text, "$"+placeholder)
		}
		for _, word := range listedWords(node) {
			if slices.Contains(spellings, line[word.Pos().Offset():word.End().Offset()]) {
				places = append(places, word)
			}
		}
		// In a function, "$@" is the function's own arguments.
		_, isFunction := node.(*syntax.FuncDecl)
		return !isFunction
	})
	if len(places)+harmless != strings.Count(line, placeholder) {
		return "", false, ErrMisplaced
	}

	slices.SortFunc(places, func(a, b *syntax.Word) int { return int(a.Pos().Offset()) - int(b.Pos().Offset()) })
	if runsTheValues(line, places) {
		return "", false, ErrMisplaced
	}
	return replaceWords(line, places, `"$@"`), len(places) > 0, nil
}

func replaceWords(line string, words []*syntax.Word, replacement string) string {
	var out strings.Builder
	var copied uint
	for _, word := range words {
		out.WriteString(line[copied:word.Pos().Offset()])
		out.WriteString(replacement)
		copied = word.End().Offset()
	}
	out.WriteString(line[copied:])
	return out.String()
}

// runsTheValues reports a line such as `eval lint {files}` or `timeout 9 {files}`. It tries a value that holds
// a second command, and sees whether the reader finds any part of it among the programs that would run.
func runsTheValues(line string, places []*syntax.Word) bool {
	const marker = "pirules-placeholder"
	nowhere := project.Project{Env: func(string) (string, bool) { return "", false }}
	script, _ := Read(replaceWords(line, places, "'x;"+marker+"'"), Setting{Project: nowhere.At("/")})
	return slices.ContainsFunc(script.Commands, func(c *Command) bool { return strings.Contains(c.Name(), marker) })
}

// listedWords returns the words of a node that may each stand for several values.
func listedWords(node syntax.Node) []*syntax.Word {
	switch node := node.(type) {
	case *syntax.WordIter:
		return node.Items
	case *syntax.ArrayElem:
		if node.Value != nil {
			return []*syntax.Word{node.Value}
		}
	case *syntax.CallExpr:
		if len(node.Args) > 0 {
			return node.Args[1:]
		}
	}
	return nil
}
