package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
)

const (
	// maxExpansions bounds the wildcards of one call that are looked up on the disk.
	maxExpansions = 50
	// maxCommandWords is how much of a command is compared with a header's "commands".
	maxCommandWords = 64
)

// Touch is one thing that a call does: it uses a file, or runs a command.
type Touch struct {
	Tool string `json:"tool"` // read, edit or write; or bash, for a command
	Path string `json:"path"` // absolute: the file, or the folder in which the command runs, if that is known
	// Command is the command's words. In a Match it is the header's entry that they match, which holds no secret.
	Command string `json:"command,omitempty"`
}

// acts reports a touch that must not happen before the model has its rules.
func (t Touch) acts() bool { return t.Tool != "read" }

// UsesFile tells the touch of a file from that of a command.
func (t Touch) UsesFile() bool { return t.Command == "" }

// Touches returns what a call does, each thing once: its files, and then its commands.
func Touches(call *toolcall.Call) []Touch {
	seen := map[Touch]bool{}
	isUnwanted := func(touch Touch) bool {
		if seen[touch] {
			return true
		}
		seen[touch] = true
		// "grep -r x src" names no one file.
		return call.Kind == toolcall.Shell && touch.UsesFile() && paths.IsDir(touch.Path)
	}
	return slices.DeleteFunc(append(fileTouches(call), commandTouches(call)...), isUnwanted)
}

// fileTouches returns the files that a call certainly reads or writes.
func fileTouches(call *toolcall.Call) []Touch {
	var touches []Touch
	expansions := 0
	for _, file := range call.Files {
		tool := toolFor(call, file)
		if tool == "" {
			continue
		}
		path, isLiteral := file.Path.Literal()
		if isLiteral {
			touches = append(touches, Touch{Tool: tool, Path: filepath.FromSlash(path)})
			continue
		}
		// To search a whole tree, as "find . | xargs grep x" does, is not to work on each file in it.
		isSearch := file.Selection != nil && file.Use == shell.Reads
		if isSearch || expansions == maxExpansions || !file.Known() {
			continue
		}
		expansions++
		matched, _ := file.Expand() // a rule is advice, so files that cannot be listed do not hold the call up
		for _, path := range matched {
			touches = append(touches, Touch{Tool: tool, Path: path})
		}
	}
	return touches
}

// toolFor returns what a rule's "events" calls this use of a file, or "" for a use that loads no rule.
func toolFor(call *toolcall.Call, file shell.File) string {
	switch {
	case file.Use == shell.Reads:
		return string(toolcall.Read)
	case !file.Use.Writes():
		return ""
	case call.Kind == toolcall.Edit:
		return string(toolcall.Edit)
	}
	return string(toolcall.Write)
}

// commandTouches returns the commands that a call runs, in each way in which a header may name them.
func commandTouches(call *toolcall.Call) []Touch {
	var touches []Touch
	for _, command := range call.Script.Commands {
		dir, known := command.Dir.Literal()
		if !known || command.Remote {
			dir = ""
		}
		for _, words := range command.Spellings() {
			line := commandLine(words)
			if line != "" {
				touches = append(touches, Touch{Tool: "bash", Path: filepath.FromSlash(dir), Command: line})
			}
		}
	}
	return touches
}

// commandLine joins a command's words with spaces, so one that holds a space must not pass for two.
func commandLine(words []string) string {
	kept := make([]string, min(len(words), maxCommandWords))
	for i := range kept {
		kept[i] = strings.Join(strings.Fields(words[i]), "_")
	}
	return strings.Join(kept, " ")
}
