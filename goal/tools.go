package goal

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"pirules/internal/diag"
)

const (
	getTool    = "get_goal"
	updateTool = "update_goal"
	// maxFailures is how many identical failures of a check in a row pause the goal.
	maxFailures = 3
)

// Tool describes a tool for the model.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	// ExecutionMode is Pi's. A "sequential" tool waits for the calls before it, so that checks see their work.
	ExecutionMode string `json:"executionMode"`
}

// Tools returns the model's two tools. It cannot create, pause or clear a goal.
func Tools() []Tool {
	return []Tool{
		{
			getTool, "Read the goal that the user set with /goal: its objective, status, spend and remaining budget.",
			json.RawMessage(`{"type":"object","properties":{}}`), "parallel",
		},
		{
			updateTool, "Mark the goal that the user set with /goal as complete. Call it only with evidence for every requirement. " +
				"It refuses while tasks are open or a check fails.",
			json.RawMessage(`{"type":"object","properties":{"status":{"type":"string","enum":["complete"]}},"required":["status"]}`), "sequential",
		},
	}
}

// Result is a tool's answer to the model.
type Result struct {
	Text    string `json:"text"`
	IsError bool   `json:"isError"`
}

// asJSON encodes with <, > and & escaped, so that users' text in it stays data.
func asJSON(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ") // plain data cannot fail
	return string(text)
}

func refusal(code, message string, extra map[string]any) *Result {
	if extra == nil {
		extra = map[string]any{}
	}
	extra["error"], extra["message"] = code, message
	return &Result{Text: asJSON(extra), IsError: true}
}

// Get answers get_goal.
func (m *Machine) Get(now time.Time) Result {
	if m.tick(now); m.Goal == nil {
		return Result{Text: asJSON(map[string]any{"goal": nil, "message": "There is no goal. Only the user can set one, with /goal."})}
	}
	shown, remaining := *m.Goal, map[string]string{}
	shown.Started, shown.TimeUsed = time.Time{}, math.Round(shown.TimeUsed)
	for _, meter := range shown.meters() {
		if *meter.budget > 0 {
			remaining[meter.name] = meter.show(max(0, *meter.budget-*meter.used))
		}
	}
	return Result{Text: asJSON(map[string]any{"goal": shown, "remaining": remaining})}
}

// Gate is the first half of update_goal. It returns the refusal, or nil when only the checks remain to be run.
func (m *Machine) Gate(status string, tasks *Tasks) *Result {
	g := m.Goal
	switch {
	case status != string(Complete):
		return refusal("bad_status", `The only status is "complete". Pausing, resuming and clearing are for the user.`, nil)
	case g == nil:
		return refusal("no_goal", "There is no goal. Only the user can set one, with /goal.", nil)
	case g.Status == Complete:
		return refusal("already_complete", "The goal is already complete. Report to the user, and stop.", nil)
	case g.Status == Paused || !m.Running():
		return refusal("not_active", "The goal is "+g.Status.label()+". Only the user can continue it, with /goal resume.", nil)
	case m.Run.Phase == Briefing:
		return refusal("goal_replaced", "The user has just set another goal. It follows in the next message.", nil)
	case tasks == nil || g.AllowOpenTasks:
		return nil
	case tasks.Fault != nil:
		return refusal("task_list_unreadable", fmt.Sprintf("The task list cannot be read (%v), so tasks may be open. "+
			"The user can lift this gate with /goal allow-open-tasks on.", tasks.Fault), nil)
	case len(tasks.Open) > 0:
		return refusal("open_tasks", "Tasks are still open. Finish them first. Only the user can lift this gate, with /goal allow-open-tasks on.",
			map[string]any{"openCount": len(tasks.Open), "openTasks": tasks.next()})
	}
	return nil
}

// Finish is the second half of update_goal. It completes the goal that was checked,
// unless a check has failed or the person has changed the goal meanwhile.
func (m *Machine) Finish(checked *Goal, tasks *Tasks, failure *Failure, now time.Time) (Result, Step) {
	if refused := m.Gate(string(Complete), tasks); refused != nil {
		return *refused, Step{}
	}
	if !m.Goal.Started.Equal(checked.Started) {
		return *refusal("goal_replaced", "The user has set another goal while the checks ran. Read it with get_goal.", nil), Step{}
	}
	if failure == nil {
		turnsLeft := turnsAfterCompletion
		if m.Goal.Status == BudgetLimited {
			turnsLeft = max(m.Run.TurnsLeft, 1)
		}
		m.move(Complete, "", turnsLeft, now)
		return Result{Text: "The goal is complete. Tell the user what was done and how you verified it, then stop."},
			say(diag.Info, "%s", m.Goal.headline())
	}
	if id := digest(failure.Command+failure.Cause, failure.Output); id != m.Watch.Failure {
		m.Watch.Failure, m.Watch.Failures = id, 0
	}
	m.Watch.Failures++
	next, step := "Mend the cause, then call update_goal again.", Step{}
	if m.Watch.Failures >= maxFailures && m.IsActive() {
		next = "The goal is now paused, because this keeps happening. Tell the user what is wrong, and stop."
		step = m.pause(fmt.Sprintf("the check `%s` failed in the same way %d times", failure.Command, maxFailures), turnsAfterFailures, now)
	}
	return Result{IsError: true, Text: fmt.Sprintf("The goal is not complete: a check %s. %s\n%s\n%s",
		failure.Cause, next, quoted("check", failure.Command), quoted("output", failure.Output))}, step
}
