package hook

import (
	"slices"
	"time"

	"pirules/goal"
	"pirules/hook/patch"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/state/checkpoint"
	"pirules/steering/checks"
)

// This file finds out what a goal has done: from the checkpoints, from git, and from the audit log.

// goalWork returns what has happened since a goal started, but for the changes of other sessions, and those in
// a worktree that has been removed. Each of git's steps may take budget.
func (w *worker) goalWork(started time.Time, budget time.Duration) (tree.Work, error) {
	work, err := w.config.timeline().Work(started, checkpoint.Options{Budget: budget})
	work.Changes = slices.DeleteFunc(work.Changes, func(change tree.Change) bool {
		return change.Author == tree.Another || (change.Checkout != "" && !paths.IsDir(change.Checkout))
	})
	return work, err
}

// goalDiff returns the diff by which a goal's completion is judged: its checkouts' files as they are now,
// but for those that git ignores.
func (w *worker) goalDiff(g *goal.Goal) (goal.Diff, error) {
	w.announce("Looking for changed files", checkpoint.LookLimit)
	work, err := w.goalWork(g.Started, tree.Budget)
	diff := goal.Diff{Project: w.config.Project, Content: w.content}
	for _, change := range work.Changes {
		if !change.Ignored && change.Checkout != "" {
			change.After = change.Now
			diff.Changes = append(diff.Changes, change)
		}
	}
	return diff, err
}

func (w *worker) weakenedTests(g *goal.Goal, deciding []checks.Check) []string {
	diff, _ := w.goalDiff(g) // the round of checks reports a look that fails
	var found []string
	for _, check := range deciding {
		found = append(found, diff.Weakened(check.Run, check.Dir)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (w *worker) diffForReview(g *goal.Goal) string {
	diff, err := w.goalDiff(g)
	if err != nil {
		return "The changes cannot be told: " + err.Error()
	}
	return w.config.Masks(MaskRequest{}).Apply(patch.Text(w.config.Project.Root, patch.Compare(diff.Changes, w.content)))
}

// survey gives a report all that the session has done since its goal started.
func (w *worker) survey(report *goal.Report, budget time.Duration) {
	// Most surveys are over before the user could read of them.
	slow := time.AfterFunc(patience, func() { w.announce("Writing the goal's report", 2*checkpoint.LookLimit) })
	defer slow.Stop()

	started := report.Goal.Started
	found, err := w.goalWork(started, budget)
	rest := goal.Work{Lines: w.countLines(found.Changes, budget), Guards: w.guardEvents(started)}
	if err == nil {
		rest.Commits, err = commitsIn(git.NewClient(w.config.Project.Env, budget), found.Checkouts, started)
	}
	if err != nil {
		found.Unseen = append(found.Unseen, err.Error())
	}
	rest.Seen = w.Now()
	report.SetWork(found, rest)
}

// countLines counts what the session has added and removed in files that git does not ignore, or nothing if that is slow.
func (w *worker) countLines(changes []tree.Change, budget time.Duration) (lines goal.Lines) {
	deadline := time.Now().Add(budget)
	for _, change := range changes {
		if time.Now().After(deadline) {
			return goal.Lines{}
		}
		if change.Author != tree.Nobody && !change.Ignored {
			added, removed := patch.Lines(patch.Compare([]tree.Change{change}, w.content))
			lines.Added += added
			lines.Removed += removed
		}
	}
	return lines
}

// commitsIn lists, once each, the commits that have been made in some checkouts. The first is the project.
func commitsIn(client *git.Client, checkouts []tree.Checkout, since time.Time) ([]goal.Commit, error) {
	var all []goal.Commit
	for i, checkout := range checkouts {
		onHead, aside, err := client.CommitsSince(checkout.Root, checkout.Base, checkout.Head, checkout.Commits, since)
		if err != nil {
			return all, err
		}
		for j, commit := range slices.Concat(onHead, aside) {
			if !slices.ContainsFunc(all, func(known goal.Commit) bool { return known.ID == commit.ID }) {
				all = append(all, goal.Commit{ID: commit.ID, Subject: commit.Subject, Aside: i > 0 || j >= len(onHead)})
			}
		}
	}
	return all, nil
}

func (w *worker) guardEvents(since time.Time) []goal.GuardEvent {
	records, _, _ := w.store.ReadAudit() // `pirules log` reports a damaged log
	session := loggedSession(w.facts.SessionID)
	var events []goal.GuardEvent
	for _, record := range records {
		if record.Session != session || record.Time.Before(since) {
			continue
		}
		events = append(events, goal.GuardEvent{
			Time:     record.Time,
			Guard:    record.Guard,
			Decision: string(record.Decision),
			Subject:  record.Subject,
			Reason:   record.Reason,
		})
	}
	return events
}
