package goal

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pirules/internal/shell"
	"pirules/internal/tree"
)

// This file holds what a report records of a goal's work.

// MaxListed bounds the commits, the files and the guards' decisions that a report names. All are counted.
const MaxListed = 200

const beforeCheckpoints = "the goal began before pirules kept checkpoints"

// Work is what was done while the goal lasted. Files are named from the project's root.
type Work struct {
	// Seen is when this was last looked up.
	Seen time.Time `json:"seen"`
	// Base is the project's commit from before the goal, or "".
	Base        string   `json:"base,omitempty"`
	Commits     []Commit `json:"commits,omitempty"`
	CommitCount int      `json:"commitCount"`
	Files       []File   `json:"files,omitempty"` // those with a role come first
	FileCount   int      `json:"fileCount"`
	Lines       Lines    `json:"lines,omitzero"`
	// Worktrees lists the other checkouts in which files have changed.
	Worktrees []string `json:"worktrees,omitempty"`

	// Lost is the older work that the goal has destroyed.
	Lost []Loss `json:"lost,omitempty"`
	// Swept lists the files whose uncommitted work was the user's own, and went into the goal's commits.
	Swept []string `json:"swept,omitempty"`

	// Unknown says why the commits and files may not be all, or is "".
	Unknown     string         `json:"unknown,omitempty"`
	Guards      []GuardEvent   `json:"guards,omitempty"`
	GuardCounts map[string]int `json:"guardCounts,omitempty"` // by decision
}

// Lines counts the lines of text that have been added and removed.
type Lines struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Commit is a commit that was made during the goal.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	// Aside says that the project's HEAD does not have it: it is on a side branch, or in another checkout.
	Aside bool `json:"aside,omitempty"`
}

// File is a file that was changed during the goal.
type File struct {
	Path    string `json:"path"`
	Deleted bool   `json:"deleted,omitempty"`
	Role    Role   `json:"role,omitempty"`
	// BetweenCalls says that no call of the agent's was running: the user or a background job has changed it.
	BetweenCalls bool `json:"betweenCalls,omitempty"`
}

// Loss is a file, a stash or a branch, and the command that brings it back.
type Loss struct {
	Name    string `json:"name"`
	Restore string `json:"restore"`
}

// GuardEvent is a line of the audit log.
type GuardEvent struct {
	Time     time.Time `json:"time"`
	Guard    string    `json:"guard"`
	Decision string    `json:"decision"`
	Subject  string    `json:"subject"`
	Reason   string    `json:"reason,omitempty"`
}

// SetWork keeps as much as a report has room for, of what the checkpoints have found and of the rest.
// That comes with its time, its lines, and all of its commits and decisions of guards.
func (r *Report) SetWork(found tree.Work, rest Work) {
	r.Work = Work{Seen: rest.Seen.UTC(), Lines: rest.Lines, CommitCount: len(rest.Commits)}
	if r.BeforeCheckpoints {
		found.Unseen = append([]string{beforeCheckpoints}, found.Unseen...)
	}
	r.Work.Unknown = kept(strings.Join(found.Unseen, "; "))
	if len(found.Checkouts) > 0 {
		r.Work.Base = found.Checkouts[0].Base
	}
	r.setFiles(found.Changes)
	r.Work.setGuards(rest.Guards)

	for _, commit := range keepLast(rest.Commits, MaxListed) {
		commit.Subject = kept(commit.Subject)
		r.Work.Commits = append(r.Work.Commits, commit)
	}
	for _, loss := range found.Losses {
		r.Work.Lost = append(r.Work.Lost, r.lossOf(loss))
	}
	for _, path := range found.Committed {
		r.Work.Swept = append(r.Work.Swept, r.name(path))
	}
}

// name returns a file's path from the project's root, or its whole path where that is shorter.
func (r *Report) name(path string) string {
	relative, err := filepath.Rel(r.Project, path)
	if err != nil || len(relative) > len(path) {
		return path
	}
	return filepath.ToSlash(relative)
}

func (r *Report) lossOf(loss tree.Loss) Loss {
	restore := "pirules restore " + loss.Copy
	if !filepath.IsAbs(loss.Name) {
		return Loss{Name: kept(loss.Name), Restore: restore}
	}
	return Loss{Name: r.name(loss.Name), Restore: restore + " " + shell.Quote(loss.Name)}
}

func (r *Report) setFiles(changes []tree.Change) {
	work := &r.Work
	named := namedFiles(strings.Join(r.Goal.Checks, "\n"))
	for _, history := range r.Checks {
		named = append(named, namedFiles(history.Command)...)
	}
	for _, change := range changes {
		file := File{Path: r.name(change.Path), Deleted: !change.After.Exists(), BetweenCalls: change.Author == tree.Nobody}
		switch {
		case IsNamed(filepath.ToSlash(change.Path), named):
			file.Role = NamedByCheck
		case IsTest(nameOf(change)):
			file.Role = Test
		}
		work.Files = append(work.Files, file)

		isElsewhere := change.Checkout != "" && change.Checkout != r.Project
		if isElsewhere && !slices.Contains(work.Worktrees, r.name(change.Checkout)) {
			work.Worktrees = append(work.Worktrees, r.name(change.Checkout))
		}
	}
	work.FileCount = len(work.Files)
	slices.SortFunc(work.Files, func(a, b File) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.Path, b.Path)) })
	work.Files = work.Files[:min(len(work.Files), MaxListed)]
}

// rank puts the files with a role first, and of these what no bound may hide: the ones that have been deleted.
func (f File) rank() int {
	if f.Deleted && f.Role != "" {
		return -1
	}
	return slices.Index([]Role{NamedByCheck, Test, ""}, f.Role)
}

func (w *Work) setGuards(events []GuardEvent) {
	w.GuardCounts = map[string]int{}
	// A flood of blocks must not push out an override.
	excess := len(events) - MaxListed
	for _, event := range events {
		w.GuardCounts[event.Decision]++
		if excess > 0 && event.Reason == "" {
			excess--
			continue
		}
		event.Subject = kept(event.Subject)
		event.Reason = kept(event.Reason)
		w.Guards = append(w.Guards, event)
	}
	w.Guards = keepLast(w.Guards, MaxListed)
}
