package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var gitHookGuards = []guard.Guard{
	{
		Name:     "no-skip-hooks",
		Action:   guard.Block,
		OptIn:    true,
		Summary:  "Getting around git's hooks: `--no-verify`, `commit -n`, `HUSKY=0` and its like, `core.hooksPath`",
		Passes:   "`git push -n`, which is a dry run; reading the setting",
		Programs: []string{"git", "pre-commit", "prek", "lefthook", "husky"},
		Judge:    guard.EachCommand(skipsHooks),
	},
}

// hookedCommands are git's subcommands that run a hook which can refuse them.
var hookedCommands = []string{"commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"}

func skipsHooks(_ *guard.Context, command *shell.Command) *guard.Answer {
	const advice = "this gets around the project's git hooks. Let them run, and fix what they report."
	git := command.Git()
	if git == nil {
		parsed := shell.Options("").Parse(command.Args[1:])
		if parsed.Operand(0).Is("uninstall") && !parsed.Has("h", "help") {
			return guard.Object(advice)
		}
		return nil
	}
	if git.Name == "config" && changesHooksPath(git) {
		return guard.Object(advice)
	}
	if !slices.Contains(hookedCommands, git.Name) || git.Has("dry-run") {
		return nil
	}
	if skipsVerifying(git) || slices.ContainsFunc(git.Config, namesHooksPath) || switchesManagerOff(command) {
		return guard.Object(advice)
	}
	return nil
}

// skipsVerifying reports --no-verify, unless a later --verify takes it back.
func skipsVerifying(git *shell.Git) bool {
	skips := false
	for _, flag := range git.Flags {
		switch {
		case flag.Name == "n" && (git.Name == "commit" || git.Name == "am"):
			skips = true
		case flag.Name == "verify", flag.Name == "verif", flag.Name == "veri":
			skips = flag.Off
		}
	}
	return skips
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
	key, _ := command.Env("GIT_CONFIG_KEY_0")
	return namesHooksPath(key)
}
