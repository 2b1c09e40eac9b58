package guard

import (
	"path/filepath"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/steering/stake"
)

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

// CannotTell returns the answer of a guard that could not find out what it needs to know. It counts as an objection.
func CannotTell(whether string, cause error, advice string) *Answer {
	return Object("pirules cannot tell whether " + whether + ": " + cause.Error() + ". " + advice)
}
