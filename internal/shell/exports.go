package shell

import "sort"

// Env returns the value that the call gives a variable in the command's environment: by an assignment in
// front of it, an earlier export, or a wrapper such as env, sudo, cross-env or docker -e. A variable that
// the call unsets is empty. The result is false if the call leaves the variable alone, so that the
// environment of Pi, or of the other machine, decides.
func (c *Command) Env(name string) (Word, bool) {
	if c.exports == nil {
		return Word{}, false
	}
	history := c.exports.history[name]
	count := sort.Search(len(history), func(i int) bool { return history[i].step > c.Step })
	if count == 0 {
		return Word{}, false
	}
	last := history[count-1]
	if !last.exported || last.machine != c.machine {
		return Word{}, false
	}
	return Join(last.values, " "), true
}

// exportLog records each change to the environment once, since a copy for every command would not be linear.
type exportLog struct {
	history map[string][]exported // by name, in the order of steps
	changed []string              // the names that have changed since the last command
}

// exported is a variable as it stands from one step on.
type exported struct {
	variable
	step int
}

// logExports records the changes that the command at a step is the first to see.
func (v *variables) logExports(step int) {
	log := v.exports
	for _, name := range log.changed {
		log.history[name] = append(log.history[name], exported{v.vars[name], step})
	}
	log.changed = log.changed[:0]
}

// restartExportLog makes all that has been exported so far count from the first step on.
func (v *variables) restartExportLog() {
	for name := range v.exports.history {
		v.exports.changed = append(v.exports.changed, name)
	}
	clear(v.exports.history)
}
