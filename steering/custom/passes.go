package custom

import (
	"maps"
	"slices"
	"sync"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
	"pirules/steering/guard"
)

// Passes is what a session remembers for "after". A pass belongs to the files on which it ran.
type Passes struct {
	Passed []string `json:"passed,omitempty"` // the patterns that are met
	// PassedOn is "" if the files could not be looked at. The passes then last until a call that may change any.
	PassedOn tree.ID `json:"passedOn,omitempty"`

	// These are about the reply whose calls are running, side by side.
	BeganOn tree.ID  `json:"beganOn,omitempty"` // the files before a command that "after" waits for
	Editing []string `json:"editing,omitempty"` // the files that its calls may not have changed yet
}

// Order is the guards that have an "after", in their project.
type Order struct {
	Guards  []*Guard
	Project *project.Project
	// TreeID looks at the files, which is too slow for an ordinary call.
	TreeID func() tree.ID
}

// Ended is a tool call that has run.
type Ended struct {
	Call      *toolcall.Call
	Succeeded bool
}

// Standing returns the patterns that are met now.
func (o Order) Standing(passes *Passes) []string {
	isStale := passes.PassedOn != "" && passes.PassedOn != o.TreeID()
	if isStale || len(git.NotIgnored(o.Project.Root, slices.Clone(passes.Editing))) > 0 {
		return nil
	}
	return passes.Passed
}

// Begin notes a call that is about to run.
func (o Order) Begin(passes *Passes, call *toolcall.Call) {
	if len(passes.Passed) > 0 {
		passes.Editing = slices.AppendSeq(passes.Editing, maps.Keys(editedFiles(call, o.Project)))
	}
	isAwaited := func(t *trial) bool { return len(t.provedBy(call, noStep)) > 0 }
	if slices.ContainsFunc(o.trials(), isAwaited) {
		passes.BeganOn = o.TreeID()
	}
}

// End notes the calls of one reply, once they have all run.
func (o Order) End(passes *Passes, calls []Ended) {
	now := sync.OnceValue(o.TreeID)
	isUnchanged := func() bool { return passes.BeganOn != "" && passes.BeganOn == now() }
	earlier, earlierOn := passes.Passed, passes.PassedOn
	if earlierOn == "" {
		earlier = o.Standing(passes)
	}
	var proved []string
	for _, t := range o.trials() {
		proved = append(proved, t.provedInReply(calls, isUnchanged)...)
		mayChange := func(ended Ended) bool { return t.changesIn(ended.Call).last() != noStep }
		if earlierOn == "" && earlier != nil && slices.ContainsFunc(calls, mayChange) {
			earlier = nil
		}
	}
	*passes = Passes{Passed: earlier, PassedOn: earlierOn}
	if len(proved) == 0 {
		return
	}
	if earlierOn == "" || earlierOn == now() {
		proved = append(proved, earlier...)
	}
	slices.Sort(proved)
	*passes = Passes{Passed: slices.Compact(proved), PassedOn: now()}
}

func (o Order) trials() []*trial {
	var trials []*trial
	budget := &Budget{}
	for _, g := range o.Guards {
		if g.compile(budget) == nil {
			trials = append(trials, &trial{Guard: g, context: &guard.Context{Project: o.Project}, budget: budget})
		}
	}
	return trials
}

// provedInReply returns the patterns that have succeeded on the files as the calls have left them.
// If those have changed, that must have been before the command, in its own call, or by the command itself.
func (t *trial) provedInReply(calls []Ended, isUnchanged func() bool) []string {
	var proved []string
	for _, ended := range calls {
		candidates := t.provedBy(ended.Call, noStep)
		changesBeside := func(other Ended) bool { return other != ended && t.changesIn(other.Call).last() != noStep }
		switch {
		case !ended.Succeeded || len(candidates) == 0:
		case isUnchanged():
			proved = append(proved, candidates...)
		case !slices.ContainsFunc(calls, changesBeside):
			proved = append(proved, t.provedBy(ended.Call, t.changesIn(ended.Call).last())...)
		}
	}
	return proved
}

// provedBy returns the patterns that a call's success proves, from one of its steps on.
func (t *trial) provedBy(call *toolcall.Call, from int) []string {
	var proved []string
	for _, after := range t.matcher.after {
		proves := func(command *shell.Command) bool { return command.Step >= from && t.satisfies(command, after) }
		if slices.ContainsFunc(call.Succeeded(), proves) {
			proved = append(proved, after.written)
		}
	}
	return proved
}
