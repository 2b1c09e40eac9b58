package hook

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pirules/goal"
	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/state"
)

// This file finds out what a goal has done: from git, from the files' times, and from the audit log.

// maxBaseline bounds the files that a baseline names.
const maxBaseline = 1000

// baseline is the checkout as the goal found it.
type baseline struct {
	Root   string `json:"root"`
	Commit string `json:"commit,omitempty"` // "" before the first
	// Dirty has the files that the user had already changed, each with whether it existed.
	Dirty map[string]bool `json:"dirty,omitempty"`
	// Partial says that Dirty may leave some out.
	Partial bool `json:"partial,omitempty"`
}

// checkout asks git for the commit that is checked out, and for the files that differ from it.
func checkout(client *git.Client, root string) (head string, dirty []string, err error) {
	if !git.IsCheckout(root) {
		return "", nil, git.ErrNoRepository
	}
	head, err = client.Head(root)
	if err != nil {
		return "", nil, err
	}
	changes, err := client.Status(root, nil, git.StatusOptions{Untracked: true})
	for _, change := range changes {
		dirty = append(dirty, change.Path)
	}
	return head, dirty, err
}

// fingerprint returns a value that changes with any file that git would list, or "" when git cannot tell.
func fingerprint(p *project.Project) string {
	head, dirty, err := checkout(git.NewClient(p.Env, git.Budget), p.Root)
	if err != nil {
		return ""
	}
	sum := fnv.New64a()
	fmt.Fprintln(sum, head, dirty)
	for _, name := range dirty {
		info, err := os.Lstat(filepath.Join(p.Root, name))
		if err == nil {
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum64())
}

func takeBaseline(p *project.Project) *baseline {
	head, dirty, err := checkout(git.NewClient(p.Env, git.Budget), p.Root)
	base := &baseline{Root: p.Root, Commit: head, Dirty: map[string]bool{}}
	base.Partial = err != nil || len(dirty) > maxBaseline
	for _, name := range dirty[:min(len(dirty), maxBaseline)] {
		base.Dirty[name] = paths.Exists(filepath.Join(p.Root, name))
	}
	return base
}

// survey returns all that has been done since the goal started.
func (r *storedReport) survey(p *project.Project, store state.Store, now time.Time, budget time.Duration) goal.Work {
	base := r.Baseline
	if base == nil || base.Root != p.Root {
		base = &baseline{Partial: true}
	}
	work := goal.Work{Seen: now.UTC(), Guards: r.guardEvents(store)}
	commits, listed, err := base.changesSince(git.NewClient(p.Env, budget), p.Root, r.Goal.Started)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		work.Unknown = "outside a git repository, only the files that tool calls name are known"
	case err != nil:
		work.Unknown = diag.Clip(fmt.Sprintf("git could not tell: %v", err), 200)
	}
	for _, commit := range commits {
		work.Commits = append(work.Commits, goal.Commit(commit))
	}
	work.Files = r.changedFiles(p, base, listed)
	return work
}

// changesSince returns the new commits, and the files that differ from the baseline's commit.
func (b *baseline) changesSince(client *git.Client, root string, started time.Time) ([]git.Commit, []string, error) {
	head, dirty, err := checkout(client, root)
	if err != nil || head == b.Commit || head == "" {
		return nil, dirty, err
	}
	commits, err := client.CommitsSince(root, b.Commit, head, started)
	if err != nil {
		return nil, dirty, err
	}
	committed, err := client.FilesBetween(root, b.Commit, head)
	return commits, append(dirty, committed...), err
}

// changedFiles picks the goal's changes from what git lists, what the user had changed, and what git does not see.
func (r *storedReport) changedFiles(p *project.Project, base *baseline, listed []string) []goal.File {
	// A file is named as git names it, or else by its whole path.
	name := func(path string) string {
		path = paths.Real(path)
		inside, ok := paths.Within(p.Root, path)
		if !ok {
			return path
		}
		return inside
	}
	// For each candidate: whether it must have changed, since git lists it now and did not before.
	certain := map[string]bool{}
	for path := range base.Dirty {
		certain[path] = false
	}
	for _, path := range r.Edited {
		certain[name(path)] = false
	}
	var named []string
	for _, word := range goal.NamedFiles(r.Commands()) {
		named = append(named, name(paths.Absolute(r.Dir, word)))
		certain[named[len(named)-1]] = false
	}
	for _, path := range listed {
		_, wasDirty := base.Dirty[path]
		certain[path] = !wasDirty && !base.Partial
	}

	var files []goal.File
	for path, isCertain := range certain {
		info, err := os.Lstat(paths.Absolute(p.Root, path))
		file := goal.File{Path: path, Deleted: err != nil}
		written := err == nil && info.Mode().IsRegular() && info.ModTime().After(r.Goal.Started)
		removed := file.Deleted && base.Dirty[path]
		if !isCertain && !written && !removed {
			continue
		}
		switch {
		case slices.Contains(named, path):
			file.Role = goal.NamedByCheck
		case goal.IsTest(path):
			file.Role = goal.Test
		}
		files = append(files, file)
	}
	return files
}

func (r *storedReport) guardEvents(store state.Store) []goal.GuardEvent {
	records, _, _ := store.ReadAudit() // `pirules log` reports a damaged log
	session := diag.Clip(r.Session, 100)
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
