package steering

import (
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/shell"
)

// ConfigGuard is the name under which a call is stopped when steering.json cannot be read.
const ConfigGuard = "steering-config"

// Finding is one guard's objection to a call.
type Finding struct {
	Guard
	Reason   string `json:"reason"`             // for the model, and for the person who is asked
	Override string `json:"override,omitempty"` // the reason given for lifting the guard
	Hint     string `json:"hint,omitempty"`     // how the guard could be lifted
	Subject  string `json:"-"`                  // the program or path, safe to log
}

// Findings are the objections to one call, in the order of the guards.
type Findings []Finding

// Standing returns the findings with the given action that no override lifts.
func (f Findings) Standing(action Action) (standing Findings) {
	for _, finding := range f {
		if finding.Action == action && finding.Override == "" {
			standing = append(standing, finding)
		}
	}
	return standing
}

// Judge runs every guard on a call. A guard that cannot be evaluated blocks.
func (p *Policy) Judge(c *Call) (findings Findings) {
	if c.unparsed != nil && c.unparsed.Limit {
		return Findings{{
			Guard:   Guard{Name: unparsedCommand, Action: Block, NoOverride: true},
			Reason:  fmt.Sprintf("The command is refused: %v. Split it into smaller commands.", c.unparsed),
			Subject: c.Tool,
		}}
	}
	if listed(defaultTools, c.Tool) {
		for _, fault := range p.broken {
			findings = append(findings, p.faultFinding(c, Guard{Name: ConfigGuard}, fault))
		}
	}
	var clock patternClock
	for i := range p.Guards {
		guard := &p.Guards[i]
		switch offence, fault := guard.check(p, c, &clock); {
		case fault != nil && (c.Tool != "read" || !c.isOn(fault.File)):
			findings = append(findings, p.faultFinding(c, *guard, fault))
		case offence != nil:
			findings = append(findings, newFinding(c, *guard, offence))
		}
	}
	c.applyOverrides(findings)
	return findings
}

func newFinding(c *Call, guard Guard, o *offence) Finding {
	finding := Finding{Guard: guard, Reason: o.advice, Subject: c.Tool}
	if o.command != nil || o.path != "" {
		finding.Reason, finding.Subject = fmt.Sprintf("`%s`: %s", o.quote(c), o.advice), o.subject(c)
	}
	return finding
}

// faultFinding stops a call that cannot be judged. Mending a config file stays possible, by asking.
func (p *Policy) faultFinding(c *Call, guard Guard, fault *diag.Diagnostic) Finding {
	guard.Action, guard.NoOverride = Block, true
	if slices.ContainsFunc(p.Files, c.isOn) {
		guard.Action = Ask
	}
	return Finding{Guard: guard, Subject: c.Tool, Reason: "the guard cannot be evaluated. " + fault.Sentence(c.project.Display)}
}

// isOn reports whether the call is a file tool's, on this very file.
func (c *Call) isOn(path string) bool {
	return c.Tool != "bash" && slices.ContainsFunc(c.Files, func(file shell.File) bool {
		return paths.Real(filepath.FromSlash(file.Path.String())) == paths.Real(path)
	})
}
