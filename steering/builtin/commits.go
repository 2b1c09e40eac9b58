package builtin

import (
	"slices"
	"strings"
	"unicode"

	"pirules/internal/shell"
	"pirules/steering/guard"
)

const conventionalCommits = "conventional-commits"

var commitGuard = guard.Guard{
	Name:    conventionalCommits,
	Action:  guard.Block,
	Summary: "A commit subject that is not `type(scope)!: text`, where the project keeps to that convention",
	Passes:  "Merge, Revert, `fixup!` and `squash!`; a subject that cannot be known; a scratch repository",
	Judge:   breaksConvention,
}

// commitTypes are the types that every project accepts.
var commitTypes = []string{
	"feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert",
}

// gitsOwnWords start the subjects that git itself writes.
var gitsOwnWords = []string{"Merge", "Revert", "Reapply", "fixup!", "squash!", "amend!"}

func breaksConvention(c *guard.Context) *guard.Answer {
	conventions := map[shell.Word]convention{} // by folder, since a loop may commit many times
	for _, command := range c.Call.Script.Commands {
		commit := command.Git()
		if !commit.Commits() || commit.Has("fixup", "squash") {
			continue
		}
		line := subjectOf(command)
		if line.couldConform(commitTypes) {
			continue
		}
		// Only a subject that would be blocked is worth a question to git.
		local, isKnown := conventions[commit.Dir]
		if !isKnown {
			local = conventionAt(c, commit.Dir)
			conventions[commit.Dir] = local
		}
		if local.applies && !line.couldConform(local.types) {
			advice := "the subject is not a Conventional Commit. Write `type(scope): text`, as in " +
				"`git commit -m \"fix(parser): accept empty dates\"`; the scope is optional, and the type is one of " +
				strings.Join(commitTypes, ", ") + "."
			return &guard.Answer{Command: command, Advice: advice}
		}
	}
	return nil
}

// subject is the first line of a commit message, as far as it is known.
type subject struct {
	start   string
	isWhole bool
}

func subjectOf(command *shell.Command) subject {
	commit := command.Git()
	message := shell.Join(commit.Values("message"), "\n")
	for _, file := range commit.Values("file") {
		message = command.Input(file)
	}
	// Git skips blank paragraphs, and takes the subject from the first line of what is left.
	shown, _, _ := strings.Cut(strings.TrimSpace(message.String()), "\n")
	known, _, _ := strings.Cut(strings.TrimLeftFunc(message.KnownPrefix(), unicode.IsSpace), "\n")
	known = known[:min(len(known), len(shown))]
	// With no message given, an editor or an earlier commit supplies it.
	return subject{start: known, isWhole: known == shown && shown != ""}
}

// couldConform reports whether the subject is acceptable or, when only its start is known, whether it may be.
func (s subject) couldConform(types []string) bool {
	conforms := func(text string) bool {
		kind, hasForm := commitType(text)
		hasKnownType := hasForm && slices.Contains(types, kind)
		return hasKnownType || isGitsOwn(text)
	}
	if s.isWhole {
		return conforms(s.start)
	}
	for _, word := range slices.Concat(types, gitsOwnWords) {
		if strings.HasPrefix(word, s.start) {
			return true
		}
	}
	// Whatever else the start lacks, one of these endings supplies.
	endings := []string{"x", " x", ": x", "x): x"}
	return slices.ContainsFunc(endings, func(ending string) bool { return conforms(s.start + ending) })
}

func isGitsOwn(text string) bool {
	first, _, hasMore := strings.Cut(text, " ")
	return hasMore && slices.Contains(gitsOwnWords, first)
}

// commitType returns the type of a subject, and whether it has the form "type(scope)!: text".
func commitType(text string) (string, bool) {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	kind := text[:len(text)-len(rest)]
	if inner, isScoped := strings.CutPrefix(rest, "("); isScoped {
		var scope string
		scope, rest, _ = strings.Cut(inner, ")")
		if strings.TrimSpace(scope) == "" {
			return "", false
		}
	}
	description, ok := strings.CutPrefix(strings.TrimPrefix(rest, "!"), ": ")
	return kind, ok && kind != "" && strings.TrimSpace(description) != ""
}
