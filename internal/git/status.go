package git

import (
	"fmt"
	"strings"

	"pirules/internal/paths"
)

// Tracking says how git sees a file that Status lists.
type Tracking int

// The kinds of Change.
const (
	Tracked Tracking = iota
	Unmerged
	Untracked
	Ignored
)

// Mark is a user's request that git not look at a tracked file.
type Mark int

// The marks.
const (
	Watched         Mark = iota
	AssumeUnchanged      // a checkout or a reset still overwrites the file
	SkipWorktree         // git leaves the file alone
)

// Change is a file that is not as HEAD has it.
type Change struct {
	// Path is relative to the top of the checkout, with slashes. It ends in one for a folder that is ignored as a
	// whole, and for a repository inside this one.
	Path     string
	Tracking Tracking

	// The rest is set only for a tracked file. The letters are those of `git status --short`, with '.' for no change.
	Staged    byte   // the index against HEAD
	Unstaged  byte   // the file against the index
	Head      Blob   // what HEAD holds
	IndexMode string // in octal, such as "100644"
	IndexBlob string // the id of the staged content
	Submodule bool
}

// HasStagedContent reports whether the index holds a version of the file that HEAD does not.
func (c Change) HasStagedContent() bool {
	return c.Tracking == Tracked && !c.Submodule && c.Staged != '.' && c.Staged != 'D'
}

// Indexed returns what the index holds.
func (c Change) Indexed() Blob { return blobOf(c.IndexMode, c.IndexBlob) }

// StagedFile returns the version that the index of the checkout at root holds.
func (c Change) StagedFile(root string) StagedFile {
	return StagedFile{Root: root, Path: c.Path, Mode: c.IndexMode, Blob: c.IndexBlob}
}

// StatusOptions says what Status lists beside the changes to tracked files.
type StatusOptions struct {
	Untracked bool // each untracked file
	Ignored   bool // ignored files and folders; this implies Untracked
}

// Literal returns the pathspec that matches just this path and what lies below it, whatever characters it holds.
func Literal(path string) string {
	return ":(literal)" + path
}

// Status lists the changes in the checkout around dir, with one git process. Pathspecs are relative to dir, and
// none means the whole checkout. Changes inside a submodule are not listed: ask in the submodule for those.
func (c *Client) Status(dir string, pathspecs []string, options StatusOptions) ([]Change, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames"}
	switch {
	case options.Ignored:
		args = append(args, "--untracked-files=all", "--ignored=matching")
	case options.Untracked:
		args = append(args, "--untracked-files=all")
	default:
		args = append(args, "--untracked-files=no")
	}
	args = append(args, "--")
	output, err := c.Output(dir, append(args, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	changes, err := parseStatus(string(output))
	if err != nil {
		return nil, err
	}
	return c.withoutCleanLFS(Root(paths.Real(dir)), changes), nil
}

// parseStatus reads version 2 of git's porcelain format, as git-status(1) describes it.
func parseStatus(output string) ([]Change, error) {
	const trackedFields, unmergedFields = 8, 10
	var changes []Change
	for _, line := range SplitNUL(output) {
		kind, rest, _ := strings.Cut(line, " ")
		var change Change
		switch kind {
		case "#":
			continue // a header, which status.showStash adds
		case "?":
			change = Change{Path: rest, Tracking: Untracked}
		case "!":
			change = Change{Path: rest, Tracking: Ignored}
		case "u":
			fields := strings.SplitN(rest, " ", unmergedFields)
			if len(fields) == unmergedFields {
				change = Change{Path: fields[unmergedFields-1], Tracking: Unmerged, Head: blobOf(fields[3], fields[7])}
			}
		case "1":
			fields := strings.SplitN(rest, " ", trackedFields)
			if len(fields) == trackedFields && len(fields[0]) == 2 {
				change = Change{
					Path:      fields[7],
					Staged:    fields[0][0],
					Unstaged:  fields[0][1],
					Head:      blobOf(fields[2], fields[5]),
					IndexMode: fields[3],
					IndexBlob: fields[6],
					Submodule: strings.HasPrefix(fields[1], "S"),
				}
			}
		}
		if change.Path == "" {
			return nil, fmt.Errorf("git status printed a line that pirules cannot read: %.80q", line)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// SplitNUL splits what a git command prints when it is given -z.
func SplitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
