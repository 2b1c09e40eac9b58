package hook

import (
	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering"
)

// audit is an outcome that logs what became of some guards' findings.
func audit(facts *Facts, decision string, findings steering.Findings) Outcome {
	var lines writeAudit
	for _, finding := range findings {
		lines = append(lines, state.Record{
			Time:     facts.Now.UTC(),
			Session:  diag.Clip(facts.SessionID, 100),
			Rule:     diag.Clip(finding.Name, 100),
			Decision: decision,
			Subject:  finding.Subject,
			Reason:   finding.Override,
		})
	}
	if len(lines) == 0 {
		return Outcome{}
	}
	return do(lines)
}

// writeAudit is the effect that appends lines to the audit log.
type writeAudit []state.Record

func (lines writeAudit) carryOut(w *worker) Event {
	if err := w.store.Audit(lines); err != nil {
		return auditFailed{w.facts, err}
	}
	return nil
}

type auditFailed struct {
	*Facts
	err error
}

func (e auditFailed) decide(*Config, *State) Outcome {
	return warnOnce("The audit log cannot be written: %v.", e.err)
}
