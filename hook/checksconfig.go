package hook

import (
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/state"
	"pirules/steering"
	"pirules/steering/checks"
)

// This file gathers the checks of the config files in force, and tells which of them may run.

// hasChecks reports whether any config file has the key. It decodes nothing.
func hasChecks(config *Config) bool {
	return slices.ContainsFunc(config.Policy().Files, func(file *steering.File) bool {
		return file.Source != nil && file.Source.Has("/checks")
	})
}

// ProjectChecks is the checks that a project's config files define, outermost file first.
type ProjectChecks struct {
	Sets   []checks.Set
	Faults []*diag.Diagnostic
	// BrokenFiles are the faults of config files that cannot be read at all, and so may hide checks.
	BrokenFiles []*diag.Diagnostic
	// TrustFault is why the trust record cannot be read. No project's checks are trusted then.
	TrustFault error

	trust state.Trust
}

// LoadChecks returns a project's checks, for a command of the user's.
func LoadChecks(p *project.Project) *ProjectChecks { return loadChecks(Inspect(p)) }

func loadChecks(config *Config) *ProjectChecks {
	all := &ProjectChecks{}
	needsTrust := false
	for _, file := range config.Policy().Files {
		if file.Source == nil {
			all.BrokenFiles = append(all.BrokenFiles, faultsIn(config.Policy().Diagnostics, file.Path)...)
			continue
		}
		// The global file serves every project, and nobody wants to lint the folder that it lies in.
		dir := config.Project.Root
		if !file.Global {
			dir = filepath.Dir(file.Path)
		}
		found, faults := checks.Read(file.Source, dir)
		all.Faults = append(all.Faults, faults...)
		if len(found) > 0 {
			all.Sets = append(all.Sets, checks.Set{File: file.Path, Global: file.Global, Checks: found})
			needsTrust = needsTrust || !file.Global
		}
	}
	if needsTrust {
		all.trust, all.TrustFault = state.Store{Dir: config.Project.StateDir()}.ReadTrust()
	}
	return all
}

func faultsIn(faults []*diag.Diagnostic, path string) []*diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(faults), func(d *diag.Diagnostic) bool { return d.File != path })
}

// Trusted reports whether the user has agreed to a file's checks as they now are.
func (p *ProjectChecks) Trusted(set checks.Set) bool {
	return set.Global || p.trust.Has(set.File, set.ID())
}

// Trust takes the sets as trusted, once RecordTrust has put them on record.
func (p *ProjectChecks) Trust(recorded []checks.Set) {
	for _, set := range recorded {
		p.trust.Add(set.File, set.ID())
	}
	p.TrustFault = nil
}

// Standing completes "the checks in this file ...".
func (p *ProjectChecks) Standing(set checks.Set) string {
	switch {
	case set.Global:
		return "are your own, and need no trust"
	case p.Trusted(set):
		return "are trusted until they change"
	case p.trust.Knows(set.File):
		return "have changed since you trusted them"
	}
	return "are not trusted yet"
}

func (p *ProjectChecks) trustedIn(memory *checks.Memory, set checks.Set) bool {
	return p.Trusted(set) || slices.Contains(memory.Agreed, set.ID())
}

// inForce returns the checks that a session runs: those that are trusted, and not switched off.
func (p *ProjectChecks) inForce(config *Config, memory *checks.Memory) []checks.Check {
	var inForce []checks.Check
	for _, set := range p.Sets {
		if p.trustedIn(memory, set) {
			inForce = append(inForce, switchedOn(config, set)...)
		}
	}
	return inForce
}

func switchedOn(config *Config, set checks.Set) []checks.Check {
	return slices.DeleteFunc(slices.Clone(set.Checks), func(c checks.Check) bool { return config.SwitchedOff(c.Name) })
}

func (p *ProjectChecks) hasEditChecks() bool {
	return slices.ContainsFunc(p.Sets, func(set checks.Set) bool {
		return slices.ContainsFunc(set.Checks, func(c checks.Check) bool { return c.When == checks.AfterEdit })
	})
}

// checksAtSessionStart tells the user what is wrong with the checks.
func checksAtSessionStart(config *Config, session *Session) Outcome {
	if !noteChecks(config, session) {
		return Outcome{}
	}
	return warnOfFaults(config.Project, loadChecks(config).Faults)
}

// checkNames lists the names that /guards off takes besides those of guards.
func checkNames(config *Config) []string {
	var names []string
	for _, set := range loadChecks(config).Sets {
		for _, check := range set.Checks {
			names = append(names, check.Name)
		}
	}
	return names
}

// checkLines describes each check on one line, for /guards.
func checkLines(config *Config) []string {
	all := loadChecks(config)
	var lines []string
	for _, set := range all.Sets {
		for _, check := range set.Checks {
			line := fmt.Sprintf("%s (%s:%d)", check.Name, config.Project.Display(set.File), check.At.Line)
			switch {
			case config.SwitchedOff(check.Name):
				line += ", switched off"
			case !all.Trusted(set):
				line += ", not trusted: run `pirules trust`"
			}
			lines = append(lines, line)
		}
	}
	return lines
}
