package pi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// tool says what a tool does, and so which kind of call the engines get for it.
type tool struct {
	names   []string // in lower case
	kind    toolcall.Kind
	dialect shell.Dialect
	// background says that the tool returns while its command may still run.
	background bool
	// typed names the field of text that the tool types into a running program, which may be a shell.
	typed string
	// moves says that the tool renames its "source" to its "destination".
	moves bool
	// guessed says that the tool is not in the table, and is known only by the shape of its input.
	guessed bool
}

var tools = []tool{
	// Pi's own.
	{names: []string{"bash"}, kind: toolcall.Shell},
	{names: []string{"powershell"}, kind: toolcall.Shell, dialect: shell.PowerShell},
	{names: []string{"read"}, kind: toolcall.Read},
	{names: []string{"grep"}, kind: toolcall.Search},
	{names: []string{"edit"}, kind: toolcall.Edit},
	{names: []string{"write"}, kind: toolcall.Write},

	// pi-processes and pi-codex-conversion.
	{names: []string{"process"}, kind: toolcall.Shell, background: true, typed: "input"},
	{names: []string{"exec_command"}, kind: toolcall.Shell, background: true},
	{names: []string{"write_stdin"}, kind: toolcall.Shell, background: true, typed: "chars"},
	{names: []string{"apply_patch"}, kind: toolcall.Edit},
}

// fileTools have the names that several extensions and MCP servers use. A server's name may stand in front of them.
var fileTools = []tool{
	{names: []string{"read_file", "read_text_file", "read_media_file", "read_multiple_files"}, kind: toolcall.Read},
	{names: []string{"edit_file", "multi_edit", "multiedit"}, kind: toolcall.Edit},
	{names: []string{"write_file", "create_file"}, kind: toolcall.Write},
	{names: []string{"move_file"}, kind: toolcall.Edit, moves: true},
}

// The names that tools give to the parts of their input. Pi's own comes first.
var (
	commandFields = []string{"command", "cmd"}
	folderFields  = []string{"cwd", "workdir"}
	pathFields    = []string{"path", "file_path", "filePath"}
	contentFields = []string{"content", "file_text"}
	patchFields   = []string{"input", "patch", "patchText", "diff"}
	editsFields   = []string{"edits", "multi"}
	oldFields     = []string{"oldText", "old_string", "old_str", "old_text"}
	newFields     = []string{"newText", "new_string", "new_str", "new_text", "lines"}
)

// tool returns what the request's tool does: by the table, else by the shape of its input.
func (r Request) tool() tool {
	name := strings.ToLower(strings.ReplaceAll(r.ToolName, "-", "_"))
	for _, known := range tools {
		if slices.Contains(known.names, name) {
			return known
		}
	}
	// An MCP tool is named mcp__server__tool or server_tool. Its shell may be another machine's, and is only guessed.
	endsName := func(ending string) bool { return strings.HasSuffix("_"+name, "_"+ending) }
	for _, known := range fileTools {
		if slices.ContainsFunc(known.names, endsName) {
			return known
		}
	}
	return tool{kind: guessKind(r.Input), guessed: true}
}

// unwrapped returns the call that pi-mcp-adapter's gateway, "mcp" or "mcp__server", is told to make, if it is one.
func (r Request) unwrapped() (Request, bool) {
	server, isMCP := strings.CutPrefix(r.ToolName+"__", "mcp__")
	name := input(r.Input).text("tool")
	if !isMCP || strings.Count(server, "__") > 1 || name == "" {
		return r, false
	}
	args, _ := r.Input["args"].(map[string]any)
	if text, isText := r.Input["args"].(string); isText {
		_ = json.Unmarshal([]byte(text), &args) // the adapter refuses what is no object
	}
	inner := Request{ToolName: name, Input: maps.Clone(r.Input)}
	maps.Copy(inner.Input, args)
	return inner, true
}

// unguardedTask returns the prompt of a child of @tintinweb/pi-subagents that is to load no extensions, or "".
func (r Request) unguardedTask() string {
	if r.ToolName != "Agent" || r.Input["isolated"] != true {
		return ""
	}
	return input(r.Input).text("prompt")
}

func guessKind(in input) toolcall.Kind {
	hasPath := in.text(pathFields...) != ""
	switch {
	case hasPath && len(in.changes()) > 0:
		return toolcall.Edit
	case strings.HasPrefix(strings.TrimSpace(in.text(patchFields...)), "*** Begin Patch"):
		return toolcall.Edit
	case hasPath && in.text("file_text") != "":
		return toolcall.Write
	case in.command() != "":
		return toolcall.Shell
	}
	return toolcall.Other
}
