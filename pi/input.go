package pi

import (
	"strings"

	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// input is a tool's input, or an object inside it.
type input map[string]any

// text returns the first of the fields that holds a string, or "".
func (in input) text(fields ...string) string {
	for _, field := range fields {
		if text, ok := in[field].(string); ok {
			return text
		}
	}
	return ""
}

// command returns the input's shell text. Some tools take a list of arguments in its place.
func (in input) command() string {
	for _, field := range commandFields {
		if args, ok := stringsOf(in[field]); ok {
			for i, arg := range args {
				args[i] = shell.Quote(arg)
			}
			return strings.Join(args, " ")
		}
	}
	return in.text(commandFields...)
}

// changes returns the edits in the input. Each has the path that it names itself, as written, or none.
func (in input) changes() []toolcall.Change {
	var changes []toolcall.Change
	for _, edit := range in.edits() {
		if text, ok := edit.newText(); ok {
			changes = append(changes, toolcall.Change{Path: edit.text(pathFields...), Old: edit.text(oldFields...), New: text})
		}
	}
	return changes
}

// edits returns the objects that may describe an edit: those in a list, and the input itself.
func (in input) edits() []input {
	var edits []input
	for _, field := range editsFields {
		list, _ := in[field].([]any)
		for _, item := range list {
			if edit, ok := item.(map[string]any); ok {
				edits = append(edits, edit)
			}
		}
	}
	return append(edits, in)
}

func (in input) newText() (string, bool) {
	for _, field := range newFields {
		if text, ok := in[field].(string); ok {
			return text, true
		}
		if lines, ok := stringsOf(in[field]); ok {
			return strings.Join(lines, "\n"), true
		}
	}
	return "", false
}

// stringsOf returns a JSON list of strings.
func stringsOf(value any) ([]string, bool) {
	list, ok := value.([]any)
	if !ok {
		return nil, false
	}
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i], ok = item.(string)
		if !ok {
			return nil, false
		}
	}
	return texts, true
}
