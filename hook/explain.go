package hook

import (
	"time"

	"pirules/hook/report"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering"
	"pirules/steering/guard"
)

// Inspect returns a project's config as a session would have it, with a user who can be asked.
func Inspect(p *project.Project) *Config { return NewConfig(p, &Facts{HasUI: true}) }

// Explainer returns what answers explain, /rules and doctor with the hook's own decisions. It never touches state.
func (c *Config) Explainer() *report.Explainer {
	return &report.Explainer{
		Project: c.Project,
		Policy:  c.Policy(),
		Memory:  c.guardMemory(),
		Now:     c.facts.Now,
		Rules:   c.Rules,
		DryRun:  c.dryRun,
		Checks:  func(explained *report.Path) { explainChecks(c, explained) },
	}
}

// dryRun decides a call in no session, and leaves its effects undone.
func (c *Config) dryRun(call *toolcall.Call) (verdict string, findings steering.Findings) {
	event := &ToolCall{Facts: Facts{HasUI: true, Bridge: c.facts.Bridge, Now: time.Now()}, Call: call}
	outcome := Decide(event, c, NewState(c.Project, &event.Facts))
	findings = outcome.Grounds.Findings
	switch {
	case outcome.Decision == Block || outcome.Decision == Ask:
		return string(outcome.Decision), findings
	case len(findings.Standing(guard.Warn)) > 0:
		return string(guard.Warn), findings
	}
	return string(Allow), findings
}
