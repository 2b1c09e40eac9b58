package builtin

import (
	"cmp"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var forcePushGuard = guard.Guard{
	Name:      noForcePush,
	Action:    guard.Block,
	Summary:   "A push that forces: `-f`, `+refspec`, `--mirror`",
	Passes:    "`--force-with-lease`, dry runs",
	JudgeEach: forcesPush,
}

var hardResetGuard = guard.Guard{
	Name:      noHardReset,
	Action:    guard.Block,
	Summary:   "`git reset --hard`",
	Passes:    "`--soft`, `--mixed`, `--keep`",
	JudgeEach: resetsHard,
}

func forcesPush(_ *guard.Context, command *shell.Command) *guard.Answer {
	push := command.Git()
	if push == nil || push.Name != "push" || push.Has("dry-run") {
		return nil
	}
	byRefspec := slices.ContainsFunc(push.Operands, func(refspec shell.Word) bool {
		return strings.HasPrefix(refspec.KnownPrefix(), "+")
	})
	if !push.Has("force", "mirror") && !byRefspec {
		return nil
	}
	// After a fetch, a lease alone covers commits that nobody here has looked at.
	return guard.Object("a forced push overwrites history on the remote. " +
		"Use `git push --force-with-lease --force-if-includes`, without `+` or `--mirror`.")
}

// pushedBranches returns the branches of the remote that a command updates, and those that it deletes.
// "HEAD" stands for the one that is checked out, and "*" for all.
func pushedBranches(push *shell.Git) (updated, deleted []string) {
	switch {
	case push == nil, push.Name != "push", push.Has("dry-run"), push.Operand(0).Is("."):
		return nil, nil
	case push.Has("all", "branches", "mirror"):
		return []string{"*"}, nil
	case len(push.Operands) < 2 && push.Has("tags", "delete"):
		return nil, nil
	case len(push.Operands) < 2:
		return []string{"HEAD"}, nil
	}
	for _, refspec := range shell.Strings(push.Operands[1:]) {
		source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		target = strings.TrimPrefix(strings.TrimPrefix(cmp.Or(target, source), "refs/"), "heads/")
		switch {
		case source == "", push.Has("delete"):
			deleted = append(deleted, target)
		case target == "@", target == unknownText: // the latter is nearly always "$(git branch --show-current)"
			updated = append(updated, "HEAD")
		default:
			updated = append(updated, target)
		}
	}
	return updated, deleted
}

var usualDefaultBranches = []string{"main", "master", "trunk"}

// holdsDefaultBranch reports whether one of some branches is the default of the remote that a push goes to.
func holdsDefaultBranch(c *guard.Context, push *shell.Git, branches []string) bool {
	if len(branches) == 0 {
		return false
	}
	dir, _ := push.Dir.Literal()
	defaults := usualDefaultBranches
	if branch, known := c.Git.DefaultBranch(dir, cmp.Or(push.Operand(0).String(), "origin")); known {
		defaults = []string{branch}
	}
	return holdsAny(branches, defaults) || slices.Contains(branches, "*")
}

func resetsHard(_ *guard.Context, command *shell.Command) *guard.Answer {
	if !command.Git().ResetsHard() {
		return nil
	}
	return &guard.Answer{
		Advice: "a hard reset discards uncommitted work. " +
			"Use `git reset --keep`, or `git stash push -u` to set the changes aside.",
		AlsoLiftedBy: noDiscardWork,
	}
}
