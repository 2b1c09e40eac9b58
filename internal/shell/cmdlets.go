package shell

import (
	"path"
	"slices"
	"strings"
)

// This file reads the arguments of PowerShell's cmdlets, and which files Remove-Item takes.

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
