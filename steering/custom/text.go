package custom

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/internal/toolcall"
)

// This file judges the text that a call writes: the fields "content" and "added".

const outsidePaths = `"paths" does not cover the file`

// inChanges judges the text of an edit, a write or a patch.
func (t *trial) inChanges() []suspect {
	call := t.context.Call
	var found []suspect
	var onDisk map[string]string
	for _, change := range call.Changes {
		if t.Field == fieldAdded && !t.given.noDisk && t.hasTimeForFiles() {
			text := remember(&onDisk, change.Path, func() string { return currentText(change.Path) })
			change = inWholeLines(change, call.Kind, text)
		}
		if t.objectsTo(change) {
			found = append(found, suspect{path: change.Path})
		}
	}
	return found
}

// inShellText judges the text that a command writes to a file, as far as the command line shows it.
func (t *trial) inShellText(file shell.File) []suspect {
	if file.Text == shell.Unknown() {
		return nil
	}
	// If the text would pass even with all of it new, the disk need not be asked.
	text := file.Text.String()
	if !t.firesOnText(toolcall.Change{New: text}) {
		return nil
	}
	covered := t.reached(file, t.isInPaths)
	if len(covered) == 0 {
		t.excuse = outsidePaths
	}
	return slices.DeleteFunc(covered, func(s suspect) bool {
		change := toolcall.Change{Path: s.path, New: text}
		if t.Field == fieldAdded && t.replacesWholeFile(file) {
			change.Old = currentText(s.path)
		}
		return !t.firesOnText(change)
	})
}

// replacesWholeFile tells > from sed -i, whose text is only a replacement inside the file.
func (t *trial) replacesWholeFile(file shell.File) bool {
	isSed := file.Command != nil && strings.HasSuffix(file.Command.Name(), "sed")
	return file.Use == shell.Overwrites && !isSed && !t.given.noDisk
}

func (t *trial) objectsTo(change toolcall.Change) bool {
	isInPaths := t.isInPaths(t.fileAt(change.Path))
	switch {
	case t.given.anyText:
		return isInPaths
	case !t.firesOnText(change):
		return false
	case !isInPaths:
		t.excuse = outsidePaths
	}
	return isInPaths
}

func (t *trial) firesOnText(change toolcall.Change) bool {
	if t.Field == fieldContent {
		return t.fires(change.New)
	}
	firesOnLine := func(line string) bool { return t.fires(line) }
	if slices.ContainsFunc(addedLines(change.Old, change.New), firesOnLine) {
		return true
	}
	isOnlyKept := t.excuse == "" && t.matcher.pattern != nil && t.matches(t.matcher.pattern, change.New)
	if isOnlyKept {
		t.excuse = "the file already has each line that matches"
	}
	return false
}

// NewLines returns the lines that a file tool's change adds to its file.
func NewLines(change toolcall.Change, kind toolcall.Kind) []string {
	if kind == toolcall.Write {
		change.Old = currentText(change.Path)
	}
	return addedLines(change.Old, change.New)
}

// inWholeLines restates a change in terms of its file's text. An edit may replace only a part of a line,
// and a write replaces the whole file.
func inWholeLines(change toolcall.Change, kind toolcall.Kind, text string) toolcall.Change {
	if kind == toolcall.Write {
		change.Old = text
		return change
	}
	before, after, found := strings.Cut(text, change.Old)
	if !found || change.Old == "" {
		return change
	}
	lineStart := before[strings.LastIndexByte(before, '\n')+1:]
	lineEnd, _, _ := strings.Cut(after, "\n")
	change.Old = lineStart + change.Old + lineEnd
	change.New = lineStart + change.New + lineEnd
	return change
}

// currentText returns a file's text. Of one that is missing or cannot be read, every line counts as new.
func currentText(path string) string {
	text, _ := textfile.Read(path)
	return text
}

// addedLines returns the lines of the new text that the old one lacks. A line that only moves,
// or whose indentation changes, is not added. A second copy of a line is.
func addedLines(oldText, newText string) []string {
	unused := map[string]int{}
	for line := range strings.Lines(oldText) {
		unused[strings.TrimSpace(line)]++
	}
	var added []string
	for line := range strings.Lines(newText) {
		bare := strings.TrimSpace(line)
		if unused[bare] > 0 {
			unused[bare]--
			continue
		}
		added = append(added, strings.TrimRight(line, "\r\n"))
	}
	return added
}
