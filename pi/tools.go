package pi

import (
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

	// Names that several extensions and MCP servers give to their file tools.
	{names: []string{"read_file", "read_text_file"}, kind: toolcall.Read},
	{names: []string{"edit_file", "multi_edit", "multiedit"}, kind: toolcall.Edit},
	{names: []string{"write_file", "create_file"}, kind: toolcall.Write},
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
	name := strings.ToLower(r.ToolName)
	// An MCP tool is named mcp__server__tool. Its shell may be another machine's, so only its shape counts there.
	separator := strings.LastIndex(name, "__")
	isMCP := separator >= 0
	if isMCP {
		name = name[separator+2:]
	}
	for _, known := range tools {
		if !slices.Contains(known.names, name) {
			continue
		}
		isFileTool := known.kind != toolcall.Shell && strings.HasSuffix(name, "_file")
		if !isMCP || isFileTool {
			return known
		}
	}
	return tool{kind: guessKind(r.Input), guessed: true}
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
