package goal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
	"pirules/internal/proc"
)

// The names of the model's tools.
const (
	GetTool    = "get_goal"
	UpdateTool = "update_goal"
	WaitTool   = "wait_goal"
)

const (
	// maxFailures is how many identical failures of a check, with no edit between, pause the goal.
	maxFailures = 3
	// longestWait bounds the seconds of wait_goal.
	longestWait = 24 * time.Hour
)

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

func refusal(code, message string) *Result {
	return &Result{Text: asJSON(map[string]any{"error": code, "message": message}), IsError: true}
}

const noGoal = "There is no goal. Only the user can set one, with /goal."

// Get answers get_goal.
func (m *Machine) Get(now time.Time) Result {
	if m.Goal == nil {
		return Result{Text: asJSON(map[string]any{"goal": nil, "message": noGoal})}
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
	return Result{Text: asJSON(map[string]any{"goal": shown, "remaining": remaining})}
}

// notTheModels refuses a change to a goal that the model is not working on, or returns nil.
func (m *Machine) notTheModels() *Result {
	mayChange := m.Goal.IsLive() || m.Running()
	switch {
	case m.Goal == nil:
		return refusal("no_goal", noGoal)
	case m.Goal.Status == Complete:
		return refusal("already_complete", "The goal is already complete. Report to the user, and stop.")
	case m.Goal.Status == Paused || !mayChange:
		return m.notActive()
	case m.Run.Phase.briefDue():
		return refusal("goal_replaced", "The user has just changed the goal. It follows in the next message.")
	}
	return nil
}

func (m *Machine) notActive() *Result {
	return refusal("not_active",
		"The goal is "+m.Goal.Status.label()+". Only the user can continue it, with /goal resume.")
}

// Wait answers wait_goal. With no seconds, the goal waits until a message comes.
func (m *Machine) Wait(reason string, wait float64, world World) (Result, Step) {
	refused := m.notTheModels()
	switch {
	case refused != nil:
		return *refused, Step{}
	case !m.Goal.IsLive():
		return *m.notActive(), Step{}
	case strings.TrimSpace(reason) == "":
		return *refusal("no_reason", "Give your question, or what you wait for, as the reason."), Step{}
	case wait < 0 || wait > longestWait.Seconds():
		return *refusal("bad_seconds", "Give from 1 to 86400 seconds, or none to wait for a message."), Step{}
	}

	m.wait(reason, wait == 0, world.Now)
	until := "a message comes from the user or from another extension"
	next := "Tell the user what you need or wait for, and make no more tool calls."
	switch {
	case wait > 0:
		m.Alarm = &Alarm{At: world.Now.Add(seconds(wait)), Why: afterWait}
		until = diag.Duration(seconds(wait)) + " has passed, or a message comes"
	case world.AwaitsJobs:
		until = "the user answers. Pi does not stay for that, and its background processes end with it"
		next = "If you are waiting for one of them, call wait_goal again, with seconds. " +
			"Otherwise tell the user what you need, and make no more tool calls."
	}
	return Result{Text: "The goal waits until " + until + ". " + next}, m.stopped()
}

// wait makes the goal wait, and leaves the model a turn in which to say why.
func (m *Machine) wait(reason string, forUser bool, now time.Time) {
	m.move(Waiting, diag.Clip(redact(strings.Join(strings.Fields(reason), " ")), maxReason), now)
	m.Run.Involved = true
	m.Run.Asked = forUser
	m.Run.stopAfter(turnsToExplain)
}

// Gate is the first half of update_goal. It returns the refusal, or nil when only the checks remain to be run.
func (m *Machine) Gate(status string, tasks *Tasks) *Result {
	if status != string(Complete) {
		return refusal("bad_status", `The only status is "complete". `+m.howToWait())
	}
	refused := m.notTheModels()
	switch {
	case refused != nil:
		return refused
	case tasks == nil || m.Goal.AllowOpenTasks:
		return nil
	case tasks.Fault != nil:
		return refusal("task_list_unreadable", fmt.Sprintf("The task list cannot be read (%v), so tasks may be open. "+
			"The user can lift this gate with /goal allow-open-tasks on.", tasks.Fault))
	case len(tasks.Open) > 0:
		return &Result{IsError: true, Text: asJSON(map[string]any{
			"error": "open_tasks",
			"message": "Tasks are still open. Finish them first. " +
				"Only the user can lift this gate, with /goal allow-open-tasks on.",
			"openCount": len(tasks.Open),
			"openTasks": tasks.next(),
		})}
	}
	return nil
}

// NotLast refuses an update_goal that other calls follow in the same reply. They could undo what the checks saw.
func NotLast() Result {
	return *refusal("not_last", "The goal is not complete yet, because other calls follow this one in your reply. "+
		"When they have run, call update_goal again, as the last call.")
}

// Claim is what the goal remembers of the model's calls of update_goal.
type Claim struct {
	// Found holds the weakened tests that were last found, and Challenged all that the model has been asked about.
	Found      []string `json:"found,omitempty"`
	Challenged []string `json:"challenged,omitempty"`
	// Reason is the last that the model has given for them.
	Reason string `json:"reason,omitempty"`
	// UnderReview is the objective on which a review has been asked for, and Reviewed the files that passed it.
	UnderReview string `json:"underReview,omitempty"`
	Reviewed    string `json:"reviewed,omitempty"`
	// Refusals counts the reviews in a row that have not passed.
	Refusals int `json:"refusals,omitempty"`
}

// CheckRun is one run of one check.
type CheckRun struct {
	Name    string // "" for one of the goal's own
	Command string
	proc.Result
}

// NoteCheck adds a run of a check to the goal's history.
func (m *Machine) NoteCheck(run CheckRun, now time.Time) {
	m.note(Event{Time: now, Kind: Checked, Check: run.Command, CheckName: run.Name, Text: run.Cause})
}

// StillWants reports whether the goal is as it was when its checks began, so that their results count.
func (m *Machine) StillWants(checked *Goal) bool {
	return m.notTheModels() == nil && m.Goal.Is(checked) &&
		m.Goal.Objective == checked.Objective && slices.Equal(m.Goal.Checks, checked.Checks)
}

// Finish is the second half of update_goal. It completes the goal that was checked,
// unless a check has failed, tests were weakened, the user has changed the goal meanwhile, or it AwaitsReview.
func (m *Machine) Finish(checked *Goal, runs []CheckRun, world World) (Result, Step) {
	m.Claim.UnderReview = ""
	refused := m.Gate(string(Complete), world.Tasks())
	if refused != nil {
		return *refused, Step{}
	}
	if !m.StillWants(checked) {
		return replacedMeanwhile(), Step{}
	}
	for _, run := range runs {
		m.NoteCheck(run, world.Now)
		if !run.Passed() {
			return m.checkFailed(run, world)
		}
	}
	if refused := m.challenge(); refused != nil {
		return *refused, Step{}
	}
	if m.Goal.Review != "" {
		m.Claim.UnderReview = m.Goal.Objective
		// A host that makes the review repeats the call, and the model never sees this.
		return *refusal("no_review", "The goal needs a review, which this host cannot make. Tell the user."), Step{}
	}
	return m.complete(world.Now)
}

func replacedMeanwhile() Result {
	return *refusal("goal_replaced", "The user has changed the goal while the checks ran. Read it with get_goal.")
}

func (m *Machine) complete(now time.Time) (Result, Step) {
	turnsLeft := turnsAfterCompletion
	if m.Goal.Status == BudgetLimited {
		turnsLeft = max(m.Run.TurnsLeft, 1)
	}
	m.move(Complete, "", now)
	m.Run.Involved = true
	m.Run.stopAfter(turnsLeft)
	return Result{Text: "The goal is complete. Tell the user what was done and how you verified it, then stop."},
		m.stopped()
}

func (m *Machine) checkFailed(run CheckRun, world World) (Result, Step) {
	id := digest(run.Command+run.Cause+world.Files(), run.Output, world.Now)
	if id != m.Watch.Failure {
		m.Watch.Failure = id
		m.Watch.Failures = 0
	}
	m.Watch.Failures++

	subject := "a check"
	if run.Name != "" {
		subject = "the check " + run.Name
	}
	next := "Fix the cause, then call update_goal again."
	var step Step
	if m.Watch.Failures >= maxFailures && m.Goal.IsLive() {
		next = "The goal is now paused, because this keeps happening. Tell the user what is wrong, and stop."
		reason := fmt.Sprintf("the check `%s` failed in the same way %d times, with no edit between",
			cmp.Or(run.Name, run.Command), maxFailures)
		step = m.pause(reason, turnsToExplain, world.Now)
	}
	text := fmt.Sprintf("The goal is not complete: %s %s. %s\n%s\n%s",
		subject, run.Cause, next, diag.Quoted("check", run.Command), diag.Quoted("output", run.Output))
	return Result{Text: text, IsError: true}, step
}

// IsReporting reports whether the goal has completed in this run, and the user has not written since.
func (m *Machine) IsReporting() bool {
	return m.Goal.IsComplete() && m.Run.Involved && (m.Run.Phase != Idle || m.Run.TurnsLeft > 0)
}

// TakeBack undoes a completion that the files no longer bear out. It reports whether the model goes back to work,
// which it does not past a limit, or when the run is over.
func (m *Machine) TakeBack(reason string, runIsOver bool, now time.Time) bool {
	wasEnding := m.Run.Phase == Ending
	m.activate(byContinuation, now)
	m.note(Event{Time: now, Kind: TakenBack, Text: reason})
	switch {
	case m.Goal.reached() != nil:
		m.move(BudgetLimited, reason+", at its limit of "+m.Goal.reached().limit(), now)
	case runIsOver:
		m.move(Paused, reason, now)
	}
	if wasEnding {
		m.Run.Phase = Ending // so that the end of the run is not taken for Esc
	}
	return m.IsActive()
}

// NoteUnchecked gives the goal's report what was not checked, once a run has ended. It reports whether there is a
// goal whose report says so.
func (m *Machine) NoteUnchecked(sentences []string, world World) bool {
	if m.Goal == nil || !m.Run.Involved {
		return false
	}
	if m.IsReporting() && m.Goal.Review != "" && world.Files() != m.Claim.Reviewed {
		sentences = append(sentences, "Files changed after the review had passed.")
	}
	m.Goal.Unchecked = sentences
	return true
}
