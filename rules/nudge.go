package rules

// NudgeState is where a session stands with the commit nudge. The zero value has none due.
type NudgeState string

const (
	nudgeDue NudgeState = "due"
	// nudgeRunning lasts while the model answers the nudge, so that a commit of its own cannot set off another.
	nudgeRunning NudgeState = "running"
)

const nudgeText = "You have just committed. Look back over that work: did it establish or reveal a lasting " +
	"convention that is particular to this repository, and that its rules do not state yet?\n\n" +
	`If so, add it to the smallest fitting rule, or create one under .pi/rules/, with "paths" in its header when it ` +
	"concerns only some files. If not, change nothing and say so in one line.\n\n" +
	"Do not commit or push a change to the rules: the user will review it."

// Nudges reports whether commit nudges are on.
func (c *Catalog) Nudges() bool {
	return c.config.enabled() && c.config.Nudges != nil && c.config.Nudges.AfterCommit
}

// NoteCommit makes a nudge due, unless the commit was made in answer to one.
func (m *Memory) NoteCommit() {
	if m.Nudge == "" {
		m.Nudge = nudgeDue
	}
}

// Nudge returns the nudge if one is due, now that the run would otherwise end.
func (c *Catalog) Nudge(m *Memory) *Message {
	due := m.Nudge == nudgeDue && c.Nudges()
	m.Nudge = ""
	if !due {
		return nil
	}
	m.Nudge = nudgeRunning
	return &Message{Content: nudgeText, Summary: "Rules · reviewing the commit for a convention"}
}

// EndRun notes that the model is no longer answering a nudge.
func (m *Memory) EndRun() {
	if m.Nudge == nudgeRunning {
		m.Nudge = ""
	}
}
