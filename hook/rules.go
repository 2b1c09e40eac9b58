package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/rules"
)

// This file holds the rules' part of each event.

func openRules(p *project.Project, facts *Facts) *rules.Catalog {
	catalog := rules.Open(p, facts.ConfigPatches)
	catalog.Skills = facts.Skills
	return catalog
}

// ruleFaults tells the user what is wrong with the rules that this event has read.
func (c *Config) ruleFaults() Outcome {
	if c.catalog == nil {
		return Outcome{}
	}
	return warnOfFaults(c.Project, c.catalog.Diagnostics)
}

// readRules reads the rules' headers. An event calls it before it opens the state, to hold the lock for less time.
func readRules(config *Config) { config.Rules().Always() }

// matchingRules returns the rules that a call's files bring in. A call with no files opens no rules.
func matchingRules(config *Config, call *toolcall.Call) []rules.Match {
	touches := touchesOf(call)
	if len(touches) == 0 {
		return nil
	}
	return config.Rules().Matching(touches)
}

// touchesOf returns the files that a call certainly reads or writes.
func touchesOf(call *toolcall.Call) []rules.Touch {
	var touches []rules.Touch
	seen := map[rules.Touch]bool{}
	for _, file := range call.Files {
		path, known := file.Path.Literal()
		touch := rules.Touch{Tool: toolFor(call, file), Path: filepath.FromSlash(path)}
		if !known || touch.Tool == "" || seen[touch] {
			continue
		}
		seen[touch] = true
		if call.Kind == toolcall.Shell && paths.IsDir(touch.Path) {
			continue // "grep -r x src" names no one file
		}
		touches = append(touches, touch)
	}
	return touches
}

// toolFor returns what a rule's "tools" calls this use of a file, or "" for a use that loads no rule.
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

// awaitRules makes the matching rules pending, and pauses a call that must not run before the model has them.
func awaitRules(config *Config, state *State, matches []rules.Match) Outcome {
	if len(matches) == 0 {
		return Outcome{}
	}
	memory := &state.Session().Rules
	if state.Unsaved() != "" {
		return tellRules(config.Rules().Immediate(memory, matches))
	}
	wait := config.Rules().Await(memory, matches)
	if wait == nil {
		return Outcome{}
	}
	out := decided(Block, wait.Reason)
	if wait.Notice != "" {
		out.Add(warnOnce("%s", wait.Notice))
	}
	return out
}

func rulesAtSessionStart(session *Session) {
	session.Rules.Renew()
	session.Rules.Pending = nil
	session.Rules.Nudge = ""
}

func rulesAtRunStart(config *Config, session *Session) Outcome {
	session.Rules.EndRun()
	return tellRules(config.Rules().Deliver(&session.Rules, false))
}

func rulesAtTurnEnd(e *TurnEnd, config *Config, state *State) Outcome {
	memory := &state.Session().Rules
	if config.Rules().Nudges() && slices.ContainsFunc(e.Calls, FinishedCall.committed) {
		memory.NoteCommit()
	}
	// Without a record of what is loaded, every turn would send the rules again.
	if state.Unsaved() != "" && e.Loaded == nil {
		return Outcome{}
	}
	return tellRules(config.Rules().Deliver(memory, true))
}

func rulesAfterCompaction(e *Compacted, config *Config, session *Session) Outcome {
	session.Rules.Loaded = slices.Clone(e.Loaded)
	session.Rules.Renew()
	return tellRules(config.Rules().Deliver(&session.Rules, false))
}

// nudge has the model look back over a commit, if that is due, now that the run would otherwise end.
func nudge(config *Config, session *Session) Outcome {
	if session.Rules.Nudge == "" {
		return Outcome{}
	}
	out := tellRules(config.Rules().Nudge(&session.Rules))
	if out.Message != nil {
		out.Decision = Continue
	}
	return out
}

func tellRules(message *rules.Message) Outcome {
	if message == nil {
		return Outcome{}
	}
	return tell(message.Summary, message.Content, message.IDs...)
}

// rulesCommand answers /rules, which lists what is loaded, and /rules <path>, which explains a file.
func rulesCommand(e *Command, config *Config, state *State) Outcome {
	var text strings.Builder
	printer := report.NewPrinter(&text, config.Project.Display, false)
	path := strings.TrimSpace(e.Args)
	if path == "" {
		policy := config.Policy()
		loaded := rules.Labels(state.Session().Rules.Loaded)
		printer.Session(report.Session{Loaded: loaded, Guards: policy.Guards, Changes: policy.Changes})
		return notify(diag.Info, strings.TrimSpace(text.String()))
	}
	// Pi's editor offers files after an @.
	if !paths.Exists(config.Project.Abs(path)) {
		path = strings.Trim(strings.TrimPrefix(path, "@"), `"'`)
	}
	printer.Path(ExplainPath(config, config.Project.Abs(path), rules.Tools()), false)
	return notify(diag.Info, strings.TrimSpace(text.String()))
}
