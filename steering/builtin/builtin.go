// Package builtin holds the guards that pirules comes with, in a file for each subject.
// To add a guard, declare it at the top of its subject's file, and list it in All.
package builtin

import (
	"path/filepath"

	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/steering/guard"
	"pirules/steering/stake"
)

// The names of the guards that other code refers to.
const (
	UnparsedCommand     = "unparsed-command"
	ProtectSteering     = "protect-steering"
	ProtectSecrets      = "protect-secrets"
	NoUnaskedPublishing = "no-unasked-publishing"
	noForcePush         = "no-force-push"
	noHardReset         = "no-hard-reset"
	noDiscardWork       = "no-discard-work"
)

// All returns every built-in guard with its defaults, in the order in which they are reported.
func All() []guard.Guard {
	return []guard.Guard{
		syntaxGuard,
		rmGuard,
		forcePushGuard,
		hardResetGuard,
		commitGuard,
		longRunningGuard,
		discardGuard,
		secretGuard,
		databaseGuard,
		infrastructureGuard,
		publishingGuard,
		killGuard,
		gitHookGuard,
		backtickGuard,
		subagentGuard,
		steeringGuard,
	}
}

// isScratch reports a path in a temp or cache folder, or one that mktemp makes.
func isScratch(p *project.Project, path shell.Word) bool {
	name, known := path.Literal()
	if !known {
		return path.IsFresh()
	}
	return stake.IsScratch(p, filepath.FromSlash(name))
}
