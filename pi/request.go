package pi

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"pirules/hook"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// Request is one call that the model has made.
type Request struct {
	ToolName string         `json:"toolName"`
	Input    map[string]any `json:"input"`
}

// ownTextFields lists the fields of Pi's own tools that must be strings.
var ownTextFields = []struct{ tool, field string }{
	{"bash", "command"},
	{"powershell", "command"},
	{"read", "path"},
	{"edit", "path"},
	{"write", "path"},
	{"write", "content"},
}

// check refuses a call that the guards would read as empty, and so pass.
func (r Request) check() error {
	if r.ToolName == "" {
		return errors.New(`the payload has no "toolName"`)
	}
	for _, own := range ownTextFields {
		value, given := r.Input[own.field]
		_, isText := value.(string)
		if strings.EqualFold(r.ToolName, own.tool) && given && !isText {
			return fmt.Errorf(`the payload's "input.%s" must be a string`, own.field)
		}
	}
	edits, given := r.Input["edits"]
	_, isList := edits.([]any)
	if strings.EqualFold(r.ToolName, "edit") && given && !isList {
		return errors.New(`the payload's "input.edits" must be a list`)
	}
	return nil
}

// callReader turns requests into the one form of call that the engines know.
type callReader struct {
	project *project.Project
	version Version
	prefix  string // Pi's shellCommandPrefix
}

func newCallReader(p *project.Project, facts *hook.Facts) callReader {
	return callReader{project: p, version: Version(facts.PiVersion), prefix: facts.Shell.Prefix}
}

func (r callReader) read(request Request) *toolcall.Call {
	inner, isWrapped := request.unwrapped()
	tool := inner.tool()
	call := toolcall.New(inner.ToolName, tool.kind, inner.Input)
	call.UnguardedTask = request.unguardedTask()
	if isWrapped {
		call.Gateway = request.ToolName
	}
	switch tool.kind {
	case toolcall.Shell:
		r.readCommand(call, tool)
	case toolcall.Read, toolcall.Search:
		r.readPath(call)
		others, _ := stringsOf(call.Input["paths"])
		for _, path := range others {
			r.use(call, path)
		}
	case toolcall.Write:
		r.readWrite(call)
	case toolcall.Edit:
		r.readEdits(call)
	}
	if tool.moves {
		in := input(call.Input)
		call.Moves(r.project.Abs(in.text("source")), r.project.Abs(in.text("destination")))
	}
	return call
}

func (r callReader) readCommand(call *toolcall.Call, tool tool) {
	in := input(call.Input)
	command := in.command()
	call.Guessed = tool.guessed
	call.Background = tool.background
	if command == "" && tool.typed != "" {
		command = in.text(tool.typed)
		call.Guessed = true
	}
	seconds, _ := in["timeout"].(float64)
	call.Timeout = time.Duration(seconds * float64(time.Second))

	setting := shell.Setting{Project: r.project, Dialect: tool.dialect}
	if call.Tool == "bash" {
		// Pi's own tool ignores any folder that the model adds to its input.
		setting.Prefix = r.prefix
	} else if dir := in.text(folderFields...); dir != "" {
		setting.Dir = r.project.Abs(dir)
	}
	call.Runs(command, setting)
}

// readPath notes the input's file, and returns the likeliest reading of its path, or "".
func (r callReader) readPath(call *toolcall.Call) string {
	call.Path = input(call.Input).text(pathFields...)
	return r.use(call, call.Path)
}

func (r callReader) use(call *toolcall.Call, written string) string {
	if written == "" {
		return ""
	}
	files := r.version.pathsFor(r.project, call.Kind, written)
	for _, file := range files {
		call.Uses(file)
	}
	return files[0]
}

func (r callReader) readWrite(call *toolcall.Call) {
	content := input(call.Input).text(contentFields...)
	call.Changes = []toolcall.Change{{Path: r.readPath(call), New: content}}
	for i := range call.Files {
		call.Files[i].Text = shell.Text(content)
	}
}

func (r callReader) readEdits(call *toolcall.Call) {
	in := input(call.Input)
	file := r.readPath(call)
	for _, change := range in.changes() {
		if change.Path == "" || change.Path == call.Path {
			change.Path = file
		} else {
			change.Path = r.use(call, change.Path)
		}
		call.Changes = append(call.Changes, change)
	}
	for _, patched := range shell.Patch(in.text(patchFields...)) {
		call.Patches(r.project.Abs(patched.Path), patched)
	}
}
