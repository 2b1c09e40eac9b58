package pi

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"pirules/internal/project"
	"pirules/internal/toolcall"
)

// tool says where a tool's input holds what the guards and rules need.
type tool struct {
	name    string
	kind    toolcall.Kind
	command string // the field of the shell text
	path    string // the field of the file
	content string // the field of a file's whole new text
}

var tools = []tool{
	{name: "bash", kind: toolcall.Shell, command: "command"},
	{name: "read", kind: toolcall.Read, path: "path"},
	{name: "grep", kind: toolcall.Search, path: "path"},
	{name: "edit", kind: toolcall.Edit, path: "path"},
	{name: "write", kind: toolcall.Write, path: "path", content: "content"},
}

func findTool(name string) tool {
	for _, known := range tools {
		if known.name == name {
			return known
		}
	}
	return tool{kind: toolcall.Other}
}

// check refuses a call that the guards would read as empty, and so pass.
func (r Request) check() error {
	if r.ToolName == "" {
		return errors.New(`the payload has no "toolName"`)
	}
	known, input := findTool(r.ToolName), r.Input
	for _, field := range []string{known.command, known.path, known.content} {
		value, given := input[field]
		_, isText := value.(string)
		if field != "" && given && !isText && known.kind != toolcall.Search {
			return fmt.Errorf("the payload's \"input.%s\" must be a string", field)
		}
	}
	edits, given := input["edits"]
	_, isList := edits.([]any)
	if known.kind == toolcall.Edit && given && !isList {
		return fmt.Errorf("the payload's %q must be a list", "input.edits")
	}
	return nil
}

// readCall turns a tool's input into the one form that the engines know.
func (s *Sender) readCall(p *project.Project, name string, input map[string]any) *toolcall.Call {
	known := findTool(name)
	call := toolcall.New(name, known.kind, input)
	if known.kind == toolcall.Shell {
		seconds, _ := input["timeout"].(float64)
		call.Timeout = time.Duration(seconds * float64(time.Second))
		call.Runs(text(input, known.command), p)
		return call
	}
	call.Path = text(input, known.path)
	if call.Path != "" {
		for _, path := range s.PiVersion.pathsFor(p, known.kind, call.Path) {
			call.Uses(path)
		}
	}
	switch known.kind {
	case toolcall.Write:
		call.Changes = []toolcall.Change{{New: text(input, known.content)}}
	case toolcall.Edit:
		call.Changes = editChanges(input)
	}
	return call
}

func editChanges(input map[string]any) []toolcall.Change {
	edits, _ := input["edits"].([]any)
	var changes []toolcall.Change
	// One edit may also stand at the top of the input.
	for _, edit := range append(slices.Clip(edits), input) {
		fields, _ := edit.(map[string]any)
		if newText, ok := fields["newText"].(string); ok {
			changes = append(changes, toolcall.Change{Old: text(fields, "oldText"), New: newText})
		}
	}
	return changes
}

func text(input map[string]any, field string) string {
	value, _ := input[field].(string)
	return value
}
