package builtin

import (
	"path"
	"path/filepath"
	"strings"

	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/steering/guard"
)

var rmGuards = []guard.Guard{
	{
		Name:       "no-rm-rf-slash",
		Action:     guard.Block,
		NoOverride: true,
		Summary: "Recursive `rm` of the root or the home folder, or all their contents. " +
			"That includes `\"$DIR\"/*` when nothing sets `DIR`.",
		Passes:   "`\"${DIR:?}\"/*`",
		Programs: []string{"rm", "grm"},
		Judge:    guard.EachCommand(removesEverything),
		Examples: guard.Examples{
			Stops: []string{
				`rm -rf "$DIR"/*`,
				`rm -rf "$EMPTY/"`,
				`rm -rf ~/$SUB`,
				`cd / && rm -rf ./*`,
				`rm --rec //`,
				`rm -rf ~/..`,
				`rm -rf /tmp/../*`,
				`cd $DIR && rm -rf *`,
				`[ -d "$D" ] || mkdir "$D"; rm -rf "$D"/*`,
				`D=build; sh -c 'rm -rf "$D"/*'`,
				`echo / | xargs rm -rf`,
				`for d in /*; do rm -rf "$d"; done`,
			},
			Passes: []string{
				`rm -rf "$SET"/*`,
				`rm -rf "${DIR:?}"/*`,
				`rm -rf "$DIR"`,
				`set -u; rm -rf "$DIR"/*`,
				`rm -rf "$(mktemp -d)"/*`,
				`rm -rf "/*"`,
				`rm -f ~/*`,
				`rm -rf /tmp/*.log`,
				`cd "$SET" && rm -rf ./*`,
			},
		},
	},
}

const rmOptions shell.Options = "~ r|R|recursive f|force help version"

func removesEverything(c *guard.Context, command *shell.Command) *guard.Answer {
	if !listed("rm grm", command.Name()) {
		return nil
	}
	parsed := rmOptions.Parse(command.Args[1:])
	if !parsed.Has("recursive") || parsed.Has("help", "version") {
		return nil
	}
	for _, operand := range parsed.Operands {
		bare := operand.WithoutUnset()
		// Of "$DIR" and "$DIR*" nothing is left that names a folder.
		if bare.Is("") || bare != operand && !strings.Contains(bare.String(), "/") {
			continue
		}
		resolved := shell.Resolve(command.Dir.WithoutUnset(), bare)
		target := wipes(c.Project, resolved)
		if target != "" && resolved != shell.Resolve(command.Dir, operand) {
			return guard.Object("a variable here is set neither in this call nor in the environment (variables do not survive between calls), " +
				"so this would delete " + target + ". Set it in the same call, and write it as `\"${DIR:?}\"` to stop when it is empty.")
		}
		if target != "" {
			return guard.Object("this would delete " + target + ". Name the one folder to remove, as in `rm -rf ./build`.")
		}
	}
	return nil
}

// wipes names what removing a path would destroy: the root, the home folder, or "" for neither.
func wipes(p *project.Project, word shell.Word) string {
	target, known := word.Literal()
	if glob, ok := word.Glob(); ok {
		known = true
		// Removing all that is in a folder is as bad as removing the folder.
		for target = glob; matchesAll(path.Base(target)); {
			target = path.Dir(target)
		}
	}
	home := filepath.ToSlash(p.Home)
	switch {
	case !known:
		return ""
	case target == "/" || filepath.VolumeName(target) == strings.TrimSuffix(target, "/"):
		return "everything under /"
	case target == "/tmp" && home != target:
		return "" // a home below it is a scratch home
	case paths.Contains(filepath.FromSlash(target), p.Home):
		return "the home folder"
	}
	return ""
}

func matchesAll(glob string) bool {
	return listed("* .* ?* .?* .??* ..?* .[!.]* .[^.]*", glob) || strings.Trim(glob, "*") == ""
}
