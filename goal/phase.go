package goal

import "time"

// Phase is what the agent's current run has to do with the goal. The package comment lists the transitions.
type Phase string

// The phases.
const (
	// Idle means that there is no run, or that it is ordinary chat.
	Idle Phase = ""
	// Briefing means that the goal was set in mid-run. The reply under way belongs to what came before.
	Briefing Phase = "briefing"
	// Revising means that the objective was edited in mid-run, and that the model has not been told.
	Revising Phase = "revising"
	// Working means that the model is working on the goal.
	Working Phase = "working"
	// WrapUpDue means that a limit was reached, and that the model has not been told.
	WrapUpDue Phase = "wrapUpDue"
	// Chatting means that a message of the user's has gone ahead of the wrap-up note.
	Chatting Phase = "chatting"
	// Overtime means that the time limit has cut a turn short. The wrap-up note gets a run of its own.
	Overtime Phase = "overtime"
	// Stopping means that the goal stopped during the turn that is under way.
	Stopping Phase = "stopping"
	// WindingDown means that the model has a few turns left in which to report.
	WindingDown Phase = "windingDown"
	// Ending means that pirules has ended the run. Pi reports that as it reports Esc.
	Ending Phase = "ending"
)

// billable reports whether a turn in this phase is the goal's.
func (p Phase) billable() bool {
	return p != Idle && p != Briefing && p != Chatting && p != Ending
}

// briefDue reports whether the model has yet to be told of the present objective.
func (p Phase) briefDue() bool { return p == Briefing || p == Revising }

// How many more turns a run may take once its goal has stopped.
const (
	turnsAfterCommand    = 1  // the turn that is under way
	turnsAfterLimit      = 2  // to answer the wrap-up note
	turnsToExplain       = 2  // the turn under way, and one to tell the user why the goal waits or is paused
	turnsAfterCompletion = 10 // to report, without a loop going unchecked
)

// Run is what the goal needs to know of the agent's current run. A restore forgets it.
type Run struct {
	Phase Phase `json:"phase,omitempty"`
	// Since is the moment up to which time has been counted. It is zero while the clock is stopped.
	Since time.Time `json:"since,omitzero"`
	// Involved says that the goal has been active at some moment of this run.
	Involved bool `json:"involved,omitempty"`
	// Asked says that the model has put a question to the user, which no background process can answer.
	Asked bool `json:"asked,omitempty"`
	// TurnsLeft counts down to the end of a run whose goal has stopped. If the model stops sooner, it stays above 0
	// until the user writes.
	TurnsLeft int     `json:"turnsLeft,omitempty"`
	Stretch   Stretch `json:"stretch,omitzero"`
}

// stopAfter lets the run take some more turns, of which the first is under way. With none, it is no longer the goal's.
func (r *Run) stopAfter(turns int) {
	r.Phase = Stopping
	r.TurnsLeft = turns
	if turns == 0 {
		r.Phase = Idle
	}
}
