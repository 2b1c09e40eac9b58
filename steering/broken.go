package steering

import (
	"fmt"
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
	switch purposeOf(c.Call, p.Paths()) {
	case readsConfig:
		return nil
	case fixesConfig:
		g.Action = guard.Ask
	case otherWork:
	}
	advice := fmt.Sprintf("the guard cannot be evaluated. %s", fault.Sentence(c.Project.Display))
	if g.custom == nil {
		advice = fmt.Sprintf("every tool is stopped until this file is fixed, but for reading and editing it. %s",
			fault.Sentence(c.Project.Display))
	}
	return Findings{newFinding(c, g, &guard.Answer{Advice: advice, Fault: fault})}
}

// purpose is what a call has to do with the config files.
type purpose int

const (
	otherWork   purpose = iota
	readsConfig         // it reads them, and does nothing else
	fixesConfig         // it changes them, and does nothing else
)

func purposeOf(call *toolcall.Call, configs []string) purpose {
	isConfig := func(file shell.File) bool {
		path, known := file.Path.Literal()
		isSame := func(config string) bool { return paths.Real(filepath.FromSlash(path)) == paths.Real(config) }
		return known && slices.ContainsFunc(configs, isSame)
	}
	isOther := func(file shell.File) bool { return !isConfig(file) }
	changes := slices.ContainsFunc(call.Files, func(file shell.File) bool { return file.Use.Changes() })

	// A tool with one path may have several files, which are the ways in which that path can be read.
	hasOthers := call.Path == "" && slices.ContainsFunc(call.Files, isOther)
	switch {
	case hasOthers || call.Unparsed != nil:
		return otherWork
	case call.Kind == toolcall.Shell:
		return shellPurpose(call, changes)
	case !slices.ContainsFunc(call.Files, isConfig):
		return otherWork
	case changes:
		return fixesConfig
	}
	return readsConfig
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
	return slices.Contains(viewers, command.Name())
}

// shellPurpose is purposeOf for a shell call that names no file but the config files.
func shellPurpose(call *toolcall.Call, changes bool) purpose {
	isFixing := map[*shell.Command]bool{}
	for _, file := range call.Files {
		isFixing[file.Command] = isFixing[file.Command] || file.Use.Changes()
	}
	lints := false
	for _, command := range call.Script.Commands {
		isLint := command.Name() == "pirules" && len(command.Args) > 1 && command.Args[1].Is("lint")
		lints = lints || isLint
		if !isLint && !isFixing[command] && !onlyShows(command) {
			return otherWork
		}
	}
	switch {
	case changes:
		return fixesConfig
	case lints || len(call.Files) > 0:
		return readsConfig
	}
	return otherWork
}
