package hook

import (
	"pirules/goal"
	"pirules/internal/diag"
	"pirules/steering/builtin"
	"pirules/steering/checks"
)

// Decision is what the host must do.
type Decision string

// The decisions.
const (
	Allow    Decision = "allow"
	Inject   Decision = "inject"   // allow, and add the message
	Continue Decision = "continue" // run again, with the message
	Ask      Decision = "ask"      // put the reason to the user, and repeat the event with the answer
	Block    Decision = "block"
	Stop     Decision = "stop" // end the run
)

// Decisions lists the decisions from the weakest to the strongest. Of two, the stronger stands.
func Decisions() []Decision { return []Decision{Allow, Inject, Continue, Ask, Block, Stop} }

// Ruling is a decision, with what explains it.
type Ruling struct {
	Decision Decision  `json:"decision"`
	Rule     string    `json:"rule,omitempty"` // the first guard that fired
	Reason   string    `json:"reason,omitempty"`
	Question *Question `json:"question,omitempty"`
}

// Verdict is the one JSON value that a hook prints.
type Verdict struct {
	Ruling
	Message  *Message     `json:"message,omitempty"`
	Notices  []Notice     `json:"notices,omitempty"`
	Footers  []Footer     `json:"footers,omitempty"`
	Entries  []Entry      `json:"entries,omitempty"`
	Goal     *GoalView    `json:"goal,omitempty"`
	Result   *goal.Result `json:"result,omitempty"`
	Setup    *Setup       `json:"setup,omitempty"`
	ExitCode *int         `json:"exitCode,omitempty"`
	// ChecksDue asks the host to send the event "checks" next, with this as its "when".
	ChecksDue checks.Moment `json:"checksDue,omitempty"`
	// ShellSeconds is the time-out for shell calls that set none, until the next verdict that could have a Goal.
	ShellSeconds float64 `json:"shellSeconds,omitempty"`
	// Review asks the host to make a call of a model, and to repeat the event "tool" with the answer as "reviewed".
	Review *goal.ReviewRequest `json:"review,omitempty"`
	// Bell asks for the terminal's bell: the user is needed, and may have walked away.
	Bell bool `json:"bell,omitempty"`
	// Masks are the secrets that the host is to replace in tools' results. They are added after all else is done.
	Masks *builtin.Masks `json:"masks,omitempty"`
}

// Question says how an Ask is put. Without one, the host asks for yes or no.
type Question struct {
	// Choices are offered in order. The first is the default, so it must be the safe one.
	Choices []Choice `json:"choices"`
	// TimeoutMs is how long the user has before the answer is Unanswered, or 0 for no limit.
	TimeoutMs int64 `json:"timeoutMs,omitempty"`
}

// Choice is one answer that the user can give.
type Choice struct {
	Label  string `json:"label"`
	Answer Answer `json:"answer"`
}

// Message is text for the model.
type Message struct {
	Content string  `json:"content"`
	Details Details `json:"details"`
}

// Details stay with a message in the session, and do not reach the model.
type Details struct {
	Summary string   `json:"summary"`       // shown until the message is expanded
	IDs     []string `json:"ids,omitempty"` // to be sent back in Facts.Loaded while it is in context
}

// Notice is text for the user.
type Notice struct {
	Level diag.Level `json:"level"`
	Text  string     `json:"text"`
	// Once marks a standing fault, which is said once per session. A reply to a command is not.
	Once bool `json:"once,omitempty"`
}

// Footer sets one part of the host's footer. It stays until the same key is sent again, and no text removes it.
type Footer struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}

// Entry is a record for the host to append to the Pi session.
type Entry struct {
	CustomType string `json:"customType"`
	Data       any    `json:"data"`
}

// Setup is what the host registers at the start of a session.
type Setup struct {
	Tools    []goal.Tool    `json:"tools"`
	Commands []SlashCommand `json:"commands"`
	// Completions repeats those of /goal, where protocol 1 has them.
	Completions []goal.Completion `json:"completions"`
	// SessionRoot is to be sent back in Facts.SessionRoot.
	SessionRoot string `json:"sessionRoot"`
	// SessionRef is for the session's subagents to send in Facts.ParentSession.
	SessionRef string `json:"sessionRef"`
}

// makePrintable keeps users' text from acting on the terminal that the host shows it in.
func (v *Verdict) makePrintable() {
	v.Reason = diag.Printable(v.Reason)
	for i := range v.Notices {
		v.Notices[i].Text = diag.Printable(v.Notices[i].Text)
	}
	for i := range v.Footers {
		v.Footers[i].Text = diag.OneLine(v.Footers[i].Text)
	}
	if v.Message != nil {
		v.Message.Content = diag.Printable(v.Message.Content)
		v.Message.Details.Summary = diag.Printable(v.Message.Details.Summary)
	}
	if v.Result != nil {
		v.Result.Text = diag.Printable(v.Result.Text)
	}
}
