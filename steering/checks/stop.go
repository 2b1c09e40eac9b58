package checks

import (
	"fmt"
	"slices"
	"time"

	"pirules/internal/diag"
)

// This file holds the end of a run: sending the model back, and telling the user the outcome.

// BeforeSettle sends the model back to work while a check fails. With a Round, it must be repeated after that.
func (m *Machine) BeforeSettle(in Scene) Step {
	if in.Goal.Stopped {
		return Step{}
	}
	step := m.seek(in)
	deciding := m.deciding(AtStop, in)
	switch {
	case step.Ask != nil:
		return step
	case m.Phase != Checked && len(deciding) > 0:
		step.Round = m.order(AtStop, in)
		return step
	}

	failures := m.Failures(deciding)
	fixable := slices.DeleteFunc(slices.Clone(failures), func(f *Record) bool { return f.CannotStart || !f.isNew() })
	// Tries that cannot be counted would never end.
	hasTries := m.Retries < maxTries && !in.Unsaved && !m.onlyRead(in)
	switch {
	case in.Goal.Reporting && failures != nil:
		step.TakeBack = fmt.Sprintf("files changed after the checks had passed, and then the check %s %s",
			failures[0].Label(), failures[0].Cause)
		step.tellFailures(failures, "", "The goal is not complete after all: files have changed since its checks passed, "+
			"and they no longer do. "+fixTheCause+" Then call update_goal again.")
	case len(fixable) > 0 && hasTries:
		m.Retries++
		try := fmt.Sprintf("try %d of %d", m.Retries, maxTries)
		step.tellFailures(fixable, " ("+try+")", "The project's checks must pass before you stop, "+
			"and will run again when you do. This is "+try+". "+fixTheCause)
	case len(fixable) == 0:
		m.Retries = 0
	}
	if step.Messages != nil {
		step.Continue = true
		m.resume(&step)
		return step
	}

	m.Phase = Concluded
	step.tellUser(failures...)
	step.Bell = step.Bell && !in.Goal.Active // the goal goes on, so the user is not needed yet
	if in.Unsaved {
		m.sumUp(&step, in) // Settle will not know
	}
	return step
}

// Ending is how a run has ended.
type Ending struct {
	Aborted bool
	// Compacting says that it was aborted only to make way for a compaction.
	Compacting bool
}

// Settle gives the user the outcome, and carries the changes of a run that was cut short over to the next.
func (m *Machine) Settle(end Ending, in Scene) (step Step) {
	if in.Unsaved {
		return step
	}
	isFinished := m.Phase == Concluded
	deciding := m.deciding(AtStop, in)
	failures := m.Failures(deciding)
	isOver := !end.Compacting && !in.Goal.Timed
	// After Esc the user knows, but a goal's report is read later.
	isNews := isOver && m.Activity == Editing && (in.Goal.isInvolved() || !end.Aborted)
	switch {
	case isFinished || m.Phase == Idle || len(deciding) == 0:
	case in.Goal.Reporting:
		if failures != nil || in.TreeNow() != m.Tree {
			step.TakeBack = "files changed after the checks had passed, and the run ended before they had passed again"
		}
	case isNews && in.TreeNow() != m.Tree:
		step.leftUnchecked("The run ended before the checks had run on its last changes.")
	}
	if isOver {
		m.sumUp(&step, in)
	}
	goesOnLater := end.Compacting || in.Goal.Live
	if !goesOnLater && !end.Aborted {
		step.tellUser(m.Failures(m.inForce(in))...)
	}
	if !goesOnLater {
		m.Files = nil
	}

	m.carryIfCutShort()
	if isFinished && m.Answered {
		m.CarriedSince = time.Time{}
		m.Owed = nil
	}
	m.Phase = Idle
	m.PromptedAt = in.PromptedAt
	return step
}

// sumUp says what was not checked, and whether the run has failed.
func (m *Machine) sumUp(step *Step, in Scene) {
	inForce := m.inForce(in)
	lost := m.lost(in)
	isBlind := m.Blind != "" && len(inForce) > 0
	isFailing := isBlind || m.Failures(inForce) != nil
	step.Fails = len(lost) > 0 || (isFailing && !in.Goal.Live)

	for _, file := range lost {
		step.leftUnchecked("The checks in %s were changed or removed during this run, so its work is not checked. "+
			"Look at the file, then run `pirules trust` and `pirules check`.", in.Display(file))
	}
	if m.Activity != Reading || in.Goal.isInvolved() {
		m.tellNotInForce(step, in, lost)
		m.tellNotReached(step)
	}
}

func (s *Step) leftUnchecked(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(s.Unchecked, sentence) {
		s.Unchecked = append(s.Unchecked, sentence)
	}
}

// lost names the config files whose checks were in force in this run, and have since been changed or removed.
func (m *Machine) lost(in Scene) []string {
	return slices.DeleteFunc(slices.Clone(m.Files), func(file string) bool {
		return slices.ContainsFunc(in.Sets, func(set Set) bool { return set.File == file && !m.isSkipped(set) })
	})
}

// tellNotInForce says which checks could not run at all, apart from those of the lost files.
func (m *Machine) tellNotInForce(step *Step, in Scene, lost []string) {
	for _, set := range in.Sets {
		if m.isSkipped(set) && !slices.Contains(lost, set.File) {
			step.leftUnchecked("%s. Run `pirules trust`, then `pirules check`.", set.Standing(in.Display))
		}
	}
	for _, check := range in.All() {
		if check.Skipped == switchedOff {
			step.leftUnchecked("The check %s is switched off.", check.Name)
		}
	}
	for _, fault := range in.Faults {
		if fault.Severity == diag.Error && !isOfRecord(fault) {
			step.leftUnchecked("A check has an error in its entry in %s. Run `pirules lint`.", in.Display(fault.File))
		}
	}
}

// tellNotReached says what work the checks that did run have not seen.
func (m *Machine) tellNotReached(step *Step) {
	if m.Aside != nil {
		step.leftUnchecked("The branch that holds %s is not checked out.", diag.Brief(m.Aside, namedFiles))
	}
	if m.Blind != "" {
		step.leftUnchecked("%s", BlindSentence(m.Blind))
	}
	for _, record := range m.Records {
		if record.Restless != nil {
			step.leftUnchecked("Files went on changing while the checks ran (%s), so one has not seen them as they are. "+
				"If a check writes them, have git ignore them.", diag.Brief(record.Restless, namedFiles))
		}
	}
}

// Obstacles returns what keeps a goal from completing after a round.
func (m *Machine) Obstacles(round *Round, in Scene) (obstacles []Result) {
	// This stands for a failure that is no one check's.
	general := func(cause, output string) []Result {
		return []Result{{Run: "pirules check", Cause: cause, Output: output}}
	}
	lost := m.lost(in)
	switch {
	case len(lost) > 0:
		return general("was changed or removed", fmt.Sprintf("The checks in %s were changed or removed during the goal, "+
			"and the user has not agreed to that. Put them back as they were, or ask the user and wait for the answer.",
			in.Display(lost[0])))
	case round.Interrupted:
		return general("was interrupted", "")
	case round.Blind != "" && len(m.inForce(in)) > 0:
		return general("could not tell which files have changed", round.Blind)
	}
	for _, failure := range round.Failures(round.Checks) {
		obstacles = append(obstacles, failure.Result)
	}
	return obstacles
}
