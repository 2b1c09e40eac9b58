package builtin

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

var steeringGuard = guard.Guard{
	Name:       ProtectSteering,
	Action:     guard.Ask,
	NoOverride: true,
	Summary: "Changing a `steering.json`, a `rules.json`, the bridge or the state folder; deleting or " +
		"emptying a rule; `pirules uninstall`, `hook`, `trust`, `undo --yes` or `restore --forget`",
	Passes: "Reading them; writing, editing or renaming a rule; `pirules restore` and `diff`",
	Judge:  changesSteering,
}

// rulesConfigName is the name of the file that configures rules.
const rulesConfigName = "rules.json"

// changesSteering objects to a call that could switch guards or rules off: config is read on every call.
func changesSteering(c *guard.Context) *guard.Answer {
	for _, command := range c.Call.Script.Commands {
		if _, does := findIn(ownCommands, command); does != "" {
			return &guard.Answer{Command: command, Advice: onlyForTheUser(does)}
		}
	}
	guarded := sync.OnceValue(func() []string { return guardedPaths(c) })
	for _, file := range c.Call.Files {
		if !file.Use.Changes() {
			continue
		}
		if endangers(c, file, guarded()) {
			return guard.ObjectToFile(file, onlyForTheUser(changesSetUp))
		}
		if losesRule(c, file) {
			return guard.ObjectToFile(file, onlyForTheUser("deletes or empties a rule"))
		}
	}
	return nil
}

func onlyForTheUser(does string) string { return "this " + does + ", which only the user may allow." }

const changesSetUp = "changes the guards themselves"

// ownCommands are the uses of pirules and Pi that are the user's to decide.
var ownCommands = []harm{
	{changesSetUp, []usage{
		{programs: []string{"pirules"}, verbs: []string{"uninstall", "hook"}},
		{programs: []string{"pi"}, verbs: []string{"remove", "uninstall"}, also: namesPirules},
	}},
	{"decides which commands a repository may run", []usage{
		{programs: []string{"pirules"}, verbs: []string{"trust"}, without: []string{"show"}},
	}},
	{"deletes kept copies of the user's work", []usage{
		{programs: []string{"pirules"}, verbs: []string{"restore"}, with: []string{"forget"}},
	}},
	{"takes back the session's changes", []usage{
		{programs: []string{"pirules"}, verbs: []string{"undo"}, also: confirmsUndo},
	}},
}

func confirmsUndo(r run) bool { return r.Has("y", "yes") || isConfirmed(r) }

func namesPirules(r run) bool { return strings.Contains(r.Operand(1).String(), "pirules") }

// guardedPaths returns the config files, the bridge and the state folder, by all their names.
func guardedPaths(c *guard.Context) []string {
	p := c.Project
	given := []string{
		p.StateDir(),
		p.BridgeDir(true),
		p.BridgeDir(false),
		paths.Join(p.Dir, ".pi", "extensions", "pirules"),
		c.Bridge,
		paths.Join(p.Root, ".pi", rulesConfigName),
		paths.Join(p.AgentDir, rulesConfigName),
	}
	var all []string
	for _, path := range append(given, c.ConfigFiles...) {
		if path != "" {
			all = append(all, path, p.Real(path))
		}
	}
	return slices.Compact(all)
}

// endangers reports whether a change of a file reaches a guarded path, or makes a new config file.
func endangers(c *guard.Context, file shell.File, guarded []string) bool {
	for _, name := range c.Spellings(file) {
		isInGuarded := slices.ContainsFunc(guarded, func(path string) bool { return paths.Contains(path, name) })
		if isInGuarded || strings.EqualFold(filepath.Base(name), guard.ConfigName) {
			return true
		}
	}
	// A formatter or a chmod that sweeps the whole project leaves a config file's meaning as it is.
	changesAllModes := file.Use == shell.Alters && file.Recursive
	if file.Use == shell.Edits || changesAllModes || !file.Known() {
		return false
	}
	// A removal also takes what is below it, and a wildcard whatever it matches. A copy into a folder does not.
	file.Recursive = file.Recursive && file.Use.TakesAway()
	return slices.ContainsFunc(guarded, func(path string) bool { return file.MayCover(path) && paths.Exists(path) })
}

var subagentGuard = guard.Guard{
	Name:    "no-unguarded-subagent",
	Action:  guard.Block,
	Summary: "`isolated: true` in @tintinweb/pi-subagents, whose child then has no guards",
	Passes:  "Any other subagent",
	Judge:   startsUnguardedAgent,
}

func startsUnguardedAgent(c *guard.Context) *guard.Answer {
	if c.Call.UnguardedTask == "" {
		return nil
	}
	return guard.Object("an isolated subagent loads no extensions, so no guard would see what it does. " +
		"Start it without `isolated`.")
}
