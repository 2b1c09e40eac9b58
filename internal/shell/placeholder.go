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
	file, fault := parse(line)
	if fault != nil {
		return "", false, errors.New(fault.Message)
	}
	places := 0
	harmless := strings.Count(line, "$"+placeholder) // ${files} is a variable
	descend(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			harmless += strings.Count(comment.Text, placeholder) - strings.Count(comment.Text, "$"+placeholder)
		}
		for _, word := range listedWords(node) {
			if quotings(placeholder).has(line[word.Pos().Offset():word.End().Offset()]) {
				places++
			}
		}
		// In a function, "$@" is the function's own arguments.
		_, isFunction := node.(*syntax.FuncDecl)
		return !isFunction
	})
	isMisplaced := places+harmless != strings.Count(line, placeholder)
	if isMisplaced || runsTheValues(line, placeholder) {
		return "", false, ErrMisplaced
	}
	return replacePlaceholder(line, placeholder, `"$@"`), places > 0, nil
}

// replacePlaceholder replaces a placeholder together with its quotes, but leaves a variable of that name.
func replacePlaceholder(line, placeholder, word string) string {
	variable := "$" + placeholder
	pairs := []string{variable, variable}
	for _, spelling := range quotings(placeholder) {
		pairs = append(pairs, spelling, word)
	}
	return strings.NewReplacer(pairs...).Replace(line)
}

func quotings(text string) names { return names{text, `"` + text + `"`, `'` + text + `'`} }

// runsTheValues reports a line such as `eval lint {files}` or `timeout 9 {files}`. It tries a value that holds
// a second command, and sees whether the reader finds any part of it among the programs that would run.
func runsTheValues(line, placeholder string) bool {
	const marker = "pirules-placeholder"
	nowhere := project.Project{Env: func(string) (string, bool) { return "", false }}
	script, _ := Read(replacePlaceholder(line, placeholder, "'x;"+marker+"'"), Setting{Project: nowhere.At("/")})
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
