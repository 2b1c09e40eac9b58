package hook

import (
	"pirules/internal/diag"
	"pirules/state"
	"pirules/steering"
)

// audit is an outcome that logs what became of some guards' findings.
func audit(facts *Facts, decision state.Decision, findings steering.Findings) Outcome {
	var lines writeAudit
	for _, finding := range firstFew(findings) {
		lines = append(lines, auditLine(facts, decision, finding))
	}
	return lines.outcome()
}

func auditLine(facts *Facts, decision state.Decision, finding steering.Finding) state.Record {
	line := newRecord(facts, finding.Name, decision)
	line.Subject = finding.Subject
	line.Reason = finding.Override
	return line
}

// auditSwitch is an outcome that logs that guards or checks were switched off or on.
func auditSwitch(facts *Facts, decision state.Decision, reason string, names ...string) Outcome {
	var lines writeAudit
	for _, name := range names {
		line := newRecord(facts, name, decision)
		line.Subject = "/guards"
		line.Reason = reason
		lines = append(lines, line)
	}
	return lines.outcome()
}

func newRecord(facts *Facts, name string, decision state.Decision) state.Record {
	return state.Record{
		Time:     facts.Now.UTC(),
		Session:  loggedSession(facts.SessionID),
		Guard:    diag.Clip(name, 100),
		Decision: decision,
	}
}

// loggedSession returns a session's id as the audit log has it.
func loggedSession(id string) string { return diag.Clip(id, 100) }

// writeAudit is the effect that appends lines to the audit log.
type writeAudit []state.Record

// outcome writes all the lines at once, so that a call waits for the log's lock only once.
func (lines writeAudit) outcome() Outcome {
	if len(lines) == 0 {
		return Outcome{}
	}
	return do(lines)
}

func (lines writeAudit) carryOut(w *worker) Event {
	for i := range lines {
		lines[i].Project = w.config.Project.Root
	}
	err := w.store.Audit(lines)
	if err != nil {
		return w.afterwards(warnOnce("The audit log cannot be written: %v.", err))
	}
	return nil
}
