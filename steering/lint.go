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
	reader := fileReader{project: p, onDisk: paths.Exists}
	if filepath.Base(path) != ConfigName {
		reader.readClaude(path)
		return reader.diagnostics
	}
	dir := filepath.Dir(path)
	isGlobal := slices.Contains(GlobalFiles(p), path)
	if !isGlobal && filepath.Base(dir) == ".pi" {
		return []*diag.Diagnostic{misplaced(path)}
	}

	// A project's file is read below the files above it, whose guards it may name. The user's own has no part
	// in that, so that lint says the same on every machine.
	if isGlobal {
		reader.onDisk = func(other string) bool { return other == path }
		reader.readGlobal()
	} else {
		reader.readProject(dir)
	}
	policy := reader.policy(Trusted)

	isElsewhere := func(d *diag.Diagnostic) bool { return d.File != path }
	found := slices.DeleteFunc(policy.Diagnostics, isElsewhere)
	for _, file := range policy.Files {
		if file.Path == path {
			found = append(found, file.lintGuards(p)...)
		}
	}
	return found
}

func (f *File) lintGuards(p *project.Project) []*diag.Diagnostic {
	var found []*diag.Diagnostic
	budget := &custom.Budget{}
	seen := map[string]bool{}
	for _, g := range f.guards {
		found = append(found, g.Diagnostics(budget)...)
		found = append(found, g.Lint(p)...)
		if seen[g.Name] && g.Name != "" {
			repeated := g.At().Warnf("repeated-name", "two guards are named %q, so one override lifts both", g.Name)
			found = append(found, repeated.Fixf("rename one"))
		}
		seen[g.Name] = true
	}
	return found
}
