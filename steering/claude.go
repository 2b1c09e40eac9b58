package steering

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/custom"
)

// This file finds Claude Code's settings, whose deny and ask lists hold in Pi too.

// usersClaudeFile returns where the user's own settings are looked for.
func usersClaudeFile(p *project.Project) string {
	return paths.Join(cmp.Or(p.EnvDir("CLAUDE_CONFIG_DIR"), p.InHome(".claude")), "settings.json")
}

// ClaudeFiles returns where settings are looked for: the user's own first, then from the root to the working folder.
func ClaudeFiles(p *project.Project) []string {
	files := []string{usersClaudeFile(p)}
	for _, folder := range p.Descent(p.RealDir) {
		dir := filepath.Join(folder, ".claude")
		files = append(files, filepath.Join(dir, "settings.json"), filepath.Join(dir, "settings.local.json"))
	}
	return files
}

// readClaude adds one settings file, if it has any entry for Pi. The file is another program's,
// so all that is wrong with it is a warning, and stops no call.
func (l loader) readClaude(path string) {
	if !l.isNew(path, l.claude) {
		return
	}
	text, unreadable := l.textOf(path)
	source, fault := jsonc.Parse(path, text)
	if source != nil {
		var shape struct {
			Permissions struct{} `json:"permissions"`
		}
		fault = source.Decode("", &shape)
	}
	if fault = cmp.Or(unreadable, fault); fault != nil {
		fault.Message += ", so its deny and ask lists are not in force"
		l.warn(fault)
	}
	if source == nil || fault != nil {
		return
	}
	p := l.project
	if source.Has("/hooks") {
		l.UnrunHooks = append(l.UnrunHooks, fmt.Sprintf("The hooks in %s are not run. "+
			`For a command that must pass after an edit or before the agent stops, use "checks" in %s.`,
			p.Display(path), ConfigName))
	}

	file := &File{Path: path, Global: path == usersClaudeFile(p), Source: source}
	dir := filepath.Dir(path)
	settings := custom.ClaudeSettings{Source: source, Project: p, Top: filepath.Dir(dir), Here: filepath.Dir(dir)}
	if file.Global {
		settings.Top, settings.Here = p.RealFolder(dir), p.RealDir
	}
	guards, faults := settings.Guards()
	l.warn(faults...)
	if len(guards) > 0 {
		file.guards, file.text = guards, onlyLists(source)
		l.claude = append(l.claude, file)
	}
}

func (l loader) warn(faults ...*diag.Diagnostic) {
	for _, fault := range faults {
		fault.Severity = diag.Warning
	}
	l.Diagnostics = append(l.Diagnostics, faults...)
}

// onlyLists returns what a session may remember of a settings file. The rest of it can hold API keys.
func onlyLists(source *jsonc.File) string {
	var deny, ask jsonc.Strings
	// Reading the guards has reported what does not fit.
	_, _ = source.Decode("/permissions/deny", &deny), source.Decode("/permissions/ask", &ask)
	text, _ := json.Marshal(map[string]any{"permissions": map[string]any{"deny": deny, "ask": ask}})
	return string(text)
}
