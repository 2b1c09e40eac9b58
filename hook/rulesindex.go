package hook

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/toolcall"
	"pirules/rules"
	"pirules/state"
)

// This file keeps the rules' index of commands beside the session's state.

// matchingRules returns the rules that a call's files and commands bring in, and an outcome that renews the index of
// commands if that was out of date. Most shell calls name no file and run no listed command, and open no rule.
func matchingRules(config *Config, call *toolcall.Call) ([]rules.Match, Outcome) {
	touches := rules.Touches(call)
	if len(touches) == 0 {
		return nil, Outcome{}
	}
	var renewal Outcome
	if !slices.ContainsFunc(touches, rules.Touch.UsesFile) {
		if rules.LoadsNone(config.Project, rulesHost(config.facts), storedIndex(config), touches) {
			return nil, Outcome{}
		}
		renewal = renewIndex(config)
	}
	return config.Rules().Matching(touches), renewal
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
