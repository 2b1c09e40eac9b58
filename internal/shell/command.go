package shell

import (
	"path"
	"slices"
	"strings"
)

// Command is one program that would run. A wrapper such as sudo is a command with its own
// options only, and what it runs is the next.
type Command struct {
	Args   []Word // never empty
	Source string // the command as written
	Dir    Word   // the working folder
	Step   int    // its index in Script.Commands

	After     *Command // the nearest earlier command that must have succeeded for this one to run, or nil
	Wrapper   *Command // the nearest command that runs this one, such as sudo, xargs or ssh, or nil
	PipedFrom *Command // the command whose output is piped into this one, or nil

	Background  bool // the call does not wait for it
	Conditional bool // it is in a branch that may not run
	Bounded     bool // it runs under a time limit
	Remote      bool // it runs on another machine or in a container
	UnseenEnv   bool // code that the reader cannot see, as in "source .env", may have set its environment

	name    string
	git     *Git
	wrapped [][]Word      // the whole arguments of the nearest wrappers
	inputs  map[Word]Word // by file operand, the text that the call supplies
	output  *stream
	vars    scope
}

// Name returns the program in lower case, without its folder, its version, or an ending such as ".exe".
func (c *Command) Name() string {
	if c.name == "" {
		c.name = ProgramName(c.Args[0])
	}
	return c.name
}

// ProgramName is Name for a command's first word. Windows and macOS find a program in any letter case.
func ProgramName(word Word) string { return strings.ToLower(bareName(word.String())) }

// bareName is ProgramName in the letter case that was written.
func bareName(written string) string {
	name := written[strings.LastIndexAny(written, `/\`)+1:]
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".exe", ".cmd", ".bat", ".ps1":
		name = strings.TrimSuffix(name, extension)
	}
	name, _, _ = strings.Cut(name, "@")
	scope, _, _ := strings.Cut(written, "/")
	if name == "cli" && strings.HasPrefix(scope, "@") {
		return scope[1:] // npx @angular/cli
	}
	if strings.HasPrefix(strings.ToLower(name), "python") {
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

// Under reports whether any of the named programs runs the command, directly or through others.
func (c *Command) Under(programs ...string) bool {
	for wrapper := c.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		if slices.Contains(programs, wrapper.Name()) {
			return true
		}
	}
	return false
}

// OverSSH reports whether the command runs on a server, by ssh or by a program that starts ssh.
func (c *Command) OverSSH() bool { return c.Under("ssh", "gcloud", "fly", "flyctl", "vagrant") }

// Env returns the value that the call gives a variable in the command's environment: by an assignment in
// front of it, an earlier export, or a wrapper such as env, sudo, cross-env or docker -e. A variable that
// the call unsets is empty. The result is false if the call leaves the variable alone, so that the
// environment of Pi, or of the other machine, decides. HOME and PWD always count as given.
func (c *Command) Env(name string) (Word, bool) {
	value := c.vars[name]
	if value == nil || !value.exported {
		return Word{}, false
	}
	return Join(value.values, " "), true
}

// HasOwnValue reports a variable that the call has set by now, to something else than a value of the environment.
func (c *Command) HasOwnValue(name string) bool {
	value := c.vars[name]
	return value != nil && !Join(value.values, "").hasPrefix(hidden)
}

// Input returns what the command would read from a file operand, or from "-".
// It is unknown unless the same call supplies the text.
func (c *Command) Input(name Word) Word {
	if name.Is("/dev/stdin") {
		name = Text("-")
	}
	if text, ok := c.inputs[name]; ok {
		return text
	}
	return Unknown()
}

// Stdin returns what the command would read from its standard input.
func (c *Command) Stdin() Word { return c.Input(Text("-")) }

// Spellings returns the ways in which a pattern may name the command: its arguments; those with the bare
// program name, in lower case and as written, and without git's global options; and those of each wrapper
// around it, such as npx or uv run.
func (c *Command) Spellings() [][]string {
	args := Strings(c.Args)
	bare := append([]string{c.Name()}, args[1:]...)
	git := c.Git()
	if git != nil {
		bare = append([]string{"git", git.Name}, Strings(git.Args)...)
	}
	spellings := [][]string{args, bare}
	cased := bareName(args[0])
	if cased != c.Name() {
		spellings = append(spellings, append([]string{cased}, args[1:]...))
	}
	for _, outer := range c.wrapped {
		spellings = append(spellings, Strings(outer))
	}
	return slices.CompactFunc(spellings, slices.Equal)
}

// OutputKind is where a command's standard output goes.
type OutputKind int

// The places where output goes.
const (
	Shown     OutputKind = iota // the model sees it
	Piped                       // another command reads it
	Captured                    // it becomes text by $(...), backticks or <(...)
	Saved                       // it is redirected into a file
	Discarded                   // it goes to /dev/null
)

// Output says where a command's standard output goes.
type Output struct {
	Kind OutputKind
	// To is the command that reads a pipe, or that is handed captured text: the innermost, if it has
	// wrappers. It is nil for text that is captured into a variable, a test or a loop.
	To *Command
	// File is where the output is saved.
	File Word
}

// Output returns where the command's standard output goes.
func (c *Command) Output() Output {
	if c.output == nil {
		return Output{Kind: Shown}
	}
	return c.output.Output
}

// stream is an Output that commands share. Its reader is filled in later, since it comes after its writers.
type stream struct {
	Output
	writer *Command // the last command that writes to it
}
