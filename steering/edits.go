package steering

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

// noStep comes before the first step of a call.
const noStep = -1

// Edits reports whether the call changes a file of the project.
func Edits(call *toolcall.Call, p *project.Project) bool { return lastEdit(call, p) != noStep }

// lastEdit returns the last step of the call that changes a file of the project, or noStep.
func lastEdit(call *toolcall.Call, p *project.Project) int {
	for _, file := range slices.Backward(call.Files) {
		if isEdit(call, p, file) {
			return file.Step
		}
	}
	return noStep
}

func isEdit(call *toolcall.Call, p *project.Project, file shell.File) bool {
	if !file.Use.Writes() {
		return false
	}
	path := filepath.FromSlash(file.Path.String())
	inProject := paths.Contains(p.Root, path) || paths.Contains(p.Dir, path)
	return call.Kind != toolcall.Shell || inProject && !strings.Contains(file.Path.String(), "/.git/")
}
