package steering

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/custom"
)

// This file finds Claude Code's settings, whose deny and ask lists hold in Pi too.

// usersClaudeFile returns where the user's own settings are looked for.
func usersClaudeFile(p *project.Project) string {
	if dir := p.EnvDir("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, "settings.json")
	}
	return p.InHome(".claude", "settings.json")
}

// ClaudeFiles returns where settings are looked for: the user's own first, then from the root to the working folder.
func ClaudeFiles(p *project.Project) []string {
	files := []string{usersClaudeFile(p)}
	for _, dir := range projectFiles(p.Root, p.RealDir, ".claude") {
		files = append(files, filepath.Join(dir, "settings.json"), filepath.Join(dir, "settings.local.json"))
	}
	return files
}

// readClaude adds one settings file, if it has any entry for Pi. The file is another program's,
// so all that is wrong with it is a warning, and stops no call.
func (r *fileReader) readClaude(path string) {
	isOnDisk := r.onDisk(path)
	text, fault := r.textOf(path, isOnDisk)
	isSame := func(file *File) bool { return paths.Real(file.Path) == paths.Real(path) }
	if text == "" && fault == nil || slices.ContainsFunc(r.claude, isSame) {
		return
	}
	source, invalid := jsonc.Parse(path, text)
	if invalid == nil {
		invalid = source.Decode("/permissions", &struct{}{})
	}
	if fault = cmp.Or(fault, invalid); fault != nil {
		fault.Message += ", so its deny and ask lists are not in force"
		r.warn(fault)
		return
	}
	p := r.project
	if source.Has("/hooks") {
		r.unrunHooks = append(r.unrunHooks, fmt.Sprintf("The hooks in %s are not run. "+
			`For a command that must pass after an edit or before the agent stops, use "checks" in %s.`,
			p.Display(path), ConfigName))
	}

	file := &File{Path: path, Global: path == usersClaudeFile(p), Source: source, Gone: !isOnDisk}
	dir := filepath.Dir(path)
	settings := custom.ClaudeSettings{Source: source, Project: p, Top: filepath.Dir(dir), Here: filepath.Dir(dir)}
	if file.Global {
		settings.Top, settings.Here = p.RealFolder(dir), p.RealDir
	}
	guards, faults := settings.Guards()
	r.warn(faults...)
	if len(guards) > 0 {
		file.guards, file.text = guards, onlyLists(source)
		r.claude = append(r.claude, file)
	}
}

func (r *fileReader) warn(faults ...*diag.Diagnostic) {
	for _, fault := range faults {
		fault.Severity = diag.Warning
	}
	r.diagnostics = append(r.diagnostics, faults...)
}

// onlyLists returns what a session may remember of a settings file. The rest of it can hold API keys.
func onlyLists(source *jsonc.File) string {
	var deny, ask jsonc.Strings
	// Reading the guards has reported what does not fit.
	_, _ = source.Decode("/permissions/deny", &deny), source.Decode("/permissions/ask", &ask)
	text, _ := json.Marshal(map[string]any{"permissions": map[string]any{"deny": deny, "ask": ask}})
	return string(text)
}
