package doctor

import (
	"cmp"
	"slices"
	"strings"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering"
)

func checkConfig(p *project.Project) []Result {
	config := hook.Inspect(p).Explainer()
	config.Rules().Survey()
	results := []Result{describeRules(p, config), describeGuards(p, config.Policy)}
	faults := diag.Sort(slices.Concat(config.Rules().Diagnostics, config.Policy.Faults()))
	if len(faults) > 0 {
		results = append(results, describeFaults(p, faults))
	}
	return results
}

func describeRules(p *project.Project, config *report.Explainer) Result {
	catalog := config.Rules()
	text := diag.Count(len(catalog.Explain("", nil)), "rule file") + configuredBy(p, catalog.ConfigFile)
	result := Result{Name: "rules", Status: OK, Text: text}
	for _, dir := range catalog.Dirs() {
		line := p.Display(dir)
		if !paths.Exists(dir) {
			line += " (absent)"
		}
		result.More = append(result.More, line)
	}
	result.More = append(result.More, config.RuleNotes()...)
	return result
}

func describeGuards(p *project.Project, policy *steering.Policy) Result {
	text := diag.Count(len(policy.Guards), "guard") + configuredBy(p, policy.Paths()...)
	more := slices.Concat(policy.Describe(), policy.Changes, policy.UnrunHooks)
	return Result{Name: "guards", Status: OK, Text: text, More: more}
}

func describeFaults(p *project.Project, faults []*diag.Diagnostic) Result {
	text := diag.Count(len(faults), "problem") + " in those files"
	result := Result{Name: "config", Status: Warning, Text: text, Fix: "pirules lint --user"}
	for _, fault := range faults {
		result.More = append(result.More, fault.Sentence(p.Display))
		if fault.Severity == diag.Error {
			result.Status = Fault
		}
	}
	return result
}

func configuredBy(p *project.Project, files ...string) string {
	var names []string
	for _, file := range files {
		if file != "" {
			names = append(names, p.Display(file))
		}
	}
	return ", configured by " + cmp.Or(strings.Join(names, " and "), "the defaults")
}
