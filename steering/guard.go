// Package steering decides whether a tool call may run, by built-in guards and the user's own.
//
// Load reads the config files and stacks them into a Policy, whose Judge method puts a call to every guard.
package steering

import (
	"cmp"

	"pirules/internal/diag"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// Guard is a guard in force: a built-in one, or one from a config file.
type Guard struct {
	guard.Guard
	// Entry is the entry of Claude Code's settings that the guard is made from, or "".
	Entry  string        `json:"entry,omitempty"`
	custom *custom.Guard // nil for a built-in guard
}

func newCustomGuard(defined *custom.Guard) Guard {
	return Guard{custom: defined, Entry: defined.Entry, Guard: guard.Guard{
		Name:       cmp.Or(defined.Name, ConfigGuard),
		Action:     cmp.Or(defined.Action, guard.Block),
		NoOverride: defined.NoOverride,
	}}
}

func (g *Guard) check(c *guard.Context, budget *custom.Budget) *guard.Answer {
	if g.custom == nil {
		return g.Check(c)
	}
	return g.custom.Check(c, budget)
}

// Defined returns where a custom guard is written, or nil for a built-in one.
func (g *Guard) Defined() *diag.Position {
	if g.custom == nil {
		return nil
	}
	return new(g.custom.At())
}

// Limits says in words what a custom guard's conditions limit it to.
func (g *Guard) Limits() []string {
	if g.custom == nil {
		return nil
	}
	return g.custom.Limits()
}

// judgesLike reports whether two guards have one name, and fire on the same calls.
func (g *Guard) judgesLike(other *Guard) bool {
	if g.custom == nil || other.custom == nil {
		return g.Name == other.Name && g.custom == other.custom
	}
	return g.Name == other.Name && g.custom.JudgesLike(other.custom)
}

// isSofterThan reports whether a guard lets a call through more easily than another does.
func (g *Guard) isSofterThan(other *Guard) bool {
	losesLock := other.NoOverride && !g.NoOverride && g.Action != guard.Ask
	return g.Action.SofterThan(other.Action) || losesLock
}
