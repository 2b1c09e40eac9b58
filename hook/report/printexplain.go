package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pirules/internal/diag"
	"pirules/rules"
)

// Path prints what touching a file would do. With all, it also lists the rules that have nothing to do with it.
func (p *Printer) Path(e Path, all bool) {
	if e.Path != "" {
		p.Linef("%s", p.Paint(Heading, p.display(e.Path)))
	}
	if e.Outside {
		p.Linef("  This file is outside the repository (%s), so no scoped rule loads for it.", e.Root)
	}
	if e.Folder {
		p.Linef("  This is a folder, and rules load for files. Name a file in it, which need not exist.")
	}
	p.notes(e.Notes)
	p.outcomes(e, rules.LoadsAlways, "Always loaded", true)
	p.outcomes(e, rules.Loads, "Loaded for this file", e.Path != "")
	p.outcomes(e, rules.NearMiss, "Not loaded", false)
	if all {
		p.outcomes(e, rules.Unrelated, "Other rules", false)
	}
	if e.Path != "" {
		p.guards(e.Guards, e.Excused)
		p.checksOfFile(e.Checks)
	}
	p.Linef("  The rules that load add about %s.", diag.Count(e.Tokens, "token"))
	if e.Path == "" {
		p.Linef("  %s", p.Paint(Quiet, "To include a subfolder's own rules, name a file in it."))
	}
	if others := len(e.withStatus(rules.Unrelated)); others > 0 && !all {
		count := diag.Count(others, "other rule")
		p.Linef("  %s", p.Paint(Quiet, fmt.Sprintf("Not for this file: %s (pirules explain --all lists them).", count)))
	}
}

func (p *Printer) notes(notes []string) {
	for _, note := range notes {
		p.Linef("  %s", p.Paint(Doubt, note))
	}
}

func (p *Printer) heading(title string, count int) {
	if count == 0 {
		p.Linef("  %s none", p.Paint(Heading, title+":"))
	} else {
		p.Linef("  %s", p.Paint(Heading, title+":"))
	}
}

// Command prints what the hook would make of a bash call.
func (p *Printer) Command(e Command) {
	tone := map[string]Tone{"allow": Good, "warn": Doubt, "ask": Doubt, "block": Bad}[e.Verdict]
	p.Linef("%s %s", p.Paint(Heading, "Verdict:"), p.Paint(tone, e.Verdict))
	p.notes(e.Notes)
	p.heading("Commands", len(e.Commands))
	for _, program := range e.Commands {
		words := slices.Clone(program.Args)
		for i, word := range words {
			if word == "" || strings.ContainsAny(word, " \t\n\"'") {
				words[i] = strconv.Quote(diag.Clip(word, 200))
			}
		}
		if program.Background {
			words = append(words, " (in the background)")
		}
		if program.Bounded {
			words = append(words, " (time-limited)")
		}
		p.Linef("    %s", strings.Join(words, " "))
	}
	p.guards(e.Guards, e.Excused)
	p.stake(e.AtStake)
	p.commandRules(e.Rules)
}

// Session prints what is loaded now, and which guards are on.
func (p *Printer) Session(e *Explainer, memory *rules.Memory) {
	catalog := e.Rules()
	p.Linef("%s", p.Paint(Heading, "pirules"))
	p.list("In context now", rules.Labels(memory.Loaded))
	if next := catalog.Immediate(memory, catalog.Always()); next != nil {
		p.list("Loads with the next prompt", rules.Labels(next.IDs))
	}
	p.waitingRules(catalog.Waiting(memory))
	p.notes(e.RuleNotes())
	p.list("Guards", e.Policy.Describe(e.Memory, e.Now))
	p.notes(e.Policy.Changes)
	p.Linef("  /rules <path> tells what applies to a file.")
}

func (p *Printer) list(title string, lines []string) {
	p.heading(title, len(lines))
	for _, line := range lines {
		p.Linef("    %s", line)
	}
}
