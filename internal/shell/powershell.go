package shell

import (
	"path"
	"slices"
	"strings"
)

// This file reads PowerShell's cmdlets, and which files Remove-Item takes.

// abbreviates reports whether an option in lower case is the start of a parameter's name.
func abbreviates(option, parameter string) bool {
	return len(option) > 1 && strings.HasPrefix(parameter, option)
}

// powerShellAliases are built-ins that share a name with a Unix program, but not its options.
var powerShellAliases = names{"cp", "mv", "sort", "tee", "diff", "set", "echo", "ls", "dir", "sleep"}

// powerShellBuiltin follows a cmdlet. One that deletes or kills is reported by its full name, whatever its alias.
func (w windowsShell) powerShellBuiltin(name string, words []Word, f frame) (*Command, bool) {
	startAs := func(cmdlet string) frame { return w.host.start(append([]Word{Text(cmdlet)}, words[1:]...), f) }
	switch name {
	case "cd", "chdir", "sl", "set-location", "pushd", "push-location", "popd", "pop-location":
		f = w.host.start(words, f)
		w.changeDir(name, parseCmdlet(words[1:]).Operands, f)
	case "remove-item", "rm", "ri", "del", "erase", "rd", "rmdir":
		f = startAs("Remove-Item")
		w.removeItem(parseCmdlet(words[1:]), f)
	case "stop-process", "kill", "spps":
		f = startAs("Stop-Process")
	case "get-process", "ps", "gps":
		f = startAs("Get-Process")
	default:
		if !powerShellAliases.has(name) {
			return nil, false
		}
		f = w.host.start(words, f)
	}
	return f.command, true
}

// followPowerShellCall follows "pwsh -Command text".
func (w windowsShell) followPowerShellCall(args []Word, f frame) *Command {
	for i := 1; i < len(args); i++ {
		option := strings.ToLower(args[i].text)
		switch {
		case abbreviates(option, "-command"):
			return w.followArgs(args, i+1, f)
		case abbreviates(option, "-file"), abbreviates(option, "-encodedcommand"):
			return f.after
		case abbreviates(option, "-executionpolicy"), abbreviates(option, "-windowstyle"), option == "-ep":
			i++
		case !strings.HasPrefix(option, "-") && f.command.Name() == "powershell":
			return w.followArgs(args, i, f) // here, unlike in pwsh, -Command is the default
		}
	}
	return f.after
}

// cmdletCall is a cmdlet's arguments. The name of each flag is as written, in lower case.
// The values of -Path and -LiteralPath are among the operands.
type cmdletCall struct {
	Parsed
	// names are the values of -Include and -Filter. Commas are gone by now, so they last until the next flag.
	names []Word
}

func parseCmdlet(args []Word) cmdletCall {
	var call cmdletCall
	var last Flag
	for _, arg := range args {
		if arg.hasPrefix("-") {
			name, value, attached := arg.Cut(":")
			last = Flag{Name: strings.ToLower(name.text), Off: value.Is("false")}
			call.Flags = append(call.Flags, last)
			if !attached {
				continue
			}
			arg = value
		}
		switch {
		case isParameter(last, "-include", "-filter"):
			call.names = append(call.names, arg)
		case isParameter(last, "-erroraction", "-ea", "-exclude", "-errorvariable", "-depth", "-attributes"):
			last = Flag{}
		case !arg.Is("true", "false"):
			call.Operands = append(call.Operands, arg)
		}
	}
	return call
}

// mayBeParameter reports a flag that abbreviates one of some parameters.
func mayBeParameter(flag Flag, parameters []string) bool {
	return slices.ContainsFunc(parameters, func(parameter string) bool { return abbreviates(flag.Name, parameter) })
}

// isParameter is mayBeParameter for a flag of more than one letter.
func isParameter(flag Flag, parameters ...string) bool {
	return len(flag.Name) > len("-f") && mayBeParameter(flag, parameters)
}

func (c cmdletCall) has(parameters ...string) bool {
	return slices.ContainsFunc(c.Flags, func(flag Flag) bool { return !flag.Off && mayBeParameter(flag, parameters) })
}

func (w windowsShell) removeItem(call cmdletCall, f frame) {
	if call.has("-whatif") {
		return
	}
	// Outside Windows, rm is the native program.
	removal := File{Use: Removes, Recursive: call.has("-recurse", "-rf") || call.Has("-fr"), Text: Unknown()}
	takesEachItem := slices.Equal(call.Operands, []Word{Unknown()}) && strings.Contains(f.quote, "$_")
	operands := call.Operands
	switch {
	case f.input != nil && (len(operands) == 0 || takesEachItem):
		operands = w.pipedFiles(f.command)
	case len(call.names) > 0 || call.has("-exclude"):
		operands = w.searchedFiles(call)
	}
	for _, operand := range operands {
		removal.Path = w.path(operand)
		drive, _, hasDrive := removal.Path.Cut(":")
		switch {
		case hasDrive && len(drive.text) > 1 && drive.isKnown(): // Env:NAME, HKCU:\...
		case call.has("-literalpath") && len(call.names) == 0:
			w.host.touch(removal, f)
		default:
			w.touchPattern(removal, f)
		}
	}
}

// pipedFiles returns the files that are piped into a command. Only those from Get-ChildItem are known in part.
func (w windowsShell) pipedFiles(command *Command) []Word {
	for command.PipedFrom != nil && w.spend(1) {
		command = command.PipedFrom
	}
	if !(names{"get-childitem", "gci", "ls", "dir"}).has(command.Name()) {
		return []Word{Unknown()}
	}
	return w.searchedFiles(parseCmdlet(command.Args[1:]))
}

// searchedFiles returns what a cmdlet can pick, by name, at any depth below its paths.
func (w windowsShell) searchedFiles(call cmdletCall) []Word {
	starts := call.Operands
	if len(starts) == 0 {
		// In "-Include *.md notes", what looks like a further name is the path.
		starts = append([]Word{Text(".")}, call.names[min(1, len(call.names)):]...)
	}
	var files []Word
	for _, start := range starts {
		if w.spend(wordWork * len(call.names)) {
			files = append(files, w.searchedBelow(w.path(start), call)...)
		}
	}
	return files
}

func (w windowsShell) searchedBelow(start Word, call cmdletCall) []Word {
	disk := w.host.disk
	if resolved := disk.resolve(start); disk.existsOnDisk(resolved) && !disk.isFolder(resolved) {
		return []Word{start}
	}
	folder, pattern := path.Split(start.text)
	if !strings.ContainsAny(pattern, "*?") {
		folder, pattern = start.text+"/", "*"
	}
	picked := call.names
	if len(picked) == 0 {
		picked = []Word{{pattern}}
	}
	// A wildcard reaches .git, and an unknown name does not.
	reachesHidden := call.has("-force") && !call.has("-exclude")
	var files []Word
	for _, name := range picked {
		files = append(files, Word{folder + unknown + "/" + name.text})
		if reachesHidden {
			files = append(files, Word{folder + name.text})
		}
	}
	return files
}
