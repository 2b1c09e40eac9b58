package builtin

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var gitGuards = []guard.Guard{
	{
		Name:     "no-force-push",
		Action:   guard.Block,
		Summary:  "A push that forces: `-f`, `+refspec`, `--mirror`",
		Passes:   "`--force-with-lease`, dry runs",
		Programs: []string{"git"},
		Judge:    guard.EachCommand(forcesPush),
		Examples: guard.Examples{
			Stops: []string{
				"git push --mirr",
				"git push --no-force -f",
				"git -c remote.origin.push=+HEAD push",
				"git -c alias.p='push -f' p",
				`git push origin "+$B"`,
			},
			Passes: []string{
				"git push -f --no-force",
				"git push -o -f",
				"git push --forc",
				"git push -f --help",
				"git push $FLAGS",
			},
		},
	},
	{
		Name:     "no-hard-reset",
		Action:   guard.Block,
		Summary:  "`git reset --hard`",
		Passes:   "`--soft`, `--mixed`, `--keep`",
		Programs: []string{"git"},
		Judge:    guard.EachCommand(resetsHard),
		Examples: guard.Examples{
			Stops: []string{
				"git reset --har",
				"git reset --soft --hard",
			},
			Passes: []string{
				"git reset --hard --soft",
				"git reset -- --hard",
			},
		},
	},
}

func forcesPush(_ *guard.Context, command *shell.Command) *guard.Answer {
	git := command.Git()
	if git == nil || git.Name != "push" || git.Has("dry-run") {
		return nil
	}
	forcing := func(refspec shell.Word) bool { return strings.HasPrefix(refspec.KnownPrefix(), "+") }
	if git.Has("force", "mirror") || slices.ContainsFunc(git.Operands, forcing) || slices.ContainsFunc(git.Config, configuresForce) {
		return guard.Object("a forced push overwrites history on the remote. Use `git push --force-with-lease`, without `+` or `--mirror`.")
	}
	return nil
}

func configuresForce(setting shell.Word) bool {
	key, value, _ := strings.Cut(strings.ToLower(setting.String()), "=")
	return strings.HasPrefix(key, "remote.") &&
		(path.Ext(key) == ".push" && strings.HasPrefix(value, "+") || path.Ext(key) == ".mirror" && !listed("false no off 0", value))
}

func resetsHard(_ *guard.Context, command *shell.Command) *guard.Answer {
	git := command.Git()
	if git == nil || git.Name != "reset" {
		return nil
	}
	// Of several modes, the last one counts.
	mode := ""
	for _, flag := range git.Flags {
		if listed("hard soft mixed merge keep", flag.Name) && !flag.Off {
			mode = flag.Name
		}
	}
	if mode != "hard" {
		return nil
	}
	return guard.Object("a hard reset discards uncommitted work. Use `git reset --keep`, or `git stash push -u` to set the changes aside.")
}
