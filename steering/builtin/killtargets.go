package builtin

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/substring"
)

// This file tells which processes the arguments of a killing or listing command pick.

// commonPrograms run much else than the one process that is meant. Pi itself runs in node or bun.
var commonPrograms = []string{
	"node", "nodejs", "bun", "deno", "pi", "npm", "npx", "pnpm", "yarn", "tsx", "ts-node", "python", "pythonw",
	"py", "ruby", "java", "javaw", "php", "perl", "dotnet", "go", "cargo", "beam.smp", "electron", "sh", "bash",
	"zsh", "fish", "pwsh", "powershell", "cmd", "tmux", "screen", "ssh", "sshd", "docker", "dockerd", "code",
	"cursor", "claude", "codex", "chrome", "google chrome", "firefox", "safari", "terminal", "iterm2",
}

// isProbe reports the signal 0, which only tests whether a process is there.
func isProbe(args []shell.Word) bool {
	if len(args) > 1 && args[0].Is("-s", "--signal") {
		return args[1].Is("0")
	}
	return len(args) > 0 && args[0].Is("-0", "--signal=0")
}

// signalsEveryone reports kill with the process id -1. As the first argument, -1 is a signal.
func signalsEveryone(r run) bool {
	return len(r.args) > 1 && slices.Contains(r.args[1:], shell.Text("-1")) && !isProbe(r.args)
}

// signalsParent reports "kill $PPID" in the call's own shell, whose parent is Pi.
func signalsParent(r run) bool {
	return r.command.Wrapper == nil && substring.Any(r.command.Source, "$PPID", "${PPID}") && !isProbe(r.args)
}

// namesMount reports fuser's option for every process that uses a whole file system.
func namesMount(r run) bool { return r.Has("m", "mount") }

// withoutSignal reads the arguments of pkill or killall again, so that -TERM is not taken for four options.
func withoutSignal(r run) shell.Parsed {
	args := slices.DeleteFunc(slices.Clone(r.args), func(arg shell.Word) bool {
		name, isOption := strings.CutPrefix(arg.String(), "-")
		return isOption && len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	})
	return r.options.Parse(args)
}

// matchesBroadly reports a pgrep, a pkill or a killall that picks a common program, or all of a user's processes.
func matchesBroadly(r run) bool {
	parsed := withoutSignal(r)
	isNarrowed := parsed.Has("pid", "parent", "pgroup", "session", "terminal", "pidfile", "newest", "cgroup", "env")
	// With this option pgrep prints no ids, but pkill still kills.
	onlyCounts := r.program == "pgrep" && parsed.Has("c", "count")
	if isNarrowed || onlyCounts || isProbe(r.args) {
		return false
	}
	if len(parsed.Operands) == 0 {
		return parsed.Has("euid", "uid", "group")
	}
	return parsed.Has("inverse") || slices.ContainsFunc(parsed.Operands, isBroadPattern)
}

func namesCommonProgram(r run) bool {
	if r.program == "get-process" && len(r.args) == 0 {
		return true // it lists all
	}
	return slices.ContainsFunc(r.args, func(arg shell.Word) bool {
		// PowerShell takes a list, with commas.
		return arg.Is("*") || slices.ContainsFunc(strings.Split(arg.String(), ","), isCommonProgram)
	})
}

// listsMany reports a ps of all processes, of a user's, or of a common program's.
func listsMany(r run) bool {
	return !r.Has("C") || slices.ContainsFunc(r.Values("C"), isBroadPattern)
}

// picksCommonFromPS reports the filter in "ps aux | grep node", or in "ps aux | awk '/node/ ...'".
func picksCommonFromPS(r run) bool {
	source := r.command.PipedFrom
	if source != nil && keepsMostLines(source) {
		source = source.PipedFrom
	}
	if source == nil || source.Name() != "ps" {
		return false
	}
	if grep := r.command.Grep(); grep != nil {
		return !grep.Has("invert-match") && slices.ContainsFunc(grep.Patterns, isBroadPattern)
	}
	_, rest, _ := r.Operand(0).Cut("/")
	pattern, _, isClosed := rest.Cut("/")
	return isClosed && !strings.Contains(rest.String(), "&& /") && isBroadPattern(pattern)
}

// namesCommonImage reports taskkill with /IM node.exe, or with a filter for that name or for a user.
func namesCommonImage(r run) bool {
	broad := namesCommonProgram(r)
	for _, filter := range shell.Strings(r.Values("fi")) {
		filter = strings.ToLower(filter)
		image, byImage := strings.CutPrefix(filter, "imagename eq ")
		byState := strings.HasPrefix(filter, "username ") || strings.HasPrefix(filter, "status ")
		if !byImage && !byState {
			return false // a filter by title or by id
		}
		broad = broad || byState || isCommonProgram(image)
	}
	return broad
}

// selectsCommonImage reports "wmic process where name='node.exe' delete".
func selectsCommonImage(r run) bool {
	return slices.ContainsFunc(r.Operands, func(operand shell.Word) bool {
		image, byName := strings.CutPrefix(strings.ToLower(operand.String()), "name=")
		return byName && isCommonProgram(strings.Trim(image, `'"`))
	})
}

// isBroadPattern reports a regular expression of which one alternative matches a common program, or anything.
func isBroadPattern(pattern shell.Word) bool {
	if strings.Contains(pattern.String(), unknownText) {
		return false
	}
	// In "node.*(a|b)" the alternatives narrow the pattern, and its first one is not common.
	plain := strings.NewReplacer(`\|`, "|", `\b`, "", "[", "", "]", "", ".*", "", ".+", "").Replace(pattern.String())
	for alternative := range strings.SplitSeq(plain, "|") {
		name := strings.Trim(alternative, "^$(). ")
		if name == "" || isCommonProgram(name) {
			return true
		}
	}
	return false
}

// isCommonProgram accepts the name with its folder, version or extension, as in /usr/bin/python3.12 or node.exe.
func isCommonProgram(name string) bool {
	name = strings.ToLower(name)
	if strings.HasSuffix(path.Dir(name), "/bin") && !strings.Contains(name, " ") {
		name = path.Base(name)
	}
	name = strings.TrimSuffix(strings.TrimRight(name, "*"), ".exe")
	return slices.Contains(commonPrograms, name) ||
		slices.Contains(commonPrograms, strings.TrimRight(name, "0123456789."))
}

func isOnUsersTmux(r run) bool { return !r.Has("L", "S") && !setsVariable(r.command, "TMUX_TMPDIR") }

func isOnUsersPM2(r run) bool { return !setsVariable(r.command, "PM2_HOME") }

// setsVariable reports whether the call itself gives a command this variable.
func setsVariable(command *shell.Command, name string) bool {
	_, isSet := command.Env(name)
	return isSet
}
