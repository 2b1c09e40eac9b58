package checks

import (
	"fmt"
	"slices"
	"time"

	"pirules/internal/diag"
)

// This file holds the end of a run: sending the model back, and telling the user the outcome.

// BeforeSettle sends the model back to work while a check fails. With an Order, it must be repeated after the round.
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
		step.Order = m.order(AtStop, in)
		return step
	}

	failures := m.Records.Failures(deciding)
	fixable := slices.DeleteFunc(slices.Clone(failures), func(f *Failure) bool { return f.CannotStart || !f.isNew() })
	// Tries that cannot be counted would never end.
	hasTries := m.Retries < maxTries && !in.Unsaved && !m.onlyRead(in)
	switch {
	case in.Goal.Reporting && failures != nil:
		step.takeBack(failures)
	case len(fixable) > 0 && hasTries:
		m.Retries++
		step.sendBack(fixable, m.Retries)
	case len(fixable) == 0:
		m.Retries = 0
	}
	if step.Continue {
		m.Phase = Working
		m.tellRewrites(&step)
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
func (m *Machine) Settle(end Ending, in Scene) Step {
	var step Step
	if in.Unsaved {
		return step
	}
	if in.Goal.Stopped && m.Phase == Concluded {
		m.Phase = Checked
	}
	isFinished := m.Phase == Concluded
	wasIdle := m.Phase == Idle
	deciding := m.deciding(AtStop, in)
	failures := m.Records.Failures(deciding)
	isOver := !end.Compacting && !in.Goal.Timed
	// After Esc the user knows, but a goal's report is read later.
	isNews := isOver && m.Activity == Editing && (in.Goal.isInvolved() || !end.Aborted)
	switch {
	case isFinished || wasIdle || len(deciding) == 0:
	case in.Goal.Reporting:
		if failures != nil || in.Tree() != m.Tree {
			step.TakeBack = "files changed after the checks had passed, and the run ended before they had passed again"
		}
	case isNews && in.Tree() != m.Tree:
		step.Unchecked = []string{"The run ended before the checks had run on its last changes."}
	}
	if isOver {
		m.sumUp(&step, in)
	}
	goesOnLater := end.Compacting || in.Goal.Live
	if !goesOnLater && !end.Aborted {
		step.tellUser(m.Records.Failures(m.inForce(in.Config))...)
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
	inForce := m.inForce(in.Config)
	lost := m.lost(in.Config)
	isBlind := m.Blind != "" && len(inForce) > 0
	isFailing := isBlind || m.Records.Failures(inForce) != nil
	step.Fails = lost != nil || (isFailing && !in.Goal.Live)

	for _, file := range lost {
		step.Unchecked = append(step.Unchecked, fmt.Sprintf("The checks in %s were changed or removed during this run, "+
			"so its work is not checked. Look at the file, then run `pirules trust` and `pirules check`.",
			in.Config.Display(file)))
	}
	if m.Activity != Reading || in.Goal.isInvolved() {
		step.Unchecked = slices.Concat(step.Unchecked, m.notInForce(in.Config, lost), m.notReached())
	}
}

// lost names the config files whose checks were in force in this run, and have since been changed or removed.
func (m *Machine) lost(config *Config) []string {
	var lost []string
	for _, file := range m.Files {
		stillHolds := func(set Set) bool { return set.File == file && !m.isSkipped(set, config) }
		if !slices.ContainsFunc(config.Sets, stillHolds) {
			lost = append(lost, file)
		}
	}
	return lost
}

// notInForce says which checks could not run at all, apart from those of the lost files.
func (m *Machine) notInForce(config *Config, lost []string) []string {
	var sentences []string
	for _, set := range config.Sets {
		if m.isSkipped(set, config) && !slices.Contains(lost, set.File) {
			sentences = append(sentences, config.Standing(set)+". Run `pirules trust`, then `pirules check`.")
		}
	}
	for _, name := range config.Names() {
		if config.SwitchedOff(name) {
			sentences = append(sentences, fmt.Sprintf("The check %s is switched off.", name))
		}
	}
	var faulty []string
	for _, fault := range config.Faults {
		if fault.Severity == diag.Error {
			faulty = append(faulty, fmt.Sprintf("%s:%d", config.Display(fault.File), fault.Line))
		}
	}
	if faulty != nil {
		sentences = append(sentences, fmt.Sprintf("A check has an error in its entry (%s). Run `pirules lint`.",
			diag.Brief(faulty, namedFiles)))
	}
	return sentences
}

// notReached says what work the checks that did run have not seen.
func (m *Machine) notReached() []string {
	var sentences []string
	if m.Aside != nil {
		sentences = append(sentences, "The branch that holds "+diag.Brief(m.Aside, namedFiles)+" is not checked out.")
	}
	if m.Blind != "" {
		sentences = append(sentences, BlindSentence(m.Blind))
	}
	for _, record := range m.Records {
		if record.Doubt != "" && !slices.Contains(sentences, record.Doubt) {
			sentences = append(sentences, record.Doubt)
		}
	}
	return sentences
}

// Obstacles returns what keeps a goal from completing after a round.
func (m *Machine) Obstacles(round Round, in Scene) (obstacles []Result) {
	// This stands for a failure that is no one check's.
	general := func(cause, output string) []Result {
		return []Result{{Run: "pirules check", Cause: cause, Output: output}}
	}
	lost := m.lost(in.Config)
	switch {
	case lost != nil:
		return general("was changed or removed", fmt.Sprintf("The checks in %s were changed or removed during the goal, "+
			"and the user has not agreed to that. Put them back as they were, or ask the user and wait for the answer.",
			in.Config.Display(lost[0])))
	case round.Interrupted:
		return general("was interrupted", "")
	case round.Blind != "" && len(m.inForce(in.Config)) > 0:
		return general("could not tell which files have changed", round.Blind)
	}
	for _, failure := range round.Records.Failures(round.Checks) {
		obstacles = append(obstacles, failure.Result)
	}
	return obstacles
}
