package steering

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/steering/builtin"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// This file combines the config files. Each in turn, from the global one inwards, changes the guards so far.

// entry is a guard that has been defined, whether or not it is on.
type entry struct {
	Guard
	on bool
	// usersOwn says that the global file defines, enables or sets the action of it. No project can lift it then.
	usersOwn bool
}

// stack is the guards so far.
type stack struct {
	policy  *Policy
	entries []entry
	// barred holds the names that the global file disables. No project can switch them on.
	barred map[string]bool
	// usersActions is the global file's "actions", which hold for a project's own guards too.
	usersActions map[string]guard.Action
}

// layer is one file while it is being applied.
type layer struct {
	*File
	disabled map[string]bool
	enabled  map[string]bool
	defined  map[string][]Guard

	// What the user must be told that the file has done, or has tried to do.
	lifted  []string
	kept    []string
	keptOff []string
}

// stack works out the policy's guards from its files.
func (p *Policy) stack(proj *project.Project) {
	builtins := builtin.All()
	s := stack{policy: p, entries: make([]entry, len(builtins))}
	for i := range builtins {
		s.entries[i] = entry{Guard: Guard{Guard: builtins[i]}, on: !builtins[i].OptIn}
	}
	for _, file := range p.allFiles() {
		if file.Gone {
			p.Gone = append(p.Gone, proj.Display(file.Path)+" is gone. Its guards stay in force until /reload.")
		}
	}
	// Claude Code's lists only add to one another, and any steering.json comes after them all.
	for _, file := range p.claude {
		for _, defined := range file.guards {
			s.entries = append(s.entries, entry{Guard: newCustomGuard(defined, &p.budget), on: true, usersOwn: file.Global})
		}
	}
	for _, file := range p.Files {
		if file.fault != nil {
			p.Diagnostics = append(p.Diagnostics, file.fault)
			continue
		}
		applied := s.apply(file)
		p.Changes = append(p.Changes, applied.report(proj, p.Trust)...)
	}

	p.Guards = make([]Guard, 0, len(s.entries))
	for _, e := range s.entries {
		if e.on {
			p.Guards = append(p.Guards, e.Guard)
		}
	}
	s.warnOfUnknownNames()
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (s *stack) apply(file *File) *layer {
	l := &layer{File: file, disabled: setOf(file.disable), enabled: setOf(file.enable), defined: map[string][]Guard{}}
	var added []Guard
	for _, defined := range file.guards {
		g := newCustomGuard(defined, &s.policy.budget)
		g.Action = cmp.Or(s.usersActions[g.Name], file.actions[g.Name], g.Action)
		added = append(added, g)
		l.defined[g.Name] = append(l.defined[g.Name], g)
	}

	outer := s.entries
	for i := range outer {
		s.change(&outer[i], l)
	}
	for _, g := range added {
		s.add(g, outer, l)
	}
	if file.Global {
		s.barred = l.disabled
		s.usersActions = file.actions
	}
	return l
}

// change does to an outer guard what a file asks, as far as the file may.
func (s *stack) change(e *entry, l *layer) {
	if l.enabled[e.Name] && !l.disabled[e.Name] {
		s.enable(e, l)
	}
	action := l.actions[e.Name]
	if l.Global && action != "" {
		e.usersOwn = true
	}
	// A built-in guard is replaced only on request, so that a custom one of its name adds to it.
	successors := l.defined[e.Name]
	isReplaced := len(successors) > 0 && (e.custom != nil || l.disabled[e.Name])
	switch {
	case isReplaced:
		s.replace(e, successors, l)
	case l.disabled[e.Name]:
		s.lift(e, l, e.Name, func() { e.on = false })
	case action.SofterThan(e.Action):
		s.lift(e, l, fmt.Sprintf("%s (to %s)", e.Name, action), func() { e.Action = action })
	case action != "":
		// No comment lifts a guard that asks. Making it block must not open that way past it.
		opensWay := e.Action == guard.Ask && action == guard.Block
		if opensWay && !s.mayLift(e, l) {
			e.NoOverride = true
		}
		e.Action = action
	}
}

func (s *stack) enable(e *entry, l *layer) {
	if !e.on && s.barred[e.Name] {
		l.keptOff = append(l.keptOff, e.Name)
		return
	}
	e.on = true
	e.usersOwn = e.usersOwn || l.Global
	s.policy.enabled = append(s.policy.enabled, e.Name)
}

// replace takes an outer guard away in favour of a file's own. A copy that is no softer needs no notice.
func (s *stack) replace(e *entry, successors []Guard, l *layer) {
	isCopied := slices.ContainsFunc(successors, func(g Guard) bool {
		return g.judgesLike(&e.Guard) && !g.isSofterThan(&e.Guard)
	})
	if isCopied {
		e.on = e.on && !s.mayLift(e, l)
		return
	}
	s.lift(e, l, e.Name+" (replaced)", func() { e.on = false })
}

// lift weakens a guard if the file may do that, and notes the outcome for the user.
func (s *stack) lift(e *entry, l *layer, label string, weaken func()) {
	mayLift := s.mayLift(e, l)
	switch {
	case !e.on || l.Global:
	case mayLift:
		l.lifted = append(l.lifted, label)
	default:
		l.kept = append(l.kept, e.Name)
	}
	if mayLift {
		weaken()
	}
}

func (s *stack) mayLift(e *entry, l *layer) bool {
	if l.Global {
		return true
	}
	// No comment lifts an entry of Claude Code's, but the project that has written it may.
	isLocked := e.NoOverride && e.Entry == ""
	return s.policy.Trust == Trusted && !isLocked && !e.usersOwn
}

// add appends one of a file's own guards. The list outer holds the earlier guards, as the file has left them.
func (s *stack) add(g Guard, outer []entry, l *layer) {
	hasOuter := false
	for i := range outer {
		remains := &outer[i]
		if remains.Name != g.Name {
			continue
		}
		hasOuter = true
		isRepeat := remains.on && remains.judgesLike(&g) && remains.Action == g.Action && !remains.isSofterThan(&g)
		if isRepeat {
			return
		}
	}
	// Disabling an outer guard and defining one of its name replaces it. Disabling a new one only switches it off.
	added := entry{Guard: g, on: hasOuter || !l.disabled[g.Name], usersOwn: l.Global}
	isReplacement := hasOuter && l.disabled[g.Name]
	if added.on && s.barred[g.Name] && !isReplacement {
		added.on = false
		l.keptOff = append(l.keptOff, g.Name)
	}
	s.entries = append(s.entries, added)
}

// report returns what the user must be told about a file.
func (l *layer) report(proj *project.Project, trust Trust) []string {
	why := "a project cannot lift a noOverride guard, or one of your global " + ConfigName
	if slices.Contains(l.kept, custom.ClaudeGuard) {
		why += " or Claude Code settings"
	}
	if trust == Untrusted {
		why = "Pi does not trust this project"
	}
	var lines []string
	say := func(format string, names []string, closing string) {
		if len(names) > 0 {
			lines = append(lines, proj.Display(l.Path)+" "+fmt.Sprintf(format, diag.Brief(slices.Compact(names), namesInNotice))+closing+".")
		}
	}
	say("switches off or softens these guards: %s", l.lifted, "")
	say("cannot switch off or soften %s: ", l.kept, why)
	say("cannot switch on %s: ", l.keptOff, "your global "+ConfigName+" disables it")
	return lines
}

func (s *stack) warnOfUnknownNames() {
	p := s.policy
	hasNames := func(f *File) bool { return len(f.disable)+len(f.enable)+len(f.actions) > 0 }
	if !slices.ContainsFunc(p.Files, hasNames) {
		return
	}
	known := map[string]bool{custom.ClaudeGuard: true}
	for _, e := range s.entries {
		known[e.Name] = true
	}
	for _, file := range p.Files {
		p.Diagnostics = append(p.Diagnostics, file.unknownNames(known)...)
	}
}
