package hook

import (
	"slices"
	"time"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/rules"
	"pirules/steering/guard"
)

// This file answers explain, /rules and doctor with the hook's own decisions. It never touches state.

// Inspect returns a project's config as a session would have it, with a user who can be asked.
func Inspect(p *project.Project) *Config { return NewConfig(p, &Facts{HasUI: true}) }

// dryRun decides a call in no session, and leaves its effects undone.
func dryRun(config *Config, call *toolcall.Call) Outcome {
	event := &ToolCall{Facts: Facts{HasUI: true, Bridge: config.facts.Bridge, Now: time.Now()}, Call: call}
	return Decide(event, config, NewState(config.Project, &event.Facts))
}

// ExplainPath tells what touching a file with any of the tools would do. With no path it lists the rules.
func ExplainPath(config *Config, path string, tools []string) report.Path {
	p := config.Project
	explained := report.Path{Root: p.Root, Rules: []rules.Outcome{}, Guards: []report.Guard{}}
	if path != "" {
		names := p.Spellings(path)
		explained.Path = names[0]
		explained.Folder = paths.IsDir(names[0])
		explained.Outside = !slices.ContainsFunc(names, func(name string) bool { return paths.Contains(p.Root, name) })
	}
	explainRules(config, &explained, tools)
	if path != "" {
		explainGuards(config, &explained, tools)
		explainChecks(config, &explained)
	}
	return explained
}

// ExplainCommand tells what the hook would make of a bash call. It never runs the command.
func ExplainCommand(config *Config, line string) report.Command {
	call := toolcall.OfCommand(line, config.Project)
	outcome := dryRun(config, call)
	findings := outcome.Grounds.Findings

	explained := report.Command{Verdict: string(Allow), Commands: []report.Program{}, Guards: []report.Guard{}}
	switch {
	case outcome.Decision == Block || outcome.Decision == Ask:
		explained.Verdict = string(outcome.Decision)
	case len(findings.Standing(guard.Warn)) > 0:
		explained.Verdict = string(guard.Warn)
	}
	for _, command := range call.Script.Commands {
		explained.Commands = append(explained.Commands, report.Program{
			Args:       shell.Strings(command.Args),
			Background: command.Background,
			Bounded:    command.Bounded,
		})
	}
	finding := stakeOf(findings)
	if finding != nil {
		explained.AtStake = report.NewStake(finding.Answer.Stake)
	}
	explainCommandRules(config, &explained, call)
	explainCommandGuards(config, &explained, call, findings)
	return explained
}

// ExplainConfig describes the config that applies.
func ExplainConfig(config *Config) report.Config {
	catalog, policy := config.Rules(), config.Policy()
	explained := report.Config{
		RulesFile:     catalog.ConfigFile,
		Rules:         len(catalog.Explain("", nil)),
		Sources:       catalog.Dirs(),
		Notes:         ruleNotes(config),
		SteeringFiles: policy.Paths(),
		Guards:        policy.Guards,
		Changes:       policy.Changes,
	}
	explained.Faults = diag.Sort(slices.Concat(catalog.Diagnostics, policy.Faults()))
	return explained
}
