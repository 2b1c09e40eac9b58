package custom

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// This file finds the errors that keep a guard from being evaluated, and that show without compiling anything.

// maxNameLength keeps a guard's name short enough for a refusal and the audit log.
const maxNameLength = 100

func (g *Guard) validate() *diag.Diagnostic {
	// The tools come first, since they decide which calls any other error stops.
	badTool := g.validateTools()
	badAction := jsonc.Choose(g.source, g.pointer+"/action", "action", &g.Action, guard.Actions())
	return cmp.Or(g.validateName(), badTool, g.validateTest(), g.validateConditions(), badAction)
}

func (g *Guard) missing(key string) *diag.Diagnostic {
	return g.at(key).Errorf("config", "this guard has no %q", key).Fixf("add %q", key)
}

func (g *Guard) validateName() *diag.Diagnostic {
	g.Name = strings.TrimSpace(g.Name)
	switch {
	case g.Name == "":
		return g.missing("name")
	case len(g.Name) > maxNameLength:
		g.Name = diag.Clip(g.Name, maxNameLength)
		return g.at("name").Errorf("config", "the name is longer than the limit of %d bytes", maxNameLength).
			Fixf("shorten it")
	}
	return nil
}

// validateTools leaves the guard with no tools when it cannot be told which were meant.
func (g *Guard) validateTools() *diag.Diagnostic {
	for i, tool := range g.Tool {
		g.Tool[i] = strings.TrimSpace(tool)
	}
	g.Tool = slices.DeleteFunc(g.Tool, func(tool string) bool { return tool == "" })
	if len(g.Tool) == 0 {
		return g.missing("tool")
	}
	isForeign := func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" ,|*", r) }
	for _, tool := range g.Tool {
		if strings.ContainsFunc(tool, isForeign) {
			g.Tool = nil
			return g.at("tool").Errorf("config", "%q is not a tool's name", diag.Clip(tool, maxNameLength)).
				Fixf(`write one name, or a list such as ["edit", "write"]`)
		}
	}
	return nil
}

// validateTest checks that the guard has something to test, in a field that one of its tools offers.
func (g *Guard) validateTest() *diag.Diagnostic {
	if g.Pattern == "" && len(g.Paths) == 0 {
		return g.missing("pattern").Fixf(`add "pattern", or "paths" for a guard on files`)
	}
	if len(g.Tool) == 0 || slices.ContainsFunc(g.Tool, g.hasFieldIn) {
		return nil
	}
	tool := findTool(g.Tool[0])
	fault := g.at("field").Errorf("config", "the tool %s has no field %q", g.Tool[0], diag.Clip(g.Field, maxNameLength))
	if tool.kind == toolcall.Other {
		return fault.Fixf(`name one of the tool's inputs in "field"`)
	}
	return fault.Fixf("%s", diag.Suggest(g.Field, tool.fields))
}

// hasFieldIn reports whether a tool offers the guard's field. The inputs of a tool that is not Pi's are unknown.
func (g *Guard) hasFieldIn(name string) bool {
	tool := findTool(name)
	switch {
	case tool.kind != toolcall.Other:
		return g.Field == "" || slices.Contains(tool.fields, g.Field)
	case g.Field == "":
		return len(g.Paths) > 0
	}
	return g.Field != fieldArgv
}

func (g *Guard) validateConditions() *diag.Diagnostic {
	// Released configs may hold "after": "", which means no condition.
	g.After = slices.DeleteFunc(g.After, func(text string) bool { return text == "" })

	g.ExistsOn = strings.TrimSpace(g.ExistsOn)
	if strings.HasPrefix(g.ExistsOn, "-") || strings.ContainsAny(g.ExistsOn, " :*") {
		return g.at("existsOn").Errorf("config", "%q is not a git ref", diag.Clip(g.ExistsOn, maxNameLength)).
			Fixf(`write one branch or tag, such as "origin/main"`)
	}
	if g.ExistsOn != "" && !g.isAboutFiles() {
		return g.at("existsOn").Errorf("config", `"existsOn" needs a file, and this guard tests only commands`).
			Fixf(`add "paths", or set "tool" to ["edit", "write"]`)
	}
	for _, name := range g.envNames() {
		if name == "" || strings.ContainsAny(name, "$= *") {
			return g.at("env").Errorf("config", "%q is not a variable's name", diag.Clip(name, maxNameLength)).
				Fixf(`write the name alone, as in {"NODE_ENV": "^production$"}`)
		}
	}
	return nil
}

func (g *Guard) isAboutFiles() bool {
	takesFiles := func(name string) bool { return findTool(name).kind != toolcall.Shell }
	return len(g.Paths) > 0 || g.testsText() || slices.ContainsFunc(g.Tool, takesFiles)
}
