// Package toolcall holds the one form in which guards and rules see a tool call, whichever tool makes it.
package toolcall

import (
	"path/filepath"
	"time"

	"pirules/internal/project"
	"pirules/internal/shell"
)

// Kind is what a tool does. A guard's "tool" and a rule's "tools" name kinds by these words.
type Kind string

// The kinds.
const (
	Shell  Kind = "bash" // it runs shell text
	Read   Kind = "read"
	Search Kind = "grep"
	Edit   Kind = "edit" // it changes parts of files
	Write  Kind = "write"
	Other  Kind = "" // only its name and its input are known
)

// Call is a tool call, read once.
type Call struct {
	Tool  string // the tool's own name
	Kind  Kind
	Input map[string]any // as the tool gets it
	// Gateway is the tool through which the model has called Tool, such as "mcp", or "". Input holds its fields too.
	Gateway string
	// UnguardedTask is the prompt of a subagent that would run without pirules, or "".
	UnguardedTask string

	// Command is the text of a Shell call.
	Command string
	// Script is what that text would do. It is empty, never nil, for other kinds.
	Script *shell.Script
	// Unparsed says why the text could not be read to its end.
	Unparsed *shell.Error
	// Timeout is the tool's own limit on the command, or 0.
	Timeout time.Duration
	// Background says that the tool does not wait for the command.
	Background bool
	// Guessed says that the tool is not known, and that its input only looks like shell text.
	Guessed bool

	// Path is the input's path, as the model wrote it.
	Path string
	// Files is what the call reads or changes, by tool or by shell.
	Files []shell.File
	// Changes is the text that an Edit or a Write puts into files.
	Changes []Change
}

// Change is one piece of text that a call puts into a file.
type Change struct {
	Path string // absolute
	Old  string // what an edit says that it replaces
	New  string
}

// New returns a call that does nothing yet.
func New(tool string, kind Kind, input map[string]any) *Call {
	return &Call{Tool: tool, Kind: kind, Input: input, Script: &shell.Script{}}
}

// Runs reads the call's shell text.
func (c *Call) Runs(command string, setting shell.Setting) {
	c.Command = command
	c.Script, c.Unparsed = shell.Read(command, setting)
	c.Files = c.Script.Files
}

// Uses adds a file, given by its absolute path, that the call uses as its kind does.
func (c *Call) Uses(path string) {
	file := shell.File{Path: shell.Text(filepath.ToSlash(path)), Text: shell.Unknown()}
	switch c.Kind {
	case Read:
		file.Use = shell.Reads
	case Search:
		file.Use = shell.Copies
	case Edit:
		file.Use = shell.Edits
	case Write:
		file.Use = shell.Overwrites
	default:
		return
	}
	c.Files = append(c.Files, file)
}

// Patches adds one file of the call's patch, given by its absolute path.
func (c *Call) Patches(path string, patched shell.PatchedFile) {
	file := shell.File{Path: shell.Text(filepath.ToSlash(path)), Use: patched.Use, Text: shell.Text(patched.Added)}
	c.Files = append(c.Files, file)
	if patched.Added != "" {
		c.Changes = append(c.Changes, Change{Path: path, New: patched.Added})
	}
}

// Moves adds the renaming of a file or a folder, given by absolute paths.
func (c *Call) Moves(from, to string) {
	source := shell.File{Path: shell.Text(filepath.ToSlash(from)), Use: shell.Moves, Recursive: true}
	target := shell.File{Path: shell.Text(filepath.ToSlash(to)), Use: shell.Overwrites, From: source.Path}
	target.Text = shell.Unknown()
	c.Files = append(c.Files, source, target)
}

// Succeeded returns the commands that must have succeeded if the call did.
// The success of a tool that does not wait, or that is not known, proves nothing.
func (c *Call) Succeeded() []*shell.Command {
	if c.Background || c.Guessed {
		return nil
	}
	return c.Script.Succeeded()
}

// OfCommand returns a plain call of the shell tool.
func OfCommand(command string, p *project.Project) *Call {
	call := New(string(Shell), Shell, map[string]any{"command": command})
	call.Runs(command, shell.Setting{Project: p})
	return call
}

// OfFile returns a plain call of a file tool, on an absolute path.
func OfFile(kind Kind, path string) *Call {
	call := New(string(kind), kind, map[string]any{"path": path})
	call.Path = path
	call.Uses(path)
	return call
}
