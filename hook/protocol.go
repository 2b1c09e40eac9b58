// Package hook answers Pi's events. It is the only place where the three engines and the state files meet.
package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"pirules/goal"
	"pirules/internal/diag"
)

// Protocol is the version of the payloads and verdicts. A bridge of another version is refused.
const Protocol = 1

// MaxPayload bounds what is read from stdin.
const MaxPayload = 64 << 20

// Payload is what the host knows about an event. Every field is optional. docs/protocol.md describes each.
type Payload struct {
	CallFacts
	RunFacts
}

// CallFacts is all that tool_call reads. Decoding no more keeps the most frequent hook quick.
type CallFacts struct {
	Protocol      int               `json:"protocol"`
	SessionID     string            `json:"sessionId"`
	Cwd           string            `json:"cwd"`
	Trusted       *bool             `json:"trusted"`
	HasUI         bool              `json:"hasUI"`
	PiVersion     string            `json:"piVersion"`
	Bridge        string            `json:"bridge"`
	ConfigPatches []json.RawMessage `json:"configPatches"`
	Loaded        []string          `json:"loaded"` // nil when it is not sent
	Skills        map[string]string `json:"skills"`
	Answer        *bool             `json:"answer"`

	ToolName string         `json:"toolName"`
	Input    map[string]any `json:"input"`
}

// RunFacts is what the other events read besides.
type RunFacts struct {
	Usage      *Usage  `json:"usage"`
	OtherUsage []Usage `json:"otherUsage"`
	Calls      []Call  `json:"calls"` // nil when it is not sent
	Text       string  `json:"text"`
	Prompted   bool    `json:"prompted"`
	Outcome    string  `json:"outcome"`
	Queued     bool    `json:"queued"`
	Aborted    bool    `json:"aborted"`

	Name string          `json:"name"`
	Args json.RawMessage `json:"args"` // a string for a command, an object for a tool
	Busy bool            `json:"busy"`

	GoalEntry     json.RawMessage   `json:"goalEntry"`
	Halted        bool              `json:"halted"`
	Tools         []string          `json:"tools"`
	GoalTools     map[string]string `json:"goalTools"`
	NoSessionFile bool              `json:"noSessionFile"`
}

// Usage is Pi's account of one request.
type Usage struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheWrite float64 `json:"cacheWrite"`
	Cost       any     `json:"cost"` // Pi's {"total": dollars}, or the dollars alone
}

// Call is a tool call of the turn that has ended.
type Call struct {
	ToolName string         `json:"toolName"`
	Input    map[string]any `json:"input"`
	IsError  bool           `json:"isError"`
	Output   string         `json:"output"`
	Blocked  bool           `json:"blocked"` // it never ran
	ID       string         `json:"toolCallId"`
	ParentID string         `json:"parentToolCallId"`
}

// Decision is what the host must do.
type Decision string

// The decisions.
const (
	Allow    Decision = "allow"
	Inject   Decision = "inject"
	Block    Decision = "block"
	Ask      Decision = "ask"
	Continue Decision = "continue"
	Stop     Decision = "stop"
)

// Verdict is the one JSON value that a hook prints.
type Verdict struct {
	Decision Decision     `json:"decision"`
	Rule     string       `json:"rule,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Message  *Message     `json:"message,omitempty"`
	Notices  []Notice     `json:"notices,omitempty"`
	Entries  []Entry      `json:"entries,omitempty"`
	Goal     *GoalView    `json:"goal,omitempty"`
	Result   *goal.Result `json:"result,omitempty"`
	Setup    *Setup       `json:"setup,omitempty"`
	ExitCode *int         `json:"exitCode,omitempty"`
}

// Encode writes the verdict as one line of JSON.
func (v *Verdict) Encode(w io.Writer) error {
	// Most verdicts are a decision alone, for which encoding/json need not study every type below Verdict.
	if reflect.DeepEqual(v, &Verdict{Decision: v.Decision}) {
		_, err := fmt.Fprintf(w, "{\"decision\":%q}\n", string(v.Decision))
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// Message is text for the model.
type Message struct {
	Content string  `json:"content"`
	Details Details `json:"details"`
}

// Details stay with a message in the session, and do not reach the model.
type Details struct {
	Summary string   `json:"summary"`       // shown until the message is expanded
	IDs     []string `json:"ids,omitempty"` // to be sent back in Payload.Loaded while it is in context
}

// Notice is text for the person.
type Notice struct {
	Level diag.Level `json:"level"`
	Text  string     `json:"text"`
	// Once marks a standing fault, which is said once per session. A reply to a command is not.
	Once bool `json:"once,omitempty"`
}

// Entry is a record for the host to append to the Pi session.
type Entry struct {
	CustomType string `json:"customType"`
	Data       any    `json:"data"`
}

// GoalView is what the host shows of the goal, and needs to know if pirules should fail.
type GoalView struct {
	Status  goal.Status `json:"status,omitempty"`
	Footer  string      `json:"footer"`
	Running bool        `json:"running"`
	// CheckMs is how much longer than usual update_goal may take.
	CheckMs int64 `json:"checkMs"`
}

// Setup is what the host registers at the start of a session.
type Setup struct {
	Tools       []goal.Tool       `json:"tools"`
	Completions []goal.Completion `json:"completions"`
}
