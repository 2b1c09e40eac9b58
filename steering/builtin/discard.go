package builtin

import (
	"cmp"
	"errors"
	"fmt"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/tree"
	"pirules/internal/unsaved"
	"pirules/steering/guard"
	"pirules/steering/stake"
)

// Keeper names the guard without which no copy is kept.
const Keeper = noDiscardWork

var discardGuard = guard.Guard{
	Name:   noDiscardWork,
	Action: guard.Block,
	Summary: "Deleting or discarding, by a folder, a wildcard or the whole tree, work that exists nowhere else " +
		"and is older than your last message. Removing `.git`. Losing what cannot be copied first.",
	Passes: "Committed files, build output and temp folders. Named files, a stash, a branch, overwrites and the " +
		"agent's own new files pass once [a copy is kept](restore.md).",
	Judge: losesWork,
}

// namesInAdvice is how many files a refusal names.
const namesInAdvice = 8

func losesWork(c *guard.Context) *guard.Answer {
	lost := stake.Of(c.Call, stake.Situation{Project: c.Project, Git: c.Git, IsOlder: c.IsOlder})
	if lost == nil {
		return nil
	}
	answer := &guard.Answer{Stake: lost, Command: lost.Command}
	_, isTooMuch := errors.AsType[unsaved.Limit](lost.Err)
	switch {
	case len(lost.Sweeps) > 0:
		answer.Command = lost.Sweeps[0].Command
		answer.Advice = sweepAdvice(c, lost)
		isOnlyHardReset := len(lost.Sweeps) == 1 && isGit(answer.Command) && answer.Command.Git().ResetsHard()
		if isOnlyHardReset && lost.Err == nil && c.CannotKeep == nil {
			answer.AlsoLiftedBy = noHardReset
		}
	case isTooMuch, errors.Is(lost.Err, tree.ErrTooMany):
		answer.Advice = fmt.Sprintf("this would lose work that exists nowhere else, and no copy can be kept: %v. "+
			"Move it aside with `mv`, or ask the user whether it can go.", lost.Err)
	case lost.Err != nil:
		answer.Advice = fmt.Sprintf("pirules cannot tell whether this would lose work: %v. "+
			"Try again, check that `git status` works here, or move the files aside with `mv`.", lost.Err)
	case c.CannotKeep != nil:
		answer.Advice = fmt.Sprintf("this would lose %s, and no copy can be kept: %v. Tell the user that. %s",
			cmp.Or(briefly(c, lost.Work.Files), "whatever only git still holds"), c.CannotKeep, setAside(lost.Command))
	}
	return answer
}

func briefly(c *guard.Context, files []string) string {
	return diag.Brief(unsaved.Work{Files: files}.Names(c.Project.Display), namesInAdvice)
}

func sweepAdvice(c *guard.Context, lost *stake.Stake) string {
	sweep := lost.Sweeps[0]
	if isGit(sweep.Command) && sweep.Command.Git().Name == "filter-repo" {
		return "this rewrites every branch, a backup branch too, and then deletes the old commits and any " +
			"uncommitted changes. Run it in a fresh clone (`git clone --no-local . /tmp/filtered`), or ask the user."
	}
	if sweep.Repository != "" && isGit(sweep.Command) {
		return "this drops stashes, branches or the reflog, and at once deletes their commits, so that nothing can " +
			"bring them back. Leave out the pruning, which git does by itself in time, or ask the user first."
	}
	if sweep.Repository != "" {
		return fmt.Sprintf("this can delete the git repository %s, and with it any commit, branch or stash that is "+
			"not pushed. Leave that folder out, or ask the user first.", c.Project.Display(sweep.Repository))
	}
	older := briefly(c, sweep.Older)
	if lost.Err != nil {
		older += " (and there may be more)"
	}
	return fmt.Sprintf("this can take work that exists nowhere else, and that is older than the user's last message: "+
		"%s. Write out the name of each file that has to go, and pirules keeps a copy. %s", older, setAside(sweep.Command))
}

func isGit(command *shell.Command) bool { return command != nil && command.Git() != nil }

func setAside(command *shell.Command) string {
	if isGit(command) {
		return "To set changes aside instead, use `git stash push -u`, and `mv` for ignored files."
	}
	return "To set files aside instead, move them with `mv`."
}
