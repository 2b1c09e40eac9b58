package goal

import (
	"encoding/json"
	"math"
	"strings"
	"time"

	"pirules/internal/diag"
)

// The names of the model's tools.
const (
	GetTool    = "get_goal"
	UpdateTool = "update_goal"
	WaitTool   = "wait_goal"
)

// longestWait bounds the seconds of wait_goal.
const longestWait = 24 * time.Hour

// Tool describes a tool for the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	// ExecutionMode is Pi's. A "sequential" tool waits for the calls before it, so that checks see their work.
	ExecutionMode string `json:"executionMode"`
	// Exposure is Pi's. A script cannot call a "model-only" tool, and so cannot go on working after it.
	Exposure string `json:"exposure"`
}

// Tools returns the model's tools. It cannot create, pause or clear a goal.
func Tools() []Tool {
	return []Tool{{
		Name:          GetTool,
		Description:   "Read the goal that the user set with /goal: its objective, status, spend and remaining budget.",
		Parameters:    json.RawMessage(`{"type":"object","properties":{}}`),
		ExecutionMode: "parallel",
		Exposure:      "direct",
	}, {
		Name: UpdateTool,
		Description: "Mark the goal that the user set with /goal as complete. " +
			"Call it only with evidence for every requirement. It refuses while tasks are open or a check fails.",
		// An enum would have Pi refuse another status before we could say what to do instead.
		Parameters: json.RawMessage(`{"type":"object","required":["status"],"properties":{` +
			`"status":{"type":"string","description":"Must be \"complete\"."},` +
			`"reason":{"type":"string","description":"Only when asked: why tests had to be weakened."}}}`),
		ExecutionMode: "sequential",
		Exposure:      "model-only",
	}, {
		Name: WaitTool,
		Description: "Make the goal that the user set with /goal wait: for the user's answer, " +
			"or for background work. The next message wakes it. With seconds it also wakes by itself.",
		Parameters: json.RawMessage(`{"type":"object","required":["reason"],"properties":{` +
			`"reason":{"type":"string","description":"Your question, or what you wait for. The user sees it."},` +
			`"seconds":{"type":"number","description":"When to look again. Leave it out for a question."}}}`),
		ExecutionMode: "sequential",
		Exposure:      "model-only",
	}}
}

// Result is a tool's answer to the model.
type Result struct {
	Text    string `json:"text"`
	IsError bool   `json:"isError"`
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data cannot fail
	return strings.TrimSpace(text.String())
}

func answer(text string, step Step) Step {
	step.Result = &Result{Text: text}
	return step
}

func decline(text string, step Step) Step {
	step.Result = &Result{Text: text, IsError: true}
	return step
}

func refusal(code, message string) Step {
	return decline(asJSON(map[string]any{"error": code, "message": message}), Step{})
}

const noGoal = "There is no goal. Only the user can set one, with /goal."

// Get answers get_goal.
func (m *Machine) Get(now time.Time) Step {
	if m.Goal == nil {
		return answer(asJSON(map[string]any{"goal": nil, "message": noGoal}), Step{})
	}
	m.tick(now)
	shown := m.Goal.Copy()
	shown.Started = time.Time{}
	shown.TimeUsed = math.Round(shown.TimeUsed)
	remaining := map[string]string{}
	for _, meter := range shown.meters() {
		if *meter.budget > 0 {
			remaining[meter.name] = meter.show(max(0, *meter.budget-*meter.used))
		}
	}
	return answer(asJSON(map[string]any{"goal": shown, "remaining": remaining}), Step{})
}

// notTheModels refuses a change to a goal that the model is not working on. Else its step has no Result.
// Past a limit, only the turns of the wrap-up may still complete the goal.
func (m *Machine) notTheModels(completes bool) Step {
	wrapsUp := m.Goal.has(BudgetLimited) && m.Running()
	mayChange := m.Goal.IsLive() || (completes && wrapsUp)
	switch {
	case m.Goal == nil:
		return refusal("no_goal", noGoal)
	case m.Goal.Status == Complete:
		return refusal("already_complete", "The goal is already complete. Report to the user, and stop.")
	case !mayChange:
		return refusal("not_active",
			"The goal is "+m.Goal.Status.label()+". Only the user can continue it, with /goal resume.")
	case m.Run.Phase.briefDue():
		return refusal("goal_replaced", "The user has just changed the goal. It follows in the next message.")
	}
	return Step{}
}

// Wait answers wait_goal. With no seconds, the goal waits until a message comes.
func (m *Machine) Wait(reason string, wait float64, world World) Step {
	refused := m.notTheModels(false)
	switch {
	case refused.Result != nil:
		return refused
	case strings.TrimSpace(reason) == "":
		return refusal("no_reason", "Give your question, or what you wait for, as the reason.")
	case wait < 0 || wait > longestWait.Seconds():
		return refusal("bad_seconds", "Give from 1 to 86400 seconds, or none to wait for a message.")
	}

	until := "a message comes from the user or from another extension"
	next := "Tell the user what you need or wait for, and make no more tool calls."
	switch {
	case wait > 0:
		until = diag.Duration(seconds(wait)) + " has passed, or a message comes"
	case world.AwaitsJobs:
		until = "the user answers. Pi does not stay for that, and its background processes end with it"
		next = "If you are waiting for one of them, call wait_goal again, with seconds. " +
			"Otherwise tell the user what you need, and make no more tool calls."
	}
	return answer("The goal waits until "+until+". "+next, m.wait(reason, seconds(wait), world.Now))
}

// wait makes the goal wait for some time, or with none for the user. The model has a turn in which to say why.
func (m *Machine) wait(reason string, length time.Duration, now time.Time) Step {
	m.move(Waiting, diag.Clip(Redact(strings.Join(strings.Fields(reason), " ")), maxReason), now)
	m.Run = Run{Phase: Stopping, TurnsLeft: turnsToExplain, Involved: true, Asked: length == 0}
	if length > 0 {
		m.Alarm = &Alarm{At: now.Add(length), Why: afterWait}
	}
	return m.stopped()
}
