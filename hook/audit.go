package hook

import (
	"pirules/internal/diag"
	"pirules/state"
)

func auditLine(facts *Facts, decision state.Decision, name, subject, reason string) state.Record {
	return state.Record{
		Time:     facts.Now.UTC(),
		Session:  loggedSession(facts.SessionID),
		Guard:    diag.Clip(name, 100),
		Decision: decision,
		Subject:  subject,
		Reason:   reason,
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
