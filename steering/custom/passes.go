package custom

import (
	"maps"
	"slices"
	"sync"

	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/internal/tree"
)

// Passes is what a session remembers for "after". A pass belongs to the files on which it ran.
type Passes struct {
	RanOn map[string]tree.ID `json:"ranOn,omitempty"` // those files, by pattern
	// Passed holds the patterns whose files could not be looked at. They are met until a call that may change any.
	Passed []string `json:"passed,omitempty"`

	// These are about the reply whose calls are running, side by side.
	BeganOn tree.ID  `json:"beganOn,omitempty"` // the files before a command that "after" waits for
	Editing []string `json:"editing,omitempty"` // the files that its calls may not have changed yet
}

// HasPasses reports whether any command has passed, on whichever files.
func (p *Passes) HasPasses() bool { return len(p.RanOn) > 0 || len(p.Passed) > 0 }

func (p *Passes) note(patterns []string, files tree.ID) {
	for _, after := range patterns {
		switch {
		case files != "":
			p.RanOn[after] = files
		case !slices.Contains(p.Passed, after):
			p.Passed = append(p.Passed, after)
		}
	}
}

// Order keeps the passes that some guards wait for.
type Order struct {
	awaited
	treeID func() tree.ID // it looks at the files, which is too slow for an ordinary call
}

// NewOrder returns the order that the guards require.
func NewOrder(guards []*Guard, p *project.Project, treeID func() tree.ID) *Order {
	order := &Order{awaited{project: p, budget: &Budget{}}, treeID}
	for _, g := range guards {
		if len(g.After) > 0 && g.compile(order.budget) == nil {
			order.patterns = append(order.patterns, g.After...)
		}
	}
	return order
}

// Standing returns the patterns that are met now.
func (o *Order) Standing(passes *Passes) []string {
	if len(git.NotIgnored(o.project.Root, slices.Clone(passes.Editing))) > 0 {
		return nil
	}
	now := o.treeID()
	isStale := func(after string) bool { return passes.RanOn[after] != now }
	return append(slices.DeleteFunc(slices.Sorted(maps.Keys(passes.RanOn)), isStale), passes.Passed...)
}

// IsEmpty reports that no guard waits for any command.
func (o *Order) IsEmpty() bool { return len(o.patterns) == 0 }

// Begin notes a call that is about to run.
func (o *Order) Begin(passes *Passes, call *toolcall.Call) {
	if passes.HasPasses() {
		passes.Editing = slices.AppendSeq(passes.Editing, maps.Keys(o.editedFiles(call)))
	}
	if len(o.provedBy(call, noStep)) > 0 {
		passes.BeganOn = o.treeID()
	}
}

// End notes the calls of one reply once they have all run, and those of them that have succeeded.
func (o *Order) End(passes *Passes, calls, succeeded []*toolcall.Call) {
	if passes.RanOn == nil {
		passes.RanOn = map[string]tree.ID{}
	}
	changers := sync.OnceValue(func() []*toolcall.Call {
		changesNothing := func(call *toolcall.Call) bool { return o.changesIn(call).last() == noStep }
		return slices.DeleteFunc(slices.Clone(calls), changesNothing)
	})
	// A command has run on the files as the reply found them...
	for _, call := range succeeded {
		passes.note(o.provedBy(call, noStep), passes.BeganOn)
	}
	if len(passes.Passed) > 0 && len(changers()) > 0 {
		passes.Passed = nil
	}
	// ...or as the reply has left them, if nothing after it or beside it may have changed any.
	for _, call := range succeeded {
		isBeside := func(other *toolcall.Call) bool { return other != call }
		if len(o.provedBy(call, noStep)) > 0 && !slices.ContainsFunc(changers(), isBeside) {
			passes.note(o.provedBy(call, o.changesIn(call).last()), o.treeID())
		}
	}
	passes.BeganOn, passes.Editing = "", nil
}
