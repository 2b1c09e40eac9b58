package git

import "strings"

// BranchOf tells what a name such as main, v1.2 or @{-1} stands for. It returns the local branch,
// or "" for any other name of a commit. A name that git does not know is no error.
func (c *Client) BranchOf(dir, name string) (branch string, namesCommit bool, err error) {
	if strings.HasPrefix(name, "-") {
		return "", false, nil
	}
	// Of a branch and a tag with one name, checkout takes the branch.
	for _, spelling := range []string{"refs/heads/" + name, name} {
		ref, err := c.Line(dir, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", spelling)
		if ExitCode(err) == 1 {
			continue
		}
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		if !isBranch {
			branch = ""
		}
		return branch, err == nil, err
	}
	return "", false, nil
}

// Tracks reports whether a pathspec covers any tracked file.
func (c *Client) Tracks(dir, pathspec string) (bool, error) {
	listed, err := c.Output(dir, "ls-files", "--", pathspec)
	return len(listed) > 0, err
}
