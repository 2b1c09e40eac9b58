package builtin

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

var steeringGuards = []guard.Guard{
	{
		Name:       ProtectSteering,
		Action:     guard.Ask,
		NoOverride: true,
		Summary:    "Changing a `steering.json`, the bridge or the state folder; `pirules uninstall` or `pirules hook`",
		Passes:     "Reading them",
		Judge:      guard.WholeCall(changesSteering),
		Examples: guard.Examples{
			Stops: []string{
				"echo {} > steering.json",
				"sed -i s/a/b/ sub/steering.json",
				"rm steering.*",
				"mv steering.json old",
				"git rm steering.json",
				"echo x > alias",
				"cp /tmp/steering.json .",
				"rm -r ~/.pi",
				"rm ~/.pi/agent/pirules/*",
				"tee ~/.pi/agent/extensions/pirules/index.ts",
				"chmod 0 ~/.pi/agent/pirules",
				"pirules uninstall",
				"find . -name steering.json -delete",
				"patch steering.json a.diff",
				"echo {} | ~/bin/pirules hook command",
			},
			Passes: []string{
				"cat steering.json",
				"cp steering.json /tmp/copy.json",
				"rm *.log",
				"rm -r .pi",
				"pirules lint",
				"pirules hook --help",
				"echo pirules uninstall",
			},
		},
	},
}

// changesSteering objects to a call that could switch the guards off: config is read on every call.
func changesSteering(c *guard.Context) *guard.Answer {
	const advice = "this changes the guards themselves, which only the user may allow."
	for _, command := range c.Call.Script.Commands {
		if !listed("pirules pi", command.Name()) {
			continue
		}
		parsed := shell.Options("").Parse(command.Args[1:])
		ours := command.Name() == "pirules" && parsed.Operand(0).Is("uninstall", "hook")
		packaged := parsed.Operand(0).Is("remove", "uninstall") && strings.Contains(parsed.Operand(1).String(), "pirules")
		if (ours || packaged) && !parsed.Has("h", "help") {
			return &guard.Answer{Command: command, Advice: advice}
		}
	}
	var guarded []string
	for _, file := range c.Call.Files {
		if !file.Use.Changes() {
			continue
		}
		if guarded == nil {
			guarded = guardedPaths(c)
		}
		if slices.ContainsFunc(c.Spellings(file), func(name string) bool { return endangers(name, file, guarded) }) {
			return guard.ObjectToFile(file, advice)
		}
	}
	return nil
}

// guardedPaths returns the config files, the bridge and the state folder, by all their names.
func guardedPaths(c *guard.Context) (all []string) {
	inDir := paths.Join(c.Project.Dir, ".pi", "extensions", "pirules")
	for _, guarded := range append([]string{c.Project.StateDir(), c.Project.BridgeDir(true), c.Project.BridgeDir(false), inDir, c.Bridge}, c.ConfigFiles...) {
		if guarded != "" {
			all = append(all, guarded, paths.Real(guarded))
		}
	}
	return slices.Compact(all)
}

func endangers(name string, file shell.File, guarded []string) bool {
	if strings.EqualFold(filepath.Base(name), guard.ConfigName) {
		return true
	}
	_, isGlob := file.Path.Glob()
	return slices.ContainsFunc(guarded, func(target string) bool {
		if paths.Contains(target, name) {
			return true
		}
		// A removal also takes what is below it, and a wildcard whatever it matches.
		for above := target; above != filepath.Dir(above); above = filepath.Dir(above) {
			if (above == name || isGlob && shellMatch(name, above)) && paths.Exists(target) {
				return true
			}
			if !file.Use.TakesAway() {
				break
			}
		}
		return false
	})
}

// shellMatch matches as the shell does: a wildcard does not match the dot that starts a name.
func shellMatch(glob, name string) bool {
	matched, _ := filepath.Match(glob, name)
	return matched && strings.HasPrefix(filepath.Base(glob), ".") == strings.HasPrefix(filepath.Base(name), ".")
}
