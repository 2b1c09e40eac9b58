package hook

import (
	"fmt"
	"os"
	"slices"
	"time"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/filetime"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/state"
	"pirules/steering/checks"
)

// This file finds out what a goal has done: from the scanner that checks use, from git, and from the audit log.

// maxBaseline bounds the files that a report's baseline names. With more, the files' times must do.
const maxBaseline = 1000

// baseline is the project as the goal found it.
type baseline struct {
	Root string `json:"root"`
	// Snapshot is nil if it could not be taken, or was too large to keep.
	Snapshot *checks.Snapshot `json:"snapshot,omitempty"`
}

// quickScanner returns a scanner for an event whose host is not told of slow work.
func quickScanner(p *project.Project, budget time.Duration) checks.Scanner {
	scanner := checks.NewScanner(p)
	scanner.Budget = budget
	return scanner
}

// fingerprint returns a value that changes with any file of the project, or "" when that cannot be told.
func fingerprint(p *project.Project) string {
	snapshot, err := quickScanner(p, git.Budget).Snapshot()
	if err != nil {
		return ""
	}
	return snapshot.ID()
}

func takeBaseline(p *project.Project) *baseline {
	snapshot, err := quickScanner(p, git.Budget).Snapshot()
	if err != nil || len(snapshot.Files) > maxBaseline {
		snapshot = nil
	}
	return &baseline{Root: p.Root, Snapshot: snapshot}
}

// survey returns all that has been done since the goal started. Each of its steps may take budget.
func (r *storedReport) survey(p *project.Project, store state.Store, now time.Time, budget time.Duration) goal.Work {
	work := goal.Work{Seen: now.UTC(), Guards: r.guardEvents(store)}
	changed, commits, err := r.changes(p, budget)
	if err != nil {
		work.Unknown = diag.Clip(fmt.Sprintf("the rest cannot be told: %v", err), 200)
	}
	for _, commit := range commits {
		work.Commits = append(work.Commits, goal.Commit(commit))
	}
	work.Files = r.changedFiles(p, changed)
	return work
}

func (r *storedReport) changes(p *project.Project, budget time.Duration) (checks.Stamps, []git.Commit, error) {
	work := checks.Work{Started: r.Goal.Started}
	if r.Baseline != nil && r.Baseline.Root == p.Root {
		work.Before = r.Baseline.Snapshot
	}
	scanner := quickScanner(p, budget)
	now, err := scanner.Snapshot()
	if err != nil {
		return nil, nil, err
	}
	changed, err := work.Changes(scanner, now)
	if err != nil {
		return nil, nil, err
	}
	base, head := work.Before.Heads[""], now.Heads[""]
	if head == "" || head == base {
		return changed, nil, now.GitFault
	}
	commits, err := git.NewClient(p.Env, budget).CommitsSince(p.Root, base, head, r.Goal.Started)
	return changed, commits, err
}

// changedFiles adds to the scanner's changes those that it cannot see, and gives each file its role.
func (r *storedReport) changedFiles(p *project.Project, changed checks.Stamps) []goal.File {
	words := goal.NamedFiles(r.Commands())
	var named []string
	for _, word := range words {
		named = append(named, reportName(p, paths.Absolute(r.Dir, word)))
	}
	exists := map[string]bool{}
	for name, stamp := range changed {
		exists[name] = stamp.Exists
	}
	// A file that a tool call or a check names may be ignored by git, or lie outside the project.
	for _, name := range slices.Concat(r.Edited, named) {
		path := paths.Absolute(p.Root, name)
		info, err := os.Lstat(path)
		if err == nil && info.Mode().IsRegular() && filetime.MayBeSince(info.ModTime(), r.Goal.Started) {
			exists[reportName(p, path)] = true
		}
	}

	var files []goal.File
	for name := range exists {
		file := goal.File{Path: name, Deleted: !exists[name]}
		switch {
		case slices.Contains(named, name) || goal.IsNamed(name, words):
			file.Role = goal.NamedByCheck
		case goal.IsTest(name):
			file.Role = goal.Test
		}
		files = append(files, file)
	}
	return files
}

// reportName names a file from the project's root, or else by its whole path.
func reportName(p *project.Project, path string) string {
	path = paths.Real(path)
	inside, ok := paths.Within(p.Root, path)
	if !ok {
		return path
	}
	return inside
}

func (r *storedReport) guardEvents(store state.Store) []goal.GuardEvent {
	records, _, _ := store.ReadAudit() // `pirules log` reports a damaged log
	session := loggedSession(r.Session)
	var events []goal.GuardEvent
	for _, record := range records {
		if record.Session != session || record.Time.Before(r.Goal.Started) {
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
