package goal

import (
	"fmt"
	"strings"

	"pirules/internal/diag"
)

// This file words the goal for the person.

func (s Status) label() string {
	if s == BudgetLimited {
		return "budget limited"
	}
	return string(s)
}

// Footer returns the status and spend on one short line, or "" with no goal.
func (m *Machine) Footer() string {
	if m.Goal == nil {
		return ""
	}
	return "Goal · " + m.Goal.Status.label() + " · " + m.Goal.spend(" · ")
}

// Report returns the status, the reason for it, the objective and the spend.
func (m *Machine) Report() string {
	if m.Goal == nil {
		return "There is no goal. Start one with /goal <objective>."
	}
	return m.Goal.headline() + "\n" + m.Goal.details()
}

// headline gives the status, and for a goal that has stopped the reason and the command that continues.
func (g *Goal) headline() string {
	text := "Goal " + g.Status.label()
	if g.Reason != "" {
		text += ": " + diag.OneLine(g.Reason)
	}
	switch reached := g.reached(); {
	case g.Status == Active || g.Status == Complete:
		return text + "."
	case reached != nil:
		return fmt.Sprintf("%s. To go on, raise the limit with /goal %s <N|off>, then /goal resume.", text, reached.name)
	}
	return text + ". Continue with /goal resume."
}

func (g *Goal) details() string {
	lines := []string{"Objective: " + diag.Clip(diag.OneLine(g.Objective), 300), "Spent: " + g.spend(", ")}
	if g.AllowOpenTasks {
		lines = append(lines, "Open tasks do not hold up completion.")
	}
	return strings.Join(append(lines, g.checkLines()...), "\n")
}

func (g *Goal) checkLines() (lines []string) {
	for _, check := range g.Checks {
		lines = append(lines, "Check: "+diag.OneLine(check))
	}
	return lines
}

func (g *Goal) spend(separator string) string {
	var parts []string
	for _, m := range g.meters() {
		if m.name != "cost" || *m.used > 0 || *m.budget > 0 {
			parts = append(parts, m.spend())
		}
	}
	return strings.Join(parts, separator)
}

func (g *Goal) limits() string {
	var parts []string
	for _, m := range g.meters() {
		if *m.budget > 0 {
			parts = append(parts, m.limit())
		}
	}
	if parts == nil {
		return "Limits: none."
	}
	return "Limits: " + strings.Join(parts, ", ") + "."
}
