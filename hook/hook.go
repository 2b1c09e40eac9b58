package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/project"
	"pirules/rules"
	"pirules/state"
	"pirules/steering"
)

// Host is what a hook needs from its process.
type Host struct {
	Env project.Env
	Now func() time.Time
}

var handlers = []struct {
	event  string
	handle func(*exchange) error
}{
	{"session_start", (*exchange).sessionStart},
	{"session_tree", (*exchange).sessionStart},
	{"before_agent_start", (*exchange).beforeAgentStart},
	{"tool_call", (*exchange).toolCall},
	{"turn_end", (*exchange).turnEnd},
	{"session_compact", (*exchange).sessionCompact},
	{"agent_before_settle", (*exchange).beforeSettle},
	{"agent_settled", (*exchange).settled},
	{"command", (*exchange).command},
	{"tool", (*exchange).tool},
}

// Events lists the events that Run answers.
func Events() []string {
	events := make([]string, len(handlers))
	for i, handler := range handlers {
		events[i] = handler.event
	}
	return events
}

// exchange is one payload, and the verdict that is being made for it.
type exchange struct {
	Payload
	host    Host
	event   string
	project *project.Project
	store   state.Store
	catalog *rules.Catalog   // opened on first use
	guards  *steering.Policy // likewise
	verdict Verdict
}

// Run answers one event. An error means that there is no verdict, and that the host must fail closed.
func Run(event string, stdin io.Reader, host Host) (*Verdict, error) {
	index := slices.Index(Events(), event)
	if index < 0 {
		return nil, fmt.Errorf("unknown event %q: %s", event, diag.Suggest(event, Events()))
	}
	x := &exchange{host: host, event: event, verdict: Verdict{Decision: Allow}}
	if err := x.read(stdin); err != nil {
		return nil, err
	}
	var err error
	if x.project, err = project.Open(x.Cwd, host.Env); err != nil {
		return nil, err
	}
	x.store = state.Store{Dir: x.project.StateDir()}
	if err := handlers[index].handle(x); err != nil {
		return nil, err
	}
	x.verdict.makePrintable()
	return &x.verdict, nil
}

func (x *exchange) read(stdin io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(stdin, MaxPayload+1))
	switch {
	case err != nil:
		return fmt.Errorf("reading the payload: %w", err)
	case len(data) > MaxPayload:
		return fmt.Errorf("the payload is larger than the limit of %d MiB", MaxPayload>>20)
	}
	// PowerShell puts a BOM in front of what it pipes.
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); !bytes.HasPrefix(data, []byte("{")) {
		return errors.New("the payload on stdin must be one JSON object")
	}
	if x.event == "tool_call" {
		err = json.Unmarshal(data, &x.CallFacts)
	} else {
		err = json.Unmarshal(data, &x.Payload)
	}
	if x.Protocol != 0 && x.Protocol != Protocol {
		return fmt.Errorf("the bridge speaks protocol %d and this binary speaks %d; run /reload in Pi", x.Protocol, Protocol)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the payload's %q has the wrong type (%s)", jsonc.FieldOf(wrong), wrong.Value)
	} else if err != nil {
		return fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	return nil
}

func (x *exchange) rules() *rules.Catalog {
	if x.catalog == nil {
		// encoding/json studies a type on its first use. Another core can do that while this one reads rules.
		go func() { _, _ = json.Marshal([]any{session{}, Verdict{}}) }()
		x.catalog = rules.Open(x.project, x.ConfigPatches)
		x.catalog.Skills = x.Skills
	}
	return x.catalog
}

func (x *exchange) policy() *steering.Policy {
	if x.guards == nil {
		x.guards = steering.Load(x.project, x.Trusted == nil || *x.Trusted)
	}
	return x.guards
}

// warn tells the person of a standing fault, once per session.
func (x *exchange) warn(format string, args ...any) {
	x.verdict.Notices = append(x.verdict.Notices, Notice{Level: diag.Warning, Text: fmt.Sprintf(format, args...), Once: true})
}

// report turns diagnostics into notices. A flood of them is cut short.
func (x *exchange) report(diagnostics []*diag.Diagnostic) {
	const most = 30
	diagnostics = diag.Sort(slices.Clone(diagnostics))
	for _, d := range diagnostics[:min(len(diagnostics), most)] {
		x.warn("%s", diag.OneLine(d.Sentence(x.project.Display)))
	}
	if len(diagnostics) > most {
		x.warn("There are %d more faults. Run `pirules lint --user` to see them all.", len(diagnostics)-most)
	}
}

// tell adds text to the verdict's one message for the model.
func (x *exchange) tell(summary, content string, ids ...string) {
	message := Message{Content: content, Details: Details{Summary: summary, IDs: ids}}
	if earlier := x.verdict.Message; earlier != nil {
		message = Message{Content: earlier.Content + "\n\n" + content, Details: Details{
			Summary: earlier.Details.Summary + "\n" + summary, IDs: slices.Concat(earlier.Details.IDs, ids),
		}}
	}
	if x.verdict.Message = &message; x.verdict.Decision == Allow {
		x.verdict.Decision = Inject
	}
}

func (x *exchange) tellRules(message *rules.Message) {
	if message != nil {
		x.tell(message.Summary, message.Content, message.IDs...)
	}
}

// makePrintable keeps users' text from acting on the terminal that the host shows it in.
func (v *Verdict) makePrintable() {
	v.Reason = diag.Printable(v.Reason)
	for i := range v.Notices {
		v.Notices[i].Text = diag.Printable(v.Notices[i].Text)
	}
	if v.Message != nil {
		v.Message.Content, v.Message.Details.Summary = diag.Printable(v.Message.Content), diag.Printable(v.Message.Details.Summary)
	}
	if v.Result != nil {
		v.Result.Text = diag.Printable(v.Result.Text)
	}
}

// piOlderThan reports whether the host has said that Pi is older than a version.
func (x *exchange) piOlderThan(version string) bool {
	return x.PiVersion != "" && Older(x.PiVersion, version)
}

// OldestPi is the oldest version of Pi that has all the events that pirules needs.
const OldestPi = "1.3.0"

// Older compares two versions by their first three numbers.
func Older(version, than string) bool {
	numbers := func(text string) []int {
		n := make([]int, 3)
		_, _ = fmt.Sscanf(strings.TrimPrefix(text, "v"), "%d.%d.%d", &n[0], &n[1], &n[2]) // what is missing counts as 0
		return n
	}
	return slices.Compare(numbers(version), numbers(than)) < 0
}
