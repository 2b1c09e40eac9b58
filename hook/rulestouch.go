package hook

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/rules"
	"pirules/state"
)

// This file turns a tool call into the rules that it brings in.

// matchingRules returns the rules that a call's files and commands bring in, and an outcome that renews the index of
// commands if that was out of date. Most shell calls name no file and run no listed command, and open no rule.
func matchingRules(config *Config, call *toolcall.Call) ([]rules.Match, Outcome) {
	files, commands := fileTouches(call), commandTouches(call)
	var renewal Outcome
	if len(files) == 0 && len(commands) > 0 {
		index := rules.OpenCommandIndex(config.Project, rulesHost(config.facts), storedIndex(config))
		if index == nil {
			renewal = renewIndex(config)
		} else if !slices.ContainsFunc(commands, index.MayLoad) {
			commands = nil
		}
	}
	if len(files)+len(commands) == 0 {
		return nil, renewal
	}
	return config.Rules().Matching(append(files, commands...)), renewal
}

// touchSet gathers each touch once, in order.
type touchSet struct {
	touches []rules.Touch
	seen    map[rules.Touch]bool
}

func (s *touchSet) add(touch rules.Touch) {
	if s.seen == nil {
		s.seen = map[rules.Touch]bool{}
	}
	if !s.seen[touch] {
		s.seen[touch] = true
		s.touches = append(s.touches, touch)
	}
}

// maxExpansions bounds the wildcards of one call that are looked up on the disk.
const maxExpansions = 50

// fileTouches returns the files that a call certainly reads or writes.
func fileTouches(call *toolcall.Call) []rules.Touch {
	var set touchSet
	expansions := 0
	for _, file := range call.Files {
		tool := toolFor(call, file)
		if tool == "" {
			continue
		}
		path, isLiteral := file.Path.Literal()
		if isLiteral {
			set.add(rules.Touch{Tool: tool, Path: filepath.FromSlash(path)})
			continue
		}
		// To search a whole tree, as "find . | xargs grep x" does, is not to work on each file in it.
		isSearch := file.Selection != nil && file.Use == shell.Reads
		if isSearch || expansions == maxExpansions || !file.Known() {
			continue
		}
		expansions++
		matched, _ := file.Expand() // a rule is advice, so files that cannot be listed do not hold the call up
		for _, path := range matched {
			set.add(rules.Touch{Tool: tool, Path: path})
		}
	}
	if call.Kind != toolcall.Shell {
		return set.touches
	}
	// "grep -r x src" names no one file.
	return slices.DeleteFunc(set.touches, func(touch rules.Touch) bool { return paths.IsDir(touch.Path) })
}

// toolFor returns what a rule's "events" calls this use of a file, or "" for a use that loads no rule.
func toolFor(call *toolcall.Call, file shell.File) string {
	switch {
	case file.Use == shell.Reads:
		return string(toolcall.Read)
	case !file.Use.Writes():
		return ""
	case call.Kind == toolcall.Edit:
		return string(toolcall.Edit)
	}
	return string(toolcall.Write)
}

// commandTouches returns the commands that a call runs, in each way in which a header may name them.
func commandTouches(call *toolcall.Call) []rules.Touch {
	var set touchSet
	for _, command := range call.Script.Commands {
		dir, known := command.Dir.Literal()
		if !known || command.Remote {
			dir = ""
		}
		for _, words := range command.Spellings() {
			touch := rules.Runs(filepath.FromSlash(dir), words)
			if touch.Command != "" {
				set.add(touch)
			}
		}
	}
	return set.touches
}

// indexPath returns the file that holds the session's index of commands, or "" when nothing can be kept.
func indexPath(config *Config) string {
	saved := NewState(config.Project, config.facts)
	if !saved.hasFiles() {
		return ""
	}
	return saved.store.Path(saved.key) + ".commands"
}

func storedIndex(config *Config) string {
	text, _ := os.ReadFile(indexPath(config)) // without it, the rules are read
	return string(text)
}

// renewIndex is an outcome that brings the index of commands up to date with the rules.
func renewIndex(config *Config) Outcome {
	path := indexPath(config)
	if path == "" {
		return Outcome{}
	}
	text := config.Rules().IndexCommands()
	if text == storedIndex(config) {
		return Outcome{}
	}
	return do(saveIndex{path, text})
}

// saveIndex is the effect that stores the index of commands. It needs no lock, since it replaces the file at once.
type saveIndex struct{ path, text string }

func (s saveIndex) carryOut(*worker) Event {
	err := os.MkdirAll(filepath.Dir(s.path), state.FolderMode)
	if err == nil {
		err = state.Replace(s.path, []byte(s.text), state.FileMode)
	}
	if err != nil {
		// Having no index only costs time, but an old one would hide a rule.
		_ = os.Remove(s.path)
	}
	return nil
}
