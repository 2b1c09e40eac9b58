package steering

import (
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// This file says what becomes of a call while a config file, or one guard in it, is broken.

// ConfigGuard is the name under which a call is stopped when steering.json cannot be read.
const ConfigGuard = "steering-config"

// stopFor stops a call that cannot be judged. A config file can still be read, and fixed if the user agrees.
func (p *Policy) stopFor(c *guard.Context, g Guard, fault *diag.Diagnostic) Findings {
	g.Action = guard.Block
	g.NoOverride = true
	if isOnlyAbout(c.Call, p.Paths()) {
		if !slices.ContainsFunc(c.Call.Files, changesFile) {
			return nil
		}
		g.Action = guard.Ask
	}
	lead := "the guard cannot be evaluated. "
	if g.custom == nil {
		lead = "every tool is stopped until this file is fixed, but for reading and editing it. "
	}
	return Findings{newFinding(c, g, &guard.Answer{Advice: lead + fault.Sentence(c.Project.Display), Fault: fault})}
}

func changesFile(file shell.File) bool { return file.Use.Changes() }

// isOnlyAbout reports a call that reads, changes or lints the config files, and does nothing else.
func isOnlyAbout(call *toolcall.Call, configs []string) bool {
	isConfig := func(file shell.File) bool {
		path, known := file.Path.Literal()
		isSame := func(config string) bool { return paths.Real(filepath.FromSlash(path)) == paths.Real(config) }
		return known && slices.ContainsFunc(configs, isSame)
	}
	isOther := func(file shell.File) bool { return !isConfig(file) }
	// A tool with one path may have several files, which are the ways in which that path can be read.
	if call.Path == "" && slices.ContainsFunc(call.Files, isOther) || call.Unparsed != nil {
		return false
	}
	isFixing := map[*shell.Command]bool{}
	for _, file := range call.Files {
		isFixing[file.Command] = isFixing[file.Command] || changesFile(file)
	}
	doesMore := func(command *shell.Command) bool { return !isFixing[command] && !onlyShows(command) }
	reachesConfig := slices.ContainsFunc(call.Files, isConfig) || slices.ContainsFunc(call.Script.Commands, isLint)
	return reachesConfig && !slices.ContainsFunc(call.Script.Commands, doesMore)
}

// The programs, and the subcommands of git, that only show what they are given.
var (
	viewers    = []string{"cat", "head", "tail", "nl", "wc", "grep", "jq", "sed", "echo", "printf", "cd"}
	gitViewers = []string{"diff", "show", "log", "blame"}
)

func onlyShows(command *shell.Command) bool {
	if command.Git() != nil {
		return slices.Contains(gitViewers, command.Git().Name)
	}
	return slices.Contains(viewers, command.Name()) || isLint(command)
}

func isLint(command *shell.Command) bool {
	return command.Name() == "pirules" && len(command.Args) > 1 && command.Args[1].Is("lint")
}
