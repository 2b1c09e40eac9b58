package hook

import (
	"path/filepath"
	"slices"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/jsonc"
	"pirules/internal/project"
	"pirules/steering/checks"
)

// This file holds the checks' part of explain and lint.

// explainChecks lists the checks that a change to the file would make due.
func explainChecks(config *Config, explained *report.Path) {
	all := loadChecks(config)
	for _, set := range all.Sets {
		for _, check := range set.Checks {
			if !slices.ContainsFunc(config.Project.Spellings(explained.Path), check.Covers) {
				continue
			}
			described := report.NewCheck(check)
			switch {
			case config.SwitchedOff(check.Name):
				described.Skipped = "it is switched off in this session"
			case !all.Trusted(set):
				described.Skipped = "it is not trusted: run `pirules trust`"
			}
			explained.Checks = append(explained.Checks, described)
		}
	}
}

// lintChecks returns what is wrong with the checks of one config file. The guards' lint reports a broken file.
func lintChecks(p *project.Project, path string, tree *filetree.Tree) []*diag.Diagnostic {
	source, _ := jsonc.Read(path)
	if source == nil {
		return nil
	}
	return checks.Lint(p, source, filepath.Dir(path), tree)
}
