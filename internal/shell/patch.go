package shell

import (
	"strconv"
	"strings"
)

// PatchedFile is a file that a patch changes.
type PatchedFile struct {
	Path string // as the patch names it, without git's "a/" or "b/"
	// Use is Edits; Appends for a new file in a diff; Overwrites for "Add File" and the target of a rename;
	// Moves for its source; or Removes.
	Use   Use
	Added string // the lines that the patch adds, each with its newline
}

// Patch lists the files of a unified diff, or of a patch in the format with "*** Add File:" lines.
func Patch(text string) []PatchedFile { return readPatch(text, guessStrip) }

// guessStrip stands for the number of leading folders that git would strip: one if they are a/ and b/.
const guessStrip = -1

// readPatch is Patch, and takes a number of leading folders off each path of a diff.
func readPatch(text string, strip int) []PatchedFile {
	p := patchReader{strip: strip}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		if isDiffHeader(lines[i:]) {
			p.diffHeader(lines[i], lines[i+1])
			i++
		} else {
			p.line(lines[i])
		}
	}
	p.endFile()
	return p.files
}

// isDiffHeader tells the three lines that start a file from a removed "-- a" and an added "++ b".
// The counts in a hunk's header would tell too, but models often get them wrong.
func isDiffHeader(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") &&
		strings.HasPrefix(lines[2], "@@")
}

type patchReader struct {
	strip int
	files []PatchedFile
	added strings.Builder // for the last of the files
}

func (p *patchReader) startFile(path string, use Use) {
	p.endFile()
	p.files = append(p.files, PatchedFile{Path: path, Use: use})
}

func (p *patchReader) endFile() {
	if len(p.files) > 0 {
		p.files[len(p.files)-1].Added = p.added.String()
	}
	p.added.Reset()
}

func (p *patchReader) line(line string) {
	if added, ok := strings.CutPrefix(line, "+"); ok {
		p.added.WriteString(added + "\n")
		return
	}
	if path, ok := strings.CutPrefix(line, "rename from "); ok {
		p.startFile(unquotePath(path), Moves)
		return
	}
	if path, ok := strings.CutPrefix(line, "rename to "); ok {
		p.startFile(unquotePath(path), Overwrites)
		return
	}
	header, path, _ := strings.Cut(strings.TrimSpace(line), ":")
	path = strings.TrimSpace(path)
	switch header {
	case "*** Add File":
		p.startFile(path, Overwrites)
	case "*** Update File":
		p.startFile(path, Edits)
	case "*** Delete File":
		p.startFile(path, Removes)
	case "*** Move to":
		if len(p.files) > 0 {
			p.files[len(p.files)-1].Use = Moves
		}
		p.startFile(path, Overwrites)
	}
}

func (p *patchReader) diffHeader(oldLine, newLine string) {
	const none = "/dev/null"
	oldPath, newPath := unquotePath(oldLine[len("--- "):]), unquotePath(newLine[len("+++ "):])
	strip := p.strip
	if strip == guessStrip {
		strip = 0
		oldFits := oldPath == none || strings.HasPrefix(oldPath, "a/")
		newFits := newPath == none || strings.HasPrefix(newPath, "b/")
		if oldFits && newFits {
			strip = 1
		}
	}
	path, use := newPath, Edits
	switch {
	case newPath == none:
		path, use = oldPath, Removes
	case oldPath == none:
		use = Appends
	}
	for ; strip > 0 && strings.Contains(path, "/"); strip-- {
		_, path, _ = strings.Cut(path, "/")
	}
	justRenamed := len(p.files) > 0 && p.files[len(p.files)-1] == PatchedFile{Path: path, Use: Overwrites}
	if !justRenamed {
		p.startFile(path, use)
	}
}

// unquotePath reads a path in a diff, which git may quote and diff may follow with a tab and a date.
func unquotePath(text string) string {
	text, _, _ = strings.Cut(text, "\t")
	if unquoted, err := strconv.Unquote(text); err == nil && strings.HasPrefix(text, `"`) {
		return Text(unquoted).text
	}
	return strings.TrimSpace(text)
}
