package report

import (
	"cmp"
	"strings"

	"pirules/internal/diag"
	"pirules/steering/checks"
)

// Check is a check with its paths and its time-out as text.
type Check struct {
	checks.Check
	Paths   []string `json:"paths,omitempty"`
	Timeout string   `json:"timeout"`
}

// NewCheck describes a check.
func NewCheck(c checks.Check) Check { return Check{c, c.Paths.Texts(), diag.Duration(c.Timeout)} }

// Checks prints all that the user needs to know in order to trust some checks. No command is cut short.
func (p *Printer) Checks(sets []checks.Set) {
	for _, set := range sets {
		p.Linef("%s", p.Paint(Heading, set.Standing(p.display)+":"))
		for _, check := range set.Checks {
			p.check("  ", NewCheck(check))
		}
	}
}

// checksOfFile prints the checks that cover a file. Most projects have none, and then there is no heading.
func (p *Printer) checksOfFile(list []Check) {
	if len(list) > 0 {
		p.heading("Checks", len(list))
	}
	for _, check := range list {
		p.check("    ", check)
	}
}

func (p *Printer) check(indent string, c Check) {
	files := cmp.Or(strings.Join(c.Paths, ", "), "any file")
	when := "runs before the agent stops, if it has changed"
	if c.When == checks.AfterEdit {
		when = "runs after each turn that changes"
	}
	p.Linef("%s%s (%s) %s %s", indent, p.Paint(Good, c.Name), p.place(c.At), when, files)
	p.Linef("%s  %s", indent, c.Run)
	if c.Skipped != "" {
		p.Linef("%s  %s", indent, p.Paint(Doubt, "It is skipped, because it is "+c.Skipped+"."))
	}
}
