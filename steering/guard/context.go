package guard

import (
	"path/filepath"
	"slices"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// Context is a call, and all that a guard may ask about its surroundings.
type Context struct {
	Call    *toolcall.Call
	Project *project.Project
	// Git starts no process until it is asked, and all the guards share its deadline.
	Git *git.Client
	// IsOlder reports whether a file was there, unsaved, at the user's last message, whatever has touched it since.
	IsOlder func(path string) bool
	// CannotKeep says why no copy could be kept. It is set only when a call is judged again after that has failed.
	CannotKeep error
	// Bridge is the folder of the running bridge, when it is known.
	Bridge string
	// Passed returns the "after" patterns whose command has succeeded since the last edit.
	Passed func() []string

	// ConfigFiles lists the steering.json files in force, and Enabled the guards that they name under "enable".
	ConfigFiles []string
	Enabled     []string
}

// NewContext returns the context of a call that belongs to no session.
func NewContext(call *toolcall.Call, p *project.Project) *Context {
	return &Context{
		Call:    call,
		Project: p,
		Git:     git.NewClient(p.Env, git.Budget),
		IsOlder: func(string) bool { return true },
		Passed:  func() []string { return nil },
	}
}

// Spellings returns the names of a file: as given and, when it is known, with its links followed.
func (c *Context) Spellings(file shell.File) []string {
	literal, known := file.Path.Literal()
	if !known {
		return []string{filepath.FromSlash(file.Path.String())}
	}
	name := filepath.FromSlash(literal)
	return slices.Compact(append([]string{name}, c.Project.Spellings(name)...))
}
