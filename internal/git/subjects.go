package git

import (
	"path/filepath"
	"strconv"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// Subjects returns the subjects of the latest commits at dir, newest first. It leaves out merges, which git words.
func (c *Client) Subjects(dir string, limit int) ([]string, error) {
	output, err := c.Output(dir, "log", "--no-merges", "--format=%s", "-z", "--max-count="+strconv.Itoa(limit))
	if err != nil {
		return nil, err
	}
	return SplitNUL(string(output)), nil
}

// DefaultBranch returns a remote's default branch, if the checkout at dir has a record of it. It starts no process.
func DefaultBranch(dir, remote string) (string, bool) {
	if dir == "" {
		return "", false
	}
	root := Root(paths.Real(filepath.FromSlash(dir)))
	if root == "" {
		return "", false
	}
	head, err := textfile.Read(filepath.Join(CommonDir(root), "refs", "remotes", remote, "HEAD"))
	if err != nil {
		return "", false
	}
	return strings.CutPrefix(strings.TrimSpace(head), "ref: refs/remotes/"+remote+"/")
}
