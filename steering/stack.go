package steering

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/internal/diag"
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

// layer is one file while it is being applied to the guards so far.
type layer struct {
	*File
	policy *Policy
	// users is the global file, or an empty one. No project can switch on what it disables,
	// and its "actions" hold for a project's own guards too.
	users *File

	// What the user must be told that the file has done, or has tried to do.
	lifted  []string
	kept    []string
	keptOff []string
}

// stack works out the policy's guards from its files.
func (p *Policy) stack() {
	builtins := builtin.All()
	entries := make([]entry, len(builtins))
	for i := range builtins {
		entries[i] = entry{Guard: Guard{Guard: builtins[i]}, on: !builtins[i].OptIn}
	}
	// Claude Code's lists only add to one another, and any steering.json comes after them all.
	for _, file := range p.claude {
		for _, defined := range file.guards {
			entries = append(entries, entry{Guard: newCustomGuard(defined), on: true, usersOwn: file.Global})
		}
	}
	users := &File{}
	for _, file := range p.Files {
		if file.fault != nil {
			p.Diagnostics = append(p.Diagnostics, file.fault)
			continue
		}
		l := layer{File: file, policy: p, users: users}
		entries = l.apply(entries)
		l.report()
		if file.Global {
			users = file
		}
	}

	p.Guards = make([]Guard, 0, len(entries))
	for _, e := range entries {
		if e.on {
			p.Guards = append(p.Guards, e.Guard)
		}
	}
	for _, file := range p.Files {
		p.Diagnostics = append(p.Diagnostics, file.unknownNames(entries)...)
	}
}

func (f *File) disables(name string) bool { return slices.Contains(f.disable, name) }

// apply changes the outer guards, and returns them with the file's own.
func (l *layer) apply(outer []entry) []entry {
	var own []Guard
	for _, defined := range l.guards {
		g := newCustomGuard(defined)
		g.Action = cmp.Or(l.users.actions[g.Name], l.actions[g.Name], g.Action)
		own = append(own, g)
	}
	for i := range outer {
		l.change(&outer[i], own)
	}
	all := outer
	for _, g := range own {
		if !slices.ContainsFunc(outer, g.repeats) {
			all = append(all, l.admit(g, outer))
		}
	}
	return all
}

// change does to an outer guard what the file asks, as far as it may.
func (l *layer) change(e *entry, own []Guard) {
	isDisabled := l.disables(e.Name)
	if slices.Contains(l.enable, e.Name) && !isDisabled {
		l.switchOn(e)
	}
	action := l.actions[e.Name]
	if l.Global && action != "" {
		e.usersOwn = true
	}
	// A built-in guard is replaced only on request, so that a custom one of its name adds to it.
	isNamesake := func(g Guard) bool { return g.Name == e.Name }
	isReplaced := (e.custom != nil || isDisabled) && slices.ContainsFunc(own, isNamesake)
	isCopy := func(g Guard) bool { return g.judgesLike(&e.Guard) && !g.isSofterThan(&e.Guard) }
	switch {
	case isReplaced && slices.ContainsFunc(own, isCopy):
		e.on = e.on && !l.mayLift(e) // a copy that is no softer needs no notice
	case isReplaced:
		l.lift(e, e.Name+" (replaced)", func() { e.on = false })
	case isDisabled:
		l.lift(e, e.Name, func() { e.on = false })
	case action.SofterThan(e.Action):
		l.lift(e, fmt.Sprintf("%s (to %s)", e.Name, action), func() { e.Action = action })
	case action != "":
		// No comment lifts a guard that asks. Making it block must not open that way past it.
		opensWay := e.Action == guard.Ask && action == guard.Block
		if opensWay && !l.mayLift(e) {
			e.NoOverride = true
		}
		e.Action = action
	}
}

func (l *layer) switchOn(e *entry) {
	if !e.on && l.users.disables(e.Name) {
		l.keptOff = append(l.keptOff, e.Name)
		return
	}
	e.on = true
	e.usersOwn = e.usersOwn || l.Global
	l.policy.enabled = append(l.policy.enabled, e.Name)
}

// lift weakens a guard if the file may do that, and notes the outcome for the user.
func (l *layer) lift(e *entry, label string, weaken func()) {
	switch {
	case !e.on || l.Global:
	case l.mayLift(e):
		l.lifted = append(l.lifted, label)
	default:
		l.kept = append(l.kept, e.Name)
	}
	if l.mayLift(e) {
		weaken()
	}
}

func (l *layer) mayLift(e *entry) bool {
	// No comment lifts an entry of Claude Code's, but the project that has written it may.
	isLocked := e.NoOverride && e.Entry == ""
	return l.Global || l.policy.Trust == Trusted && !isLocked && !e.usersOwn
}

// repeats reports whether a file's own guard would add nothing to an outer one, as the file has left that.
func (g *Guard) repeats(outer entry) bool {
	return outer.on && outer.judgesLike(g) && outer.Action == g.Action && !outer.isSofterThan(g)
}

// admit makes an entry of one of the file's own guards.
func (l *layer) admit(g Guard, outer []entry) entry {
	added := entry{Guard: g, on: true, usersOwn: l.Global}
	switch {
	case l.disables(g.Name):
		// Disabling an outer guard and defining one of its name replaces it. Disabling a new one only switches it off.
		added.on = slices.ContainsFunc(outer, func(e entry) bool { return e.Name == g.Name })
	case l.users.disables(g.Name):
		added.on = false
		l.keptOff = append(l.keptOff, g.Name)
	}
	return added
}

// report notes what the user must be told about the file.
func (l *layer) report() {
	p := l.policy
	why := "a project cannot lift a noOverride guard, or one of your global " + ConfigName
	if slices.Contains(l.kept, custom.ClaudeGuard) {
		why += " or Claude Code settings"
	}
	if p.Trust == Untrusted {
		why = "Pi does not trust this project"
	}
	say := func(format string, names []string) {
		if len(names) > 0 {
			listed := diag.Brief(slices.Compact(names), namesInNotice)
			p.Changes = append(p.Changes, fmt.Sprintf(format, p.project.Display(l.Path), listed))
		}
	}
	say("%s switches off or softens these guards: %s.", l.lifted)
	say("%s cannot switch off or soften %s: "+why+".", l.kept)
	say("%s cannot switch on %s: your global "+ConfigName+" disables it.", l.keptOff)
}
