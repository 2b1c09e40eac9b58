package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pirules/internal/diag"
)

// This file holds update_goal, and the taking back of a completion that the files no longer bear out.

// maxFailures is how many identical failures of a check, with no edit between, pause the goal.
const maxFailures = 3

// Claim is what the goal remembers of the model's calls of update_goal.
type Claim struct {
	// Found holds the weakened tests that were last found, and Challenged all that the model has been asked about.
	Found      []string `json:"found,omitempty"`
	Challenged []string `json:"challenged,omitempty"`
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
	Cause   string // completes "the check ...", or is "" for a pass
	Output  string
}

// Update is the first half of update_goal. Its step has no Result when only the checks remain to be run.
// With isFollowed, other calls follow in the same reply, and could undo what the checks see.
func (m *Machine) Update(status, reason string, isFollowed bool, tasks *Tasks) Step {
	refused := m.gate(tasks, true)
	switch {
	case status != string(Complete):
		return refusal("bad_status", `The only status is "complete". `+m.howToWait())
	case refused.Result != nil:
		return refused
	case isFollowed:
		return refusal("not_last", "The goal is not complete yet, because other calls follow this one in your reply. "+
			"When they have run, call update_goal again, as the last call.")
	}
	m.Run.Involved = true // a host need not have announced the run
	m.Goal.WeakenedReason = cmp.Or(diag.Clip(Redact(strings.TrimSpace(reason)), maxReason), m.Goal.WeakenedReason)
	return Step{}
}

// gate refuses a completion for any reason but the checks. With isSame, the goal is as it was when they began.
func (m *Machine) gate(tasks *Tasks, isSame bool) Step {
	refused := m.notTheModels(true)
	switch {
	case refused.Result != nil:
	case !isSame:
		return refusal("goal_replaced", "The user has changed the goal while the checks ran. Read it with get_goal.")
	case tasks == nil || m.Goal.AllowOpenTasks:
	case tasks.Fault != nil:
		return refusal("task_list_unreadable", fmt.Sprintf("The task list cannot be read (%v), so tasks may be open. "+
			"The user can lift this gate with /goal allow-open-tasks on.", tasks.Fault))
	case len(tasks.Open) > 0:
		return decline(asJSON(map[string]any{
			"error": "open_tasks",
			"message": "Tasks are still open. Finish them first. " +
				"Only the user can lift this gate, with /goal allow-open-tasks on.",
			"openCount": len(tasks.Open),
			"openTasks": tasks.Open[:min(len(tasks.Open), shownTasks)],
		}), Step{})
	}
	return refused
}

// NoteChecks adds runs of checks to the goal's history.
func (m *Machine) NoteChecks(now time.Time, runs ...CheckRun) {
	for _, run := range runs {
		m.note(Event{Time: now, Kind: Checked, Check: run.Command, CheckName: run.Name, Text: run.Cause})
	}
}

// StillWants reports whether the goal is as it was when its checks began, so that their results count.
func (m *Machine) StillWants(checked *Goal) bool {
	return m.notTheModels(true).Result == nil && m.Goal.Is(checked) &&
		m.Goal.Objective == checked.Objective && slices.Equal(m.Goal.Checks, checked.Checks)
}

// Finish is the second half of update_goal. It completes the goal that was checked,
// unless a check has failed, tests were weakened, the user has changed the goal meanwhile, or it AwaitsReview.
func (m *Machine) Finish(checked *Goal, failures []CheckRun, world World) Step {
	m.Claim.UnderReview = ""
	if refused := m.gate(world.Tasks(), m.StillWants(checked)); refused.Result != nil {
		return refused
	}
	if len(failures) > 0 {
		return m.checkFailed(failures[0], world)
	}
	if challenge := m.challenge(); challenge != "" {
		return decline(challenge, Step{})
	}
	if m.Goal.Review != "" {
		m.Claim.UnderReview = m.Goal.Objective
		// A host that makes the review repeats the call, and the model never sees this.
		return refusal("no_review", "The goal needs a review, which this host cannot make. Tell the user.")
	}
	return m.complete(world.Now)
}

func (m *Machine) complete(now time.Time) Step {
	turnsLeft := turnsAfterCompletion
	if m.Goal.Status == BudgetLimited {
		turnsLeft = max(m.Run.TurnsLeft, 1)
	}
	m.move(Complete, "", now)
	m.Run.stopAfter(turnsLeft)
	return answer("The goal is complete. Tell the user what was done and how you verified it, then stop.", m.stopped())
}

func (m *Machine) checkFailed(run CheckRun, world World) Step {
	id := digest(run.Command+run.Cause+world.Files(), run.Output, world.Now)
	if id != m.Watch.Failure {
		m.Watch.Failure = id
		m.Watch.Failures = 0
	}
	m.Watch.Failures++

	next := "Fix the cause, then call update_goal again."
	var step Step
	if m.Watch.Failures >= maxFailures && m.Goal.IsLive() {
		next = "The goal is now paused, because this keeps happening. Tell the user what is wrong, and stop."
		reason := fmt.Sprintf("the check `%s` failed in the same way %d times, with no edit between",
			cmp.Or(run.Name, run.Command), maxFailures)
		step = m.pause(reason, turnsToExplain, world.Now)
	}
	return decline(fmt.Sprintf("The goal is not complete: the check %s %s. %s\n%s\n%s",
		cmp.Or(run.Name, "below"), run.Cause, next, diag.Quoted("check", run.Command), diag.Quoted("output", run.Output)), step)
}

// NoteWeakened takes in what Diff.Weakened has found. The goal stays as it is, since the event may record no entry.
func (m *Machine) NoteWeakened(found []string) { m.Claim.Found = found }

// challenge puts the weakened tests into the goal's report. It asks the model about the new ones, or returns "".
func (m *Machine) challenge() string {
	m.Goal.Weakened = m.Claim.Found
	isKnown := func(file string) bool { return slices.Contains(m.Claim.Challenged, file) }
	fresh := slices.DeleteFunc(slices.Clone(m.Goal.Weakened), isKnown)
	if len(fresh) == 0 {
		return ""
	}
	m.Claim.Challenged = append(m.Claim.Challenged, fresh...)
	return "The goal is not complete: these changes make its checks prove less. " +
		"Put them back, and call update_goal again. If the objective needs them, call it again with a reason, " +
		"which the user will read.\n" + diag.Quoted("files", strings.Join(diag.BriefLines(fresh, MaxListed), "\n"))
}

// ChallengeLate takes a completion back if tests have been weakened since.
func (m *Machine) ChallengeLate(now time.Time) Step {
	if !m.IsReporting() {
		return Step{}
	}
	challenge := m.challenge()
	if challenge == "" || !m.TakeBack("tests were weakened after the checks had passed", false, now) {
		return Step{}
	}
	return runAgain(prompt("tests were weakened", challenge))
}

// IsReporting reports whether the goal has completed in this run, and the user has not written since.
func (m *Machine) IsReporting() bool {
	return m.OfRun().IsComplete() && (m.Run.Phase != Idle || m.Run.TurnsLeft > 0)
}

// TakeBack undoes a completion that the files no longer bear out. It reports whether the model goes back to work,
// which it does not past a limit, or when the run is over.
func (m *Machine) TakeBack(reason string, runIsOver bool, now time.Time) bool {
	wasEnding := m.Run.Phase == Ending
	m.activate(now)
	m.Run.Stretch.Continued = true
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

// NoteUnchecked gives the report of the run's goal what was not checked, once the run has ended.
func (m *Machine) NoteUnchecked(sentences []string, world World) {
	if m.IsReporting() && m.Goal.Review != "" && world.Files() != m.Claim.Reviewed {
		sentences = append(sentences, "Files changed after the review had passed.")
	}
	m.Goal.Unchecked = sentences
}
