package shell

import "strings"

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
