package steering

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/shell"
)

func forcesPush(_ *Call, command *shell.Command) string {
	git := command.Git()
	if git == nil || git.Name != "push" || git.Has("dry-run") {
		return ""
	}
	forcing := func(refspec shell.Word) bool { return strings.HasPrefix(refspec.KnownPrefix(), "+") }
	if git.Has("force", "mirror") || slices.ContainsFunc(git.Operands, forcing) || slices.ContainsFunc(git.Config, configuresForce) {
		return "a forced push overwrites history on the remote. Use `git push --force-with-lease`, without `+` or `--mirror`."
	}
	return ""
}

func configuresForce(setting shell.Word) bool {
	key, value, _ := strings.Cut(strings.ToLower(setting.String()), "=")
	return strings.HasPrefix(key, "remote.") &&
		(path.Ext(key) == ".push" && strings.HasPrefix(value, "+") || path.Ext(key) == ".mirror" && !listed("false no off 0", value))
}

func resetsHard(_ *Call, command *shell.Command) string {
	git := command.Git()
	if git == nil || git.Name != "reset" {
		return ""
	}
	// Of several modes, the last one counts.
	mode := ""
	for _, flag := range git.Flags {
		if listed("hard soft mixed merge keep", flag.Name) && !flag.Off {
			mode = flag.Name
		}
	}
	if mode != "hard" {
		return ""
	}
	return "a hard reset discards uncommitted work. Use `git reset --keep`, or `git stash push -u` to set the changes aside."
}

func discardsWork(_ *Call, command *shell.Command) string {
	git := command.Git()
	if git == nil || git.Has("dry-run", "patch", "interactive") {
		return ""
	}
	const setAside = "this discards uncommitted work. Use `git stash push -u` to set it aside, or name single files."
	wholeTree := slices.ContainsFunc(git.Operands, func(operand shell.Word) bool {
		return listed(". .. * :/ :/. :/*", path.Clean(operand.String())) && !operand.Is("") ||
			operand.Is(":/") || operand == git.Dir
	})
	switch {
	case git.Name == "clean" && git.Has("force"):
		return "this deletes untracked files for good. Use `git clean -n` to list them, or `git stash push -u`."
	case git.Name == "checkout" && (wholeTree || git.Has("force")),
		git.Name == "switch" && git.Has("discard-changes"),
		git.Name == "restore" && wholeTree && (git.Has("worktree") || !git.Has("staged")):
		return setAside
	case git.Name == "stash" && git.Operand(0).Is("drop", "clear"):
		return "this deletes stashed work. Use `git stash pop`, or leave the stash in place."
	case git.Name == "branch" && (git.Has("D") || git.Has("delete") && git.Has("force")):
		return "this deletes a branch even if it is not merged. Use `git branch -d`."
	}
	return ""
}

const commitTypes = "feat fix docs style refactor perf test build ci chore revert"

func breaksConvention(_ *Call, command *shell.Command) string {
	git := command.Git()
	if !git.Commits() || git.Has("fixup", "squash") {
		return ""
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
		return ""
	}
	return "the subject is not a Conventional Commit. Write `type(scope): text`, as in `git commit -m \"fix(parser): accept empty dates\"`; " +
		"the scope is optional, and the type is one of " + strings.ReplaceAll(commitTypes, " ", ", ") + "."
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
