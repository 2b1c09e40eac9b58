package hook

import (
	"cmp"
	"fmt"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/project"
)

// Outcome is a verdict, and what must be done before the host gets it. The zero value is nothing.
// Each part of a decision returns an outcome of its own, and Add joins them.
type Outcome struct {
	Verdict
	Effects []Effect
	// Grounds is why a tool call got its verdict, for explain to show.
	Grounds *Grounds
}

// Add joins another outcome to this one. The stronger decision stands, with its reason.
func (o *Outcome) Add(other Outcome) {
	if slices.Index(Decisions(), other.Decision) > slices.Index(Decisions(), o.Decision) {
		o.Ruling = other.Ruling
	}
	o.Message = joinMessages(o.Message, other.Message)
	o.Notices = append(o.Notices, other.Notices...)
	o.Footers = append(o.Footers, other.Footers...)
	o.Entries = append(o.Entries, other.Entries...)
	o.Effects = append(o.Effects, other.Effects...)
	o.Bell = o.Bell || other.Bell
	o.ChecksDue = cmp.Or(other.ChecksDue, o.ChecksDue)
	o.ShellSeconds = cmp.Or(other.ShellSeconds, o.ShellSeconds)
	o.Goal = cmp.Or(other.Goal, o.Goal)
	o.Result = cmp.Or(other.Result, o.Result)
	o.Review = cmp.Or(other.Review, o.Review)
	o.Setup = cmp.Or(other.Setup, o.Setup)
	o.Grounds = cmp.Or(other.Grounds, o.Grounds)
	// A failure is not undone by another part's success.
	if o.ExitCode == nil || *o.ExitCode == 0 {
		o.ExitCode = cmp.Or(other.ExitCode, o.ExitCode)
	}
}

// joinMessages makes one message of two, since a verdict carries only one.
func joinMessages(first, second *Message) *Message {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	return &Message{
		Content: first.Content + "\n\n" + second.Content,
		Details: Details{
			Summary: first.Details.Summary + "\n" + second.Details.Summary,
			IDs:     slices.Concat(first.Details.IDs, second.Details.IDs),
		},
	}
}

// decided is an outcome that is only a decision.
func decided(decision Decision, reason string) Outcome {
	return Outcome{Verdict: Verdict{Ruling: Ruling{Decision: decision, Reason: reason}}}
}

// tell is an outcome that sends text to the model. The user sees the summary.
func tell(summary, content string, ids ...string) Outcome {
	out := decided(Inject, "")
	out.Message = &Message{Content: content, Details: Details{Summary: summary, IDs: ids}}
	return out
}

// notify is an outcome that shows text to the user.
func notify(level diag.Level, text string) Outcome {
	return Outcome{Verdict: Verdict{Notices: []Notice{{Level: level, Text: text}}}}
}

// warnOnce is an outcome that tells the user of a standing fault, once per session.
func warnOnce(format string, args ...any) Outcome {
	notice := Notice{Level: diag.Warning, Text: fmt.Sprintf(format, args...), Once: true}
	return Outcome{Verdict: Verdict{Notices: []Notice{notice}}}
}

// record is an outcome that appends an entry to the Pi session.
func record(customType string, data any) Outcome {
	return Outcome{Verdict: Verdict{Entries: []Entry{{CustomType: customType, Data: data}}}}
}

// exitWith is an outcome that sets the exit status of a host with no UI.
func exitWith(code int) Outcome { return Outcome{Verdict: Verdict{ExitCode: &code}} }

// do is an outcome that is only an effect.
func do(effect Effect) Outcome { return Outcome{Effects: []Effect{effect}} }

// maxFaultNotices keeps a flood of faults from filling the screen.
const maxFaultNotices = 30

// warnOfFaults is an outcome that tells the user what is wrong in their files.
func warnOfFaults(p *project.Project, faults []*diag.Diagnostic) Outcome {
	var out Outcome
	faults = diag.Sort(slices.Clone(faults))
	for i, fault := range faults {
		if i == maxFaultNotices {
			out.Add(warnOnce("There are %d more faults. Run `pirules lint --user` to see them all.", len(faults)-i))
			break
		}
		out.Add(warnOnce("%s", diag.OneLine(fault.Sentence(p.Display))))
	}
	return out
}
