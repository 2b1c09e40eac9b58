package hook

import (
	"encoding/json"
	"time"

	"pirules/goal"
	"pirules/rules"
	"pirules/state"
	"pirules/steering/custom"
)

// Session is the content of a session's state file.
type Session struct {
	custom.Passes
	Rules    rules.Memory    `json:"rules,omitzero"`
	Goal     goal.Machine    `json:"goal,omitzero"`
	HadGoal  bool            `json:"hadGoal,omitempty"`  // tells a goal that was cleared from a file that was lost
	Tasks    *goal.TaskSetup `json:"tasks,omitempty"`    // nil without pi-tasks
	Warnings []string        `json:"warnings,omitempty"` // for the model, due at the end of the turn
	Held     []Notice        `json:"held,omitempty"`     // for the user, from work that went on after its verdict
	Said     []string        `json:"said,omitempty"`     // digests of the notices that are said once
	// GoalHost is the RunFacts.HostID of the Pi that last drove or restored the goal.
	GoalHost string `json:"goalHost,omitempty"`
	// PassesUsed is never read. Raising it makes the store write the file, which proves that it can. If it
	// cannot, an edit may have gone unrecorded too, and Passed is not believed.
	PassesUsed int `json:"passesUsed,omitempty"`
	// PromptedAt is when the user last sent a message.
	PromptedAt time.Time  `json:"promptedAt,omitzero"`
	Undo       UndoMemory `json:"undo,omitzero"`
}

// sessionFormat is the format of the state file. testdata/state holds the released ones, which must always open.
var sessionFormat = state.Format[Session]{Version: 2, Migrate: sessionFromFormat1}

// sessionFromFormat1 reads a file in which a goal's run has flags in place of a phase. They are left out, as the
// restore that follows an upgrade would drop them. All else is unchanged.
func sessionFromFormat1(_ int, data json.RawMessage) (session Session, err error) {
	err = json.Unmarshal(data, &session)
	return session, err
}
