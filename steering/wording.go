package steering

import (
	"fmt"
	"strings"

	"pirules/internal/diag"
	"pirules/steering/guard"
)

// This file words what the model and the user are told about findings.

const (
	// maxFindings is how many guards are named for one call: in a refusal, in warnings and in the audit log.
	maxFindings = 10
	// maxReason is how much one guard may say about a call.
	maxReason = 4000
	// namesInNotice keeps a notice short, however many guards it is about.
	namesInNotice = 30
)

// The last lines of a refusal that follows a question.
const (
	Declined    = "The user was asked, and declined. Do not try another way to the same end."
	Dismissed   = "The user closed the question without an answer. Do not try another way; ask them what they want."
	NobodyToAsk = "This needs the user's approval, and nobody is here to ask. Tell the user what you need, and why."
)

// FirstFew returns as many findings as are named for one call.
func (f Findings) FirstFew() Findings { return f[:min(len(f), maxFindings)] }

// Refusal tells the model why its call is blocked, and what it can do.
func (f Findings) Refusal(closing string) string {
	return f.list(closing, func(finding Finding) string {
		line := fmt.Sprintf("Blocked by %s: %s", finding.Name, diag.Clip(finding.Reason, maxReason))
		return strings.TrimSpace(line + "\n" + finding.Hint)
	})
}

// Question asks the user about a call. It leaves out the advice that is meant for the model.
func (f Findings) Question() string {
	return f.list("Allow this call?", func(finding Finding) string {
		return fmt.Sprintf("Guard %s: %s", finding.Name, diag.Clip(finding.concern, maxReason))
	})
}

func (f Findings) list(closing string, describe func(Finding) string) string {
	var lines []string
	for _, finding := range f.FirstFew() {
		lines = append(lines, describe(finding))
	}
	if len(f) > maxFindings {
		lines = append(lines, fmt.Sprintf("This call also meets %s.", diag.Count(len(f)-maxFindings, "more guard")))
	}
	return strings.TrimSpace(strings.Join(append(lines, closing), "\n"))
}

// concernIn returns the part of an objection that says what is wrong.
func (g *Guard) concernIn(answer *guard.Answer) string {
	switch {
	case answer.Fault != nil:
		return answer.Advice
	case g.custom != nil:
		return g.custom.Explanation()
	}
	// A built-in guard names the harm in its first sentence, and the way on after it.
	return strings.TrimSpace(strings.SplitAfterN(answer.Advice, ". ", 2)[0])
}

// Warning tells the model of a guard that has let the call run.
// It waits in the state file, so it names the program and never quotes the command.
func (f *Finding) Warning() string {
	return fmt.Sprintf("Warning from the guard %s, which let the call run: `%s`: %s",
		f.Name, f.Subject, diag.Clip(f.Answer.Advice, maxReason))
}

// OverrideNotice tells the user that the model has lifted the guard.
func (f *Finding) OverrideNotice() string {
	return diag.OneLine(fmt.Sprintf("The model has overridden %s for `%s`: %s", f.Name, f.Subject, f.Override))
}
