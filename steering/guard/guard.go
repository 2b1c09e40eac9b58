// Package guard says what a guard is: what it is given, and what it may answer.
// Built-in guards and the user's own are both written against it.
package guard

import (
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/git"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/stake"
)

// ConfigName is the name of the file that configures guards, in a project and in Pi's agent folder.
const ConfigName = "steering.json"

// Action is what happens to a call that a guard objects to.
type Action string

// The actions.
const (
	Block Action = "block"
	Ask   Action = "ask"
	Warn  Action = "warn"
)

// Actions lists the actions from the hardest to the softest.
func Actions() []string { return []string{string(Block), string(Ask), string(Warn)} }

// SofterThan reports whether a lets more through than other does.
func (a Action) SofterThan(other Action) bool {
	return slices.Index(Actions(), string(a)) > slices.Index(Actions(), string(other))
}

// Guard judges tool calls, and describes itself. The schema, the manual's table and the tests come from it.
type Guard struct {
	Name       string `json:"name"`
	Action     Action `json:"action"`
	NoOverride bool   `json:"noOverride"` // no comment lifts it
	OptIn      bool   `json:"-"`          // it is off until a config file enables it

	// Summary says what it stops, and Passes what it lets through, each as a cell of the manual's table.
	Summary string `json:"-"`
	Passes  string `json:"-"`

	// A guard has one of these. JudgeEach looks at the commands of a shell call one by one, and its first answer counts.
	Judge     WholeCall                              `json:"-"`
	JudgeEach func(*Context, *shell.Command) *Answer `json:"-"`
}

// WholeCall looks at a call of any tool.
type WholeCall func(*Context) *Answer

// Check returns what the guard has to say about a call, or nil.
func (g *Guard) Check(c *Context) *Answer {
	if g.Judge != nil {
		return g.Judge(c)
	}
	for _, command := range c.Call.Script.Commands {
		if answer := g.JudgeEach(c, command); answer != nil {
			answer.Command = command
			return answer
		}
	}
	return nil
}

// Context is a call, and all that a guard may ask about its surroundings.
type Context struct {
	Call    *toolcall.Call
	Project *project.Project
	// Git starts no process until it is asked, and all the guards share its deadline.
	Git *git.Client
	// IsOlder reports whether a file was there, unsaved, at the user's last message, whatever has touched it since.
	IsOlder func(path string) bool
	// CannotKeep says why no copy could be kept. It is set only when a call is judged again after that has failed.
	CannotKeep error
	// Bridge is the folder of the running bridge, when it is known.
	Bridge string
	// Passed returns the "after" patterns whose command has succeeded since the last edit.
	Passed func() []string

	// ConfigFiles lists the steering.json files in force, and Enabled the guards that they name under "enable".
	ConfigFiles []string
	Enabled     []string
}

// NewContext returns the context of a call that belongs to no session.
func NewContext(call *toolcall.Call, p *project.Project) *Context {
	return &Context{
		Call:    call,
		Project: p,
		Git:     git.NewClient(p.Env, git.Budget),
		IsOlder: func(string) bool { return true },
		Passed:  func() []string { return nil },
	}
}

// Spellings returns the names of a file: as given and, when it is known, with its links followed.
func (c *Context) Spellings(file shell.File) []string {
	literal, known := file.Path.Literal()
	if !known {
		return []string{filepath.FromSlash(file.Path.String())}
	}
	name := filepath.FromSlash(literal)
	return slices.Compact(append([]string{name}, c.Project.Spellings(name)...))
}

// Answer is what a guard has to say about a call.
type Answer struct {
	// Advice says what is wrong, and names a way on that passes. With none, the guard does not object.
	Advice string
	// Command is the command that it is about, or nil.
	Command *shell.Command
	// Path is the file that it is about, or "".
	Path string
	// Why tells explain what made the guard fire or, with no Advice, what kept it from firing. It may be "".
	Why string
	// Fault is an error in the guard's own definition, because of which it cannot judge.
	Fault *diag.Diagnostic
	// AlsoLiftedBy names a guard that objects to the same thing, so that one override serves for both. It may be "".
	AlsoLiftedBy string
	// YieldsOn is set if the objection only wants the model's word for these commands. A question to the user is better.
	YieldsOn []*shell.Command
	// Stake is what the call would lose, or nil. If the call is to run, a copy of it is kept first.
	Stake *stake.Stake
}

// Objects reports whether the call must not simply run.
func (a *Answer) Objects() bool { return a.Advice != "" || a.Fault != nil }

// Object returns an objection.
func Object(advice string) *Answer { return &Answer{Advice: advice} }

// ObjectToFile returns an objection to a call's use of a file.
func ObjectToFile(file shell.File, advice string) *Answer {
	return &Answer{Advice: advice, Command: file.Command, Path: filepath.FromSlash(file.Path.String())}
}
