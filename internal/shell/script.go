// Package shell works out which commands a bash command line would run, without running anything.
//
// Arguments are plain strings. Where a part of one cannot be known, it holds a mark: a Unicode
// noncharacter, which survives being passed on to "eval" or "sh -c" and read again.
package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// Unknown stands for text that only running something would tell.
	Unknown = "\uFDD0"
	// unset stands for a variable that neither the call nor the environment sets.
	unset = "\uFDD1"
	// wild precedes a wildcard that the shell will expand.
	wild = "\uFDD2"

	marks = Unknown + unset + wild
)

// None is the index of no command.
const None = -1

// Script is what a command line would do.
type Script struct {
	Commands []*Command
	Files    []File
	// Proved is the last command that must have succeeded if the whole line did, or None.
	// Following After from it gives the others.
	Proved int
}

// Command is one program that would run. A wrapper such as sudo is a command with its own
// options only, and what it runs is the next.
type Command struct {
	Args   []string // never empty
	Source string   // the command as written
	Dir    string   // the working folder
	// After is the nearest earlier command that must have succeeded for this one to run, or None.
	After       int
	Background  bool // the call does not wait for it
	Conditional bool // it is in a branch that may not run
	Bounded     bool // it runs under a time limit
	git         *Git
	wrapped     [][]string
	inputs      map[string]string
}

// Name returns the program without its folder, version or ".exe".
func (c *Command) Name() string { return ProgramName(c.Args[0]) }

// ProgramName is Name for a command's first word.
func ProgramName(word string) string {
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
// It is Unknown unless the same call supplies the text.
func (c *Command) Input(name string) string {
	if name == "/dev/stdin" {
		name = "-"
	}
	if text, ok := c.inputs[name]; ok {
		return text
	}
	return Unknown
}

// Spellings returns the ways in which a pattern may name the command: its arguments; those with the bare
// program name and without git's global options; and those of each wrapper around it, such as npx or uv run.
func (c *Command) Spellings() [][]string {
	bare := append([]string{c.Name()}, c.Args[1:]...)
	if git := c.Git(); git != nil {
		bare = append([]string{"git", git.Name}, git.rest...)
	}
	return slices.CompactFunc(append([][]string{c.Args, bare}, c.wrapped...), slices.Equal)
}

// Known reports whether a word is certain: it has no unknown part and no wildcard.
func Known(word string) bool {
	return !strings.Contains(word, Unknown[:2]) || !strings.ContainsAny(word, marks)
}

// KnownPrefix returns a word up to its first unknown part.
func KnownPrefix(word string) string {
	word = strings.ReplaceAll(word, wild, "")
	if i := strings.IndexAny(word, marks); i >= 0 {
		return word[:i]
	}
	return word
}

// Plain returns a word for people and patterns to read, with "…" for each unknown part.
func Plain(word string) string {
	if Known(word) {
		return word
	}
	return strings.NewReplacer(wild, "", Unknown, "…", unset, "…").Replace(word)
}

// Pattern returns a word that is known except for its wildcards, as a glob.
func Pattern(word string) (string, bool) {
	glob := strings.ReplaceAll(word, wild, "")
	return glob, glob != word && Known(glob)
}

// WithoutUnset returns a word as it is when the variables that nothing sets expand to nothing.
func WithoutUnset(word string) string { return strings.ReplaceAll(word, unset, "") }

// Resolve returns the clean path of a word in dir. It holds a mark unless both are known.
func Resolve(dir, word string) string {
	word = filepath.ToSlash(word)
	if !path.IsAbs(word) && filepath.VolumeName(word) == "" {
		word = dir + "/" + word
	}
	if !Known(strings.ReplaceAll(word, wild, "")) {
		// Cleaning would let ".." swallow the unknown part.
		return word
	}
	return path.Clean(word)
}
