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
	dotglob    = "-dotglob"
	sourced    = "-sourced" // unseen code has run, and may have set anything
	dirStack   = "-dirs"
	failedCd   = "-failed-cd" // see cd.go
)

// variable is a scalar (one value), an array, or unset (no values).
type variable struct {
	values   []Word
	exported bool
	vouched  bool // it is unset, but a test has named it
	shell    int  // see variables.shell
	machine  int  // see variables.machine
}

// export is a variable of a command's environment.
type export struct {
	name   string
	values []Word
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
	exports []export // commands share this until it changes, which makes it nil
	shell   int      // how many shell processes deep the reader is; an inner one sees only what is exported
	machine int      // how many machines or containers away it is; those see no variable of this one
}

func (v *variables) current(name string) change {
	old, had := v.vars[name]
	return change{name, old, had}
}

func (v *variables) store(name string, value variable) {
	v.journal = append(v.journal, v.current(name))
	v.apply(change{name, value, true})
}

// apply puts a variable into the state that a change has recorded.
func (v *variables) apply(c change) {
	if c.old.exported || v.vars[c.name].exported {
		v.exports = nil
	}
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
		v.apply(c)
	}
}

// undoing runs visit, and undoes its assignments.
func (v *variables) undoing(visit func()) {
	start := len(v.journal)
	visit()
	for _, c := range slices.Backward(v.journal[start:]) {
		v.apply(c)
	}
	v.journal = v.journal[:start]
}

// set assigns a variable. With no values it unsets it.
func (v *variables) set(name string, values ...Word) {
	value := variable{values: values, shell: v.shell, machine: v.machine}
	if name != positional && !strings.HasPrefix(name, "-") {
		_, inherited := v.env(name)
		value.exported = inherited || v.vars[name].exported || v.on(allexport)
	}
	v.store(name, value)
}

func (v *variables) export(name string, values ...Word) {
	v.store(name, variable{values: values, exported: true, machine: v.machine})
}

func (v *variables) turnOn(option string) { v.set(option, Text("on")) }

func (v *variables) on(option string) bool {
	values, _ := v.own(option)
	return len(values) > 0
}

// own returns the values that the call gave a variable, if this shell process can see them.
func (v *variables) own(name string) ([]Word, bool) {
	value, ok := v.vars[name]
	inShell := value.exported || value.shell == v.shell
	// Another machine has a home folder too, and ours stands in for it.
	onMachine := value.machine == v.machine || name == "HOME"
	if !ok || !inShell || !onMachine {
		return nil, false
	}
	return value.values, true
}

var setByBash = names{
	"RANDOM", "SRANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "HOSTNAME", "HOSTTYPE", "OSTYPE", "MACHTYPE",
	"SHLVL", "PATH", "OLDPWD", "REPLY", "OPTARG", "OPTIND", "FUNCNAME", "PIPESTATUS", "EPOCHSECONDS",
	"EPOCHREALTIME", "_",
}

// get returns a variable's values: none if nothing sets it.
func (v *variables) get(name string) []Word {
	if values, ok := v.own(name); ok {
		return values
	}
	const longestValue = 512
	inherited := v.env.Get(name)
	setElsewhere := setByBash.has(name) || strings.HasPrefix(name, "BASH") || strings.HasPrefix(name, "PI_")
	switch {
	case name == "SHELL" || name == "BASH":
		return []Word{{unknown + "/bash"}} // so that $SHELL -c is followed
	case setElsewhere || v.on(sourced) || v.machine > 0 || len(inherited) > longestValue:
		return []Word{Unknown()}
	case inherited != "":
		return []Word{{hidden + encode(Text(inherited).text)}}
	}
	return nil
}

// value returns a scalar as "$name" gives it.
func (v *variables) value(name string) Word {
	values := v.get(name)
	if len(values) == 0 {
		return v.missing()
	}
	return values[0]
}

// missing is the value of an unset variable. Under "set -u" the command would not get to use it.
func (v *variables) missing() Word {
	if v.on(nounset) {
		return neverUsed()
	}
	return Word{unset}
}

// neverUsed is the value of a variable at which the shell stops. Like a fresh path, it names nothing that exists.
func neverUsed() Word { return Word{fresh} }

// dir returns the working folder.
func (v *variables) dir() Word {
	values := v.get("PWD")
	if len(values) == 0 {
		return Unknown()
	}
	return values[0]
}

// enterAll follows options that each name a working folder, relative to the one before.
func (v *variables) enterAll(dirs []Word) {
	if len(dirs) > 0 {
		v.export("PWD", resolveAll(v.dir(), dirs))
	}
}

// onOtherMachine runs visit where neither the working folder nor any variable is known.
func (v *variables) onOtherMachine(visit func()) {
	v.machine++
	v.undoing(func() {
		v.export("PWD", Unknown())
		visit()
	})
	v.machine--
}
