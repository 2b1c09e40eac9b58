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

func checkConfig(p *project.Project) []Check {
	config := hook.ExplainConfig(hook.Inspect(p))
	checks := []Check{describeRules(p, config), describeGuards(p, config)}
	if len(config.Faults) > 0 {
		checks = append(checks, describeFaults(p, config.Faults))
	}
	return checks
}

func describeRules(p *project.Project, config report.Config) Check {
	text := diag.Count(config.Rules, "rule file") + configuredBy(p, config.RulesFile)
	check := Check{Name: "rules", Status: OK, Text: text}
	for _, dir := range config.Sources {
		line := p.Display(dir)
		if !paths.Exists(dir) {
			line += " (absent)"
		}
		check.More = append(check.More, line)
	}
	check.More = append(check.More, config.Notes...)
	return check
}

func describeGuards(p *project.Project, config report.Config) Check {
	text := diag.Count(len(config.Guards), "guard") + configuredBy(p, config.SteeringFiles...)
	check := Check{Name: "guards", Status: OK, Text: text}
	for _, guard := range config.Guards {
		check.More = append(check.More, report.DescribeGuard(guard))
	}
	check.More = append(check.More, config.Changes...)
	return check
}

func describeFaults(p *project.Project, faults []*diag.Diagnostic) Check {
	text := diag.Count(len(faults), "problem") + " in those files"
	check := Check{Name: "config", Status: Warning, Text: text, Fix: "pirules lint --user"}
	for _, fault := range faults {
		check.More = append(check.More, fault.Sentence(p.Display))
		if fault.Severity == diag.Error {
			check.Status = Fault
		}
	}
	return check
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
