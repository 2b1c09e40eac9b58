package shell

import (
	"path"
	"slices"
	"strings"
)

// This file follows the built-ins of PowerShell and cmd, and says which files they delete.

var cmdBuiltins = names{"cd", "chdir", "pushd", "popd", "rd", "rmdir", "del", "erase", "set", "echo"}

func (w *windowsShell) cmdBuiltin(name string, words []Word, f frame) *Command {
	f = w.host.start(words, f)
	recursive := false
	var operands []Word
	for _, word := range words[1:] {
		if isCmdSwitch(word) {
			recursive = recursive || strings.Contains(strings.ToLower(word.text), "/s")
		} else {
			operands = append(operands, word)
		}
	}
	switch name {
	case "cd", "chdir", "pushd", "popd":
		w.changeDir(name, operands, f)
	case "set":
		if variable, value, ok := Join(operands, " ").Cut("="); ok && variable.text != "" {
			w.export(variable.text, value)
		}
	case "rd", "rmdir":
		w.remove(operands, recursive, f)
	case "del", "erase":
		for _, operand := range operands {
			w.del(w.path(operand), recursive, f)
		}
	}
	return f.command
}

// isCmdSwitch reports an option such as /s, /s/q or /a:h.
func isCmdSwitch(word Word) bool {
	options, _, _ := strings.Cut(word.text, ":")
	isName := func(part string) bool { return len(part) > 1 }
	return word.hasPrefix("/") && len(word.text) > 1 && !slices.ContainsFunc(strings.Split(options, "/"), isName)
}

// del follows cmd's del. Given a folder it deletes the files in it, and with /s it looks in every folder below.
func (w *windowsShell) del(operand Word, recursive bool, f frame) {
	if w.host.disk.isFolder(w.host.disk.resolve(operand)) {
		operand = operand.plus("/*")
	}
	folder, name := path.Split(operand.text)
	if recursive && strings.Trim(name, "*.") != "" {
		operand = Word{folder + unknown + "/" + name}
	}
	w.remove([]Word{operand}, recursive, f)
}

// cmdletOf returns the name by which a built-in of PowerShell is reported, or "" if the reader does not know it.
// One that deletes or kills has its full name, whatever its alias.
func cmdletOf(name string) string {
	switch name {
	case "remove-item", "rm", "ri", "del", "erase", "rd", "rmdir":
		return "Remove-Item"
	case "stop-process", "kill", "spps":
		return "Stop-Process"
	case "get-process", "ps", "gps":
		return "Get-Process"
	case "cd", "chdir", "sl", "set-location", "pushd", "push-location", "popd", "pop-location":
		return name
	case "cp", "mv", "sort", "tee", "diff", "set": // they share a name with a Unix program, but not its options
		return name
	}
	return ""
}

func (w *windowsShell) cmdlet(name string, words []Word, f frame) *Command {
	if cmdletOf(name) != name {
		words[0] = Text(cmdletOf(name))
	}
	f = w.host.start(words, f)
	switch f.command.Name() {
	case "cd", "chdir", "sl", "set-location", "pushd", "push-location", "popd", "pop-location":
		w.changeDir(name, parseCmdlet(words).Operands, f)
	case "remove-item":
		w.removeItem(parseCmdlet(words), f)
	}
	return f.command
}

// parseCmdlet reads the words of a cmdlet that takes paths. Those end up as its operands, however they are given.
func parseCmdlet(words []Word) Parsed {
	// Outside Windows, "rm -rf" is the native program.
	const options Options = "~ - rf|fr|recurse force whatif path= literalpath= filter|include= exclude= " +
		"ea|erroraction= errorvariable= depth= attributes="
	parsed := options.Parse(withLowerCaseFlags(words[1:]))
	parsed.Operands = listItems(append(parsed.Values("path", "literalpath"), parsed.Operands...))
	return parsed
}

// withLowerCaseFlags respells "-Name:value" as Options reads it.
func withLowerCaseFlags(args []Word) []Word {
	respelt := slices.Clone(args)
	for i, arg := range args {
		if !arg.hasPrefix("-") {
			continue
		}
		name, value, attached := strings.Cut(arg.text, ":")
		respelt[i] = Word{strings.ToLower(name)}
		if attached {
			respelt[i] = respelt[i].plus("=" + value)
		}
	}
	return respelt
}

func listItems(lists []Word) []Word {
	return wordsOf(strings.FieldsFunc(Join(lists, ",").text, func(c rune) bool { return c == ',' }))
}

func (w *windowsShell) changeDir(name string, operands []Word, f frame) {
	switch {
	case strings.HasPrefix(name, "pop"):
		w.host.changeDir("popd", nil, f)
	case len(operands) == 0:
	case strings.HasPrefix(name, "push"):
		w.host.changeDir("pushd", []Word{w.path(operands[0])}, f)
	default:
		w.host.tryEnter(w.path(operands[0]))
	}
}

func (w *windowsShell) removeItem(call Parsed, f frame) {
	if call.Has("whatif") {
		return
	}
	takesEachItem := slices.Equal(call.Operands, []Word{Unknown()}) && strings.Contains(f.quote, "$_")
	files := call.Operands
	switch {
	case f.input != nil && (len(files) == 0 || takesEachItem):
		files = w.pipedFiles(f.command)
	case call.Has("include", "exclude"):
		files = w.searchedFiles(call)
	}
	w.remove(files, call.Has("recurse"), f)
}

// pipedFiles returns the files that are piped into a command. Only those from Get-ChildItem are known in part.
func (w *windowsShell) pipedFiles(command *Command) []Word {
	for command.PipedFrom != nil {
		w.spend(1)
		command = command.PipedFrom
	}
	if !(names{"get-childitem", "gci", "ls", "dir"}).has(command.Name()) {
		return []Word{Unknown()}
	}
	return w.searchedFiles(parseCmdlet(command.Args))
}

// searchedFiles returns what a cmdlet can pick, by name, at any depth below its paths.
func (w *windowsShell) searchedFiles(call Parsed) []Word {
	starts, included := call.Operands, listItems(call.Values("include"))
	if len(starts) == 0 {
		starts = []Word{Text(".")}
	}
	// A wildcard reaches .git, and an unknown name does not.
	reachesHidden := call.Has("force") && !call.Has("exclude")
	var files []Word
	for _, start := range starts {
		start = w.path(start)
		resolved := w.host.disk.resolve(start)
		w.spend(wordWork * len(included))
		if w.host.disk.existsOnDisk(resolved) && !w.host.disk.isFolder(resolved) {
			files = append(files, start)
			continue
		}
		if !strings.ContainsAny(start.base().text, "*?") {
			start = start.plus("/*")
		}
		folder, pattern := path.Split(start.text)
		picked := included
		if len(picked) == 0 {
			picked = []Word{{pattern}}
		}
		for _, name := range picked {
			files = append(files, Word{folder + unknown + "/" + name.text})
			if reachesHidden {
				files = append(files, Word{folder + name.text})
			}
		}
	}
	return files
}

// remove notes paths in which, quoted or not, wildcards match any name.
func (w *windowsShell) remove(operands []Word, recursive bool, f frame) {
	for _, operand := range operands {
		drive, _, hasDrive := operand.Cut(":")
		if hasDrive && len(drive.text) > 1 && drive.isKnown() {
			continue // Env:NAME, HKCU:\...
		}
		pattern := Word{markWildcards(strings.ReplaceAll(w.path(operand).text, "*.*", "*"))}
		for _, file := range withDotFiles(w.host.disk.settleBrackets(pattern)) {
			w.host.touch(File{Path: file, Use: Removes, Recursive: recursive, Text: Unknown()}, f)
		}
	}
}
