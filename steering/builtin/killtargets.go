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

// narrowingOptions make pgrep or pkill pick a few processes, whatever the pattern is.
var narrowingOptions = []string{"pid", "parent", "pgroup", "session", "terminal", "pidfile", "newest", "cgroup", "env"}

// matchesBroadly reports a pgrep, a pkill or a killall that picks a common program, or all of a user's processes.
func matchesBroadly(r run) bool {
	picksByOwner := len(r.Operands) == 0 && r.Has("euid", "uid", "group")
	isBroad := picksByOwner || r.Has("inverse") || slices.ContainsFunc(r.Operands, isBroadPattern)
	return isBroad && !isProbe(r.args)
}

// namesCommonProgram finds one in an argument, in PowerShell's list with commas, or in a filter such as taskkill's
// "IMAGENAME eq node.exe" and wmic's "name='node.exe'".
func namesCommonProgram(r run) bool {
	if r.program == "get-process" && len(r.args) == 0 {
		return true // it lists all
	}
	list := strings.NewReplacer(" eq ", ",", "=", ",", "'", "", `"`, "").Replace(shell.Join(r.args, ",").String())
	return slices.Contains(r.args, shell.Text("*")) || slices.ContainsFunc(strings.Split(list, ","), isCommonProgram)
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

// picksManyTasks reports taskkill for a common program, a user or a state, and with no filter by title or by id.
func picksManyTasks(r run) bool {
	filters := strings.Fields(strings.ToLower(shell.Join(r.Values("fi"), " ").String()))
	isBroad := namesCommonProgram(r) || holdsAny(filters, []string{"username", "status"})
	return isBroad && !holdsAny(filters, []string{"windowtitle", "pid"})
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

// isOnUsersManager reports a call that does not give tmux or pm2 a socket or a folder of its own.
func isOnUsersManager(r run) bool {
	_, movesTmux := r.command.Env("TMUX_TMPDIR")
	_, movesPM2 := r.command.Env("PM2_HOME")
	return !movesTmux && !movesPM2 && !r.Has("L", "S")
}
