// Package builtin holds the guards that pirules comes with, in a file for each subject.
// To add a guard, add its entry to the list at the top of its subject's file.
package builtin

import (
	"slices"
	"strings"

	"pirules/steering/guard"
)

// The names of the guards that other code refers to.
const (
	UnparsedCommand = "unparsed-command"
	ProtectSteering = "protect-steering"
)

// All returns every built-in guard with its defaults, in the order in which they are reported.
func All() []guard.Guard {
	return slices.Concat(
		syntaxGuards,
		rmGuards,
		gitGuards,
		commitGuards,
		longRunningGuards,
		discardGuards,
		secretGuards,
		steeringGuards,
	)
}

// listed reports whether word is one of the space-separated words in list.
func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
