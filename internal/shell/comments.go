package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Comments returns the text of a command line's own comments, not of quoted ones.
// Of a line that does not parse, only the comments at its very start are certain.
func Comments(line string) []string {
	file, err := parse(line, syntax.KeepComments(true))
	if err != nil {
		return leadingComments(line)
	}
	var comments []string
	descend(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			comments = append(comments, comment.Text)
		}
		return true
	})
	return comments
}

func leadingComments(line string) []string {
	var comments []string
	for text := range strings.Lines(strings.TrimSpace(line)) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(text), "#")
		if !ok {
			break
		}
		comments = append(comments, comment)
	}
	return comments
}
