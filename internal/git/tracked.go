package git

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Entry is a file or a submodule in the index. Paths in this file are from the top of the checkout, with slashes.
type Entry struct {
	Path      string
	Blob      Blob
	Submodule bool
	Mark      Mark
}

// Entries lists the index, leaving out the sides of conflicts.
func (c *Client) Entries(root string) ([]Entry, error) {
	output, err := c.Output(root, "ls-files", "-v", "--stage", "-z")
	lines := SplitNUL(string(output))
	entries := make([]Entry, 0, len(lines))
	for _, line := range lines {
		// Such as "h 100644 <blob> 0\tname". The tag is S for skip-worktree, and in lower case for assume-unchanged.
		facts, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(facts)
		if len(fields) < 4 || fields[3] != "0" {
			continue
		}
		entry := Entry{Path: name, Blob: blobOf(fields[1], fields[2]), Submodule: fields[1] == "160000"}
		switch fields[0] {
		case "S", "s":
			entry.Mark = SkipWorktree
		case "h":
			entry.Mark = AssumeUnchanged
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// Settings are those under which the files of a checkout differ from what git holds.
type Settings struct {
	ConvertsCRLF bool // core.autocrlf
	IgnoresModes bool // core.fileMode is off, as on the file systems of Windows
}

// Settings reads them in one process. Git fails if neither is set.
func (c *Client) Settings(root string) Settings {
	output, _ := c.Output(root, "config", "--get-regexp", `^core\.(autocrlf|filemode)$`)
	last := map[string]string{}
	for line := range strings.Lines(string(output)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		last[key] = strings.ToLower(value)
	}
	return Settings{ConvertsCRLF: last["core.autocrlf"] == "true", IgnoresModes: last["core.filemode"] == "false"}
}

// CheckedOutSizes returns the size that each file had when the index last took it. Where git converts line ends,
// only this tells whether the file had CRLF.
func (c *Client) CheckedOutSizes(root string) map[string]int64 {
	output, _ := c.Output(root, "ls-files", "-z", "--debug")
	sizes := map[string]int64{}
	for rest := string(output); rest != ""; {
		// Each name is followed by lines of facts, of which the last is such as "  size: 14\tflags: 0".
		var name, facts string
		name, rest, _ = strings.Cut(rest, "\x00")
		_, rest, _ = strings.Cut(rest, "size: ")
		facts, rest, _ = strings.Cut(rest, "\n")
		size, _, _ := strings.Cut(facts, "\t")
		sizes[name], _ = strconv.ParseInt(size, 10, 64)
	}
	return sizes
}

// FilesBelow lists the files below dir that are tracked, or untracked and not ignored. They are relative to dir.
func (c *Client) FilesBelow(dir string) ([]string, error) {
	output, err := c.Output(dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return SplitNUL(string(output)), err
}

// Conversion says how git changes a file's content on its way into the repository.
type Conversion int

// The conversions.
const (
	Verbatim   Conversion = iota
	Reversible            // line ends, an encoding, or Git LFS: git can give the file back
	Filtered              // a filter, which may drop a part of it
)

// Conversions returns those of the files whose attributes have git convert them.
func (c *Client) Conversions(root string, names []string) (map[string]Conversion, error) {
	var output strings.Builder
	input := strings.NewReader(strings.Join(names, "\x00"))
	err := c.Run(root, input, &output, "check-attr", "-z", "--stdin", "--all")
	found := map[string]Conversion{}
	for answer := range slices.Chunk(strings.Split(output.String(), "\x00"), 3) {
		if len(answer) < 3 || answer[2] == "unset" {
			continue
		}
		name, attribute, value := answer[0], answer[1], answer[2]
		switch {
		case attribute == "filter" && value != "lfs":
			found[name] = Filtered
		case attribute == "filter", attribute == "working-tree-encoding", attribute == "eol" && value == "crlf":
			found[name] = max(found[name], Reversible)
		}
	}
	return found, err
}

// emptyTree is known to every repository that uses SHA-1.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// Between gives each file that differs between two commits, by its absolute path, as the first has it.
// Either commit may be "", which holds no files.
func (c *Client) Between(root, base, head string) (map[string]Blob, error) {
	if base == head {
		return nil, nil
	}
	empty := emptyTree
	if len(base+head) >= 64 {
		empty = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321" // the same with SHA-256
	}
	output, err := c.Output(root, "diff-tree", "-r", "-z", "--no-renames", cmp.Or(base, empty), cmp.Or(head, empty), "--")
	found := map[string]Blob{}
	for pair := range slices.Chunk(SplitNUL(string(output)), 2) {
		// Such as ":100644 100755 <old> <new> M", and then the name.
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		if len(pair) == 2 && len(fields) == 5 {
			found[filepath.Join(root, pair[1])] = blobOf(fields[0], fields[2])
		}
	}
	return found, err
}
