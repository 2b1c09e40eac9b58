package hook

import (
	"fmt"
	"path/filepath"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/rules"
	"pirules/state"
	"pirules/steering"
)

// overrideEntry is the customType of the session entry that records an override.
const overrideEntry = "steering-override"

// toolCall runs the guards first, so that a blocked call activates no rule.
func (x *exchange) toolCall() error {
	if err := checkInput(x.ToolName, x.Input); err != nil {
		return err
	}
	call, policy := x.readCall(x.ToolName, x.Input), x.policy()
	x.report(policy.Diagnostics)
	if policy.Ordered() && x.SessionID != "" {
		call.Passed = state.Read[session](x.store, x.key()).Passed
	}
	findings := policy.Judge(call)

	var matches []rules.Match
	var warnings []string
	passes := x.enforce(findings)
	if passes {
		matches = x.matching(call)
	}
	for _, finding := range findings.Standing(steering.Warn) {
		warnings = append(warnings, fmt.Sprintf("Warning from the guard %s, which let the call run: %s", finding.Name, finding.Reason))
	}
	// Most calls have nothing to record, and never open the state file.
	records := passes && (len(matches) > 0 || len(warnings) > 0 || policy.Ordered() && call.Edits())
	if records || len(x.verdict.Notices) > 0 || x.catalog != nil && len(x.catalog.Diagnostics) > 0 {
		x.withSession(func(s *session) {
			if records && x.admit(s, matches, warnings) && call.Edits() {
				s.Passed = nil
			}
		})
	}
	if passes && x.verdict.Decision != Block {
		x.recordOverrides(findings)
	}
	return nil
}

// checkInput refuses an input that the guards would read as empty, and so pass.
func checkInput(tool string, input map[string]any) error {
	fields := map[string]string{"bash": "command", "read": "path", "edit": "path", "write": "path content"}[tool]
	for field := range strings.FieldsSeq(fields) {
		value, given := input[field]
		if _, isText := value.(string); given && !isText {
			return fmt.Errorf("the payload's \"input.%s\" must be a string", field)
		}
	}
	edits, given := input["edits"]
	if _, isList := edits.([]any); tool == "edit" && given && !isList {
		return fmt.Errorf("the payload's %q must be a list", "input.edits")
	}
	return nil
}

// readCall resolves the input's path as the running Pi does. Before 1.11.0, Pi drops a leading @ and
// makes spaces plain. When the version is not known, the other reading counts too, unless the file exists.
func (x *exchange) readCall(tool string, input map[string]any) *steering.Call {
	written, _ := input["path"].(string)
	forms := []string{written}
	switch older := project.PlainSpaces(strings.TrimPrefix(written, "@")); {
	case x.piOlderThan("1.11.0"):
		forms[0] = older
	case x.PiVersion == "" && older != written && !paths.Exists(x.project.Abs(written)):
		forms = append(forms, older)
	}
	call := steering.NewCall(x.project, tool, input, forms...)
	call.Bridge = x.Bridge
	return call
}

// matching returns the rules that a call's files bring in. A call with no files opens no rules.
func (x *exchange) matching(call *steering.Call) []rules.Match {
	if touches := touchesOf(call); len(touches) > 0 {
		return x.rules().Matching(touches)
	}
	return nil
}

// touchesOf returns the files that a call certainly reads or writes.
func touchesOf(call *steering.Call) (touches []rules.Touch) {
	seen := map[rules.Touch]bool{}
	for _, file := range call.Files {
		touch := rules.Touch{Tool: call.Tool, Path: filepath.FromSlash(file.Path.String())}
		_, known := file.Path.Literal()
		if file.Use == shell.Reads {
			touch.Tool = "read"
		} else if call.Tool == "bash" {
			touch.Tool = "write"
		}
		if seen[touch] || file.Use != shell.Reads && file.Use != shell.Writes || !known {
			continue
		}
		if seen[touch] = true; call.Tool != "bash" || !paths.IsDir(touch.Path) {
			touches = append(touches, touch)
		}
	}
	return touches
}

// enforce blocks or asks as the findings require, and reports whether the call gets past the guards.
func (x *exchange) enforce(findings steering.Findings) bool {
	blocks, asks := findings.Standing(steering.Block), findings.Standing(steering.Ask)
	switch {
	case len(blocks) > 0:
		x.refuse(Block, blocks, "Blocked by", "")
		x.audit("block", blocks)
	case len(asks) == 0:
		return true
	case x.Answer != nil && *x.Answer:
		x.audit("approved", asks)
		return true
	case x.Answer != nil:
		x.refuse(Block, asks, "Blocked by", "The user was asked, and declined. Do not try another way to the same end.")
		x.audit("declined", asks)
	case x.HasUI:
		x.refuse(Ask, asks, "Guard", "Allow this call?")
	default:
		x.refuse(Block, asks, "Blocked by", "This needs the user's approval, and nobody is here to ask. Tell the user what you need, and why.")
		x.audit("block", asks)
	}
	return false
}

func (x *exchange) refuse(decision Decision, findings steering.Findings, lead, closing string) {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", lead, finding.Name, finding.Reason))
		if finding.Hint != "" {
			lines = append(lines, finding.Hint)
		}
	}
	x.verdict.Decision, x.verdict.Rule = decision, findings[0].Name
	x.verdict.Reason = strings.TrimSpace(strings.Join(append(lines, closing), "\n"))
}

// admit queues what the model must be told, and reports whether the call may run before it has been.
func (x *exchange) admit(s *session, matches []rules.Match, warnings []string) bool {
	if s.unsaved != "" {
		if len(matches) > 0 {
			x.tellRules(x.rules().Immediate(&s.Rules, matches))
		}
		x.tellWarnings(warnings)
		return true
	}
	if len(matches) > 0 {
		if wait := x.rules().Await(&s.Rules, matches); wait != nil {
			x.verdict.Decision, x.verdict.Reason = Block, wait.Reason
			if wait.Notice != "" {
				x.warn("%s", wait.Notice)
			}
			return false
		}
	}
	s.Warnings = append(s.Warnings, warnings...)
	return true
}

func (x *exchange) tellWarnings(warnings []string) {
	for _, warning := range warnings {
		summary, _, _ := strings.Cut(warning, ",")
		x.tell(summary, warning)
	}
}

func (x *exchange) recordOverrides(findings steering.Findings) {
	var lifted steering.Findings
	for _, finding := range findings {
		if finding.Override != "" {
			lifted = append(lifted, finding)
			x.verdict.Entries = append(x.verdict.Entries, Entry{overrideEntry, map[string]any{
				"rule": finding.Name, "reason": finding.Override, "tool": x.ToolName, "subject": finding.Subject,
			}})
		}
	}
	x.audit("override", lifted)
}

func (x *exchange) audit(decision string, findings steering.Findings) {
	var records []state.Record
	for _, finding := range findings {
		records = append(records, state.Record{
			Time: x.host.Now().UTC(), Session: diag.Clip(x.SessionID, 100), Rule: diag.Clip(finding.Name, 100),
			Decision: decision, Subject: finding.Subject, Reason: finding.Override,
		})
	}
	if len(records) == 0 {
		return
	}
	if err := x.store.Audit(records); err != nil {
		x.warn("The audit log cannot be written: %v.", err)
	}
}
