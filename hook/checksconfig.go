package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/state"
	"pirules/steering"
	"pirules/steering/checks"
)

// This file gathers the checks of the config files in force, and keeps the record of the user's trust in them.

// LoadChecks returns a project's checks, for a command of the user's. It also returns the faults of the config files
// that cannot be read at all, and so may hide checks.
func LoadChecks(p *project.Project) (all checks.Config, broken []*diag.Diagnostic) {
	config := Inspect(p)
	for _, fault := range config.Policy().Diagnostics {
		isUnread := func(file *steering.File) bool { return file.Path == fault.File && file.Source == nil }
		if slices.ContainsFunc(config.Policy().Files, isUnread) {
			broken = append(broken, fault)
		}
	}
	return loadChecks(config), broken
}

func loadChecks(config *Config) (all checks.Config) {
	p := config.Project
	for _, file := range config.Policy().Files {
		set, dir := checks.Set{File: file.Path, Trust: checks.Untrusted}, filepath.Dir(file.Path)
		if file.Global { // it serves every project, and nobody wants to lint the folder that it lies in
			set.Trust, dir = checks.Own, p.Root
		}
		if file.Source != nil {
			all.Add(set, file.Source, dir, config.SwitchedOff)
		}
	}
	if len(all.NeedingTrust()) > 0 {
		trust, fault := state.Store{Dir: p.StateDir()}.ReadTrust()
		all.Judge(trust.Files, fault)
	}
	return all
}

// checkNames lists the names that /guards off takes.
func checkNames(config *Config) (names []string) {
	for _, check := range loadChecks(config).All() {
		names = append(names, check.Name)
	}
	return names
}

// checkLines describes each check on one line, for /guards.
func checkLines(config *Config) (lines []string) {
	for _, check := range loadChecks(config).All() {
		line := fmt.Sprintf("%s (%s:%d)", check.Name, config.Project.Display(check.At.File), check.At.Line)
		if check.Skipped != "" {
			line += ", " + check.Skipped
		}
		lines = append(lines, line)
	}
	return lines
}

// explainChecks lists the checks that a change to the file would make due.
func explainChecks(config *Config, explained *report.Path) {
	for _, check := range loadChecks(config).All() {
		if slices.ContainsFunc(config.Project.Spellings(explained.Path), check.Covers) {
			explained.Checks = append(explained.Checks, report.NewCheck(check))
		}
	}
}

func askForTrust(sets []checks.Set, config *Config, session *Session) Outcome {
	var text strings.Builder
	printer := report.NewPrinter(&text, config.Project.Display, false)
	printer.Checks(sets)
	printer.Linef("They run on this computer with your rights, when the agent changes files. Trust them?")

	out := decided(Ask, strings.TrimSpace(text.String()))
	out.Question = &Question{Choices: []Choice{{"No, skip them in this session", No}, {"Yes, trust them", Yes}}}
	// A waiting goal is woken only after this question, and perhaps by another extension.
	if session.Goal.Running() || session.Goal.Goal.IsLive() {
		out.Question.TimeoutMs = questionTimeInGoal.Milliseconds()
		out.Bell = true
	}
	return out
}

// RecordTrust puts on record that the user agrees to the checks as they now are, and returns the record.
// If the old one was corrupt, it returns where that is set aside.
func RecordTrust(p *project.Project, sets []checks.Set) (record state.Trust, setAside string, err error) {
	setAside, err = state.Store{Dir: p.StateDir()}.ChangeTrust(func(trust *state.Trust) {
		for _, set := range sets {
			shared := set.Shared()
			trust.Add(shared.File, shared.ID())
		}
		record = *trust
	})
	return record, setAside, err
}

// RevokeTrust ends the trust in every version of the checks of a project's config files, and returns those files.
func RevokeTrust(p *project.Project) (files []string, err error) {
	_, err = state.Store{Dir: p.StateDir()}.ChangeTrust(func(trust *state.Trust) {
		for _, file := range Inspect(p).Policy().Files {
			shared := checks.Set{File: file.Path}.Shared().File
			if len(trust.Files[file.Path]) > 0 || len(trust.Files[shared]) > 0 {
				files = append(files, file.Path)
			}
			delete(trust.Files, file.Path)
			delete(trust.Files, shared)
		}
	})
	return files, err
}

// recordAgreement makes the user's answer last beyond the session.
func recordAgreement(sets []checks.Set) Outcome {
	return do(slowly(func(w *worker) Event {
		_, _, err := RecordTrust(w.config.Project, sets)
		return decision{w.facts, func(_ *Config, state *State) Outcome {
			if err != nil {
				return warnOnce("The checks are trusted for this session only, because that cannot be recorded: %v.", err)
			}
			state.checksMachine().Recorded()
			return Outcome{}
		}}
	}))
}
