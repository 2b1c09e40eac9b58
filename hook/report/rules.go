package report

import (
	"fmt"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/rules"
)

// maxWaiting bounds the scoped rules that /rules lists.
const maxWaiting = 20

func (e Path) withStatus(status rules.Status) []rules.Outcome {
	return slices.DeleteFunc(slices.Clone(e.Rules), func(o rules.Outcome) bool { return o.Status != status })
}

// outcomes prints the rules that have one status.
func (p *Printer) outcomes(e Path, status rules.Status, title string, evenIfEmpty bool) {
	outcomes := e.withStatus(status)
	if len(outcomes) > 0 || evenIfEmpty {
		p.heading(title, len(outcomes))
	}
	for _, o := range outcomes {
		p.outcome(o, e.Path)
	}
}

// outcome prints what one rule does about a file, or about none when that is "".
func (p *Printer) outcome(o rules.Outcome, file string) {
	tone := Good
	var facts []string
	switch o.Status {
	case rules.NearMiss:
		tone, facts = Doubt, []string{o.Why}
	case rules.Unrelated:
		tone, facts = Quiet, []string{whyUnrelated(o, file)}
	case rules.Loads:
		facts = []string{o.Glob, "on " + strings.Join(o.Tools, ", ")}
	}
	if o.Commands != nil && o.Status != rules.NearMiss {
		facts = append(facts, "commands: "+strings.Join(o.Commands, ", "))
	}
	if o.Skills != nil && o.Status != rules.NearMiss {
		facts = append(facts, "skills: "+strings.Join(o.Skills, ", "))
	}
	if o.Tokens > 0 {
		facts = append(facts, fmt.Sprintf("~%d tokens", o.Tokens))
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	where := p.place(diag.Position{File: o.File, Line: o.Line})
	p.Linef("    %s  %s", p.Paint(tone, where), strings.Join(facts, "  "))
}

func whyUnrelated(o rules.Outcome, file string) string {
	switch {
	case o.Scope == nil:
		return o.Why
	case file == "":
		return "for " + strings.Join(o.Scope, ", ")
	}
	return o.Why + ": " + strings.Join(o.Scope, ", ")
}

// commandRules prints the rules that a command line loads, and what in it loads each.
func (p *Printer) commandRules(loaded []FileRule) {
	p.heading("Rules that it loads", len(loaded))
	for _, rule := range loaded {
		var causes []string
		for _, touch := range rule.Touches {
			if touch.Command != "" {
				causes = append(causes, "`"+touch.Command+"`")
			} else {
				causes = append(causes, touch.Tool+" of "+p.display(touch.Path))
			}
		}
		p.Linef("    %s  on %s", p.Paint(Good, p.display(rule.File)), strings.Join(causes, ", "))
	}
}

// waitingRules prints the scoped rules that are not in the model's context yet.
func (p *Printer) waitingRules(waiting []rules.Outcome) {
	if len(waiting) > 0 {
		p.heading("Loads when a file or command matches", len(waiting))
	}
	for _, o := range waiting[:min(len(waiting), maxWaiting)] {
		p.outcome(o, "")
	}
	if len(waiting) > maxWaiting {
		p.Linef("    and %d more (pirules explain --all lists them)", len(waiting)-maxWaiting)
	}
}
