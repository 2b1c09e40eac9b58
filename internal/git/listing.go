package git

import (
	"path/filepath"
	"strings"

	"pirules/internal/paths"
)

// FilesBelow lists the files below dir that are tracked, or untracked and not ignored. They are relative to dir.
func (c *Client) FilesBelow(dir string) ([]string, error) {
	output, err := c.Output(dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return SplitNUL(string(output)), err
}

// Submodules lists the submodules of the checkout at root that are themselves checked out, relative to it.
func (c *Client) Submodules(root string) ([]string, error) {
	if !paths.Exists(filepath.Join(root, ".gitmodules")) {
		return nil, nil
	}
	output, err := c.Output(root, "config", "--null", "--file=.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	noneFound := ExitCode(err) == 1
	if err != nil && !noneFound {
		return nil, err
	}
	var found []string
	for _, setting := range SplitNUL(string(output)) {
		_, path, _ := strings.Cut(setting, "\n")
		path = filepath.Clean(path)
		dir := filepath.Join(root, path)
		// The file is anybody's, and must not lead out of the checkout or round in a circle.
		isBelow := filepath.IsLocal(path) && path != "." && paths.Real(dir) == dir
		if isBelow && IsCheckout(dir) {
			found = append(found, filepath.ToSlash(path))
		}
	}
	return found, nil
}
