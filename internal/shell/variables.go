package shell

import (
	"maps"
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
	vouched  bool // see vouchFor
	shell    int  // see variables.shell
}

// scope holds variables by name. It has only those that the call has set. The shell's scope is never changed, but
// replaced, so that a command or a subshell can hold on to it.
type scope map[string]*variable

// variables tracks assignments.
type variables struct {
	*budget
	env     project.Env
	vars    scope
	shell   int // how many shell processes deep the reader is; an inner one sees only what is exported
	machine int // how many machines or containers away it is; those see no variable of this one
}

// mostVariables keeps reading linear, since each assignment copies the scope.
const mostVariables = 100

// store replaces a variable. If it is nil, the call has not set it after all. One too many is left unknown.
func (v *variables) store(name string, value *variable) {
	isState := name == positional || name == "PWD" || strings.HasPrefix(name, "-")
	if len(v.vars) >= mostVariables && v.vars[name] == nil && !isState {
		if !v.on(sourced) {
			v.turn(sourced, true)
		}
		return
	}
	v.spendCopy(variableSize * len(v.vars))
	v.vars = maps.Clone(v.vars)
	if value == nil {
		delete(v.vars, name)
		return
	}
	v.spendCopies(value.values)
	v.vars[name] = value
}

// restore gives some variables their earlier values back.
func (v *variables) restore(earlier scope) {
	for name, value := range earlier {
		v.store(name, value)
	}
}

// keep notes a variable for restore, unless an earlier value of it is noted already.
func (v *variables) keep(earlier scope, name string) {
	if _, kept := earlier[name]; !kept {
		earlier[name] = v.vars[name]
	}
}

// undoing runs visit, and undoes its assignments.
func (v *variables) undoing(visit func()) {
	before := v.vars
	visit()
	v.vars = before
}

// set assigns a variable. With no values it unsets it.
func (v *variables) set(name string, values ...Word) {
	value := &variable{values: values, shell: v.shell}
	if name != positional && !strings.HasPrefix(name, "-") {
		_, inherited := v.env(name)
		old := v.vars[name]
		value.exported = inherited || old != nil && old.exported || v.on(allexport)
	}
	v.store(name, value)
}

func (v *variables) export(name string, values ...Word) {
	v.store(name, &variable{values: values, exported: true})
}

// turn switches an option on or off.
func (v *variables) turn(option string, on bool) {
	if on {
		v.set(option, Text("on"))
	} else {
		v.set(option)
	}
}

func (v *variables) on(option string) bool {
	values, _ := v.own(option)
	return len(values) > 0
}

// own returns the values that the call gave a variable, if this shell process can see them.
func (v *variables) own(name string) ([]Word, bool) {
	value := v.vars[name]
	if value == nil || !value.exported && value.shell != v.shell {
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
func (v *variables) value(name string) Word { return v.first(name, v.missing()) }

func (v *variables) first(name string, otherwise Word) Word {
	if values := v.get(name); len(values) > 0 {
		return values[0]
	}
	return otherwise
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
func (v *variables) dir() Word { return v.first("PWD", Unknown()) }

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
		home := v.value("HOME") // that machine has a home folder too, and ours stands in for it
		v.vars = scope{}
		v.export("HOME", home)
		v.export("PWD", Unknown())
		visit()
	})
	v.machine--
}
