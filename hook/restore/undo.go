package restore

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/hook/report"
	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/tree"
	"pirules/state/checkpoint"
)

// filesInPi is how many files a dialog lists. It cannot scroll.
const filesInPi = 12

// Why an undo is refused.
const (
	ErrRunning = Mistake("the agent is running; stop it first")
	ErrStale   = Mistake("files have changed while the question was open, so nothing was put back; try again")
)

// Plan is a rewind that has yet to be carried out.
type Plan struct {
	checkpoint.Rewind
	name  string // of the command
	Point string // where it goes, in words that follow "the state"
}

// Span is the part of a session that undo or diff is about. The zero value is the user's last message.
type Span struct {
	Since, Until time.Time
	Point        string // Since, in the words of Plan.Point
	IsRunning    bool
}

// Plan works out an undo of some paths, or of all. The command's name can also ask for a redo.
func (c Command) Plan(name string, span Span, typed []string) (Plan, error) {
	if !c.IsAgent && (span.IsRunning || c.IsAtWork()) {
		return Plan{}, ErrRunning
	}
	if err := c.refresh(c.Checkouts(span.Since)...); err != nil {
		return Plan{}, err
	}
	past, wanted := c.Past(), c.spellings(typed...)
	switch {
	case name == checkpoint.Redo:
		return Plan{past.Redo(), name, "before the last undo"}, nil
	case !span.Since.IsZero():
		return Plan{past.To(span.Since, checkpoint.Scope{Paths: wanted, Until: span.Until}), name, span.Point}, nil
	}
	rewind := past.Undo(wanted)
	point := "before your message of " + rewind.To.Local().Format(time.DateTime)
	if rewind.Message != "" {
		point = "before your message “" + rewind.Message + "”"
	}
	return Plan{rewind, name, point}, nil
}

// Digest tells whether two plans do the same.
func (p Plan) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, p.Changes)))
}

// PrintPlan shows what a plan would do.
func (c Command) PrintPlan(out *report.Printer, plan Plan) {
	switch {
	case len(plan.Changes)+len(plan.Left) == 0:
		out.Linef("There is nothing to %s.", plan.name)
		return
	case len(plan.Changes) == 0:
		out.Linef("No file can be put back to the state %s.", plan.Point)
	default:
		out.Linef("This %s puts %s back to the state %s:", plan.name, diag.Count(len(plan.Changes), "file"), plan.Point)
	}
	var lines []string
	for _, file := range c.compare(plan.Changes) {
		lines = append(lines, fmt.Sprintf("%s (%s)", c.Project.Display(file.Path), file.StatWith("comes back", "goes")))
	}
	c.printLines(out, lines)
	c.printKept(out, plan)
}

// printKept names what a plan does not take back.
func (c Command) printKept(out *report.Printer, plan Plan) {
	var lines []string
	for _, left := range plan.Left {
		line := fmt.Sprintf("%s: %s.", c.Project.Display(left.Path), left.Why)
		if left.Copy != "" {
			line += fmt.Sprintf(" For its older version: %srestore %s %s", c.Prefix, left.Copy, c.asArgument(left.Path))
		}
		lines = append(lines, line)
	}
	if len(lines) > 0 {
		out.Linef("%s", out.Paint(report.Doubt, "Left alone:"))
		c.printLines(out, lines)
	}
	heads := c.HeadsAt(plan.To)
	for _, repo := range slices.Sorted(maps.Keys(heads)) {
		before := "Before them there was none."
		if heads[repo] != "" {
			before = fmt.Sprintf("Before them, HEAD was at %.12s.", heads[repo])
		}
		out.Linef("The commits made since then in %s stay: only files change. %s", filepath.Base(string(repo)), before)
	}
}

// asArgument spells a path so that it can be pasted into the command, in the working folder.
func (c Command) asArgument(path string) string {
	if rel, isBelow := paths.Within(c.Project.RealDir, path); isBelow && !strings.HasPrefix(rel, "-") {
		path = rel
	}
	return shell.Quote(path)
}

func (c Command) printLines(out *report.Printer, lines []string) {
	most := len(lines)
	if c.isInPi() {
		most = filesInPi
	}
	for _, line := range diag.BriefLines(lines, most) {
		out.Linef("  %s", line)
	}
}

// CarryOut carries out a plan, and says what it has done. One with no changes is logged too, so that the next undo
// goes further back.
func (c Command) CarryOut(out *report.Printer, plan Plan) error {
	if len(plan.Changes)+len(plan.Left) == 0 {
		return nil
	}
	request := checkpoint.Request{Targets: map[string]tree.Version{}, BackTo: plan.To}
	request.Copy.Folders = plan.Folders
	for _, change := range plan.Changes {
		request.Targets[change.Path] = change.After
	}
	_, err := c.putBack(out, plan.name, request)
	if c.isInPi() && len(plan.Changes) > 0 {
		c.printKept(out, plan) // the dialog is gone
	}
	return err
}
