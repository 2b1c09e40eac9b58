package shell

import (
	"slices"
	"strconv"
	"strings"
)

// plainOptions reads a program none of whose options takes a value.
const plainOptions Options = ""

// builtin follows the commands that change the shell itself. It returns false for any other.
func (r *reader) builtin(name string, args []Word, f frame) bool {
	switch name {
	case "cd", "pushd", "popd":
		r.changeDir(name, plainOptions.ParseLeading(args).Operands, f)
	case "set":
		r.setOptions(args)
	case "shopt":
		if slices.Contains(args, Text("dotglob")) {
			r.turn(dotglob, plainOptions.Parse(args).Has("s"))
		}
	case "shift":
		r.shift(args)
	case "unset":
		r.assignAll(args)
	case "mapfile", "readarray", "getopts":
		r.assignAll(args, Unknown())
	case "read":
		r.readLine(args, f)
	case "printf":
		r.printf(args, f)
	case "eval":
		r.inline(Join(plainOptions.ParseLeading(args).Operands, " "), strict, f)
	case "trap":
		r.trap(plainOptions.ParseLeading(args).Operands, f)
	case "source", ".":
		r.sourceFile(args, f)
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

func (r *reader) trap(operands []Word, f frame) {
	if len(operands) < 2 {
		return
	}
	r.traps = append(r.traps, func() {
		f.step = noStep
		r.inline(operands[0], lenient, f)
	})
}

func (r *reader) sourceFile(args []Word, f frame) {
	if len(args) == 0 {
		return
	}
	r.touch(newFile(args[0], Copies), f)
	text := r.disk.input(args[0], f.stdin)
	// These set up a toolchain, and none of the call's own variables.
	if text == Unknown() && args[0].base().Is("activate", "nvm.sh") {
		return
	}
	r.inline(text, lenient, f)
}

// wait with no operand waits for every job, which is then as good as in the foreground.
func (r *reader) wait(args []Word, f frame) {
	if len(args) > 0 || f.background {
		return
	}
	for _, job := range r.jobs {
		job.Background = false
		job.Bounded = job.Bounded || f.bounded
	}
	r.jobs = nil
}

// shellOptions returns the options that arguments such as "-eu -o pipefail" switch on or off,
// and the arguments that follow them.
func shellOptions(args []Word) (options map[string]bool, rest []Word) {
	named := map[string]string{"errexit": errexit, "nounset": nounset, "allexport": allexport, "pipefail": pipefail}
	options = map[string]bool{}
	for len(args) > 0 && startsWithAny(args[0].text, "-+") {
		arg := args[0]
		args = args[1:]
		if arg.Is("--", "-") {
			break
		}
		if arg.hasPrefix("--") {
			options[arg.text] = true
			continue
		}
		for _, letter := range arg.text[1:] {
			option := "-" + string(letter)
			isNamed := letter == 'o' || letter == 'O'
			if isNamed && len(args) > 0 {
				option, args = named[args[0].text], args[1:]
			}
			options[option] = arg.hasPrefix("-")
		}
	}
	return options, args
}

func (r *reader) setOptions(args []Word) {
	options, rest := shellOptions(args)
	for _, option := range []string{errexit, nounset, allexport, pipefail} {
		if on, given := options[option]; given {
			r.turn(option, on)
		}
	}
	if len(rest) > 0 || slices.Contains(args, Text("--")) {
		r.set(positional, rest...)
	}
}

func (r *reader) shift(args []Word) {
	amount := "1"
	if len(args) > 0 {
		amount = args[0].text
	}
	count, err := strconv.Atoi(amount)
	values := r.get(positional)
	if err != nil || count < 0 || count > len(values) {
		r.set(positional, Unknown())
		return
	}
	r.set(positional, values[count:]...)
}

// readLine follows "read". It knows the value only of one variable that takes all of a known input.
// That includes a list of files, which is one word.
func (r *reader) readLine(args []Word, f frame) {
	r.assignAll(args, Unknown())
	r.spendCopy(len(f.stdin.text))
	parsed := Options("d= p= t= n= N= u= a=").ParseLeading(args)
	delimiter := delimiterOf(parsed.Values("d"), "\n")
	text := strings.TrimSuffix(strings.TrimSpace(f.stdin.text), delimiter)
	takesAll := !strings.Contains(text, delimiter) && !parsed.Has("n", "N", "u", "a")
	if len(parsed.Operands) == 1 && takesAll {
		r.assignAll(parsed.Operands, Word{text})
	}
}

// print writes to a command's output, if anything in the call reads it.
func (r *reader) print(text Word, f frame) {
	if f.stdout != nil {
		r.spendCopy(len(text.text))
		f.stdout.WriteString(text.text)
	}
}

func (r *reader) printf(args []Word, f frame) {
	parsed := Options("v=").ParseLeading(args)
	isUsed := f.stdout != nil || parsed.Has("v")
	if len(parsed.Operands) == 0 || !isUsed {
		return
	}
	text := formatted(r.budget, parsed.Operands[0].text, parsed.Operands[1:])
	if parsed.Has("v") {
		r.assignAll(parsed.Values("v"), text)
	} else {
		r.print(text, f)
	}
}
