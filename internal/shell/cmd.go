package shell

import (
	"path"
	"slices"
	"strings"
)

// withoutCmdPrefix passes over what may stand in front of a command: "@", "call" and "if exist name".
func withoutCmdPrefix(words []Word, f frame) ([]Word, frame) {
	starts := func(prefix ...string) bool {
		first := words[:min(len(prefix), len(words))]
		return slices.EqualFunc(Strings(first), prefix, strings.EqualFold)
	}
	words[0].text = strings.TrimPrefix(words[0].text, "@")
	switch {
	case starts("call"):
		words = words[1:]
	case starts("if", "exist"):
		words, f.conditional = words[min(3, len(words)):], true
	case starts("if", "not", "exist"):
		words, f.conditional = words[min(4, len(words)):], true
	}
	return words, f
}

// cmdBuiltin follows the built-ins of cmd.
func (w windowsShell) cmdBuiltin(name string, words []Word, f frame) (*Command, bool) {
	if !(names{"cd", "chdir", "pushd", "popd", "rd", "rmdir", "del", "erase", "set", "echo"}).has(name) {
		return nil, false
	}
	f = w.host.start(words, f)
	operands := slices.DeleteFunc(slices.Clone(words[1:]), isCmdSwitch)
	recursive := slices.ContainsFunc(words, func(word Word) bool {
		return isCmdSwitch(word) && strings.Contains(strings.ToLower(word.text), "/s")
	})
	switch name {
	case "cd", "chdir", "pushd", "popd":
		w.changeDir(name, operands, f)
	case "set":
		if variable, value, ok := Join(operands, " ").Cut("="); ok && variable.text != "" {
			w.export(variable.text, value)
		}
	case "rd", "rmdir":
		for _, operand := range operands {
			w.host.touch(File{Path: w.path(operand), Use: Removes, Recursive: recursive, Text: Unknown()}, f)
		}
	case "del", "erase":
		for _, operand := range operands {
			w.del(w.path(operand), recursive, f)
		}
	}
	return f.command, true
}

// isCmdSwitch reports an option such as /s, /s/q or /a:h.
func isCmdSwitch(word Word) bool {
	for option := range strings.SplitSeq(word.text, "/") {
		name, _, _ := strings.Cut(option, ":")
		if len(name) > 1 {
			return false
		}
	}
	return word.hasPrefix("/") && len(word.text) > 1
}

// del follows cmd's del. Given a folder it deletes the files in it, and with /s it looks in every folder below.
func (w windowsShell) del(operand Word, recursive bool, f frame) {
	if w.host.disk.isFolder(w.host.disk.resolve(operand)) {
		operand = operand.plus("/*")
	}
	if !recursive {
		w.touchPattern(newFile(operand, Removes), f)
		return
	}
	folder, name := path.Split(strings.ReplaceAll(operand.text, "*.*", "*"))
	args := []Word{{folder + "."}, Text("-type"), Text("f")}
	if name != "*" {
		args = append(args, Text("-iname"), Word{name})
	}
	w.host.followFind(append(args, Text("-delete")), f)
}

// followCmdCall follows "cmd /c text", which Git Bash needs written as "cmd //c text".
func (w windowsShell) followCmdCall(args []Word, f frame) *Command {
	option := slices.IndexFunc(args, func(arg Word) bool {
		return arg.Is("/c", "/C", "//c", "//C", "/k", "/K", "//k", "//K")
	})
	if option < 0 {
		return f.after
	}
	return w.followArgs(args, option+1, f)
}
