package steering

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/builtin"
	"pirules/steering/guard"
)

// ConfigGuard is the name under which a call is stopped when steering.json cannot be read.
const ConfigGuard = "steering-config"

// Finding is what one guard has to say about a call.
type Finding struct {
	Guard
	Answer   guard.Answer `json:"-"`
	Reason   string       `json:"reason"`             // for the model, and for the user who is asked
	Override string       `json:"override,omitempty"` // the reason given for lifting the guard
	Hint     string       `json:"hint,omitempty"`     // how the guard could be lifted
	Subject  string       `json:"-"`                  // the program or path, safe to log
}

// Findings are what the guards say about one call, in the order of the guards.
type Findings []Finding

func (f Findings) where(keep func(*Finding) bool) Findings {
	var kept Findings
	for i := range f {
		if keep(&f[i]) {
			kept = append(kept, f[i])
		}
	}
	return kept
}

// Objections returns the findings that object to the call, overridden or not.
func (f Findings) Objections() Findings {
	return f.where(func(finding *Finding) bool { return finding.Answer.Objects() })
}

// Standing returns the objections with the given action that no override lifts.
func (f Findings) Standing(action guard.Action) Findings {
	return f.Objections().where(func(finding *Finding) bool { return finding.Action == action && finding.Override == "" })
}

// Overridden returns the objections that the call gives a reason for.
func (f Findings) Overridden() Findings {
	return f.Objections().where(func(finding *Finding) bool { return finding.Override != "" })
}

// Judge runs every guard on a call. A guard that cannot be evaluated blocks.
func (p *Policy) Judge(c *guard.Context) Findings {
	call := c.Call
	if call.Unparsed != nil && call.Unparsed.Limit {
		refuser := guard.Guard{Name: builtin.UnparsedCommand, Action: guard.Block, NoOverride: true}
		advice := fmt.Sprintf("The command is refused: %v. Split it into smaller commands.", call.Unparsed)
		return Findings{newFinding(c, Guard{Guard: refuser}, guard.Object(advice))}
	}
	c.ConfigFiles = p.Paths()
	c.Enabled = p.enabled
	p.clock = patternClock{}

	var findings Findings
	if changesThings(call) {
		for _, fault := range p.broken {
			findings = append(findings, p.faultFinding(c, Guard{Guard: guard.Guard{Name: ConfigGuard}}, fault))
		}
	}
	for i := range p.Guards {
		answer := p.Guards[i].Check(c)
		switch {
		case answer == nil:
		case answer.Fault == nil:
			findings = append(findings, newFinding(c, p.Guards[i], answer))
		case call.Kind != toolcall.Read || !isOn(call, answer.Fault.File):
			findings = append(findings, p.faultFinding(c, p.Guards[i], answer.Fault))
		}
	}
	applyOverrides(call, findings)
	return findings
}

// changesThings reports the calls that a config fault stops, and that can carry an override.
func changesThings(call *toolcall.Call) bool {
	return call.Kind == toolcall.Shell || call.Kind == toolcall.Edit || call.Kind == toolcall.Write
}

func newFinding(c *guard.Context, g Guard, answer *guard.Answer) Finding {
	finding := Finding{Guard: g, Answer: *answer, Reason: answer.Advice, Subject: c.Call.Tool}
	switch {
	case answer.Command != nil && answer.Path != "":
		finding.Reason = fmt.Sprintf("`%s`: %s: %s", quoteCommand(answer), quotePath(c, answer), answer.Advice)
	case answer.Command != nil:
		finding.Reason = fmt.Sprintf("`%s`: %s", quoteCommand(answer), answer.Advice)
	case answer.Path != "":
		finding.Reason = fmt.Sprintf("`%s`: %s", quotePath(c, answer), answer.Advice)
	default:
		return finding
	}
	finding.Subject = subject(c, answer)
	return finding
}

// faultFinding stops a call that cannot be judged. Fixing a config file stays possible, by asking.
func (p *Policy) faultFinding(c *guard.Context, g Guard, fault *diag.Diagnostic) Finding {
	g.Action = guard.Block
	g.NoOverride = true
	if slices.ContainsFunc(p.Paths(), func(file string) bool { return isOn(c.Call, file) }) {
		g.Action = guard.Ask
	}
	advice := "the guard cannot be evaluated. " + fault.Sentence(c.Project.Display)
	return newFinding(c, g, &guard.Answer{Advice: advice, Fault: fault})
}

// isOn reports whether the call is a file tool's, on this very file.
func isOn(call *toolcall.Call, path string) bool {
	return call.Kind != toolcall.Shell && slices.ContainsFunc(call.Files, func(file shell.File) bool {
		return paths.Real(filepath.FromSlash(file.Path.String())) == paths.Real(path)
	})
}

func quoteCommand(answer *guard.Answer) string { return diag.Clip(answer.Command.Source, 300) }

func quotePath(c *guard.Context, answer *guard.Answer) string {
	return diag.Clip(c.Project.Display(answer.Path), 300)
}

// subject names the offence for the audit log. Arguments can hold secrets, so it is
// the path, or the program and, only for programs known to have them, the subcommand.
func subject(c *guard.Context, o *guard.Answer) string {
	if o.Command == nil {
		return quotePath(c, o)
	}
	name, verb := o.Command.Name(), ""
	const withSubcommands = "npm pnpm yarn bun deno cargo go docker podman kubectl helm terraform aws gcloud az gh " +
		"pip uv poetry dotnet systemctl pirules pi"
	if git := o.Command.Git(); git != nil {
		verb = git.Name
	} else if listed(withSubcommands, name) && len(o.Command.Args) > 1 {
		verb = o.Command.Args[1].String()
	}
	if len(verb) > 20 || strings.HasPrefix(verb, "-") || strings.Trim(verb, "abcdefghijklmnopqrstuvwxyz-") != "" {
		verb = ""
	}
	return strings.TrimSpace(diag.Clip(name, 60) + " " + verb)
}
