package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"pirules/internal/proc"
	"pirules/internal/project"
	"pirules/state"
)

// Facts is what the host knows at any event. Each is optional, and docs/protocol.md describes them.
type Facts struct {
	Protocol  int    `json:"protocol"`
	PiVersion string `json:"piVersion"`
	// Streams says that the host reads as the process writes. It then gets a line on stderr before each piece
	// of slow work, and an empty line after each verdict, which spares it the wait for the exit status.
	Streams bool `json:"streams"`

	SessionID     string            `json:"sessionId"`
	Cwd           string            `json:"cwd"`
	Trusted       *bool             `json:"trusted"`
	HasUI         bool              `json:"hasUI"`
	Bridge        string            `json:"bridge"`
	ConfigPatches []json.RawMessage `json:"configPatches"`
	Loaded        []string          `json:"loaded"` // nil when it is not sent
	Skills        map[string]string `json:"skills"`
	Answer        Answer            `json:"answer"`
	// ContextFiles are the files, such as AGENTS.md, that the host has put in the system prompt, or nil.
	ContextFiles []string `json:"contextFiles"`
	// PromptedAt is when the user last sent a message, in milliseconds since 1970, or 0 if the host does not say.
	PromptedAt int64 `json:"promptedAt"`
	// ContextWindow is the size of the model's context in tokens, and ContextTokens how much of it is in use.
	ContextWindow int `json:"contextWindow"`
	ContextTokens int `json:"contextTokens"`
	// Shell is how the agent runs commands. Checks run in the same way.
	Shell proc.Shell `json:"shell"`
	// HostPid is the id of the host's process, by which a goal that it has left behind is known.
	HostPid int `json:"hostPid"`
	// ParentSession is the Setup.SessionRef of the session that this one is a subagent of, or "".
	ParentSession string `json:"parentSession"`
	// ChecksApart says that the host sends the event "checks" when a verdict asks for it.
	ChecksApart bool `json:"checksApart"`
	// SessionRoot is the project's root as it was at the start of the session.
	SessionRoot string `json:"sessionRoot"`
	// Masks asks for Verdict.Masks.
	Masks *MaskRequest `json:"masks"`

	// Now is when the event is decided.
	Now time.Time `json:"-"`
}

// Common returns the facts of the event that embeds them.
func (f *Facts) Common() *Facts { return f }

// key names the session's state. It must not change when `git init` gives the working folder another root.
func (f *Facts) key(p *project.Project) state.Key {
	return state.Key{Session: f.SessionID, Project: cmp.Or(f.SessionRoot, p.Root)}
}

// trusted reports Pi's verdict on the project. A host that gives none trusts it.
func (f *Facts) trusted() bool { return f.Trusted == nil || *f.Trusted }

// Answer is the user's reply to a question. The host sends it with the same event again.
type Answer string

// The answers.
const (
	NotAsked      Answer = ""
	No            Answer = "no"
	Yes           Answer = "yes"
	YesForSession Answer = "session"
	Dismissed     Answer = "dismissed"  // the user pressed Esc
	Unanswered    Answer = "unanswered" // the question's time ran out
)

// Answers lists what a host may send, besides true for Yes and false for No.
func Answers() []Answer { return []Answer{No, Yes, YesForSession, Dismissed, Unanswered} }

// UnmarshalJSON implements json.Unmarshaler.
func (a *Answer) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "null":
		*a = NotAsked
		return nil
	case "true":
		*a = Yes
		return nil
	case "false":
		*a = No
		return nil
	}
	for _, answer := range Answers() {
		if string(data) == `"`+string(answer)+`"` {
			*a = answer
			return nil
		}
	}
	return errors.New(`"answer" must be true, false, or the answer of one of the question's choices`)
}

func (a Answer) approves() bool { return a == Yes || a == YesForSession }
