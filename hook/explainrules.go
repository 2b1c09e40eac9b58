package hook

import (
	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/toolcall"
)

// This file holds the rules' part of explain.

func explainRules(config *Config, explained *report.Path, tools []string) {
	catalog := config.Rules()
	earlier := len(catalog.Diagnostics)
	explained.Rules = append(explained.Rules, catalog.Explain(explained.Path, tools)...)
	for _, rule := range explained.Rules {
		explained.Tokens += rule.Tokens
	}
	explained.Notes = ruleNotes(config)
	for _, d := range catalog.Diagnostics[earlier:] {
		if d.Check == "skill" || d.Check == "import" {
			explained.Notes = append(explained.Notes, d.Sentence(config.Project.Display))
		}
	}
}

func explainCommandRules(config *Config, explained *report.Command, call *toolcall.Call) {
	explained.Rules = []report.FileRule{}
	matches, _ := matchingRules(config, call)
	for _, match := range matches {
		explained.Rules = append(explained.Rules, report.FileRule{File: match.Path, Touches: match.Touches})
	}
	if config.catalog != nil {
		explained.Notes = ruleNotes(config)
	}
}

// ruleNotes says why a whole folder of rules, or every rule, does not load.
func ruleNotes(config *Config) []string {
	catalog := config.Rules()
	if catalog.Enabled() {
		return catalog.Unread()
	}
	var notes []string
	for _, d := range catalog.Diagnostics {
		if d.Severity == diag.Error {
			notes = append(notes, d.Sentence(config.Project.Display))
		}
	}
	if notes == nil {
		file := config.Project.Display(catalog.ConfigFile)
		return []string{`Rules are switched off: "enabled" is false in ` + file + " or in a patch."}
	}
	return notes
}
