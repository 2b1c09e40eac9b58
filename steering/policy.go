package steering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// Policy is the guards in force for a project.
type Policy struct {
	Guards      []Guard
	Files       []*File // the config files in force, outermost first
	Diagnostics []*diag.Diagnostic
	// Changes says, for the person, what the project's file switches off and what it may not.
	Changes []string

	broken  []*diag.Diagnostic // files that cannot be read at all
	enabled []string           // the names under "enable"
	clock   patternClock       // the time that patterns have taken on the call that is being judged
	stray   string             // where a project's file is easily put by mistake
}

// Load reads the global and the project's steering.json. An untrusted project's file can only add guards.
func Load(p *project.Project, trusted bool) *Policy {
	policy := &Policy{stray: paths.Join(p.Root, ".pi", ConfigName)}
	global := policy.readFirst(GlobalFiles(p)...)
	if global != nil {
		global.Global = true
	}
	local := policy.readFirst(paths.Join(p.RealDir, ConfigName), paths.Join(p.Root, ConfigName))
	policy.combine(p, global, local, trusted)
	return policy
}

// Paths returns the paths of the config files in force, outermost first.
func (p *Policy) Paths() []string {
	var list []string
	for _, file := range p.Files {
		list = append(list, file.Path)
	}
	return list
}

// GlobalFiles returns where the global file is looked for. The second place is the one that
// pi-steering-hooks reads wherever the agent folder is, so that an existing file keeps its meaning.
func GlobalFiles(p *project.Project) []string {
	return slices.Compact([]string{paths.Join(p.AgentDir, ConfigName), p.InHome(".pi", "agent", ConfigName)})
}

func (p *Policy) readFirst(files ...string) *File {
	for _, path := range slices.Compact(files) {
		if slices.Contains(p.Paths(), path) {
			break
		}
		if file := p.readConfig(path); file != nil {
			return file
		}
	}
	return nil
}

func (p *Policy) combine(proj *project.Project, global, local *File, trusted bool) {
	global = cmp.Or(global, &File{})
	p.Guards = global.inForce()
	p.enabled = global.Enable
	known := append(BuiltinNames(), names(global.guards)...)
	p.Diagnostics = append(p.Diagnostics, global.unknownNames(known)...)
	if local == nil || local.Source == nil {
		return
	}
	p.Diagnostics = append(p.Diagnostics, local.unknownNames(append(known, names(local.guards)...))...)

	p.enabled = slices.Concat(p.enabled, local.Enable)
	before := p.Guards
	p.Guards = local.inForce()
	if !trusted {
		// Adding is enabling or defining, not undoing what the user has switched off.
		p.Guards = slices.DeleteFunc(p.Guards, func(g Guard) bool {
			return g.custom == nil && !slices.Contains(local.Enable, g.Name) && !slices.ContainsFunc(before, g.is)
		})
	}
	var off, kept []string
	for _, old := range before {
		i := slices.IndexFunc(p.Guards, old.is)
		if i >= 0 && !p.Guards[i].Action.SofterThan(old.Action) {
			continue
		}
		label := old.Name
		if i >= 0 {
			label = fmt.Sprintf("%s (to %s)", old.Name, p.Guards[i].Action)
		}
		switch protected := !trusted || old.NoOverride || slices.Contains(global.Enable, old.Name); {
		case !protected:
			off = append(off, label)
			continue
		case i >= 0:
			p.Guards[i] = old
		default:
			p.Guards = append(p.Guards, old)
		}
		if i >= 0 || slices.Contains(local.Disable, old.Name) {
			kept = append(kept, old.Name)
		}
	}
	name := proj.Display(local.Source.Path)
	if len(off) > 0 {
		p.Changes = append(p.Changes, fmt.Sprintf("%s switches off or softens these guards: %s.", name, strings.Join(off, ", ")))
	}
	why := "only the global " + ConfigName + " can do that"
	if !trusted {
		why = "Pi does not trust this project"
	}
	if len(kept) > 0 {
		p.Changes = append(p.Changes, fmt.Sprintf("%s cannot switch off or soften %s: %s.", name, strings.Join(kept, ", "), why))
	}
}

// is reports whether two guards are the same one. A custom guard never stands in for another of its name.
func (g Guard) is(other Guard) bool { return g.Name == other.Name && g.custom == other.custom }

// inForce returns the guards that this file alone gives.
func (f *File) inForce() []Guard {
	guards := slices.DeleteFunc(builtins(), func(g Guard) bool {
		return slices.Contains(f.Disable, g.Name) || g.OptIn && !slices.Contains(f.Enable, g.Name)
	})
	for _, g := range f.guards {
		// Disabling a built-in guard and defining one of the same name replaces it.
		if !slices.Contains(f.Disable, g.Name) || slices.Contains(BuiltinNames(), g.Name) {
			guards = append(guards, g)
		}
	}
	for i := range guards {
		guards[i].Action = cmp.Or(f.Actions[guards[i].Name], guards[i].Action)
	}
	return guards
}

// misplaced warns about a file that sits beside rules.json, where it is never read.
func misplaced(path string) *diag.Diagnostic {
	return diag.Position{File: path}.Warnf("misplaced", "ignored, because %s does not belong in .pi", ConfigName).Fixf("move it up one folder")
}

// Faults returns all that is wrong with the files, for which it compiles every pattern.
func (p *Policy) Faults() []*diag.Diagnostic {
	faults := slices.Clone(p.Diagnostics)
	if paths.Exists(p.stray) {
		faults = append(faults, misplaced(p.stray))
	}
	for _, g := range p.Guards {
		if g.custom != nil {
			faults = append(faults, g.custom.faults()...)
		}
	}
	return faults
}

// ContentGuards returns the guards that judge a tool by the text that it writes.
func (p *Policy) ContentGuards(tool string) (guards []Guard) {
	for _, g := range p.Guards {
		if g.custom != nil && g.custom.Field == "content" && g.custom.appliesTo(tool) && tool != "read" {
			guards = append(guards, g)
		}
	}
	return guards
}
