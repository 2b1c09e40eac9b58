package builtin

import (
	"slices"
	"strings"
	"unicode"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

var commitGuards = []guard.Guard{
	{
		Name:     "conventional-commits",
		Action:   guard.Block,
		Summary:  "A subject that is not `type(scope)!: text`",
		Passes:   "Merge, Revert, `fixup!` and `squash!`; a subject that cannot be known",
		Programs: []string{"git"},
		Judge:    guard.EachCommand(breaksConvention),
		Examples: guard.Examples{
			Stops: []string{
				`git commit -m "Release $V"`,
				`echo wip | git commit -F -`,
				`echo wip > m; git commit --file=m`,
				`git commit -m "fix(): x"`,
				`git commit -m "fix: "`,
			},
			Passes: []string{
				`git commit -m "fix($S): x"`,
				`git commit -m "$T: x"`,
				`git commit --dry-run -m wip`,
				`git commit --squash HEAD -m wip`,
			},
		},
	},
}

const commitTypes = "feat fix docs style refactor perf test build ci chore revert"

func breaksConvention(_ *guard.Context, command *shell.Command) *guard.Answer {
	git := command.Git()
	if !git.Commits() || git.Has("fixup", "squash") {
		return nil
	}
	// Git skips blank paragraphs, and takes the subject from the first line of what is left.
	message := shell.Join(git.Values("message"), "\n")
	for _, file := range git.Values("file") {
		message = command.Input(file)
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message.String()), "\n")
	known, _, _ := strings.Cut(strings.TrimLeftFunc(message.KnownPrefix(), unicode.IsSpace), "\n")
	known = known[:min(len(known), len(subject))]
	if subject == "" || conventional(known, known != subject) {
		return nil
	}
	return guard.Object("the subject is not a Conventional Commit. Write `type(scope): text`, as in `git commit -m \"fix(parser): accept empty dates\"`; " +
		"the scope is optional, and the type is one of " + strings.ReplaceAll(commitTypes, " ", ", ") + ".")
}

// conventional reports whether a subject is acceptable or, when only its start is known, whether it could be.
func conventional(subject string, partial bool) bool {
	if partial {
		// Whatever the start lacks, one of these endings supplies.
		starts := append(strings.Fields(commitTypes), "Merge", "Revert", "Reapply", "fixup!", "squash!", "amend!")
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(start, subject) }) ||
			slices.ContainsFunc([]string{"x", " x", ": x", "x): x"}, func(ending string) bool { return conventional(subject+ending, false) })
	}
	if first, _, more := strings.Cut(subject, " "); more && listed("Merge Revert Reapply fixup! squash! amend!", first) {
		return true
	}
	rest := strings.TrimLeftFunc(subject, unicode.IsLower)
	if !listed(commitTypes, subject[:len(subject)-len(rest)]) {
		return false
	}
	if inner, scoped := strings.CutPrefix(rest, "("); scoped {
		var scope string
		if scope, rest, _ = strings.Cut(inner, ")"); strings.TrimSpace(scope) == "" {
			return false
		}
	}
	text, ok := strings.CutPrefix(strings.TrimPrefix(rest, "!"), ": ")
	return ok && strings.TrimSpace(text) != ""
}
