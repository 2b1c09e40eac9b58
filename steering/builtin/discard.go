package builtin

import (
	"cmp"
	"fmt"

	"pirules/internal/diag"
	"pirules/internal/shell"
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
	switch {
	case lost.Sweep != nil:
		answer.Command = lost.Sweep.Command
		answer.Advice = sweepAdvice(c, lost)
		canKeep := lost.Err == nil && c.CannotKeep == nil
		if canKeep && isOnlyHardReset(lost.Sweep) {
			answer.AlsoLiftedBy = noHardReset
		}
	case lost.IsTooMuch():
		answer.Advice = fmt.Sprintf("this would lose work that exists nowhere else, and no copy can be kept: %v. "+
			"Move it aside with `mv`, or ask the user whether it can go.", lost.Err)
	case lost.Err != nil:
		answer.Advice = guard.CannotTell("this would lose work", lost.Err,
			"Try again, check that `git status` works here, or move the files aside with `mv`.").Advice
	case c.CannotKeep != nil:
		answer.Advice = fmt.Sprintf("this would lose %s, and no copy can be kept: %v. Tell the user that. %s",
			cmp.Or(briefly(c, lost.Work.Files), "whatever only git still holds"), c.CannotKeep, setAside(lost.Command))
	}
	return answer
}

func isOnlyHardReset(sweep *stake.Sweep) bool {
	return isGit(sweep.Command) && !sweep.HasOthers && sweep.Command.Git().ResetsHard()
}

func briefly(c *guard.Context, files []string) string {
	return diag.Brief(unsaved.Work{Files: files}.Names(c.Project.Display), namesInAdvice)
}

func sweepAdvice(c *guard.Context, lost *stake.Stake) string {
	sweep := lost.Sweep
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
	if sweep.Breadth == stake.Unknown {
		return fmt.Sprintf("what this takes cannot be known before it runs, and it could reach work that "+
			"exists nowhere else: %s. List the names first, and then write them out in the command.", older)
	}
	return fmt.Sprintf("this would lose work that exists nowhere else, and that is older than the user's last "+
		"message: %s. Name only the files that have to go, and pirules keeps a copy of them. %s",
		older, setAside(sweep.Command))
}

func isGit(command *shell.Command) bool { return command != nil && command.Git() != nil }

func setAside(command *shell.Command) string {
	if isGit(command) {
		return "To set changes aside instead, use `git stash push -u`, and `mv` for ignored files."
	}
	return "To set files aside instead, move them with `mv`."
}
