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

// lacksText reports an edit or a write that brings no text, such as a move.
func lacksText(call *toolcall.Call) bool {
	return (call.Kind == toolcall.Edit || call.Kind == toolcall.Write) && len(call.Changes) == 0
}

// inChanges judges the text of an edit, a write or a patch.
func (t *trial) inChanges() []suspect {
	call := t.context.Call
	var found []suspect
	for _, change := range call.Changes {
		switch {
		case !t.hasTime() || !t.firesOnText(change, call.Kind):
		case t.isInPaths(t.targetAt(change.Path)):
			found = append(found, suspect{path: change.Path})
		default:
			t.excuse = outsidePaths
		}
	}
	return found
}

// inShellText judges the text that a command writes to a file, as far as the command line shows it.
func (t *trial) inShellText(file shell.File) []suspect {
	// If the text would pass even with all of it new, the disk need not be asked.
	text := file.Text.String()
	if file.Text == shell.Unknown() || !t.firesOnText(toolcall.Change{New: text}, toolcall.Edit) {
		return nil
	}
	// The text of sed -i is only a replacement inside the file.
	isSed := file.Command != nil && strings.HasSuffix(file.Command.Name(), "sed")
	replacesFile := file.Use == shell.Overwrites && !isSed
	return slices.DeleteFunc(t.inPaths(file), func(s suspect) bool {
		return replacesFile && !t.firesOnText(toolcall.Change{Path: s.path, New: text}, toolcall.Write)
	})
}

func (t *trial) firesOnText(change toolcall.Change, kind toolcall.Kind) bool {
	if t.Field == fieldContent {
		return t.fires(change.New)
	}
	if t.example == nil {
		change = inWholeLines(change, kind)
	}
	fires := slices.ContainsFunc(addedLines(change.Old, change.New), func(line string) bool { return t.fires(line) })
	if !fires && t.excuse == "" && t.Pattern != "" && t.matches(t.Pattern, change.New) {
		t.excuse = "the file already has each line that matches"
	}
	return fires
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
func inWholeLines(change toolcall.Change, kind toolcall.Kind) toolcall.Change {
	text := currentText(change.Path)
	before, after, found := strings.Cut(text, change.Old)
	switch {
	case kind == toolcall.Write:
		change.Old = text
	case found && change.Old != "":
		lineStart := before[strings.LastIndexByte(before, '\n')+1:]
		lineEnd, _, _ := strings.Cut(after, "\n")
		change.Old = lineStart + change.Old + lineEnd
		change.New = lineStart + change.New + lineEnd
	}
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
