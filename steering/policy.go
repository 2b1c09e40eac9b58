package steering

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// Policy is the guards in force for a project.
type Policy struct {
	Guards      []Guard
	Files       []*File // each steering.json in force, outermost first
	Diagnostics []*diag.Diagnostic
	// Changes says, for the user, what each of the project's files switches off, and what it may not.
	Changes []string
	// Gone has a notice for each file that is in force, though it is no longer on disk.
	Gone []string
	// UnrunHooks has a note for each of Claude Code's settings files that has hooks.
	UnrunHooks []string
	Trust      Trust

	project *project.Project
	claude  []*File  // Claude Code's settings files that hold guards
	enabled []string // the guards that a file names under "enable"
}

func (p *Policy) allFiles() []*File { return slices.Concat(p.claude, p.Files) }

// Paths returns the paths of the config files in force, outermost first.
func (p *Policy) Paths() []string {
	var list []string
	for _, file := range p.allFiles() {
		list = append(list, file.Path)
	}
	return list
}

// Names returns the names of the guards in force.
func (p *Policy) Names() []string {
	var names []string
	for _, g := range p.Guards {
		names = append(names, g.Name)
	}
	return names
}

// Describe gives a line for each guard: its action, where it comes from, and what the user has decided about it.
func (p *Policy) Describe(session *Memory, now time.Time) []string {
	width := 0
	for _, g := range p.Guards {
		width = max(width, len(g.Name))
	}
	var lines []string
	for _, g := range p.Guards {
		facts := []string{g.Origin(p.project.Display)}
		if g.custom != nil {
			facts = append(facts, g.custom.Limits()...)
		}
		if g.NoOverride && g.Action == guard.Block {
			facts = append(facts, "no override")
		}
		switch {
		case session.IsOff(g.Name, now):
			facts = append(facts, "OFF "+howLong(session.Off[g.Name]))
		case session.HasApproved(&g):
			facts = append(facts, "you have approved it for this session")
		}
		lines = append(lines, fmt.Sprintf("%-*s  %-5s  %s", width, g.Name, g.Action, strings.Join(facts, "; ")))
	}
	return lines
}

// Texts returns the content of the files in force. Of a broken file, it keeps what lastSeen has.
func (p *Policy) Texts(lastSeen Texts) Texts {
	texts := Texts{}
	for _, file := range p.allFiles() {
		text, isRemembered := lastSeen[file.Path]
		switch {
		case file.Source != nil:
			texts[file.Path] = file.text
		case isRemembered:
			texts[file.Path] = text
		}
	}
	return texts
}

// Faults returns all that is wrong with the files, for which it compiles every pattern.
func (p *Policy) Faults() []*diag.Diagnostic {
	faults := slices.Clone(p.Diagnostics)
	if path := paths.Join(p.project.Root, ".pi", ConfigName); paths.Exists(path) {
		faults = append(faults, misplaced(path))
	}
	budget := &custom.Budget{}
	for _, g := range p.Custom() {
		faults = append(faults, g.Diagnostics(budget)...)
	}
	return faults
}

// misplaced warns about a file that sits beside rules.json, where it is never read.
func misplaced(path string) *diag.Diagnostic {
	return diag.Position{File: path}.Warnf("misplaced", "ignored, because %s does not belong in .pi", ConfigName).
		Fixf("move it up one folder")
}

// Weakened describes each guard of an earlier policy that this one lacks, has softened or has rewritten.
func (p *Policy) Weakened(earlier *Policy) []string {
	var weakened []string
	for _, old := range earlier.Guards {
		if how := p.howWeakened(&old); how != "" {
			weakened = append(weakened, fmt.Sprintf("%s (%s)", old.Name, how))
		}
	}
	return slices.Compact(weakened)
}

// howWeakened compares a guard with those that now have its name. It returns "" if one of them is as strong.
func (p *Policy) howWeakened(old *Guard) string {
	how := "off"
	for i := range p.Guards {
		switch successor := &p.Guards[i]; {
		case successor.Name != old.Name:
		case !successor.judgesLike(old):
			// Whether one pattern covers another cannot be worked out.
			how = "redefined"
		case successor.Action.SofterThan(old.Action):
			how = "to " + string(successor.Action)
		case successor.isSofterThan(old):
			how = "can be overridden"
		default:
			return ""
		}
	}
	return how
}

// Custom returns the guards in force that a config file defines.
func (p *Policy) Custom() []*custom.Guard {
	var defined []*custom.Guard
	for _, g := range p.Guards {
		if g.custom != nil {
			defined = append(defined, g.custom)
		}
	}
	return defined
}
