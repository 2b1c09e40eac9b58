package steering

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// Lint returns what is wrong with one steering.json, failed examples included.
func Lint(p *project.Project, path string) []*diag.Diagnostic {
	if filepath.Base(filepath.Dir(path)) == ".pi" {
		return []*diag.Diagnostic{misplaced(path)}
	}
	policy := &Policy{}
	policy.combine(p, policy.readConfig(path), nil, true)
	found := policy.Faults()
	var seen []string
	for _, g := range policy.Guards {
		rule := g.custom
		if rule == nil || rule.compile() != nil {
			continue
		}
		if slices.Contains(seen, rule.Name) {
			found = append(found, rule.at("name").Warnf("repeated-name", "two guards are named %q, so one override lifts both", rule.Name).Fixf("rename one"))
		}
		seen = append(seen, rule.Name)
		found = append(found, rule.failedExamples(p, "block", rule.Examples.Block)...)
		found = append(found, rule.failedExamples(p, "allow", rule.Examples.Allow)...)
	}
	return found
}

// failedExamples tries values of the guard's field, on any branch and with no command passed earlier.
func (c *custom) failedExamples(p *project.Project, key string, examples []string) (found []*diag.Diagnostic) {
	anywhere := *c
	anywhere.Branch = nil
	for i, example := range examples {
		fired := false
		for _, tool := range c.Tool {
			answer := anywhere.check(exampleCall(p, tool, c.field(tool), example), &patternClock{})
			if answer != nil && answer.Fault != nil {
				return append(found, answer.Fault)
			}
			fired = fired || answer != nil
		}
		if fired == (key == "block") {
			continue
		}
		outcome := "does not fire"
		if fired {
			outcome = "fires"
		}
		found = append(found, c.at(fmt.Sprint("examples/", key, "/", i)).Errorf("example", "guard %s %s on its %q example %q", c.Name, outcome, key, example).
			Fixf("change the guard's patterns, or the example"))
	}
	return found
}

func exampleCall(p *project.Project, tool, field, example string) *guard.Context {
	kind := toolcall.Other
	if fieldsOf(tool) != nil {
		kind = toolcall.Kind(strings.ToLower(tool))
	}
	call := toolcall.New(tool, kind, map[string]any{field: example})
	switch {
	case kind == toolcall.Shell && field != "timeout":
		call = toolcall.OfCommand(example, p)
	case field == "content":
		call.Changes = []toolcall.Change{{New: example}}
	}
	return guard.NewContext(call, p)
}
