package custom

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/guard"
)

// This file translates the deny and ask lists of Claude Code's settings into guards, one for each entry.

// ClaudeGuard is the name of them all.
const ClaudeGuard = "claude-permissions"

// The limits on one list, within which every guard compiles, and quickly.
const (
	maxEntries     = 1000
	maxEntryLength = 1000
)

// ClaudeSettings is a settings file, with the folders from which its paths start.
type ClaudeSettings struct {
	Source  *jsonc.File
	Project *project.Project
	Top     string // where /path starts
	Here    string // where path and ./path start
}

// Guards returns the file's guards, and a warning for each entry that cannot be used.
func (s ClaudeSettings) Guards() ([]*Guard, []*diag.Diagnostic) {
	denied, denyFaults := s.list("deny", guard.Block)
	asked, askFaults := s.list("ask", guard.Ask)
	return append(denied, asked...), append(denyFaults, askFaults...)
}

func (s ClaudeSettings) list(key string, action guard.Action) (guards []*Guard, faults []*diag.Diagnostic) {
	pointer := "/permissions/" + key
	var entries jsonc.Strings
	mistyped := s.Source.Decode(pointer, &entries)
	if mistyped != nil {
		faults = append(faults, mistyped)
	}
	if len(entries) > maxEntries {
		tooMany := s.Source.At(pointer).Warnf("limit", "only the first %d entries are in force", maxEntries)
		faults = append(faults, tooMany.Fixf("join similar entries with *"))
		entries = entries[:maxEntries]
	}
	verb := "denies"
	if action == guard.Ask {
		verb = "asks before"
	}
	for i, entry := range entries {
		g := &Guard{Entry: strings.TrimSpace(entry), source: s.Source, pointer: fmt.Sprint(pointer, "/", i)}
		g.Definition = Definition{Name: ClaudeGuard, Action: action, NoOverride: true}
		g.Reason = fmt.Sprintf("%s %s `%s`.", s.Project.Display(s.Source.Path), verb, g.Entry)
		fault := s.translate(g, guards)
		switch {
		case fault != nil:
			fault.Message += ", so this entry is not in force"
			faults = append(faults, fault)
		case len(g.Tool) > 0:
			guards = append(guards, g)
		}
	}
	return guards, faults
}

// translate fills in what a guard fires on. It gives no tool to one whose entry does not concern Pi.
func (s ClaudeSettings) translate(g *Guard, earlier []*Guard) *diag.Diagnostic {
	tool, detail, opens := strings.Cut(g.Entry, "(")
	detail, closes := strings.CutSuffix(detail, ")")
	tool, detail = strings.ToLower(strings.TrimSpace(tool)), strings.TrimSpace(detail)
	switch {
	case len(g.Entry) > maxEntryLength:
		return g.At().Warnf("limit", "it is longer than the limit of %d bytes", maxEntryLength).Fixf("shorten it")
	case opens != closes || strings.Contains(tool, " "):
		return g.At().Warnf("config", "%q is neither Tool nor Tool(...)", g.Entry).
			Fixf(`write it as in "Bash(git push *)" or "Read(secrets/**)"`)
	}
	isWholeTool := detail == "" || detail == "*"
	// Claude Code itself passes over Write(path), but its author means the file to stay as it is.
	inPi := map[string][]string{
		"edit": {"edit", "write"}, "write": {"edit", "write"},
		"read": {"read"}, "grep": {"grep"}, "ls": {"ls"}, "glob": {"find"},
	}[tool]
	switch {
	case tool == "bash" || tool == "powershell":
		g.Tool = []string{tool}
		if !isWholeTool {
			g.matchCommand(detail)
		}
	case inPi != nil:
		g.Tool = inPi
		// An edit shows the text around it, so Claude Code refuses to edit what must not be read.
		g.stopsEdits = tool == "read" && g.Action == guard.Block
		if !isWholeTool {
			return s.matchPath(g, detail, earlier)
		}
		if tool == "read" || g.guardsWriting() {
			g.Pattern = "^" // every path, in the shell too
		}
	case isWholeTool && (strings.HasPrefix(tool, "mcp__") || strings.Contains(tool, "*")):
		g.Tool = mcpTools(tool)
	}
	return nil
}

// mcpTools returns the names that a server's tool, or all of its tools, can have in Pi.
func mcpTools(written string) []string {
	rest, isMCP := strings.CutPrefix(written, "mcp__")
	server, tool, namesTool := strings.Cut(rest, "__")
	if !isMCP || strings.Contains(server, "*") {
		return []string{written}
	}
	if !namesTool {
		tool = "*"
	}
	// The second is pi-mcp-adapter's spelling.
	return []string{"mcp__" + server + "__" + tool, server + "_" + tool}
}

// matchCommand makes the guard fire on a command. A * stands for any text. At the end, after a space or a colon,
// it stands for any more words or none.
func (g *Guard) matchCommand(written string) {
	var more string
	if strings.HasSuffix(written, ":*") || strings.HasSuffix(written, " *") {
		written, more = written[:len(written)-len(" *")], `(\s[^]*)?`
	}
	words := strings.Fields(regexp.QuoteMeta(written))
	body := strings.ReplaceAll(strings.Join(words, `\s+`), `\*`, `[^]*`) + more
	if g.names("powershell") {
		body = "(?i:" + body + ")"
	}
	g.Field = fieldArgv
	g.Pattern = "^" + body + "$"
	// An entry such as "curl * | sh" spans several commands, or holds a redirection, and only the line shows that.
	if strings.ContainsAny(written, "|&;<>") {
		g.Field = fieldCommand
		g.Pattern = `(^|[\n;&|(])\s*` + body + `\s*($|[\n;&|)])`
	}
}

// matchPath makes the guard fire on the files of a .gitignore pattern.
// One that starts with ! makes no guard, and takes its files out of the earlier ones of its tool.
func (s ClaudeSettings) matchPath(g *Guard, written string, earlier []*Guard) *diag.Diagnostic {
	written, excludes := strings.CutPrefix(written, "!")
	base, pattern := s.anchor(written)
	_, fault := glob.Parse(g.At(), pattern)
	if fault != nil {
		return fault
	}
	if !excludes {
		g.base, g.Paths = base, []string{pattern}
		return nil
	}
	for _, other := range earlier {
		if other.base == base && slices.Equal(other.Tool, g.Tool) {
			other.Paths = append(other.Paths, "!"+pattern)
		}
	}
	g.Tool = nil
	return nil
}

// anchor splits a path into the folder that it starts from, and a glob.
func (s ClaudeSettings) anchor(written string) (base, pattern string) {
	p := s.Project
	switch {
	case strings.HasPrefix(written, "//"):
		// On Windows, //c/ is a drive.
		path := p.Abs(written[1:])
		volume := filepath.VolumeName(path)
		return paths.Absolute(p.Root, volume+"/"), filepath.ToSlash(path[len(volume):])
	case strings.HasPrefix(written, "~/"):
		return p.RealFolder(p.Home), written[1:]
	case strings.HasPrefix(written, "/"):
		return s.Top, written
	case strings.HasPrefix(written, "../"):
		s.Here = filepath.Dir(s.Here)
		return s.anchor(written[1:])
	case strings.HasPrefix(written, "./../"):
		return s.anchor(written[2:])
	}
	// Unlike in .gitignore, secrets/** names such a folder at any depth.
	folder, isFolder := strings.CutSuffix(written, "/**")
	if isFolder && folder != "." && !strings.Contains(folder, "/") {
		return s.Here, "**/" + written
	}
	return s.Here, written
}
