package git

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
)

// Tip is the newest commit of a stash or a branch.
type Tip struct {
	Root    string `json:"root"`             // the top of the checkout
	Branch  string `json:"branch,omitempty"` // "" for a stash
	Commit  string `json:"commit"`
	Message string `json:"message,omitempty"` // a stash's description
	// Safe lists commits that stay in the repository, so that a copy can leave their history out.
	Safe []string `json:"-"`
}

// Key tells a tip from the others of its repository. A branch keeps its key when it moves.
func (t Tip) Key() string { return cmp.Or(t.Branch, t.Commit) }

// String names the stash or the branch for a user.
func (t Tip) String() string {
	if t.Branch == "" {
		return fmt.Sprintf("the stash %q", diag.Clip(t.Message, 60))
	}
	return "the branch " + t.Branch
}

// revisions selects, in the form of git's --stdin, the commits that only the tip holds.
func (t Tip) revisions() io.Reader {
	var lines strings.Builder
	lines.WriteString(t.Commit + "\n")
	for _, commit := range t.Safe {
		lines.WriteString("^" + commit + "\n")
	}
	return strings.NewReader(lines.String())
}

// HoldsCommits reports whether any commit would go with the tip.
func (c *Client) HoldsCommits(tip Tip) (bool, error) {
	if slices.Contains(tip.Safe, tip.Commit) {
		return false, nil
	}
	var first bytes.Buffer
	err := c.Run(tip.Root, tip.revisions(), &first, "rev-list", "--max-count=1", "--stdin")
	return first.Len() > 0, err
}

// Pack writes out the commits that only the tip holds, with their files, as a git pack. The repository is only read.
func (c *Client) Pack(tip Tip, pack io.Writer) error {
	return c.Run(tip.Root, tip.revisions(), pack, "pack-objects", "--revs", "--stdout", "--quiet", "--window=0")
}

// Unpack puts a pack's objects back, and checks that the tip's history is then whole.
func (c *Client) Unpack(tip Tip, pack io.Reader) error {
	if err := c.Run(tip.Root, pack, nil, "unpack-objects", "-q"); err != nil {
		return err
	}
	err := c.Run(tip.Root, nil, nil, "rev-list", "--objects", "--quiet", tip.Commit, "--not", "--all")
	if err != nil {
		return fmt.Errorf("it builds on commits that are gone, so first restore the branch that held them (%w)", err)
	}
	return nil
}

// Stashes returns a repository's stashes, newest first, with Safe unset.
func (c *Client) Stashes(root string) ([]Tip, error) {
	output, err := c.Output(root,
		"log", "--walk-reflogs", "-z", "--format=%H %gs", "--ignore-missing", "refs/stash", "--")
	var stashes []Tip
	for _, line := range SplitNUL(string(output)) {
		commit, message, _ := strings.Cut(line, " ")
		stashes = append(stashes, Tip{Root: root, Commit: commit, Message: message})
	}
	return stashes, err
}

// Refs returns the object that each ref below some prefixes points at, by full name, such as refs/heads/main.
func (c *Client) Refs(root string, prefixes ...string) (map[string]string, error) {
	output, err := c.Output(root, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...)
	refs := map[string]string{}
	for line := range strings.Lines(string(output)) {
		object, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs[name] = object
	}
	return refs, err
}

// StagedFile is a file's content as git's index holds it.
type StagedFile struct {
	Root string `json:"root"` // the top of the checkout
	Path string `json:"path"` // from Root, with slashes
	Mode string `json:"mode"` // in octal, such as "100644"
	Blob string `json:"blob"`
}

// Abs returns the file's absolute path.
func (f StagedFile) Abs() string {
	return filepath.Join(f.Root, filepath.FromSlash(f.Path))
}

// ReadStaged writes out the staged content.
func (c *Client) ReadStaged(file StagedFile, content io.Writer) error {
	return c.Run(file.Root, nil, content, "cat-file", "blob", file.Blob)
}

// Stage puts content into the index, and leaves the file in the working tree alone.
// Unlike a question, it takes the index's lock.
func (c *Client) Stage(file StagedFile, content io.Reader) error {
	var blob strings.Builder
	if err := c.Run(file.Root, content, &blob, "hash-object", "-w", "--no-filters", "--stdin"); err != nil {
		return err
	}
	return c.Run(file.Root, nil, nil,
		"update-index", "--add", "--cacheinfo", file.Mode, strings.TrimSpace(blob.String()), file.Path)
}
