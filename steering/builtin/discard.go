package builtin

import (
	"path"
	"slices"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var discardGuards = []guard.Guard{
	{
		Name:     "no-discard-work",
		Action:   guard.Block,
		OptIn:    true,
		Summary:  "`git clean -f`, `checkout -- .`, `checkout -f`, `restore .`, `stash drop`, `stash clear`, `branch -D`",
		Passes:   "Single files, dry runs",
		Programs: []string{"git"},
		Judge:    guard.EachCommand(discardsWork),
		Examples: guard.Examples{
			Stops: []string{
				"git clean -xdf",
				"git checkout -- .",
				"git checkout HEAD ./",
				"git restore .",
				"git restore -SW :/",
				"git stash drop",
				"git stash clear",
				"git branch -D x",
				"git branch --delete --force x",
			},
			Passes: []string{
				"git clean -nf",
				"git checkout -- a.go",
				"git checkout -b x",
				"git restore --staged .",
				"git stash pop",
				"git branch -d x",
			},
		},
	},
}

func discardsWork(_ *guard.Context, command *shell.Command) *guard.Answer {
	git := command.Git()
	if git == nil || git.Has("dry-run", "patch", "interactive") {
		return nil
	}
	const setAside = "this discards uncommitted work. Use `git stash push -u` to set it aside, or name single files."
	wholeTree := slices.ContainsFunc(git.Operands, func(operand shell.Word) bool {
		return listed(". .. * :/ :/. :/*", path.Clean(operand.String())) && !operand.Is("") ||
			operand.Is(":/") || operand == git.Dir
	})
	switch {
	case git.Name == "clean" && git.Has("force"):
		return guard.Object("this deletes untracked files for good. Use `git clean -n` to list them, or `git stash push -u`.")
	case git.Name == "checkout" && (wholeTree || git.Has("force")),
		git.Name == "switch" && git.Has("discard-changes"),
		git.Name == "restore" && wholeTree && (git.Has("worktree") || !git.Has("staged")):
		return guard.Object(setAside)
	case git.Name == "stash" && git.Operand(0).Is("drop", "clear"):
		return guard.Object("this deletes stashed work. Use `git stash pop`, or leave the stash in place.")
	case git.Name == "branch" && (git.Has("D") || git.Has("delete") && git.Has("force")):
		return guard.Object("this deletes a branch even if it is not merged. Use `git branch -d`.")
	}
	return nil
}
