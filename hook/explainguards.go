package hook

import (
	"slices"

	"pirules/hook/report"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering"
	"pirules/steering/guard"
)

// This file holds the guards' part of explain.

// InspectUntrusted is Inspect for a project that Pi does not trust.
func InspectUntrusted(p *project.Project) *Config {
	return NewConfig(p, &Facts{HasUI: true, Trusted: new(false)})
}

func explainGuards(config *Config, explained *report.Path, tools []string) {
	for _, tool := range tools {
		call := toolcall.OfFile(toolcall.Kind(tool), explained.Path)
		findings := dryRun(config, call).Grounds.Findings
		for _, finding := range findings.Objections() {
			explained.Guards = report.AddGuard(explained.Guards, tool, finding)
		}
		explained.Excused = addExcused(explained.Excused, config, call, findings)

		if call.Kind == toolcall.Read {
			continue
		}
		call.Changes = []toolcall.Change{{Path: explained.Path}}
		for _, finding := range config.Policy().JudgeAnyText(guard.NewContext(call, config.Project)) {
			isListed := slices.ContainsFunc(findings.Objections(), hasName(finding.Name))
			if !isListed && !config.SwitchedOff(finding.Name) {
				explained.Guards = report.AddGuard(explained.Guards, tool, finding)
			}
		}
	}
	explained.Notes = append(explained.Notes, trustNotes(config)...)
}

func explainCommandGuards(config *Config, explained *report.Command, call *toolcall.Call, findings steering.Findings) {
	for _, finding := range findings.Objections() {
		explained.Guards = report.AddGuard(explained.Guards, call.Tool, finding)
	}
	explained.Excused = addExcused(explained.Excused, config, call, findings)
	explained.Notes = append(explained.Notes, trustNotes(config)...)
}

func hasName(name string) func(steering.Finding) bool {
	return func(finding steering.Finding) bool { return finding.Name == name }
}

// addExcused lists the guards that a condition excuses, and those that would fire if they were not switched off.
func addExcused(
	list []report.Excused, config *Config, call *toolcall.Call, findings steering.Findings,
) []report.Excused {
	for _, finding := range findings.Excused() {
		list = report.AddExcused(list, finding.Guard, finding.Answer.Why)
	}
	hasOff := len(config.Policy().Changes) > 0 || len(config.guardMemory().Off) > 0
	if !hasOff {
		return list
	}
	// No file of an untrusted project switches anything off.
	strictest := steering.Load(config.Project, steering.Untrusted, config.guardMemory().Files)
	noneOff := func(string) bool { return false }
	for _, finding := range strictest.Judge(guard.NewContext(call, config.Project), noneOff).Objections() {
		switch {
		case slices.ContainsFunc(findings, hasName(finding.Name)):
		case config.SwitchedOff(finding.Name):
			list = report.AddExcused(list, finding.Guard, "you have switched it off with /guards off")
		default:
			why := "the project's " + steering.ConfigName + " lifts it, which counts only while Pi trusts the project"
			list = report.AddExcused(list, finding.Guard, why)
		}
	}
	return list
}

// trustNotes says what an untrusted project's files would have changed.
func trustNotes(config *Config) []string {
	if config.trust() == steering.Trusted {
		return nil
	}
	return config.Policy().Changes
}
