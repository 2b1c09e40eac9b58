package hook

import (
	"slices"
	"strings"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/rules"
)

// This file holds the rules' part of each event.

func openRules(p *project.Project, facts *Facts) *rules.Catalog {
	return rules.Open(p, rulesHost(facts))
}

func rulesHost(facts *Facts) rules.Host {
	return rules.Host{
		Patches:      facts.ConfigPatches,
		Skills:       facts.Skills,
		ContextFiles: facts.ContextFiles,
		Untrusted:    !facts.trusted(),
		Window:       rules.Window{Size: facts.ContextWindow, Used: facts.ContextTokens},
	}
}

// ruleFaults tells the user what is wrong with the rules that this event has read.
func (c *Config) ruleFaults() Outcome {
	if c.catalog == nil {
		return Outcome{}
	}
	return warnOfFaults(c.Project, c.catalog.Notices())
}

// readRules reads the rules' headers. An event calls it before it opens the state, to hold the lock for less time.
func readRules(config *Config) { config.Rules().Rules() }

// rulesAtToolCall makes the rules that a call brings in pending, and pauses a call that must not run without them.
func rulesAtToolCall(config *Config, state *State, call *toolcall.Call) Outcome {
	matches, out := matchingRules(config, call)
	if len(matches) == 0 {
		return out
	}
	memory := &state.Session().Rules
	if state.Unsaved() != "" {
		out.Add(tellRules(config.Rules().Immediate(memory, matches)))
	} else if reason := config.Rules().Await(memory, matches); reason != "" {
		out.Add(decided(Block, reason))
	}
	return out
}

func rulesAtSessionStart(config *Config, session *Session) {
	config.Rules().Survey()
	session.Rules.Restart()
}

func rulesAtRunStart(config *Config, session *Session) Outcome {
	config.Rules().Survey()
	session.Rules.EndRun()
	out := renewIndex(config)
	out.Add(tellRules(config.Rules().Deliver(&session.Rules)))
	return out
}

func rulesAtTurnEnd(e *TurnEnd, config *Config, state *State) Outcome {
	memory := &state.Session().Rules
	if config.Rules().Nudges() && slices.ContainsFunc(e.Calls, FinishedCall.committed) {
		memory.NoteCommit()
	}
	out := renewIndex(config)
	// Without a record of what is loaded, every turn would send the rules again.
	if state.Unsaved() == "" || e.Loaded != nil {
		out.Add(tellRules(config.Rules().DeliverAtTurnEnd(memory)))
	}
	return out
}

func rulesAfterCompaction(e *Compacted, config *Config, session *Session) Outcome {
	session.Rules.Renew(e.Loaded)
	return tellRules(config.Rules().Deliver(&session.Rules))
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
	out := tell(message.Summary, message.Content, message.IDs...)
	if message.Notice != "" {
		out.Add(warnOnce("%s", message.Notice))
	}
	return out
}

const rulesHelp = `/rules shows the rules in the model's context, those that load with the next prompt, and the guards.
/rules <path> tells which rules and guards apply to a file, and why others do not. The file need not exist.
A rule is a Markdown file in .pi/rules. In a terminal, "pirules lint" checks them all.`

// rulesCommand answers /rules, which lists what is loaded, and /rules <path>, which explains a file.
func rulesCommand(e *Command, config *Config, state *State) Outcome {
	var text strings.Builder
	printer := report.NewPrinter(&text, config.Project.Display, false)
	path := strings.TrimSpace(e.Args)
	switch {
	case path == "":
		printer.Session(config.Explainer(), &state.Session().Rules)
	case slices.Contains([]string{"help", "--help", "-h", "?"}, strings.ToLower(path)):
		text.WriteString(rulesHelp)
	default:
		// Pi's editor offers files after an @.
		if !paths.Exists(config.Project.Abs(path)) {
			path = strings.Trim(strings.TrimPrefix(path, "@"), `"'`)
		}
		printer.Path(config.Explainer().Path(config.Project.Abs(path), rules.Tools()), false)
	}
	return notify(diag.Info, strings.TrimSpace(text.String()))
}
