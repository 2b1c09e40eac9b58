// Package shell works out which commands a bash command line would run, without running anything.
package shell

import (
	"slices"
	"strings"
)

// none is the index of no command.
const none = -1

// Script is what a command line would do. The zero Script does nothing.
type Script struct {
	Commands []*Command
	Files    []File
	proved   *Command
}

// Succeeded returns the commands that must have succeeded if the whole line did, the last one first.
func (s *Script) Succeeded() []*Command {
	var commands []*Command
	for command := s.proved; command != nil; command = command.After {
		commands = append(commands, command)
	}
	return commands
}

func (s *Script) command(index int) *Command {
	if index == none {
		return nil
	}
	return s.Commands[index]
}

// Command is one program that would run. A wrapper such as sudo is a command with its own
// options only, and what it runs is the next.
type Command struct {
	Args   []Word // never empty
	Source string // the command as written
	Dir    Word   // the working folder
	Step   int    // its index in Script.Commands
	// After is the nearest earlier command that must have succeeded for this one to run, or nil.
	After       *Command
	Background  bool // the call does not wait for it
	Conditional bool // it is in a branch that may not run
	Bounded     bool // it runs under a time limit
	Remote      bool // it runs on another machine or in a container
	git         *Git
	wrapped     [][]string
	inputs      map[string]string
}

// Name returns the program without its folder, version or ".exe".
func (c *Command) Name() string { return ProgramName(c.Args[0]) }

// ProgramName is Name for a command's first word.
func ProgramName(word Word) string { return programName(word.String()) }

func programName(word string) string {
	name := strings.TrimSuffix(word[strings.LastIndexByte(word, '/')+1:], ".exe")
	name, _, _ = strings.Cut(name, "@")
	if scope, _, _ := strings.Cut(word, "/"); name == "cli" && strings.HasPrefix(scope, "@") {
		return scope[1:] // npx @angular/cli
	}
	if strings.HasPrefix(name, "python") {
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

// Input returns what the command would read from a file operand, or from "-".
// It is unknown unless the same call supplies the text.
func (c *Command) Input(name Word) Word {
	if name.Is("/dev/stdin") {
		name = Text("-")
	}
	if text, ok := c.inputs[name.text]; ok {
		return Word{text}
	}
	return Word{unknown}
}

// Stdin returns what the command would read from its standard input.
func (c *Command) Stdin() Word { return c.Input(Text("-")) }

// Spellings returns the ways in which a pattern may name the command: its arguments; those with the bare
// program name and without git's global options; and those of each wrapper around it, such as npx or uv run.
func (c *Command) Spellings() [][]string {
	args := Strings(c.Args)
	bare := append([]string{c.Name()}, args[1:]...)
	if git := c.Git(); git != nil {
		bare = append([]string{"git", git.Name}, Strings(git.rest)...)
	}
	spellings := [][]string{args, bare}
	for _, outer := range c.wrapped {
		spellings = append(spellings, Strings(asWordList(outer)))
	}
	return slices.CompactFunc(spellings, slices.Equal)
}
