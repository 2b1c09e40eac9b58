package steering

import (
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/custom"
)

// Lint returns what is wrong with one steering.json, failed examples included, or with one of ClaudeFiles.
func Lint(p *project.Project, path string) []*diag.Diagnostic {
	l := loader{Policy: &Policy{Trust: Trusted, project: p}, onDisk: paths.Exists}
	dir := filepath.Dir(path)
	switch {
	case filepath.Base(path) != ConfigName:
		l.readClaude(path)
	case slices.Contains(GlobalFiles(p), path):
		l.read(path, p.Root, true)
	case filepath.Base(dir) == ".pi":
		return []*diag.Diagnostic{misplaced(path)}
	default:
		// A project's file is read below the files above it, whose guards it may name. The user's own has no part
		// in that, so that lint says the same on every machine.
		l.readProject(dir)
	}
	l.stack()
	isElsewhere := func(d *diag.Diagnostic) bool { return d.File != path }
	found := slices.DeleteFunc(l.Diagnostics, isElsewhere)
	if len(l.Files) == 0 || l.Files[len(l.Files)-1].Path != path {
		return found
	}
	budget := &custom.Budget{}
	seen := map[string]bool{}
	for _, g := range l.Files[len(l.Files)-1].guards {
		found = slices.Concat(found, g.Diagnostics(budget), g.Lint(p))
		if seen[g.Name] && g.Name != "" {
			repeated := g.At().Warnf("repeated-name", "two guards are named %q, so one override lifts both", g.Name)
			found = append(found, repeated.Fixf("rename one"))
		}
		seen[g.Name] = true
	}
	return found
}
