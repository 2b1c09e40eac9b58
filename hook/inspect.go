package hook

import (
	"slices"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules"
	"pirules/steering"
)

// Inspector answers explain, /rules and doctor with the hook's own loaders and matchers. It never touches state.
type Inspector struct{ *exchange }

// Inspect returns an inspector for a project.
func Inspect(p *project.Project) *Inspector { return &Inspector{&exchange{project: p}} }

// Path tells what touching a file with any of the tools would do. With no path it lists the rules.
func (x Inspector) Path(written string, tools []string) report.Path {
	explained := report.Path{Root: x.project.Root, Rules: []rules.Outcome{}, Guards: []report.Guard{}}
	if written != "" {
		names := x.project.Spellings(x.project.ToolPath("read", written))
		explained.Path, explained.Folder = names[0], paths.IsDir(names[0])
		explained.Outside = !slices.ContainsFunc(names, func(name string) bool { return paths.Contains(x.project.Root, name) })
	}
	earlier := len(x.rules().Diagnostics)
	explained.Rules = append(explained.Rules, x.rules().Explain(explained.Path, tools)...)
	policy := x.policy()
	for _, tool := range tools {
		if written == "" {
			break
		}
		input := map[string]any{"path": explained.Path}
		for _, finding := range policy.Judge(steering.NewCall(x.project, tool, input, explained.Path)) {
			explained.AddGuard(tool, finding)
		}
		for _, guard := range policy.ContentGuards(tool) {
			explained.AddGuard(tool, steering.Finding{Guard: guard, Reason: "depending on the text that is written"})
		}
	}
	for _, rule := range explained.Rules {
		explained.Tokens += rule.Tokens
	}
	explained.Notes = x.notes()
	for _, d := range x.rules().Diagnostics[earlier:] {
		if d.Check == "skill" {
			explained.Notes = append(explained.Notes, d.Sentence(x.project.Display))
		}
	}
	return explained
}

// notes says why a whole folder of rules, or every rule, does not load.
func (x Inspector) notes() (notes []string) {
	catalog := x.rules()
	if catalog.Enabled() {
		return catalog.Unread()
	}
	for _, d := range catalog.Diagnostics {
		if d.Severity == diag.Error {
			notes = append(notes, d.Sentence(x.project.Display))
		}
	}
	if notes == nil {
		return []string{`Rules are switched off: "enabled" is false in ` + x.project.Display(catalog.ConfigFile) + " or in a patch."}
	}
	return notes
}

// Command tells what the hook would make of a bash call. It never runs the command.
func (x Inspector) Command(line string) report.Command {
	call := x.readCall("bash", map[string]any{"command": line})
	findings := x.policy().Judge(call)
	explained := report.Command{Verdict: string(Allow), Commands: []report.Program{}, Guards: []report.Guard{}, Rules: []report.FileRule{}}
	for _, command := range call.Script.Commands {
		program := report.Program{Background: command.Background, Bounded: command.Bounded}
		for _, arg := range command.Args {
			program.Args = append(program.Args, arg.String())
		}
		explained.Commands = append(explained.Commands, program)
	}
	for _, finding := range findings {
		explained.Guards = append(explained.Guards, report.NewGuard("bash", finding))
	}
	for _, action := range slices.Backward(steering.Actions()) {
		if len(findings.Standing(steering.Action(action))) > 0 {
			explained.Verdict = action
		}
	}
	for _, match := range x.matching(call) {
		explained.Rules = append(explained.Rules, report.FileRule{File: match.Path, Touches: match.Touches})
	}
	if x.catalog != nil {
		explained.Notes = x.notes()
	}
	return explained
}

// Config describes the config that applies.
func (x Inspector) Config() report.Config {
	catalog, policy := x.rules(), x.policy()
	config := report.Config{RulesFile: catalog.ConfigFile, SteeringFiles: policy.Files, Guards: policy.Guards, Changes: policy.Changes}
	config.Rules = len(catalog.Explain("", nil))
	config.Sources, config.Notes = catalog.Dirs(), x.notes()
	config.Faults = diag.Sort(append(catalog.Diagnostics, policy.Faults()...))
	return config
}
