package git

import (
	"path/filepath"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/textfile"
)

// DefaultBranch returns a remote's default branch, if the checkout at dir has a record of it.
// It starts git only under reftable, where the record is no file.
func (c *Client) DefaultBranch(dir, remote string) (string, bool) {
	if dir == "" {
		return "", false
	}
	root := Root(paths.Real(filepath.FromSlash(dir)))
	if root == "" {
		return "", false
	}
	branches := "refs/remotes/" + remote + "/"
	// Both ways fail where there is no record.
	head, _ := textfile.Read(filepath.Join(CommonDir(root), branches, "HEAD"))
	if paths.IsDir(filepath.Join(CommonDir(root), "reftable")) {
		head, _ = c.Line(root, "symbolic-ref", "--quiet", branches+"HEAD")
	}
	return strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(head), "ref: "), branches)
}
