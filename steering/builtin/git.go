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
				"git push --force-with-lease --force-if-includes",
			},
		},
	},
	{
		Name:     noHardReset,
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
	push := command.Git()
	if push == nil || push.Name != "push" || push.Has("dry-run") {
		return nil
	}
	byRefspec := slices.ContainsFunc(push.Operands, func(refspec shell.Word) bool {
		return strings.HasPrefix(refspec.KnownPrefix(), "+")
	})
	byConfig := slices.ContainsFunc(push.Config, configuresForce)
	if !push.Has("force", "mirror") && !byRefspec && !byConfig {
		return nil
	}
	// After a fetch, a lease alone covers commits that nobody here has looked at.
	return guard.Object("a forced push overwrites history on the remote. " +
		"Use `git push --force-with-lease --force-if-includes`, without `+` or `--mirror`.")
}

// configuresForce reports a value of "git -c" that makes a plain push a forced one.
func configuresForce(setting shell.Word) bool {
	key, value, _ := strings.Cut(strings.ToLower(setting.String()), "=")
	if !strings.HasPrefix(key, "remote.") {
		return false
	}
	switch path.Ext(key) {
	case ".push":
		return strings.HasPrefix(value, "+")
	case ".mirror":
		return !slices.Contains([]string{"false", "no", "off", "0"}, value)
	}
	return false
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
