package goal

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file words for the user how a goal stands: in Pi, and from its report.

// inWords turns a name such as budgetLimited into "budget limited".
func inWords(name string) string {
	return strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(name, " $0"))
}

func (s Status) label() string { return inWords(string(s)) }

// Footer returns the status and spend on one short line, or "" with no goal.
func (m *Machine) Footer() string {
	if m.Goal == nil {
		return ""
	}
	status := m.Goal.Status.label()
	if m.Goal.Status == Waiting && m.Alarm != nil {
		status += " until " + clock(m.Alarm.At)
	}
	if m.Goal.Status == Waiting {
		status += ": " + diag.Clip(diag.OneLine(m.Goal.Reason), 60)
	}
	return "Goal · " + status + " · " + m.Goal.spend(" · ")
}

// Status returns the status, the reason for it, the objective and the spend.
func (m *Machine) Status() string {
	if m.Goal == nil {
		return "There is no goal. Start one with /goal <objective>. `pirules goal` in a terminal shows earlier goals."
	}
	return m.headline() + "\n" + m.Goal.details()
}

// headline gives the status, and for a goal that has stopped the reason and how it goes on.
func (m *Machine) headline() string {
	g := m.Goal
	text := sentence("Goal "+g.Status.label(), g.Reason)
	reached := g.reached()
	switch {
	case g.has(Active, Complete):
		return text
	case g.Status == Waiting && m.Alarm == nil:
		return text + " It goes on with your next message, or with /goal resume."
	case g.Status == Waiting && m.Alarm.Why == afterJobs:
		return text + " A background process may wake it, so Pi stays while one runs, until " + clock(m.Alarm.At) + " at the latest."
	case g.Status == Waiting:
		return text + " It goes on at " + clock(m.Alarm.At) + ", or with your next message. To stop that, type /goal pause."
	case reached != nil:
		return fmt.Sprintf("%s To go on, raise the limit with /goal %s <N|off>, then /goal resume.", text, reached.name)
	}
	return text + " Continue with /goal resume."
}

// clock words a moment within the next day.
func clock(moment time.Time) string { return moment.Local().Format(time.TimeOnly) }

// sentence joins a fact and its reason, if it has one. The reason may be a sentence or a question itself.
func sentence(fact, reason string) string {
	if reason != "" {
		fact += ": " + diag.OneLine(reason)
	}
	unquoted := strings.TrimSuffix(fact, "”")
	if strings.ContainsAny(unquoted[len(unquoted)-1:], ".?!") {
		return fact
	}
	return fact + "."
}

// shortObjective returns the objective on one line of limited length.
func (g *Goal) shortObjective() string { return diag.Clip(diag.OneLine(g.Objective), 300) }

func (g *Goal) details() string {
	lines := []string{"Objective: " + g.shortObjective(), "Spent: " + g.spend(", ")}
	if g.AllowOpenTasks {
		lines = append(lines, "Open tasks do not hold up completion.")
	}
	return strings.Join(append(lines, g.checkLines()...), "\n")
}

func (g *Goal) checkLines() (lines []string) {
	for _, check := range g.Checks {
		lines = append(lines, "Check: "+diag.OneLine(check))
	}
	if g.Review != "" {
		lines = append(lines, "Reviewer: "+g.reviewer())
	}
	return lines
}

func (g *Goal) reviewer() string {
	if g.Review == SessionModel {
		return "the session's model"
	}
	return diag.OneLine(g.Review)
}

func (g *Goal) spend(separator string) string {
	var parts []string
	for _, m := range g.meters() {
		unpriced := m.name == costMeter && *m.used == 0 && *m.budget == 0
		if !unpriced {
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
	if g.CommandTime > 0 {
		parts = append(parts, showDuration(g.CommandTime)+" for each command")
	}
	if parts == nil {
		return "Limits: none."
	}
	return "Limits: " + strings.Join(parts, ", ") + "."
}

// Outcome returns the goal's status in a few words.
func (r *Report) Outcome() string {
	if r.Driver.Gone {
		return "left behind by its Pi"
	}
	return cmp.Or(string(r.Dropped), r.Goal.Status.label())
}

// Headline returns the outcome, and the reason for it.
func (r *Report) Headline() string {
	if r.Dropped != "" {
		return "Goal " + r.Outcome() + "."
	}
	return sentence("Goal "+r.Outcome(), r.Goal.Reason)
}

// State says how the goal stands: running, waiting, paused, ended or left behind.
func (r *Report) State() string {
	const shown = 80
	reason := diag.Clip(r.Goal.Reason, shown)
	waiting := r.Goal.Status == Waiting
	switch {
	case r.Driver.Gone && waiting:
		return "left behind by a Pi that has ended, while waiting: " + reason
	case r.Driver.Gone:
		return "left behind by a Pi that has died"
	case r.Dropped != "" || r.Goal.IsComplete():
		return "ended, " + r.Outcome()
	case waiting && !r.Until.IsZero():
		return "waiting until " + clock(r.Until) + ": " + reason
	case waiting:
		return "waiting for you: " + reason
	case r.Goal.Status != Active:
		return "paused: " + reason
	case r.Driver.Pid == 0:
		return "running, unless its Pi has been closed"
	}
	return "running"
}

// Overview returns the goal on one line.
func (r *Report) Overview() string {
	const shown = 40
	started := r.Goal.Started.Local().Format(stampLayout)
	return diag.OneLine(started + "  “" + diag.Clip(r.Goal.Objective, shown) + "”  " + r.State())
}
