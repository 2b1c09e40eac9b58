package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtin follows the commands whose effect on the shell, or whose output, can be known.
// It returns false for any other.
func (r *reader) builtin(name string, args []string, f frame) bool {
	switch name {
	case "cd", "pushd", "popd":
		r.changeDir(name, asTextList(Options("").ParseLeading(asWordList(args)).Operands), f)
	case "set":
		r.setOptions(args)
	case "shift":
		r.shift(args)
	case "unset":
		r.assignAll(args)
	case "mapfile", "readarray", "getopts":
		r.assignAll(args, unknown)
	case "read":
		r.read(args, f)
	case "which", "command":
		// Only "command -v" gets this far.
		r.print(unknown+"/"+Options("").Parse(asWordList(args)).Operand(0).text+"\n", f)
	case "eval":
		r.inline(strings.Join(asTextList(Options("").ParseLeading(asWordList(args)).Operands), " "), true, f)
	case "trap":
		if operands := asTextList(Options("").ParseLeading(asWordList(args)).Operands); len(operands) > 1 {
			r.traps = append(r.traps, func() { r.inline(operands[0], false, f) })
		}
	case "source", ".":
		if len(args) > 0 {
			r.touch(args[0], Copies, f)
			// These set up a toolchain, and none of the call's own variables.
			if text := r.input(args[0], f); text != unknown || !Listed("activate nvm.sh", path.Base(args[0])) {
				r.inline(text, false, f)
			}
		}
	case "echo":
		r.echo(args, f)
	case "printf":
		r.printf(args, f)
	case "pwd":
		r.print(r.dir()+"\n", f)
	case "cat", "tee":
		r.passThrough(name, args, f)
	case "kill", "pkill", "killall":
		r.jobs = nil
	case "wait":
		r.wait(args, f)
	case ":", "true":
	default:
		return false
	}
	return true
}

// wait with no operand waits for every job, which is then as good as in the foreground.
func (r *reader) wait(args []string, f frame) {
	if len(args) > 0 || f.background {
		return
	}
	for _, job := range r.jobs {
		job.Background, job.Bounded = false, job.Bounded || f.bounded
	}
	r.jobs = nil
}

func (r *reader) changeDir(name string, operands []string, f frame) {
	from, stack := r.dir(), r.vars[dirStack].values
	to := unknown
	switch {
	case name == "popd" && len(stack) > 0:
		to = stack[len(stack)-1]
		r.set(dirStack, stack[:len(stack)-1]...)
	case name == "popd":
	case len(operands) == 0:
		to = r.value("HOME")
	case operands[0] == unset && !strings.Contains(f.quote, `"`):
		to = r.value("HOME") + "/" + unset // with no operand left, cd goes home
	case operands[0] == "-":
		to = r.value("OLDPWD")
	case known(operands[0]):
		to = resolve(from, operands[0])
	}
	if name == "pushd" {
		r.set(dirStack, append(r.copyAll(stack), from)...)
	}
	r.export("OLDPWD", from)
	r.export("PWD", r.copy(to))
}

// shellOptions returns the options that arguments such as "-eu -o pipefail" switch on or off,
// and the arguments that follow them.
func shellOptions(args []string) (options map[string]bool, rest []string) {
	long := map[string]string{"errexit": errexit, "nounset": nounset, "allexport": allexport, "pipefail": pipefail, "noexec": "-n"}
	options = map[string]bool{}
	for len(args) > 0 && strings.IndexAny(args[0], "-+") == 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" || arg == "-" {
			break
		}
		if strings.HasPrefix(arg, "--") {
			options[arg] = true
			if Listed("--rcfile --init-file", arg) && len(args) > 0 {
				args = args[1:]
			}
			continue
		}
		for _, letter := range arg[1:] {
			option := "-" + string(letter)
			if (letter == 'o' || letter == 'O') && len(args) > 0 {
				option, args = long[args[0]], args[1:]
			}
			options[option] = arg[0] == '-'
		}
	}
	return options, args
}

func (r *reader) setOptions(args []string) {
	options, rest := shellOptions(args)
	for _, option := range []string{errexit, nounset, allexport, pipefail} {
		if on, given := options[option]; on {
			r.set(option, "on")
		} else if given {
			r.set(option)
		}
	}
	if len(rest) > 0 || slices.Contains(args, "--") {
		r.set(positional, rest...)
	}
}

func (r *reader) shift(args []string) {
	count, err := strconv.Atoi(append(slices.Clip(args), "1")[0])
	if values := r.get(positional); err == nil && count >= 0 && count <= len(values) {
		r.set(positional, values[count:]...)
	} else {
		r.set(positional, unknown)
	}
}

func (r *reader) assignAll(names []string, values ...string) {
	for _, name := range names {
		if syntax.ValidName(name) {
			r.set(name, values...)
		}
	}
}

// read knows the value only of one variable that takes all of a known input.
func (r *reader) read(args []string, f frame) {
	r.assignAll(args, unknown)
	parsed, text := Options("d= p= t= n= N= u= a=").ParseLeading(asWordList(args)), strings.TrimSpace(f.stdin)
	whole := slices.Equal(parsed.Values("d"), []Word{{}}) || !parsed.Has("d") && !strings.Contains(text, "\n")
	if len(parsed.Operands) == 1 && whole && !parsed.Has("n", "N", "u", "a") {
		r.assignAll(asTextList(parsed.Operands), text)
	}
}
