package shell

import (
	"path"
	"slices"
	"strings"
)

// followPowerShellCall follows "pwsh -Command text".
func (r *reader) followPowerShellCall(args []Word, f frame) *Command {
	for i := 1; i < len(args); i++ {
		option := strings.ToLower(args[i].text)
		switch {
		case abbreviates(option, "-command"):
			return r.followWindowsArgs(PowerShell, args, i+1, f)
		case abbreviates(option, "-file"), abbreviates(option, "-encodedcommand"):
			return f.after
		case abbreviates(option, "-executionpolicy"), abbreviates(option, "-windowstyle"), option == "-ep":
			i++
		case !strings.HasPrefix(option, "-") && f.command.Name() == "powershell":
			return r.followWindowsArgs(PowerShell, args, i, f) // here, unlike in pwsh, -Command is the default
		}
	}
	return f.after
}

// abbreviates reports whether an option in lower case is the start of a parameter's name.
func abbreviates(option, parameter string) bool {
	return len(option) > 1 && strings.HasPrefix(parameter, option)
}

// powerShellAliases are built-ins that share a name with a Unix program, but not its options.
var powerShellAliases = names{"cp", "mv", "sort", "tee", "diff", "set", "echo", "ls", "dir", "sleep"}

// powerShellBuiltin follows a cmdlet. One that deletes or kills is reported by its full name, whatever its alias.
func (r *reader) powerShellBuiltin(name string, words []Word, f frame) (*Command, bool) {
	startAs := func(cmdlet string) frame { return r.start(append([]Word{Text(cmdlet)}, words[1:]...), f) }
	switch name {
	case "cd", "chdir", "sl", "set-location", "pushd", "push-location", "popd", "pop-location":
		f = r.start(words, f)
		r.changeWindowsDir(name, parseCmdlet(words[1:]).Operands, f)
	case "remove-item", "rm", "ri", "del", "erase", "rd", "rmdir":
		f = startAs("Remove-Item")
		r.removeItem(parseCmdlet(words[1:]), f)
	case "stop-process", "kill", "spps":
		f = startAs("Stop-Process")
	case "get-process", "ps", "gps":
		f = startAs("Get-Process")
	default:
		if !powerShellAliases.has(name) {
			return nil, false
		}
		f = r.start(words, f)
	}
	return f.command, true
}

// cmdletCall is a cmdlet's arguments. The name of each flag is as written, in lower case.
// The values of -Path and -LiteralPath are among the operands.
type cmdletCall struct{ Parsed }

func parseCmdlet(args []Word) cmdletCall {
	takesValue := names{"-erroraction", "-ea", "-filter", "-include", "-exclude", "-errorvariable"}
	var call cmdletCall
	for i := 0; i < len(args); i++ {
		if !args[i].hasPrefix("-") {
			call.Operands = append(call.Operands, args[i])
			continue
		}
		name, value, attached := args[i].Cut(":")
		flag := Flag{Name: strings.ToLower(name.text), Off: value.Is("false")}
		call.Flags = append(call.Flags, flag)
		isThis := func(parameter string) bool { return len(flag.Name) > len("-f") && abbreviates(flag.Name, parameter) }
		if !attached && slices.ContainsFunc(takesValue, isThis) {
			i++
		}
	}
	return call
}

func (c cmdletCall) has(parameters ...string) bool {
	return slices.ContainsFunc(c.Flags, func(flag Flag) bool {
		isThis := func(parameter string) bool { return abbreviates(flag.Name, parameter) }
		return !flag.Off && slices.ContainsFunc(parameters, isThis)
	})
}

func (r *reader) removeItem(call cmdletCall, f frame) {
	if call.has("-whatif") {
		return
	}
	// Outside Windows, rm is the native program.
	removal := File{Use: Removes, Recursive: call.has("-recurse", "-rf") || call.Has("-fr"), Text: Unknown()}
	operands := call.Operands
	if len(operands) == 0 && f.input != nil {
		operands = []Word{pipedFiles(f.command)}
	}
	isLiteral := call.has("-literalpath")
	filters := call.has("-include", "-exclude") || call.Has("-filter")
	for _, operand := range operands {
		removal.Path = r.windowsPath(operand)
		drive, _, hasDrive := removal.Path.Cut(":")
		switch {
		case hasDrive && len(drive.text) > 1 && drive.isKnown(): // Env:NAME, HKCU:\...
		case filters:
			removal.Path = Word{strings.TrimSuffix(removal.Path.text, "/*") + "/" + unknown}
			r.touch(removal, f)
		case isLiteral:
			r.touch(removal, f)
		default:
			r.touchWindowsPattern(removal, f)
		}
	}
}

// pipedFiles returns the files that are piped into a command: unknown ones, where Get-ChildItem looks for them.
func pipedFiles(command *Command) Word {
	const longest = 8
	first := command
	for i := 0; first.PipedFrom != nil && i < longest; i++ {
		first = first.PipedFrom
	}
	lists := names{"get-childitem", "gci", "ls", "dir"}.has(first.Name())
	operands := parseCmdlet(first.Args[1:]).Operands
	if !lists || len(operands) == 0 {
		return Unknown()
	}
	start := operands[0]
	if strings.Contains(start.text, "*") {
		folder, name := path.Split(strings.ReplaceAll(start.text, `\`, "/"))
		return Word{folder + unknown + name}
	}
	return start.plus("/" + unknown)
}
