// Package steering decides whether a tool call may run, by built-in guards and the user's own.
//
// Load reads the config files and stacks them into a Policy, whose Judge method puts a call to every guard.
package steering

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/steering/builtin"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// Guard is a guard in force: a built-in one, or one from a config file.
type Guard struct {
	guard.Guard
	// Entry is the entry of Claude Code's settings that the guard is made from, or "".
	Entry  string        `json:"entry,omitempty"`
	custom *custom.Guard // nil for a built-in guard

	// These count while the config files are stacked.
	isOff    bool
	usersOwn bool // the global file defines, enables or sets the action of it, so no project can lift it
}

func newCustomGuard(defined *custom.Guard, file *File) Guard {
	return Guard{custom: defined, Entry: defined.Entry, usersOwn: file.Global, Guard: guard.Guard{
		Name:       cmp.Or(defined.Name, ConfigGuard),
		Action:     cmp.Or(defined.Action, guard.Block),
		NoOverride: defined.NoOverride,
	}}
}

func (g *Guard) check(c *guard.Context, budget *custom.Budget) *guard.Answer {
	if g.custom == nil {
		return g.Check(c)
	}
	return g.custom.Check(c, budget)
}

// Defined returns where a custom guard is written, or nil for a built-in one.
func (g *Guard) Defined() *diag.Position {
	if g.custom == nil {
		return nil
	}
	return new(g.custom.At())
}

// Origin says where a guard comes from.
func (g *Guard) Origin(display func(path string) string) string {
	if at := g.Defined(); at != nil {
		return fmt.Sprintf("%s:%d", display(at.File), at.Line)
	}
	return "built in"
}

// judgesLike reports whether two guards have one name, and fire on the same calls.
func (g *Guard) judgesLike(other *Guard) bool {
	if g.custom == nil || other.custom == nil {
		return g.Name == other.Name && g.custom == other.custom
	}
	return g.Name == other.Name && g.custom.JudgesLike(other.custom)
}

// isSofterThan reports whether a guard lets a call through more easily than another does.
func (g *Guard) isSofterThan(other *Guard) bool {
	losesLock := other.NoOverride && !g.NoOverride && g.Action != guard.Ask
	return g.Action.SofterThan(other.Action) || losesLock
}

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
