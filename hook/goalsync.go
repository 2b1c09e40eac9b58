package hook

import (
	"path/filepath"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/project"
)

// A goal is kept in two places. The Pi session says what the user has asked for, and the state file counts the spend
// and follows the run. They disagree after a failed write or a lost file, and when two Pis have one session open.
// This file settles which is right. No goal is driven unless both say that it goes on.

// recordedGoal returns the goal as the Pi session has it. With a host that does not say, that is the state file's.
func recordedGoal(facts *RunFacts, session *Session) (*goal.Goal, Outcome) {
	if !facts.hasGoalEntry() {
		return session.Goal.Goal.Copy(), Outcome{}
	}
	recorded, err := goal.ParseEntry(facts.GoalEntry, facts.GoalSpend)
	if err != nil {
		return nil, warnOnce("The goal in this Pi session cannot be restored: %v. "+
			"Start it again with /goal <objective>.", err)
	}
	return recorded, Outcome{}
}

func (f *RunFacts) hasGoalEntry() bool { return f.GoalEntry != nil && f.SessionID != "" }

// followGitInit brings a goal along when `git init` has given the working folder, inside another repository, a root
// and so a state file of its own. A host that sends SessionRoot keeps its file.
func followGitInit(facts *RunFacts, p *project.Project, session *Session) {
	if facts.SessionRoot != "" || session.HadGoal {
		return
	}
	former := facts.Facts
	former.SessionRoot = git.Root(filepath.Dir(p.Root))
	if former.SessionRoot == "" {
		return
	}
	left := NewState(p, &former).Peek()
	if left.Goal.Goal.IsLive() {
		session.Goal = left.Goal
		session.HadGoal = true
	}
}

// standing is how the state file stands to the Pi session.
type standing struct {
	// halt is why the goal cannot go on, or "".
	halt string
	// stoppedElsewhere says that another Pi has stopped the goal that this one is driving.
	stoppedElsewhere bool
	// other is the state file's goal, when that is not this Pi's to drive. It is put back after the event,
	// unless the user starts or resumes a goal here.
	other *goal.Machine
}

// reconcile leaves in the session the goal that the event is to be decided on.
func reconcile(facts *RunFacts, state *State, recorded *goal.Goal) standing {
	session := state.Session()
	machine := &session.Goal
	stored := machine.Goal
	inUse := stored.IsLive() || machine.Running()
	byOtherPi := inUse && session.GoalHost != "" && facts.HostID != "" && session.GoalHost != facts.HostID
	unknownToSession := stored.IsLive() && (!recorded.IsLive() || !stored.Is(recorded))
	changeType, _ := goal.EntryFor(recorded, stored)

	switch {
	case state.lost || !session.HadGoal:
		machine.Adopt(recorded.Copy())
		return standing{halt: "its state file was lost"}
	case byOtherPi || unknownToSession:
		other := *machine
		machine.Adopt(recorded.Copy())
		return standing{halt: "another Pi has taken over this session's goal", other: &other}
	case inUse || facts.overlaps:
		// The file is right, and the session gets an entry if it has missed one.
	case recorded.IsLive():
		return standing{stoppedElsewhere: true}
	case changeType == goal.EntryType:
		machine.Adopt(recorded.Copy())
	}
	return standing{}
}

// enforce stops a goal whose limits could not be kept.
func (s standing) enforce(facts *RunFacts, state *State) Outcome {
	machine := &state.Session().Goal
	unsaved := state.Unsaved()
	var step goal.Step
	switch {
	case unsaved != "":
		step = machine.Halt(unsaved, facts.Now)
	case s.halt != "":
		step = machine.Halt(s.halt, facts.Now)
	case s.stoppedElsewhere:
		notice := "Another Pi has opened this session.\n" + machine.Status()
		step = goal.Step{Stop: true, Level: diag.Warning, Notice: notice}
	case facts.Halted:
		step = machine.Halt("pirules failed during the run", facts.Now)
	}
	if !step.Stop {
		return Outcome{}
	}

	// The end of the run can repeat only what has been saved.
	saved := unsaved == "" && s.other == nil
	step.Interim = step.Interim && saved
	step.Bell = !saved
	// Between runs there is nothing to end.
	step.Stop = facts.Busy || facts.inTurn
	out := facts.take(step)
	if !facts.HasUI {
		out.Add(exitWith(1))
	}
	return out
}
