package custom

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/stake"
)

// This file holds the condition "after", and what must be read from a call that has not yet run.

// noStep comes before the first step of a call.
const noStep = -1

// outOfOrder is met while any of the guard's "after" patterns is not.
func (t *trial) outOfOrder(s suspect) result {
	if len(t.After) == 0 {
		return result{}
	}
	missing := slices.DeleteFunc(slices.Clone(t.After), func(after string) bool { return t.hasPassed(after, s.command) })
	if len(missing) == 0 {
		return excused(`each command under "after" has succeeded since the last edit`)
	}
	return result{advice: fmt.Sprintf("(A command matching /%s/ must succeed after the last edit. Join it to this one "+
		"with &&, or run it first, in a reply with no edits, and with no pipe or `;` after it to hide its exit status.)",
		strings.Join(missing, "/ and one matching /"))}
}

// hasPassed reports whether a pattern is met by the time that a command runs. A file tool has no command.
func (t *trial) hasPassed(after string, command *shell.Command) bool {
	if command == nil {
		return slices.Contains(t.context.Passed(), after)
	}
	a := awaited{t.After, t.context.Project, t.Budget}
	if t.changes == nil {
		t.changes = new(a.changesIn(t.context.Call))
	}
	edited := lastBefore(command.Step, t.changes.edits)
	for before := command.After; before != nil && before.Step >= edited; before = before.After {
		if a.satisfies(before, after) {
			return true
		}
	}
	mayChangeFirst := edited != noStep || lastBefore(command.Step, t.changes.blind) != noStep
	return !mayChangeFirst && slices.Contains(t.context.Passed(), after)
}

// lastBefore returns the latest of some steps that comes before another, or noStep.
func lastBefore(end int, steps []int) int {
	return slices.Max(slices.DeleteFunc(append([]int{noStep}, steps...), func(step int) bool { return step >= end }))
}

// awaited reads calls for the commands that some "after" patterns wait for, and for what would undo their success.
type awaited struct {
	patterns []string
	project  *project.Project
	budget   *Budget
}

// provedBy returns the patterns that a call's success proves, from one of its steps on.
func (a awaited) provedBy(call *toolcall.Call, from int) []string {
	return slices.DeleteFunc(slices.Clone(a.patterns), func(after string) bool {
		proves := func(command *shell.Command) bool { return command.Step >= from && a.satisfies(command, after) }
		return !slices.ContainsFunc(call.Succeeded(), proves)
	})
}

// changingSteps are the steps of a call that may change the project's files.
type changingSteps struct {
	edits []int // they name a file that git does not ignore
	blind []int // they run a program that could change any
}

func (c changingSteps) last() int { return slices.Max(slices.Concat(c.edits, c.blind, []int{noStep})) }

func (a awaited) changesIn(call *toolcall.Call) (changes changingSteps) {
	edited := a.editedFiles(call)
	for _, path := range git.NotIgnored(a.project.Root, slices.Collect(maps.Keys(edited))) {
		changes.edits = append(changes.edits, edited[path]...)
	}
	wraps := map[*shell.Command]bool{}
	for _, command := range slices.Backward(call.Script.Commands) {
		wraps[command.Wrapper] = true
		if !wraps[command] && a.isBlind(command) {
			changes.blind = append(changes.blind, command.Step)
		}
	}
	return changes
}

// editedFiles gives each file of the project that a call is seen to change, with the steps that do.
func (a awaited) editedFiles(call *toolcall.Call) map[string][]int {
	edited := map[string][]int{}
	for _, file := range call.Files {
		if !file.Use.Changes() {
			continue
		}
		path := a.project.Real(nameOf(file))
		if paths.Contains(a.project.Root, path) && !strings.Contains(filepath.ToSlash(path), "/.git/") {
			edited[path] = append(edited[path], file.Step)
		}
	}
	return edited
}

// isBlind reports a command that may change files which it does not name. The awaited commands are taken not to.
func (a awaited) isBlind(command *shell.Command) bool {
	isAwaited := func(after string) bool { return a.satisfies(command, after) }
	isSeenThrough := command.Remote || command.Git() != nil || stake.IsTransparent(command)
	setsVariables := command.Name() == "source" || command.Name() == "."
	return !isSeenThrough && !setsVariables && !slices.ContainsFunc(a.patterns, isAwaited)
}

// mentioners are the programs that only print or look up what they are given.
var mentioners = []string{"echo", "printf", ":", "true", "which", "type", "man"}

// satisfies matches "after" against a command, but not against text that the command only prints or is handed.
func (a awaited) satisfies(command *shell.Command, after string) bool {
	if slices.Contains(mentioners, command.Name()) {
		return a.budget.matches(after, command.Name())
	}
	isProse := func(arg string) bool { return strings.ContainsAny(arg, " \n") }
	var spellings [][]string
	for _, args := range command.Spellings() {
		spellings = append(spellings, slices.DeleteFunc(slices.Clone(args), isProse))
	}
	return a.budget.matches(after, lines(spellings)...)
}
