package git

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
)

// CurrentBranch is Branch that starts git only when the repository's files do not tell, as under reftable.
func (c *Client) CurrentBranch(dir string) (string, error) {
	branch, known := Branch(dir)
	if known {
		return branch, nil
	}
	ref, err := c.Line(dir, "symbolic-ref", "--quiet", "HEAD")
	if ExitCode(err) == 1 {
		return "", nil // HEAD is detached
	}
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// maxPathArguments is how many files Holds names to git. For more, it lists all that the ref holds.
const maxPathArguments = 100

// Holds returns those of a checkout's files and folders, given by their absolute paths, that a ref holds.
func (c *Client) Holds(root, ref string, files []string) ([]string, error) {
	args := []string{"ls-tree", "-z", "--name-only", "--full-tree", "--end-of-options", ref}
	if len(files) > 0 {
		args = slices.Insert(args, 1, "-r", "-t")
	}
	if len(files) <= maxPathArguments {
		for _, file := range files {
			rel, _ := paths.Within(root, file)
			args = append(args, Literal(rel))
		}
	}
	output, err := c.Output(root, args...)
	exit, failed := errors.AsType[*ExitError](err)
	if failed && strings.HasPrefix(exit.Message, "Not a valid object name") {
		return nil, fmt.Errorf("the repository has no ref %s", ref)
	}
	if err != nil {
		return nil, err
	}

	held := map[string]bool{}
	for _, name := range SplitNUL(string(output)) {
		held[filepath.Join(root, filepath.FromSlash(name))] = true
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !held[file] }), nil
}
