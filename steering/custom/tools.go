package custom

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// The fields that mean more than the tool's input of that name.
const (
	fieldCommand = "command"
	fieldArgv    = "argv"
	fieldPath    = "path"
	fieldContent = "content"
	fieldAdded   = "added"
)

// ownTool is one of Pi's own tools, with the fields that it offers. The first is the default.
type ownTool struct {
	name   string
	kind   toolcall.Kind
	fields []string
}

var ownTools = []ownTool{
	{"bash", toolcall.Shell, []string{fieldCommand, fieldArgv, fieldAdded, "timeout"}},
	{"powershell", toolcall.Shell, []string{fieldCommand, fieldArgv, fieldAdded, "timeout"}},
	{"write", toolcall.Write, []string{fieldPath, fieldContent, fieldAdded}},
	{"edit", toolcall.Edit, []string{fieldPath, fieldContent, fieldAdded, "edits"}},
	{"read", toolcall.Read, []string{fieldPath, "offset", "limit"}},
	{"grep", toolcall.Search, []string{fieldPath, "pattern", "glob", "ignoreCase", "literal", "context", "limit"}},
}

// findTool returns Pi's own tool of a name. For any other, the result is of the kind Other and has no fields.
func findTool(name string) ownTool {
	for _, tool := range ownTools {
		if strings.EqualFold(tool.name, name) {
			return tool
		}
	}
	return ownTool{name: name, kind: toolcall.Other}
}

// sameTool compares a guard's name for a tool with a tool's own. Pi spells each "-" in an MCP tool's name as "_".
// Only a guard from Claude Code's settings can have a * in it.
func sameTool(written, tool string) bool {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "_")) }
	matches, _ := path.Match(fold(written), fold(tool))
	return matches
}

func (g *Guard) names(tool string) bool {
	return slices.ContainsFunc(g.Tool, func(name string) bool { return sameTool(name, tool) })
}

func (g *Guard) guardsWriting() bool { return g.names("edit") || g.names("write") }

// concerns reports whether a call is any business of the guard's. A guard whose tools are unknown concerns all.
func (g *Guard) concerns(call *toolcall.Call) bool {
	return len(g.Tool) == 0 || g.covers(call) || call.Kind == toolcall.Shell && slices.ContainsFunc(call.Files, g.coversUse)
}

// covers reports whether the guard names a call's tool, or the one of Pi's that the tool stands in for.
func (g *Guard) covers(call *toolcall.Call) bool {
	namesGateway := call.Gateway != "" && (g.names(call.Gateway) || g.names(call.Gateway+"__"+call.Tool))
	if g.names(call.Tool) || namesGateway || g.stopsEdits && call.Kind == toolcall.Edit {
		return true
	}
	switch call.Kind {
	case toolcall.Shell:
		return g.names("bash")
	case toolcall.Read, toolcall.Search:
		return g.names("read")
	case toolcall.Edit, toolcall.Write:
		// A tool that is not Pi's own, such as a patch, can do the work of both.
		if findTool(call.Tool).kind == toolcall.Other {
			return g.guardsWriting()
		}
		// To replace a file is to edit it.
		return g.names("edit") && slices.ContainsFunc(call.Files, exists)
	}
	return false
}

func exists(file shell.File) bool { return paths.Exists(nameOf(file)) }

// coversUse reports whether a shell command does to a file what one of the guard's file tools would.
func (g *Guard) coversUse(file shell.File) bool {
	switch g.Field {
	case "", fieldPath:
		if file.Use.Changes() {
			return g.guardsWriting()
		}
		return g.names("read")
	case fieldContent, fieldAdded:
		namesWriter := g.guardsWriting() || g.names("bash") || g.names("powershell")
		return file.Use.Writes() && namesWriter
	}
	return false
}

// hasFieldIn reports whether a tool offers the guard's field. The inputs of a tool that is not Pi's are unknown.
func (g *Guard) hasFieldIn(name string) bool {
	tool := findTool(name)
	if g.Field == "" {
		return tool.kind != toolcall.Other || len(g.Paths) > 0
	}
	return slices.Contains(tool.fields, g.Field) || tool.kind == toolcall.Other && g.Field != fieldArgv
}

// fieldFor returns the field that is tested in a kind of call.
func (g *Guard) fieldFor(kind toolcall.Kind) string {
	switch {
	case g.Field != "":
		return g.Field
	case kind == toolcall.Shell:
		return fieldCommand
	}
	return fieldPath
}

// testsText reports whether the guard judges a call by the text that it writes.
func (g *Guard) testsText() bool { return g.Field == fieldContent || g.Field == fieldAdded }
