// Package steering decides whether a tool call may run, by built-in guards and the user's own.
package steering

import (
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/steering/builtin"
	"pirules/steering/guard"
)

// Guard is a guard in force: a built-in one, or one from a config file.
type Guard struct {
	guard.Guard
	custom *custom // nil for a built-in guard
}

// Defined returns where a custom guard is written, or nil for a built-in one.
func (g *Guard) Defined() *diag.Position {
	if g.custom == nil {
		return nil
	}
	return new(g.custom.at(""))
}

func builtins() []Guard {
	all := builtin.All()
	guards := make([]Guard, len(all))
	for i := range all {
		guards[i].Guard = all[i]
	}
	return guards
}

// BuiltinNames lists the built-in guards.
func BuiltinNames() []string { return names(builtins()) }

func names(guards []Guard) []string {
	list := make([]string, len(guards))
	for i := range guards {
		list[i] = guards[i].Name
	}
	return list
}

// listed reports whether word is one of the space-separated words in list.
func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
