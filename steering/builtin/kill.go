package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var killGuards = []guard.Guard{
	{
		Name:   "no-broad-kill",
		Action: guard.Block,
		Summary: "Killing by a runtime's name (`pkill node` also ends Pi), all of the user's processes or " +
			"containers, or a whole process manager or tmux server",
		Passes: "A process id, a port or a specific pattern; a kill inside a container",
		Judge:  guard.WholeCall(killsBroadly),
	},
}

// What a row of broadKills does.
const (
	killsByName     = "ends every process of a common program, the user's other work and perhaps Pi among them"
	killsAll        = "ends all of the user's processes, Pi among them"
	killsContainers = "ends every container on this machine, not only those that you started"
	killsServer     = "ends everything that the user runs in this manager, not only what you started"
)

// broadKills are the commands that end far more than the process that is meant.
var broadKills = []usage{
	{programs: []string{"pkill"}, also: matchesBroadly, does: killsByName},
	{
		programs: []string{"killall"},
		options:  "u|user= s|signal= o|older-than= y|younger-than= n|ns= Z|context=",
		without:  []string{"l", "list", "V"},
		also:     killsAllByName,
		does:     killsByName,
	},
	{programs: []string{"taskkill"}, options: "-", also: namesCommonImage, does: killsByName},
	{programs: []string{"stop-process"}, options: "-", also: stopsCommonProcess, does: killsByName},
	{programs: []string{"wmic"}, tasks: []string{"delete", "terminate"}, also: selectsCommonImage, does: killsByName},
	{programs: []string{"kill"}, options: "-", also: signalsEveryone, does: killsAll},
	{programs: []string{"kill"}, options: "-", also: signalsParent, does: "ends Pi itself"},
	{programs: []string{"fuser"}, with: []string{"k", "kill"}, also: namesMount, does: killsAll},
	{programs: []string{"killall5", "reboot", "poweroff", "halt", "restart-computer", "stop-computer"}, does: killsAll},
	{programs: []string{"shutdown"}, options: "h|halt", without: []string{"c", "k", "show"}, does: killsAll},
	{
		programs: []string{"systemctl"},
		options:  "user system",
		verbs:    []string{"reboot", "poweroff", "halt", "kexec"},
		does:     killsAll,
	},
	{
		programs: []string{"loginctl"},
		verbs:    []string{"terminate-user", "kill-user", "terminate-session", "kill-session"},
		does:     killsAll,
	},
	{programs: []string{"wsl"}, with: []string{"shutdown"}, does: killsAll},
	{
		programs: []string{"tmux"},
		verbs:    []string{"kill-ser*"},
		without:  []string{"L", "S"},
		also:     isOnUsersTmux,
		does:     killsServer,
	},
	{
		programs: []string{"tmux"},
		verbs:    []string{"kill-session"},
		with:     []string{"a"},
		without:  []string{"L", "S"},
		also:     isOnUsersTmux,
		does:     killsServer,
	},
	{programs: []string{"zellij"}, verbs: []string{"kill-all-sessions", "ka"}, does: killsServer},
	{programs: []string{"pm2"}, verbs: []string{"kill"}, also: isOnUsersPM2, does: killsServer},
	{
		programs: []string{"pm2"},
		verbs:    []string{"delete", "del", "stop"},
		tasks:    []string{"all"},
		also:     isOnUsersPM2,
		does:     killsServer,
	},
	{programs: []string{"forever"}, verbs: []string{"stopall"}, does: killsServer},
	{
		programs: []string{"supervisorctl"},
		options:  "c|configuration= s|serverurl= u|username= p|password=",
		verbs:    []string{"shutdown", "stop"},
		tasks:    []string{"shutdown", "all"},
		without:  []string{"configuration"},
		does:     killsServer,
	},
	{
		programs: []string{"podman"},
		verbs:    []string{"kill", "stop", "rm", "container kill", "container stop", "container rm"},
		with:     []string{"a", "all"},
		without:  []string{"filter"},
		does:     killsContainers,
	},
}

// broadListings are the commands that list far more than one process or container. They do harm through a kill.
var broadListings = []usage{
	{
		programs: []string{"lsof"},
		options:  "c= u= i=?",
		with:     []string{"c", "u"},
		without:  []string{"i"},
		also:     namesCommonProgram,
		does:     killsByName,
	},
	{
		programs: []string{"ps"},
		options:  "o= u= U= C= p|pid= ppid= g= s= t=",
		without:  []string{"pid", "ppid", "g", "s", "t"},
		also:     listsMany,
		does:     killsAll,
	},
	{programs: []string{"pgrep"}, also: matchesBroadly, does: killsByName},
	{programs: []string{"pidof", "get-process"}, options: "-", also: namesCommonProgram, does: killsByName},
	{
		programs: []string{"grep", "egrep", "rg", "awk"},
		options:  "e|regexp= v|invert-match h|no-filename",
		without:  []string{"invert-match"},
		also:     picksCommonFromPS,
		does:     killsByName,
	},
	{
		programs: containerPrograms,
		options:  "q|quiet f|filter= n|last= l|latest format=",
		verbs:    []string{"ps", "container ls", "container list", "container ps"},
		with:     []string{"quiet", "format"},
		without:  []string{"filter", "last", "latest"},
		does:     killsContainers,
	},
}

func killsBroadly(c *guard.Context) *guard.Answer {
	answer := func(command *shell.Command, does string) *guard.Answer {
		advice := "this " + does + ". Name the one process: by its id, as in `kill 4242`, by its port, " +
			"as in `lsof -ti:3000 | xargs kill`, or by its whole command line, as in `pkill -f \"node server.js\"`."
		return &guard.Answer{Command: command, Advice: advice}
	}
	var captured *run // a broad listing that is now in a variable
	for _, command := range c.Call.Script.Commands {
		if command.Remote && !command.OverSSH() {
			continue // a container's processes are its own
		}
		if found, ok := findRun(broadKills, command); ok {
			return answer(command, found.row.does)
		}
		if captured != nil && killsUnknown(command) {
			return answer(command, captured.row.does)
		}
		listing, ok := findRun(broadListings, command)
		if !ok {
			continue
		}
		end := afterColumnFilters(command)
		reader := end.To
		if reader != nil && reader.Name() == "xargs" {
			reader = wrappedBy(c.Call.Script, reader)
		}
		if reader != nil && killsUnknown(reader) {
			return answer(reader, listing.row.does)
		}
		if end.To == nil && end.Kind == shell.Captured {
			captured = &listing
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
