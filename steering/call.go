// Package steering decides whether a tool call may run, by built-in guards and the user's own.
package steering

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
)

// Call is a tool call, read once for all the guards.
type Call struct {
	Tool   string
	Input  map[string]any
	Script *shell.Script // what a bash call would run; empty for other tools
	Files  []shell.File  // what the call reads or changes, by tool or by shell

	// Passed lists the "after" patterns whose command has succeeded since the last edit.
	Passed []string
	// Bridge is the folder of the running bridge, when it is known.
	Bridge string

	project  *project.Project
	unparsed *shell.Error
	services map[string][]*service // by program
}

// NewCall reads a call. paths holds the ways in which Pi may take the input's "path".
func NewCall(p *project.Project, tool string, input map[string]any, paths ...string) *Call {
	c := &Call{Tool: tool, Input: input, project: p}
	var use shell.Use
	switch tool {
	case "bash":
		c.Script, c.unparsed = shell.Read(c.text("command"), p)
		c.Files = c.Script.Files
		return c
	case "read":
		use = shell.Reads
	case "grep":
		use = shell.Copies
	case "edit", "write":
		use = shell.Writes
	}
	c.Script = &shell.Script{}
	for _, path := range paths {
		if use != 0 && path != "" {
			c.Files = append(c.Files, shell.File{Path: shell.Text(filepath.ToSlash(p.ToolPath(tool, path))), Use: use})
		}
	}
	return c
}

func (c *Call) text(field string) string {
	text, _ := c.Input[field].(string)
	return text
}

// written returns the text that a write or an edit puts into its file.
func (c *Call) written() []string {
	if text, ok := c.Input["content"].(string); ok && c.Tool == "write" {
		return []string{text}
	}
	edits, _ := c.Input["edits"].([]any)
	var texts []string
	for _, edit := range append(slices.Clip(edits), c.Input) {
		fields, _ := edit.(map[string]any)
		if text, ok := fields["newText"].(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// noStep comes before the first step of a call.
const noStep = -1

// Edits reports whether the call changes a file of the project.
func (c *Call) Edits() bool { return c.lastEdit() != noStep }

// lastEdit returns the last step of the call that changes a file of the project, or noStep.
func (c *Call) lastEdit() int {
	for _, file := range slices.Backward(c.Files) {
		if c.isEdit(file) {
			return file.Step
		}
	}
	return noStep
}

func (c *Call) isEdit(file shell.File) bool {
	if file.Use != shell.Writes {
		return false
	}
	path := filepath.FromSlash(file.Path.String())
	inProject := paths.Contains(c.project.Root, path) || paths.Contains(c.project.Dir, path)
	return c.Tool != "bash" || inProject && !strings.Contains(file.Path.String(), "/.git/")
}
