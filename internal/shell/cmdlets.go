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
	// names are the values of -Include and -Filter.
	names []Word
	// trailing are the words that follow such a value. Commas are gone by now, so each is one more name or else a path.
	trailing []Word
}

func parseCmdlet(args []Word) cmdletCall {
	takesValue := []string{
		"-erroraction", "-ea", "-filter", "-include", "-exclude", "-errorvariable", "-depth", "-attributes",
	}
	var call cmdletCall
	inNames := false
	for i := 0; i < len(args); i++ {
		if !args[i].hasPrefix("-") {
			if inNames {
				call.trailing = append(call.trailing, args[i])
			} else {
				call.Operands = append(call.Operands, args[i])
			}
			continue
		}
		name, value, attached := args[i].Cut(":")
		flag := Flag{Name: strings.ToLower(name.text), Off: value.Is("false")}
		call.Flags = append(call.Flags, flag)
		if !attached && isParameter(flag, takesValue...) && i+1 < len(args) {
			i++
			value = args[i]
		}
		inNames = isParameter(flag, "-include", "-filter")
		if inNames {
			call.names = append(call.names, value)
		}
		if attached && isParameter(flag, "-path", "-literalpath") {
			call.Operands = append(call.Operands, value)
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

func (r *reader) removeItem(call cmdletCall, f frame) {
	if call.has("-whatif") {
		return
	}
	// Outside Windows, rm is the native program.
	removal := File{Use: Removes, Recursive: call.has("-recurse", "-rf") || call.Has("-fr"), Text: Unknown()}
	takesEachItem := slices.Equal(call.Operands, []Word{Unknown()}) && strings.Contains(f.quote, "$_")
	operands := call.Operands
	switch {
	case f.input != nil && (len(operands) == 0 || takesEachItem):
		operands = r.pipedFiles(f.command)
	case len(call.names) > 0 || call.has("-exclude"):
		operands = r.searchedFiles(call)
	}
	for _, operand := range operands {
		removal.Path = r.windowsPath(operand)
		drive, _, hasDrive := removal.Path.Cut(":")
		switch {
		case hasDrive && len(drive.text) > 1 && drive.isKnown(): // Env:NAME, HKCU:\...
		case call.has("-literalpath") && len(call.names) == 0:
			r.touch(removal, f)
		default:
			r.touchWindowsPattern(removal, f)
		}
	}
}

// pipedFiles returns the files that are piped into a command. Only those from Get-ChildItem are known in part.
func (r *reader) pipedFiles(command *Command) []Word {
	const longest = 8
	first := command
	for i := 0; first.PipedFrom != nil && i < longest; i++ {
		first = first.PipedFrom
	}
	if !(names{"get-childitem", "gci", "ls", "dir"}).has(first.Name()) {
		return []Word{Unknown()}
	}
	return r.searchedFiles(parseCmdlet(first.Args[1:]))
}

// searchedFiles returns what a cmdlet can pick, by name, at any depth below its paths.
func (r *reader) searchedFiles(call cmdletCall) []Word {
	starts := call.Operands
	if len(starts) == 0 {
		starts = []Word{Text(".")}
	}
	var files []Word
	for _, start := range slices.Concat(starts, call.trailing) {
		if !r.spend(wordWork * (1 + len(call.names) + len(call.trailing))) {
			break
		}
		files = append(files, r.searchedBelow(r.windowsPath(start), call)...)
	}
	return files
}

func (r *reader) searchedBelow(start Word, call cmdletCall) []Word {
	if resolved := r.disk.resolve(start); r.disk.existsOnDisk(resolved) && !r.disk.isFolder(resolved) {
		return []Word{start}
	}
	folder, pattern := path.Split(start.text)
	if !strings.ContainsAny(pattern, "*?") {
		folder, pattern = start.text+"/", "*"
	}
	picked := slices.Concat(call.names, call.trailing)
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
