package hook

import (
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
func LoadChecks(p *project.Project) (all *checks.Config, broken []*diag.Diagnostic) {
	config := Inspect(p)
	for _, fault := range config.Policy().Diagnostics {
		isUnread := func(file *steering.File) bool { return file.Path == fault.File && file.Source == nil }
		if slices.ContainsFunc(config.Policy().Files, isUnread) {
			broken = append(broken, fault)
		}
	}
	return loadChecks(config), broken
}

func loadChecks(config *Config) *checks.Config {
	p := config.Project
	all := &checks.Config{SwitchedOff: config.SwitchedOff, Display: p.Display}
	for _, file := range config.Policy().Files {
		switch {
		case file.Source == nil:
		case file.Global: // it serves every project, and nobody wants to lint the folder that it lies in
			all.Add(checks.Set{File: file.Path, Global: true}, file.Source, p.Root)
		default:
			all.Add(checks.Set{File: file.Path}, file.Source, filepath.Dir(file.Path))
		}
	}
	if len(all.Own()) > 0 {
		trust, err := state.Store{Dir: p.StateDir()}.ReadTrust()
		all.OnRecord, all.TrustFault = trust.Files, err
	}
	return all
}

func checkNames(config *Config) []string { return loadChecks(config).Names() }

func checkLines(config *Config) []string { return loadChecks(config).Lines() }

// explainChecks lists the checks that a change to the file would make due.
func explainChecks(config *Config, explained *report.Path) {
	all := loadChecks(config)
	for _, set := range all.Sets {
		for _, check := range set.Checks {
			if slices.ContainsFunc(config.Project.Spellings(explained.Path), check.Covers) {
				explained.Checks = append(explained.Checks, report.NewCheck(check, all.Skipped(set, check)))
			}
		}
	}
}

func askForTrust(sets []checks.Set, config *Config, session *Session) Outcome {
	var text strings.Builder
	printer := report.NewPrinter(&text, config.Project.Display, false)
	for _, set := range sets {
		printer.Linef("%s:", loadChecks(config).Standing(set))
		printer.Checks(set.Checks)
	}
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
			if trust.Knows(file.Path) || trust.Knows(shared) {
				trust.Revoke(file.Path)
				trust.Revoke(shared)
				files = append(files, file.Path)
			}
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
			state.checksMachine().Recorded(sets)
			return Outcome{}
		}}
	}))
}
