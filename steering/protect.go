package steering

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
)

// changesSteering objects to a call that could switch the guards off: config is read on every call.
func changesSteering(p *Policy, c *Call) *offence {
	const advice = "this changes the guards themselves, which only the user may allow."
	for _, command := range c.Script.Commands {
		if !listed("pirules pi", command.Name()) {
			continue
		}
		parsed := shell.Options("").Parse(command.Args[1:])
		ours := command.Name() == "pirules" && parsed.Operand(0).Is("uninstall", "hook")
		packaged := parsed.Operand(0).Is("remove", "uninstall") && strings.Contains(parsed.Operand(1).String(), "pirules")
		if (ours || packaged) && !parsed.Has("h", "help") {
			return &offence{command: command, advice: advice}
		}
	}
	var guarded []string
	for _, file := range c.Files {
		if file.Use < shell.Writes {
			continue
		}
		if guarded == nil {
			guarded = p.guardedPaths(c)
		}
		if slices.ContainsFunc(c.spellings(file), func(name string) bool { return endangers(name, file, guarded) }) {
			return c.fileOffence(file, advice)
		}
	}
	return nil
}

// guardedPaths returns the config files, the bridge and the state folder, by all their names.
func (p *Policy) guardedPaths(c *Call) (all []string) {
	inDir := paths.Join(c.project.Dir, ".pi", "extensions", "pirules")
	for _, guarded := range append([]string{c.project.StateDir(), c.project.BridgeDir(true), c.project.BridgeDir(false), inDir, c.Bridge}, p.Files...) {
		if guarded != "" {
			all = append(all, guarded, paths.Real(guarded))
		}
	}
	return slices.Compact(all)
}

func endangers(name string, file shell.File, guarded []string) bool {
	if strings.EqualFold(filepath.Base(name), ConfigName) {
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
			if file.Use != shell.Removes {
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

// spellings returns the names of a file: as given, and with links followed when it is known.
func (c *Call) spellings(file shell.File) []string {
	name := filepath.FromSlash(file.Path.String())
	if _, known := file.Path.Literal(); !known {
		return []string{name}
	}
	return slices.Compact(append([]string{name}, c.project.Spellings(name)...))
}

func (c *Call) fileOffence(file shell.File, advice string) *offence {
	o := &offence{path: filepath.FromSlash(file.Path.String()), advice: advice}
	if file.Command != nil {
		o.command, o.advice = file.Command, o.quote(c)+": "+advice
	}
	return o
}
