package shell

import (
	"time"

	"pirules/internal/diag"
)

// Script is what a command line would do. The zero Script does nothing.
type Script struct {
	// Commands are in the order in which they would start, those on other machines included.
	Commands []*Command
	// Files are the files of this machine that the commands name.
	Files []File
	// RemoteFiles are those named on another machine or in a container: through ssh, docker exec or
	// kubectl exec, or as host:path. A relative one lies in an unknown folder.
	RemoteFiles []File
	// Backticks are the substitutions in backticks that stand inside quoted text.
	Backticks []Backtick

	proved *Command // the last command that must have succeeded if the whole line did
}

// Backtick is a `command` inside double quotes or an unquoted here-document. The shell runs it,
// though its author has usually meant Markdown.
type Backtick struct {
	Text       string // what stands between the backticks
	InDocument bool   // it is in a here-document, not in double quotes
	// Before and After are the source text beside it, within its quotes and its line: at most 200 bytes each.
	Before, After string
	// Command is the one that is handed the text. It is nil in an assignment, a test or a loop's list.
	Command *Command
}

// Succeeded returns the commands that must have succeeded if the whole line did, the last one first.
func (s *Script) Succeeded() []*Command {
	var commands []*Command
	for command := s.proved; command != nil; command = command.After {
		commands = append(commands, command)
	}
	return commands
}

// Sleeps returns how long the script waits in sleep commands. An amount that cannot be read counts as no time.
func (s *Script) Sleeps() time.Duration {
	var total time.Duration
	for _, command := range s.Commands {
		if command.Name() == "sleep" && !command.Background {
			for _, amount := range command.Args[1:] {
				length, _ := diag.ParseLength(amount.text, time.Second)
				total += length
			}
		}
	}
	return total
}
