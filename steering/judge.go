package steering

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/internal/shell"
	"pirules/steering/builtin"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// Judge puts a call to every guard but those that isOff names. A guard that cannot be evaluated blocks.
func (p *Policy) Judge(c *guard.Context, isOff func(name string) bool) Findings {
	call := c.Call
	if call.Unparsed != nil && call.Unparsed.Limit {
		refuser := guard.Guard{Name: builtin.UnparsedCommand, Action: guard.Block, NoOverride: true}
		advice := fmt.Sprintf("The command is refused: %v. Split it into smaller commands.", call.Unparsed)
		return Findings{newFinding(c, Guard{Guard: refuser}, guard.Object(advice))}
	}
	c.ConfigFiles = p.Paths()
	c.Enabled = p.enabled
	budget := &custom.Budget{}

	var findings Findings
	for _, file := range p.Files {
		if file.fault != nil {
			findings = append(findings, p.stopFor(c, Guard{Guard: guard.Guard{Name: ConfigGuard}}, file.fault)...)
		}
	}
	for _, g := range p.Guards {
		if isOff(g.Name) {
			continue
		}
		switch answer := g.check(c, budget); {
		case answer == nil:
		case answer.Fault != nil:
			findings = append(findings, p.stopFor(c, g, answer.Fault)...)
		default:
			findings = append(findings, newFinding(c, g, answer))
		}
	}
	applyOverrides(call, findings)
	asks := findings.Standing(guard.Ask)
	return findings.Where(func(finding *Finding) bool { return !finding.yieldsTo(asks) })
}

// yieldsTo reports an objection that stands back, since the user is asked about its commands, or about the whole call.
func (f *Finding) yieldsTo(asks Findings) bool {
	isUnasked := func(command *shell.Command) bool {
		return !slices.ContainsFunc(asks, func(ask Finding) bool { return cmp.Or(ask.Answer.Command, command) == command })
	}
	mayYield := len(f.Answer.YieldsOn) > 0 && f.Action == guard.Block && !f.NoOverride
	return mayYield && !slices.ContainsFunc(f.Answer.YieldsOn, isUnasked)
}
