package custom

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// Lint returns what only lint has the time to find: examples that fail, and an "existsOn" that git does not know.
// It also has the advice that would be a nuisance at every start, since the guard may be meant as it is.
func (g *Guard) Lint(p *project.Project) []*diag.Diagnostic {
	if g.compile(&Budget{}) != nil {
		return nil
	}
	var found []*diag.Diagnostic
	if g.ExistsOn != "" && git.Root(g.base) != "" {
		_, err := git.NewClient(p.Env, git.Budget).Holds(git.Root(g.base), g.ExistsOn, nil)
		if err != nil {
			unknown := g.at("existsOn").Warnf("unknown-ref", "guard %s applies to new files too: %v", g.Name, err)
			found = append(found, unknown.Fixf("correct the ref, or fetch it"))
		}
	}
	protectsFiles := len(g.Paths) > 0 && g.fieldFor(toolcall.Write) == fieldPath
	if protectsFiles && g.names("write") && !g.names("edit") {
		gap := g.at("tool").Warnf("write-only", "guard %s lets the edit tool change its files", g.Name)
		found = append(found, gap.Fixf(`to protect them, write "tool": ["edit", "write"]`))
	}
	found = append(found, g.failedExamples(p, "block", g.Examples.Block)...)
	return append(found, g.failedExamples(p, "allow", g.Examples.Allow)...)
}

// failedExamples tries the examples under "block", or those under "allow".
func (g *Guard) failedExamples(p *project.Project, list string, examples []Example) []*diag.Diagnostic {
	var found []*diag.Diagnostic
	for i, e := range examples {
		answer := g.try(p, e)
		if answer.Fault != nil {
			return append(found, answer.Fault)
		}
		if answer.Objects() == (list == "block") {
			continue
		}
		outcome := "does not fire"
		if answer.Objects() {
			outcome = "fires"
		}
		shown := diag.Clip(cmp.Or(e.Value, e.Command, e.Content, e.Path), 200)
		failed := g.at(fmt.Sprint("examples/", list, "/", i)).
			Errorf("example", "guard %s %s on its %q example %q", g.Name, outcome, list, shown)
		if answer.Why != "" {
			failed.Message += ": " + answer.Why
		}
		found = append(found, failed.Fixf("change the guard's patterns, or the example"))
	}
	return found
}

// try puts an example to the guard, through each of its tools. It returns an objection if there is any,
// and never nil.
func (g *Guard) try(p *project.Project, e Example) *guard.Answer {
	// An example must give the same result on every machine, so it has an environment of its own.
	place := p.At(paths.Absolute(g.base, filepath.FromSlash(e.Cwd)))
	place.Env = func(name string) (string, bool) {
		value, isSet := e.Env[name]
		return value, isSet
	}
	passed := g.passedBy(e.Ran, place)

	var excuse *guard.Answer
	for _, tool := range g.Tool {
		call, stated := g.exampleCall(place, findTool(tool), e)
		context := guard.NewContext(call, place)
		context.Git = git.NewClient(p.Env, git.Budget)
		context.Passed = func() []string { return passed }
		t := &trial{Guard: g, Budget: &Budget{}, context: context, example: &stated}
		answer := t.run()
		if answer != nil && answer.Objects() {
			return answer
		}
		excuse = cmp.Or(excuse, answer)
	}
	return cmp.Or(excuse, &guard.Answer{})
}

// namesNoFile reports an example that is tried without "paths" and "existsOn". It is false for nil.
func (e *Example) namesNoFile() bool { return e != nil && e.Command == "" && e.Path == "" }

// passedBy returns the "after" patterns that are met once some commands have succeeded in turn.
func (g *Guard) passedBy(commands []string, p *project.Project) []string {
	// An example runs nothing, so only the edits that its commands show can end a pass.
	order := NewOrder([]*Guard{g}, p, nil)
	var passed []string
	for _, command := range commands {
		call := toolcall.OfCommand(command, p)
		edited := slices.Max(append(order.changesIn(call).edits, noStep))
		if edited != noStep {
			passed = nil
		}
		passed = append(passed, order.provedBy(call, edited)...)
	}
	return passed
}

// exampleCall returns the call that an example describes, and the example with its value in its place.
func (g *Guard) exampleCall(p *project.Project, tool ownTool, e Example) (*toolcall.Call, Example) {
	field := g.fieldFor(tool.kind)
	isCommandField := field == fieldCommand || field == fieldArgv
	switch {
	case e.Value == "":
	case isCommandField && tool.kind == toolcall.Shell:
		e.Command = e.Value
	case field == fieldPath:
		e.Path = e.Value
	case g.testsText():
		e.Content = e.Value
	}
	if e.Command != "" {
		return toolcall.OfCommand(e.Command, p), e
	}
	if tool.kind == toolcall.Shell && g.Field == fieldAdded {
		// The text is tried as the shell would append it.
		line := fmt.Sprintf("printf %%s %s >> %s", shell.Quote(strings.Join(addedLines(e.Old, e.Content), "\n")),
			shell.Quote(cmp.Or(e.Path, "example")))
		return toolcall.OfCommand(line, p), e
	}

	input := map[string]any{field: cmp.Or(e.Value, e.Content)}
	call := toolcall.New(tool.name, tool.kind, input)
	change := toolcall.Change{Old: e.Old, New: e.Content}
	if e.Path != "" {
		input[fieldPath] = e.Path
		call.Path = e.Path
		change.Path = p.Abs(e.Path)
		call.Uses(change.Path)
	}
	call.Changes = []toolcall.Change{change}
	return call, e
}
