// Package report works out what explain, lint, /rules and /guards have to say, and prints it as text.
package report

import (
	"slices"
	"time"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/rules"
	"pirules/steering"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// Path is what touching one file would do.
type Path struct {
	Path    string          `json:"path,omitempty"`
	Root    string          `json:"root"`
	Folder  bool            `json:"folder,omitempty"`  // the path is a folder, which no tool reads or edits
	Outside bool            `json:"outside,omitempty"` // the file is not in the repository
	Rules   []rules.Outcome `json:"rules"`
	Guards  []Guard         `json:"guards"`
	Checks  []Check         `json:"checks,omitempty"`
	Excused []Guard         `json:"excused,omitempty"`
	Tokens  int             `json:"tokens"` // approximate, of all the rules that load
	Notes   []string        `json:"notes,omitempty"`
}

// Command is what the hook would make of a bash call.
type Command struct {
	Verdict  string     `json:"verdict"` // allow, warn, ask or block
	Commands []Program  `json:"commands"`
	Guards   []Guard    `json:"guards"`
	Excused  []Guard    `json:"excused,omitempty"`
	AtStake  *Stake     `json:"atStake,omitempty"`
	Rules    []FileRule `json:"rules"`
	Notes    []string   `json:"notes,omitempty"`
}

// Program is one command that would run. An unknown part of an argument is "…".
type Program struct {
	Args       []string `json:"args"`
	Background bool     `json:"background"`
	Bounded    bool     `json:"timeLimited"`
}

// FileRule is a rule that a command's files would load.
type FileRule struct {
	File    string        `json:"file"`
	Touches []rules.Touch `json:"touches"`
}

// Explainer tells what the hook would do. Its functions are the hook's own, so the two cannot disagree.
type Explainer struct {
	Project *project.Project
	Policy  *steering.Policy
	Memory  *steering.Memory
	Now     time.Time
	Rules   func() *rules.Catalog
	// DryRun decides a call, and carries out nothing. The verdict is allow, warn, ask or block.
	DryRun func(*toolcall.Call) (verdict string, findings steering.Findings)
	// Checks adds the checks that a change to the file would make due.
	Checks func(*Path)
}

// Path tells what touching a file with any of the tools would do. With no path it lists the rules.
func (e *Explainer) Path(path string, tools []string) Path {
	p := e.Project
	explained := Path{Root: p.Root, Rules: []rules.Outcome{}, Guards: []Guard{}}
	if path == "" {
		e.rulesOf(&explained, tools)
		return explained
	}
	names := p.Spellings(path)
	explained.Path = names[0]
	explained.Folder = paths.IsDir(names[0])
	explained.Outside = !slices.ContainsFunc(names, func(name string) bool { return paths.Contains(p.Root, name) })
	e.rulesOf(&explained, tools)
	for _, tool := range tools {
		call := toolcall.OfFile(toolcall.Kind(tool), explained.Path)
		_, findings := e.DryRun(call)
		explained.Guards, explained.Excused = e.sort(findings, call, explained.Guards, explained.Excused)
	}
	e.Checks(&explained)
	return explained
}

func (e *Explainer) rulesOf(explained *Path, tools []string) {
	catalog := e.Rules()
	earlier := len(catalog.Diagnostics)
	explained.Rules = append(explained.Rules, catalog.Explain(explained.Path, tools)...)
	for _, rule := range explained.Rules {
		explained.Tokens += rule.Tokens
	}
	explained.Notes = e.notes()
	for _, d := range catalog.Diagnostics[earlier:] {
		if d.Check == "skill" || d.Check == "import" {
			explained.Notes = append(explained.Notes, d.Sentence(e.Project.Display))
		}
	}
}

// Command tells what the hook would make of a bash call. It never runs the command.
func (e *Explainer) Command(line string) Command {
	call := toolcall.OfCommand(line, e.Project)
	verdict, findings := e.DryRun(call)
	explained := Command{Verdict: verdict, Commands: []Program{}, Guards: []Guard{}, Rules: []FileRule{}}
	for _, command := range call.Script.Commands {
		explained.Commands = append(explained.Commands, Program{
			Args:       shell.Strings(command.Args),
			Background: command.Background,
			Bounded:    command.Bounded,
		})
	}
	explained.Guards, explained.Excused = e.sort(findings, call, explained.Guards, nil)
	explained.AtStake = e.atStake(call)
	for _, match := range e.Rules().Matching(rules.Touches(call)) {
		explained.Rules = append(explained.Rules, FileRule{File: match.Path, Touches: match.Touches})
	}
	explained.Notes = e.notes()
	return explained
}

// sort adds a call's findings to the guards that fire, or to those that a condition or a switch excuses.
func (e *Explainer) sort(findings steering.Findings, call *toolcall.Call, firing, excused []Guard) (_, _ []Guard) {
	for _, finding := range slices.Concat(findings, e.switchedOff(findings, call)) {
		switch {
		case finding.Answer.Objects():
			firing = addGuard(firing, call.Tool, finding)
		case finding.Answer.Why == custom.DependsOnText:
			finding.Reason, finding.Answer.Why = custom.DependsOnText, ""
			firing = addGuard(firing, call.Tool, finding)
		case finding.Answer.Why != "":
			excused = addGuard(excused, call.Tool, finding)
		}
	}
	return firing, excused
}

// switchedOff returns a finding that does not object for each further guard that would fire if it were on.
func (e *Explainer) switchedOff(findings steering.Findings, call *toolcall.Call) steering.Findings {
	if len(e.Policy.Changes) == 0 && len(e.Memory.Off) == 0 {
		return nil
	}
	isListed := func(name string) bool {
		return slices.ContainsFunc(findings, func(finding steering.Finding) bool { return finding.Name == name })
	}
	// No file of an untrusted project switches anything off.
	strictest := steering.Load(e.Project, steering.Untrusted, e.Memory.Files)
	off := strictest.Judge(guard.NewContext(call, e.Project), isListed).Objections()
	for i, finding := range off {
		why := "the project's " + steering.ConfigName + " lifts it, which counts only while Pi trusts the project"
		if e.Memory.IsOff(finding.Name, e.Now) {
			why = "you have switched it off with /guards off"
		}
		off[i].Answer = guard.Answer{Why: why}
	}
	return off.Where(func(finding *steering.Finding) bool { return !isListed(finding.Name) })
}

// notes is RuleNotes, and what an untrusted project's files would have changed.
func (e *Explainer) notes() []string {
	if e.Policy.Trust == steering.Trusted {
		return e.RuleNotes()
	}
	return slices.Concat(e.RuleNotes(), e.Policy.Changes)
}

// RuleNotes says why a whole folder of rules, or every rule, does not load.
func (e *Explainer) RuleNotes() []string {
	catalog := e.Rules()
	if catalog.Enabled() {
		return catalog.Unread()
	}
	notes := e.errorsIn(catalog.Diagnostics)
	if notes == nil {
		file := e.Project.Display(catalog.ConfigFile)
		return []string{`Rules are switched off: "enabled" is false in ` + file + " or in a patch."}
	}
	return notes
}

// errorsIn words the errors among some diagnostics.
func (e *Explainer) errorsIn(diagnostics []*diag.Diagnostic) []string {
	var sentences []string
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			sentences = append(sentences, d.Sentence(e.Project.Display))
		}
	}
	return sentences
}
