// Package patch shows changes to files as a unified diff that git can apply, and counts their lines.
package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"pirules/internal/diag"
	"pirules/internal/paths"
	"pirules/internal/tree"
	"pirules/steering/builtin"
)

// File is one change, with its lines compared.
type File struct {
	tree.Change
	Added, Removed int
	// Hidden says why the lines are not shown, such as "binary", or is "".
	Hidden string
	hunks  string
}

// Read returns the bytes of one of a change's versions.
type Read func(tree.Change, tree.Version) ([]byte, error)

// Compare compares Before and After of each change. A link that has replaced a file, or the reverse, comes as two
// files: one that goes and one that is new.
func Compare(changes []tree.Change, read Read) []File {
	var files []File
	for _, change := range changes {
		isReplaced := change.Before.Exists() && change.After.Exists() && change.Before.Mode.Type() != change.After.Mode.Type()
		if isReplaced {
			removal := change
			removal.After, change.Before = tree.Version{}, tree.Version{}
			files = append(files, compare(removal, read))
		}
		files = append(files, compare(change, read))
	}
	return files
}

func compare(change tree.Change, read Read) File {
	file := File{Change: change}
	before, errBefore := read(change, change.Before)
	after, errAfter := read(change, change.After)
	switch {
	case cmp.Or(errBefore, errAfter) != nil:
		file.Hidden = "not kept"
	case bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0:
		file.Hidden = "binary"
	case builtin.IsSecretName(change.Path):
		file.Hidden = "secret"
	default:
		_, file.hunks, _ = strings.Cut(string(diff.Diff("a", before, "b", after)), "+++ b\n")
		file.Added, file.Removed = strings.Count(file.hunks, "\n+"), strings.Count(file.hunks, "\n-")
	}
	return file
}

// Lines returns how many lines the files have gained and lost. Those that are hidden do not count.
func Lines(files []File) (added, removed int) {
	for _, file := range files {
		added += file.Added
		removed += file.Removed
	}
	return added, removed
}

// Stat describes a change in a few words, such as "+3 -1" or "new, binary".
func (f File) Stat() string { return f.StatWith("new", "deleted") }

// StatWith is Stat with other words for a file that is new, and for one that is deleted.
func (f File) StatWith(isNew, isDeleted string) string {
	size := cmp.Or(f.Hidden, fmt.Sprintf("+%d -%d", f.Added, f.Removed))
	switch {
	case !f.Before.Exists():
		return isNew + ", " + size
	case !f.After.Exists():
		return isDeleted + ", " + size
	}
	return size
}

// Text returns the diff, for `git apply` in the folder root. What that could not apply is in lines that start with #:
// the names of hidden files, and the changes outside root. It holds the files' very bytes, so a terminal must get it
// through diag.Printable.
func Text(root string, files []File) string {
	var text strings.Builder
	for _, file := range files {
		name, isInside := paths.Within(root, file.Path)
		if !isInside {
			name = file.Path
		}
		name = filepath.ToSlash(name)
		switch {
		case file.Hidden != "":
			fmt.Fprintf(&text, "# Not shown: %s (%s)\n", diag.OneLine(name), file.Stat())
		case isInside:
			text.WriteString(file.text(name))
		default:
			for line := range strings.Lines(file.text(strings.TrimPrefix(name, "/"))) {
				text.WriteString("# " + line)
			}
		}
	}
	return text.String()
}

func (f File) text(name string) string {
	from, to := quote("a/"+name), quote("b/"+name)
	header := fmt.Sprintf("diff --git %s %s\n", from, to)
	switch {
	case !f.Before.Exists():
		from = "/dev/null"
		header += fmt.Sprintf("new file mode %s\n", gitMode(f.After))
	case !f.After.Exists():
		to = "/dev/null"
		header += fmt.Sprintf("deleted file mode %s\n", gitMode(f.Before))
	case gitMode(f.Before) != gitMode(f.After):
		header += fmt.Sprintf("old mode %s\nnew mode %s\n", gitMode(f.Before), gitMode(f.After))
	default:
		header += fmt.Sprintf("index %.7s..%.7s %s\n", f.Before.Sum, f.After.Sum, gitMode(f.After))
	}
	if f.hunks == "" {
		return header
	}
	return fmt.Sprintf("%s--- %s\n+++ %s\n%s", header, from, to, f.hunks)
}

func gitMode(version tree.Version) string {
	switch {
	case version.Mode.Type() == fs.ModeSymlink:
		return "120000"
	case version.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// quote writes a name as git reads it. Git knows octal escapes, but not Go's others.
func quote(name string) string {
	var escaped strings.Builder
	for rest := name; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if unicode.IsPrint(r) && !strings.ContainsRune("\"\\\uFFFD", r) {
			escaped.WriteRune(r)
		} else {
			for _, b := range []byte(rest[:size]) {
				fmt.Fprintf(&escaped, `\%03o`, b)
			}
		}
		rest = rest[size:]
	}
	if escaped.String() == name && !strings.Contains(name, " ") {
		return name
	}
	return `"` + escaped.String() + `"`
}
