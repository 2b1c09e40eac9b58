package shell

import (
	"slices"
	"strings"

	"pirules/internal/project"
)

// The shell's own state is kept under names that no variable can have, so that it is scoped alike.
const (
	positional = "@"
	errexit    = "-e"
	nounset    = "-u"
	allexport  = "-a"
	pipefail   = "-pipefail"
	sourced    = "-sourced" // unseen code has run, and may have set anything
	dirStack   = "-dirs"
)

// variable is a scalar (one value), an array, or unset (no values).
type variable struct {
	values   []string
	exported bool
	vouched  bool // it is unset, but a test has named it
	shell    int  // which shell process set it
}

// change is what a variable was before it was assigned.
type change struct {
	name string
	old  variable
	had  bool
}

// variables tracks assignments, with a journal so that a subshell or a branch can be undone.
type variables struct {
	env     project.Env
	vars    map[string]variable
	journal []change
	shell   int
}

func (v *variables) current(name string) change {
	old, had := v.vars[name]
	return change{name, old, had}
}

func (v *variables) store(name string, value variable) {
	v.journal = append(v.journal, v.current(name))
	v.vars[name] = value
}

func (v *variables) undo(c change) {
	if c.had {
		v.vars[c.name] = c.old
	} else {
		delete(v.vars, c.name)
	}
}

// restore gives variables their earlier values back, as a change that can itself be undone.
func (v *variables) restore(earlier []change) {
	for _, c := range slices.Backward(earlier) {
		v.journal = append(v.journal, v.current(c.name))
		v.undo(c)
	}
}

func (v *variables) set(name string, values ...string) {
	_, inherited := v.env(name)
	exported := inherited || v.vars[name].exported || v.on(allexport)
	v.store(name, variable{values: values, exported: exported && name[0] != '-', shell: v.shell})
}

func (v *variables) export(name string, values ...string) {
	v.store(name, variable{values: values, exported: true})
}

// own returns the values that the call gave a variable, if this shell process can see them.
func (v *variables) own(name string) ([]string, bool) {
	found, ok := v.vars[name]
	if !ok || !found.exported && found.shell != v.shell {
		return nil, false
	}
	return found.values, true
}

func (v *variables) on(option string) bool {
	values, _ := v.own(option)
	return len(values) > 0
}

// get returns a variable's values. The environment's are unknown: only that they exist is used.
func (v *variables) get(name string) []string {
	if values, ok := v.own(name); ok {
		return values
	}
	const setByBash = "RANDOM SRANDOM SECONDS LINENO PPID UID EUID HOSTNAME HOSTTYPE OSTYPE MACHTYPE SHELL SHLVL PATH " +
		"OLDPWD REPLY OPTARG OPTIND FUNCNAME PIPESTATUS EPOCHSECONDS EPOCHREALTIME _"
	if v.env.Get(name) != "" || v.on(sourced) || Listed(setByBash, name) ||
		strings.HasPrefix(name, "BASH") || strings.HasPrefix(name, "PI_") {
		return []string{unknown}
	}
	return nil
}

func (v *variables) dir() string {
	if values := v.get("PWD"); len(values) > 0 {
		return values[0]
	}
	return unknown
}

// undoing runs visit, and undoes its assignments.
func (v *variables) undoing(visit func()) {
	mark := len(v.journal)
	visit()
	for _, c := range slices.Backward(v.journal[mark:]) {
		v.undo(c)
	}
	v.journal = v.journal[:mark]
}

// either runs branches of which one will really run; a nil branch does nothing.
// Afterwards a variable is known only if all the values that it may have been given agree.
func (v *variables) either(branches ...func()) {
	outcomes := map[string][]variable{}
	for _, branch := range branches {
		if branch == nil {
			continue
		}
		v.undoing(func() {
			mark := len(v.journal)
			branch()
			seen := map[string]bool{}
			for _, c := range v.journal[mark:] {
				if value, ok := v.vars[c.name]; ok && !seen[c.name] {
					seen[c.name] = true
					outcomes[c.name] = append(outcomes[c.name], value)
				}
			}
		})
	}
	for name, possible := range outcomes {
		if before, ok := v.vars[name]; ok && len(possible) < len(branches) {
			possible = append(possible, before)
		}
		merged := possible[0]
		if slices.ContainsFunc(possible, func(p variable) bool { return !slices.Equal(p.values, merged.values) }) {
			merged.values = []string{unknown}
		}
		v.store(name, merged)
	}
}
