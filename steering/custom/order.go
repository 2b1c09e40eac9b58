package custom

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// This file holds the condition "after": some commands must have succeeded since the last edit.

// noStep comes before the first step of a call.
const noStep = -1

// lastProved gives, by step, the latest command of some kind that must have succeeded for that step to run,
// as before &&, or noStep.
func lastProved(commands []*shell.Command, isOfKind func(*shell.Command) bool) []int {
	proved := make([]int, len(commands))
	for step, command := range commands {
		switch before := command.After; {
		case before == nil:
			proved[step] = noStep
		case isOfKind(before):
			proved[step] = before.Step
		default:
			proved[step] = proved[before.Step]
		}
	}
	return proved
}

// Edits reports whether a call changes a file of the project.
func Edits(call *toolcall.Call, p *project.Project) bool { return lastEdit(call, p) != noStep }

// lastEdit returns the last step of the call that changes a file of the project, or noStep.
func lastEdit(call *toolcall.Call, p *project.Project) int {
	last := noStep
	for _, file := range call.Files {
		if isEdit(p, file) {
			last = max(last, file.Step)
		}
	}
	return last
}

func isEdit(p *project.Project, file shell.File) bool {
	if !file.Use.Changes() {
		return false
	}
	path := nameOf(file)
	if strings.Contains(filepath.ToSlash(path), "/.git/") {
		return false
	}
	isInProject := func(name string) bool { return paths.Contains(p.Root, name) }
	return slices.ContainsFunc(p.Spellings(path), isInProject)
}

// Passes returns the guard's "after" patterns that a call has met by ending with success.
func (g *Guard) Passes(call *toolcall.Call, p *project.Project, budget *Budget) []string {
	if len(g.After) == 0 || g.compile(budget) != nil {
		return nil
	}
	t := &trial{Guard: g, context: &guard.Context{Call: call, Project: p}, budget: budget}
	edited := lastEdit(call, p)
	var passed []string
	for _, after := range g.matcher.after {
		proves := func(command *shell.Command) bool { return command.Step >= edited && t.satisfies(command, after) }
		if slices.ContainsFunc(call.Succeeded(), proves) {
			passed = append(passed, after.written)
		}
	}
	return passed
}

// outOfOrder is met while any of the guard's "after" patterns is not.
func (t *trial) outOfOrder(s suspect) result {
	if len(t.After) == 0 {
		return result{}
	}
	var missing []string
	for _, after := range t.matcher.after {
		if !t.hasPassed(after, s.command) {
			missing = append(missing, after.written)
		}
	}
	if len(missing) == 0 {
		return excused(`each command under "after" has succeeded since the last edit`)
	}
	advice := fmt.Sprintf("(A command matching %s must succeed after the last edit. Join it to this one with &&, or "+
		"run it first, in a reply with no edits, and with no pipe or `;` after it to hide its exit status.)",
		strings.Join(slashed(missing), " and one matching "))
	return result{advice: advice}
}

// hasPassed reports whether a pattern is met by the time that a command runs. A file tool has no command.
func (t *trial) hasPassed(after *pattern, command *shell.Command) bool {
	if command == nil || len(t.context.Call.Script.Commands) == 0 {
		return slices.Contains(t.context.Passed(), after.written)
	}
	passed := remember(&t.proofs, after, func() []bool { return t.passedAtEachStep(after) })
	return passed[command.Step]
}

// passedAtEachStep reports, for each command of the call, whether a pattern is met by the time that it runs.
func (t *trial) passedAtEachStep(after *pattern) []bool {
	call := t.context.Call
	commands := call.Script.Commands
	edits := make([]bool, len(commands)+1)
	for _, file := range call.Files {
		edits[file.Step] = edits[file.Step] || isEdit(t.context.Project, file)
	}

	passedEarlier := slices.Contains(t.context.Passed(), after.written)
	passed := make([]bool, len(commands))
	proof := lastProved(commands, func(command *shell.Command) bool { return t.satisfies(command, after) })
	edited := noStep
	for i := range commands {
		stillStands := passedEarlier && edited == noStep
		isProved := proof[i] != noStep && proof[i] >= edited
		passed[i] = stillStands || isProved
		if edits[i] {
			edited = i
		}
	}
	return passed
}

// mentioners are the programs that only print or look up what they are given.
var mentioners = []string{"echo", "printf", ":", "true", "which", "type", "man"}

// satisfies matches "after" against a command, but not against text that the command only prints or is handed.
func (t *trial) satisfies(command *shell.Command, after *pattern) bool {
	if slices.Contains(mentioners, command.Name()) {
		return t.matches(after, command.Name())
	}
	isProse := func(arg string) bool { return strings.ContainsAny(arg, " \n") }
	var spellings [][]string
	for _, args := range command.Spellings() {
		spellings = append(spellings, slices.DeleteFunc(slices.Clone(args), isProse))
	}
	return t.matches(after, lines(spellings)...)
}
