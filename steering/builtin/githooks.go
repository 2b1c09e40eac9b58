package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var gitHookGuard = guard.Guard{
	Name:      "no-skip-hooks",
	Action:    guard.Block,
	OptIn:     true,
	Summary:   "Getting around git's hooks: `--no-verify`, `commit -n`, `HUSKY=0` and its like, `core.hooksPath`",
	Passes:    "`git push -n`, which is a dry run; reading the setting",
	JudgeEach: skipsHooks,
}

// hookedCommands are git's subcommands that run a hook which can refuse them.
var hookedCommands = []string{"commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"}

var hookRemovals = usage{programs: []string{"pre-commit", "prek", "lefthook", "husky"}, verbs: []string{"uninstall"}}

func skipsHooks(_ *guard.Context, command *shell.Command) *guard.Answer {
	if !runs(command, hookRemovals) && !avoidsHooks(command) {
		return nil
	}
	return guard.Object("this gets around the project's git hooks. Let them run, and fix what they report.")
}

// avoidsHooks reports a git command that runs without its hooks, or that moves them.
func avoidsHooks(command *shell.Command) bool {
	git := command.Git()
	switch {
	case git == nil:
		return false
	case git.Name == "config":
		return changesHooksPath(git)
	case !slices.Contains(hookedCommands, git.Name), git.Has("dry-run"):
		return false
	}
	skipsVerifying := slices.ContainsFunc(git.Flags, func(flag shell.Flag) bool {
		return flag.Name == "verify" && flag.Off || flag.Name == "n" && (git.Name == "commit" || git.Name == "am")
	})
	return skipsVerifying || slices.ContainsFunc(git.Config, namesHooksPath) || switchesManagerOff(command)
}

func namesHooksPath(setting shell.Word) bool {
	key, _, _ := strings.Cut(setting.String(), "=")
	return strings.EqualFold(key, "core.hooksPath")
}

func changesHooksPath(config *shell.Git) bool {
	key := slices.IndexFunc(config.Operands, namesHooksPath)
	if key < 0 {
		return false
	}
	hasValue := key+1 < len(config.Operands)
	return hasValue || config.Has("unset", "unset-all") || config.Operand(0).Is("unset")
}

// switchesManagerOff reports a variable that tells husky, lefthook, pre-commit or their like to skip hooks.
func switchesManagerOff(command *shell.Command) bool {
	for _, name := range []string{"HUSKY", "LEFTHOOK"} {
		value, _ := command.Env(name)
		if value.Is("0", "false") {
			return true
		}
	}
	for _, name := range []string{
		"SKIP", "HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS",
	} {
		value, isSet := command.Env(name)
		if isSet && !value.Is("", "0", "false") {
			return true
		}
	}
	return false
}
