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
	all := make([]Guard, len(builtins))
	for i := range builtins {
		all[i] = Guard{Guard: builtins[i], isOff: builtins[i].OptIn}
	}
	// Claude Code's lists only add to one another, and any steering.json comes after them all.
	for _, file := range p.claude {
		for _, defined := range file.guards {
			all = append(all, newCustomGuard(defined, file))
		}
	}
	users := &File{}
	for _, file := range p.Files {
		if file.fault != nil {
			p.Diagnostics = append(p.Diagnostics, file.fault)
		}
		l := layer{File: file, policy: p, users: users}
		all = l.apply(all)
		l.report()
		if file.Global {
			users = file
		}
	}
	for _, file := range p.Files {
		p.Diagnostics = append(p.Diagnostics, file.unknownNames(all)...)
	}
	p.Guards = slices.DeleteFunc(all, func(g Guard) bool { return g.isOff })
}

func (f *File) disables(name string) bool { return slices.Contains(f.disable, name) }

// apply changes the outer guards, and returns them with the file's own.
func (l *layer) apply(outer []Guard) []Guard {
	var own []Guard
	for _, defined := range l.guards {
		g := newCustomGuard(defined, l.File)
		g.Action = cmp.Or(l.users.actions[g.Name], l.actions[g.Name], g.Action)
		own = append(own, g)
	}
	for i := range outer {
		l.change(&outer[i], own)
	}
	all := outer
	for _, g := range own {
		switch {
		case slices.ContainsFunc(outer, g.repeats):
			continue
		case l.disables(g.Name):
			// Disabling an outer guard and defining one of its name replaces it. Disabling a new one only switches it off.
			g.isOff = !slices.ContainsFunc(outer, func(e Guard) bool { return e.Name == g.Name })
		case l.users.disables(g.Name):
			g.isOff = true
			l.keptOff = append(l.keptOff, g.Name)
		}
		all = append(all, g)
	}
	return all
}

// change does to an outer guard what the file asks, as far as it may.
func (l *layer) change(e *Guard, own []Guard) {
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
	isCopy := func(g Guard) bool { return g.judgesLike(e) && !g.isSofterThan(e) }
	switch {
	case isReplaced && slices.ContainsFunc(own, isCopy):
		e.isOff = e.isOff || l.mayLift(e) // a copy that is no softer needs no notice
	case isReplaced:
		e.isOff = e.isOff || l.lifts(e, " (replaced)")
	case isDisabled:
		e.isOff = e.isOff || l.lifts(e, "")
	case action.SofterThan(e.Action):
		if l.lifts(e, fmt.Sprintf(" (to %s)", action)) {
			e.Action = action
		}
	case action != "":
		// No comment lifts a guard that asks. Making it block must not open that way past it.
		opensWay := e.Action == guard.Ask && action == guard.Block
		if opensWay && !l.mayLift(e) {
			e.NoOverride = true
		}
		e.Action = action
	}
}

func (l *layer) switchOn(e *Guard) {
	if e.isOff && l.users.disables(e.Name) {
		l.keptOff = append(l.keptOff, e.Name)
		return
	}
	e.isOff = false
	e.usersOwn = e.usersOwn || l.Global
	l.policy.enabled = append(l.policy.enabled, e.Name)
}

// lifts reports whether the file may weaken a guard as it asks to, and notes the outcome for the user.
func (l *layer) lifts(e *Guard, how string) bool {
	switch {
	case e.isOff || l.Global:
	case l.mayLift(e):
		l.lifted = append(l.lifted, e.Name+how)
	default:
		l.kept = append(l.kept, e.Name)
	}
	return l.mayLift(e)
}

func (l *layer) mayLift(e *Guard) bool {
	// No comment lifts an entry of Claude Code's, but the project that has written it may.
	isLocked := e.NoOverride && e.Entry == ""
	return l.Global || l.policy.Trust == Trusted && !isLocked && !e.usersOwn
}

// repeats reports whether a file's own guard would add nothing to an outer one, as the file has left that.
func (g *Guard) repeats(outer Guard) bool {
	return !outer.isOff && outer.judgesLike(g) && outer.Action == g.Action && !outer.isSofterThan(g)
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
