package doctor

import (
	"cmp"
	"strings"

	"pirules/hook"
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
)

func checkConfig(p *project.Project) []Result {
	config := hook.ExplainConfig(hook.Inspect(p))
	results := []Result{describeRules(p, config), describeGuards(p, config)}
	if len(config.Faults) > 0 {
		results = append(results, describeFaults(p, config.Faults))
	}
	return results
}

func describeRules(p *project.Project, config report.Config) Result {
	text := diag.Count(config.Rules, "rule file") + configuredBy(p, config.RulesFile)
	result := Result{Name: "rules", Status: OK, Text: text}
	for _, dir := range config.Sources {
		line := p.Display(dir)
		if !paths.Exists(dir) {
			line += " (absent)"
		}
		result.More = append(result.More, line)
	}
	result.More = append(result.More, config.Notes...)
	return result
}

func describeGuards(p *project.Project, config report.Config) Result {
	text := diag.Count(len(config.Guards), "guard") + configuredBy(p, config.SteeringFiles...)
	result := Result{Name: "guards", Status: OK, Text: text}
	for _, guard := range config.Guards {
		result.More = append(result.More, report.DescribeGuard(guard))
	}
	result.More = append(result.More, config.Changes...)
	return result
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
