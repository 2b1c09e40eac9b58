package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var killGuard = guard.Guard{
	Name:   "no-broad-kill",
	Action: guard.Block,
	Summary: "Killing by a runtime's name (`pkill node` also ends Pi), all of the user's processes or " +
		"containers, or a whole process manager or tmux server",
	Passes: "A process id, a port or a specific pattern; a kill inside a container",
	Judge:  killsBroadly,
}

// What both a kill and a listing that is passed to one may do.
const (
	killsByName     = "ends every process of a common program, the user's other work and perhaps Pi among them"
	killsAll        = "ends all of the user's processes, Pi among them"
	killsContainers = "ends every container on this machine, not only those that you started"
)

// broadKills are the commands that end far more than the process that is meant.
var broadKills = []harm{
	{killsByName, []usage{
		{programs: []string{"pkill"}, without: narrowingOptions, also: matchesBroadly},
		{programs: []string{"killall"}, without: []string{"l", "list", "V"}, also: matchesBroadly},
		{programs: []string{"taskkill"}, options: "im= fi=", also: picksManyTasks},
		{programs: []string{"stop-process"}, also: namesCommonProgram},
		{programs: []string{"wmic"}, tasks: []string{"delete", "terminate"}, also: namesCommonProgram},
	}},
	{killsAll, []usage{
		{programs: []string{"kill"}, options: "-", also: signalsEveryone},
		{programs: []string{"fuser"}, with: []string{"k", "kill"}, also: namesMount},
		{programs: []string{"killall5", "reboot", "poweroff", "halt", "restart-computer", "stop-computer"}},
		{programs: []string{"shutdown"}, options: "h|halt", without: []string{"c", "k", "show"}},
		{
			programs: []string{"systemctl"},
			options:  "user system",
			verbs:    []string{"reboot", "poweroff", "halt", "kexec"},
		},
		{programs: []string{"loginctl"}, verbs: []string{"terminate-*", "kill-user", "kill-session"}},
		{programs: []string{"wsl"}, with: []string{"shutdown"}},
	}},
	{"ends Pi itself", []usage{{programs: []string{"kill"}, options: "-", also: signalsParent}}},
	{"ends everything that the user runs in this manager, not only what you started", []usage{
		{programs: []string{"tmux"}, verbs: []string{"kill-ser*"}, also: isOnUsersManager},
		{programs: []string{"tmux"}, verbs: []string{"kill-session"}, with: []string{"a"}, also: isOnUsersManager},
		{programs: []string{"zellij", "forever"}, verbs: []string{"kill-all-sessions", "ka", "stopall"}},
		{programs: []string{"pm2"}, verbs: []string{"kill"}, also: isOnUsersManager},
		{programs: []string{"pm2"}, verbs: []string{"del*", "stop"}, tasks: []string{"all"}, also: isOnUsersManager},
		{
			programs: []string{"supervisorctl"},
			options:  "c|configuration= s|serverurl= u|username= p|password=",
			verbs:    []string{"shutdown", "stop"},
			tasks:    []string{"shutdown", "all"},
			without:  []string{"configuration"},
		},
	}},
	{killsContainers, []usage{{
		programs: []string{"podman"},
		options:  "filter=",
		verbs:    []string{"kill", "stop", "rm", "container kill", "container stop", "container rm"},
		with:     []string{"a", "all"},
		without:  []string{"filter"},
	}}},
}

// broadListings are the commands that list far more than one process or container. They do harm through a kill.
var broadListings = []harm{
	{killsByName, []usage{
		{programs: []string{"lsof"}, with: []string{"c", "u"}, without: []string{"i"}, also: namesCommonProgram},
		{programs: []string{"pgrep"}, without: narrowingOptions, also: matchesBroadly},
		{programs: []string{"ps"}, with: []string{"C"}, also: namesCommonProgram},
		{programs: []string{"pidof", "get-process"}, options: "-", also: namesCommonProgram},
		{programs: []string{"grep", "egrep", "rg", "awk"}, also: picksCommonFromPS},
	}},
	{killsAll, []usage{{programs: []string{"ps"}, without: []string{"pid", "ppid", "g", "s", "t", "C"}}}},
	{killsContainers, []usage{{
		programs: containerPrograms,
		options:  "q|quiet f|filter= n|last= l|latest format=",
		verbs:    []string{"ps", "container ls", "container list", "container ps"},
		with:     []string{"quiet", "format"},
		without:  []string{"filter", "last", "latest"},
	}}},
}

func killsBroadly(c *guard.Context) *guard.Answer {
	answer := func(command *shell.Command, does string) *guard.Answer {
		advice := "this " + does + ". Name the one process: by its id, as in `kill 4242`, by its port, " +
			"as in `lsof -ti:3000 | xargs kill`, or by its whole command line, as in `pkill -f \"node server.js\"`."
		return &guard.Answer{Command: command, Advice: advice}
	}
	captured := "" // what a kill would do with a broad listing that is now in a variable
	for _, command := range c.Call.Script.Commands {
		if command.Remote && !command.OverSSH() {
			continue // a container's processes are its own
		}
		if _, does := findIn(broadKills, command); does != "" {
			return answer(command, does)
		}
		if captured != "" && killsUnknown(command) {
			return answer(command, captured)
		}
		_, does := findIn(broadListings, command)
		if does == "" {
			continue
		}
		end := afterColumnFilters(command)
		reader := end.To
		if reader != nil && reader.Name() == "xargs" {
			reader = wrappedBy(c.Call.Script, reader)
		}
		if reader != nil && killsUnknown(reader) {
			return answer(reader, does)
		}
		if end.To == nil && end.Kind == shell.Captured {
			captured = does
		}
	}
	return nil
}

// afterColumnFilters returns where a listing goes after the filters that leave it as broad as it is.
func afterColumnFilters(listing *shell.Command) shell.Output {
	// The limit keeps a long pipeline linear.
	const maxFilters = 8

	output := listing.Output()
	for range maxFilters {
		if output.Kind != shell.Piped || output.To == nil || !keepsMostLines(output.To) {
			break
		}
		output = output.To.Output()
	}
	return output
}

func keepsMostLines(filter *shell.Command) bool {
	switch filter.Name() {
	case "cut", "tr", "sort", "uniq":
		return true
	case "grep":
		return slices.Contains(filter.Args, shell.Text("-v"))
	case "awk":
		return !strings.ContainsAny(shell.Join(filter.Args[1:], " ").String(), "/=~")
	}
	return false
}

// killsUnknown reports a command that ends processes or containers which it does not name outright.
func killsUnknown(command *shell.Command) bool {
	args := command.Args[1:]
	hasUnknown := slices.ContainsFunc(args, func(arg shell.Word) bool { return arg.String() == unknownText })
	switch command.Name() {
	case "kill":
		return hasUnknown && !isProbe(args)
	case "stop-process":
		return command.PipedFrom != nil
	case "docker", "podman", "nerdctl":
		return hasUnknown && holdsAny(shell.Strings(args), []string{"kill", "stop", "rm", "remove"})
	}
	return false
}
