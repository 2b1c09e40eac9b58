package report

import (
	"fmt"
	"strings"

	"pirules/internal/diag"
	"pirules/steering/checks"
)

// Check describes a check.
type Check struct {
	Name    string        `json:"name"`
	Run     string        `json:"run"`
	Paths   []string      `json:"paths,omitempty"`
	When    checks.Moment `json:"when"`
	Timeout string        `json:"timeout"`
	Folder  string        `json:"folder"`
	Defined diag.Position `json:"defined"`
	// Skipped is why the check does not run, or "".
	Skipped string `json:"skipped,omitempty"`
}

// NewCheck describes a check.
func NewCheck(c checks.Check, skipped string) Check {
	return Check{
		Name:    c.Name,
		Run:     c.Run,
		Paths:   c.Paths.Texts(),
		When:    c.When,
		Timeout: diag.Duration(c.Timeout),
		Folder:  c.Dir,
		Defined: c.At,
		Skipped: skipped,
	}
}

// Checks prints all that the user needs to know in order to trust some checks. No command is cut short.
func (p *Printer) Checks(list []checks.Check) {
	for _, check := range list {
		p.check("  ", NewCheck(check, ""))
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
	files := "any file"
	if len(c.Paths) > 0 {
		files = strings.Join(c.Paths, ", ")
	}
	when := fmt.Sprintf("runs before the agent stops, if it has changed %s", files)
	if c.When == checks.AfterEdit {
		when = fmt.Sprintf("runs after each turn that changes %s", files)
	}
	p.Linef("%s%s (%s) %s", indent, p.Paint(Good, c.Name), p.place(c.Defined), when)
	p.Linef("%s  %s", indent, c.Run)
	if c.Skipped != "" {
		p.Linef("%s  %s", indent, p.Paint(Doubt, "It is skipped, because it is "+c.Skipped+"."))
	}
}
