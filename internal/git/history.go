package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pirules/internal/filetime"
)

// Commit is one line of a history.
type Commit struct {
	ID      string // abbreviated
	Subject string
}

// Head returns the id of the commit that is checked out around dir, or "" before the first commit.
func (c *Client) Head(dir string) (string, error) {
	id, err := c.Line(dir, "rev-parse", "--quiet", "--verify", "HEAD")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return id, err
}

// CommitsSince lists, oldest first, the commits that base lacks and that were made after a moment: those of head, and
// the others that lead to some visited commits. Of those, one that no branch holds has been amended or given up.
// A base or a head of "" is the time before the first commit.
func (c *Client) CommitsSince(dir, base, head string, visited []string, moment time.Time) (onHead, aside []Commit, err error) {
	if head != base && head != "" {
		onHead, err = c.log(dir, moment, []string{head}, base)
	}
	if err != nil || len(visited) == 0 {
		return onHead, nil, err
	}
	held, err := c.log(dir, moment, []string{"--branches"}, base)
	if err != nil {
		return onHead, nil, err
	}
	aside, err = c.log(dir, moment, visited, base, head)
	return onHead, slices.DeleteFunc(aside, func(commit Commit) bool { return !slices.Contains(held, commit) }), err
}

// since is the option that picks the commits which can have been made after a moment.
func since(moment time.Time) string {
	return fmt.Sprintf("--max-age=%d", max(filetime.FirstCommitTime(moment).Unix(), 0))
}

func (c *Client) log(dir string, moment time.Time, tips []string, without ...string) ([]Commit, error) {
	args := append([]string{"log", "-z", "--reverse", "--format=%h %s", since(moment)}, tips...)
	for _, commit := range without {
		if commit != "" {
			args = append(args, "^"+commit)
		}
	}
	output, err := c.Output(dir, append(args, "--")...)
	var commits []Commit
	for _, line := range SplitNUL(string(output)) {
		id, subject, _ := strings.Cut(line, " ")
		commits = append(commits, Commit{ID: id, Subject: subject})
	}
	return commits, err
}

// Subjects returns the subjects of the latest commits at dir, newest first. It leaves out merges, which git words.
func (c *Client) Subjects(dir string, limit int) ([]string, error) {
	output, err := c.Output(dir, "log", "--no-merges", "--format=%s", "-z", "--max-count="+strconv.Itoa(limit))
	if err != nil {
		return nil, err
	}
	return SplitNUL(string(output)), nil
}
