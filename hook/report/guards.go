package report

import (
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/toolcall"
	"pirules/steering"
	"pirules/steering/guard"
)

// Guard is a guard that fires, or nearly does, and on which tools.
type Guard struct {
	steering.Finding
	Tools   []string       `json:"tools"`
	Defined *diag.Position `json:"defined,omitempty"` // nil for a built-in guard
	Why     string         `json:"why,omitempty"`     // the conditions that are met, or what keeps it from firing
}

// addGuard lists a finding, or adds the tool to the same finding on another.
func addGuard(guards []Guard, tool string, finding steering.Finding) []Guard {
	for i, listed := range guards {
		if listed.Name == finding.Name && listed.Reason == finding.Reason && listed.Why == finding.Answer.Why {
			guards[i].Tools = append(guards[i].Tools, tool)
			return guards
		}
	}
	added := Guard{Finding: finding, Tools: []string{tool}, Defined: finding.Defined(), Why: finding.Answer.Why}
	return append(guards, added)
}

func (p *Printer) guards(guards, excused []Guard) {
	p.heading("Guards", len(guards))
	isFinal := slices.ContainsFunc(guards, func(g Guard) bool { return g.NoOverride && g.Action == guard.Block })
	for _, g := range guards {
		p.guard(g, isFinal)
	}
	if len(excused) > 0 {
		p.heading("Guards that do not fire", len(excused))
	}
	for _, e := range excused {
		p.Linef("    %s (%s): %s", p.Paint(Quiet, e.Name), e.Origin(p.display), e.Why)
	}
}

func (p *Printer) guard(g Guard, isFinal bool) {
	verbs := map[guard.Action]string{guard.Block: "blocks", guard.Ask: "asks before", guard.Warn: "warns about"}
	verb, tone := verbs[g.Action], Bad
	if g.Override != "" {
		verb, tone = "is overridden for", Doubt
	}
	p.Linef("    %s (%s) %s %s", p.Paint(tone, g.Name), g.Origin(p.display), verb, strings.Join(g.Tools, ", "))
	p.Linef("      %s", g.Reason)
	if g.Why != "" {
		p.Linef("      It applies because %s.", g.Why)
	}
	isCommand := g.Tools[0] == string(toolcall.Shell)
	switch {
	case g.Override != "":
		p.Linef("      Override: %s", g.Override)
	case !isCommand || g.Action == guard.Warn:
	case g.Hint != "":
		p.Linef("      %s", g.Hint)
	case g.NoOverride || !isFinal:
		p.Linef("      No comment overrides this guard.")
	}
}

// maxFaults keeps a flood of faults from pushing the list of guards off the screen.
const maxFaults = 30

// InForce prints each guard with its action and where it comes from, and then a line for each check.
func (p *Printer) InForce(e *Explainer, checks []string) {
	policy := e.Policy
	p.Linef("%s", p.Paint(Heading, "pirules"))
	p.list("Guards", policy.Describe(e.Memory, e.Now))
	if len(checks) > 0 {
		p.list("Checks", checks)
	}
	p.notes(slices.Concat(policy.Changes, policy.Gone))
	p.notes(diag.BriefLines(e.errorsIn(policy.Faults()), maxFaults))
	p.Linef("  /guards off <name> [1h] switches one off for this session, and /guards on <name> ends that.")
}
