package builtin

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/textfile"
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

// breaksConvention judges the first commit that lacks a usual type. Only such a one is worth a question to git.
func breaksConvention(c *guard.Context) *guard.Answer {
	first := slices.IndexFunc(c.Call.Script.Commands, func(command *shell.Command) bool {
		commit := command.Git()
		return commit.Commits() && !commit.Has("fixup", "squash") && !couldConform(command, commitTypes)
	})
	if first < 0 {
		return nil
	}
	command := c.Call.Script.Commands[first]
	types, applies := conventionAt(c, command.Git().Dir)
	if !applies || couldConform(command, types) {
		return nil
	}
	advice := "the subject is not a Conventional Commit. Write `type(scope): text`, as in " +
		"`git commit -m \"fix(parser): accept empty dates\"`; the scope is optional, and the type is one of " +
		strings.Join(commitTypes, ", ") + "."
	return &guard.Answer{Command: command, Advice: advice}
}

// subjectOf returns the first line of a commit's message as far as it is known, and whether that is all of it.
func subjectOf(command *shell.Command) (start string, isWhole bool) {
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
	return known, known == shown && shown != ""
}

// couldConform reports whether a commit's subject is acceptable or, when only its start is known, whether it may be.
func couldConform(command *shell.Command, types []string) bool {
	conforms := func(text string) bool { return slices.Contains(types, commitType(text)) || isGitsOwn(text) }
	start, isWhole := subjectOf(command)
	if isWhole {
		return conforms(start)
	}
	for _, word := range slices.Concat(types, gitsOwnWords) {
		if strings.HasPrefix(word, start) {
			return true
		}
	}
	// Whatever else the start lacks, one of these endings supplies.
	endings := []string{"x", " x", ": x", "x): x"}
	return slices.ContainsFunc(endings, func(ending string) bool { return conforms(start + ending) })
}

func isGitsOwn(text string) bool {
	first, _, hasMore := strings.Cut(text, " ")
	return hasMore && slices.Contains(gitsOwnWords, first)
}

// commitType returns the type of a subject that has the form "type(scope)!: text", or else "".
func commitType(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	kind := text[:len(text)-len(rest)]
	if inner, isScoped := strings.CutPrefix(rest, "("); isScoped {
		var scope string
		scope, rest, _ = strings.Cut(inner, ")")
		if strings.TrimSpace(scope) == "" {
			return ""
		}
	}
	description, ok := strings.CutPrefix(strings.TrimPrefix(rest, "!"), ": ")
	if !ok || strings.TrimSpace(description) == "" {
		return ""
	}
	return kind
}

// What shows that a repository keeps to Conventional Commits, and with which types.
const (
	fewestCommits  = 10  // a shorter history shows no habit
	recentCommits  = 30  // how many subjects show the habit
	percentNeeded  = 80  // how many of those must conform
	commitsForType = 200 // how far back a type counts as one that the project uses
	// usesOfOwnType is how often a type of the project's own must recur to count as conforming. Subjects that each
	// start with a package's name, as in "parser: accept empty dates", have the form but follow another convention.
	usesOfOwnType = 3
)

// conventionAt returns the types of the repository that a commit in dir goes to, and whether it expects one.
func conventionAt(c *guard.Context, dir shell.Word) (types []string, applies bool) {
	forced := slices.Contains(c.Enabled, conventionalCommits)
	root, isElsewhere := c.Project.Root, dir.IsFresh()
	if name, known := dir.Literal(); known {
		folder := paths.Real(filepath.FromSlash(name))
		isElsewhere = folder != c.Project.RealDir && folder != root
		root = cmp.Or(git.Root(folder), root)
	}
	if isElsewhere && (isScratch(c.Project, dir) || slices.ContainsFunc(c.Call.Script.Commands, initialises)) {
		return commitTypes, forced // the repository is not meant to last
	}
	// A commit that concludes a merge may have any subject.
	if paths.Exists(filepath.Join(git.Dir(root), "MERGE_HEAD")) {
		return nil, false
	}
	// A repository whose history cannot be read is treated as a new one.
	subjects, _ := c.Git.Subjects(root, commitsForType)
	return typesIn(subjects), forced || len(subjects) < fewestCommits || mostlyConform(subjects) || hasCommitlint(root)
}

func initialises(command *shell.Command) bool {
	return command.Git() != nil && command.Git().Name == "init"
}

func mostlyConform(subjects []string) bool {
	uses := map[string]int{}
	for _, text := range subjects {
		uses[commitType(text)]++
	}
	recent := subjects[:min(len(subjects), recentCommits)]
	conforming := 0
	for _, text := range recent {
		kind := commitType(text)
		isProjectsOwn := kind != "" && uses[kind] >= usesOfOwnType
		if isProjectsOwn || slices.Contains(commitTypes, strings.ToLower(kind)) || isGitsOwn(text) {
			conforming++
		}
	}
	return conforming*100 >= len(recent)*percentNeeded
}

// typesIn returns the usual types and those of a history. One "Feat:" in it allows "Fix:" and "FIX:" too.
func typesIn(subjects []string) []string {
	types := slices.Clone(commitTypes)
	hasCapitals := false
	for _, text := range subjects {
		if kind := commitType(text); kind != "" && !slices.Contains(types, kind) {
			types = append(types, kind, strings.ToLower(kind))
			hasCapitals = hasCapitals || slices.Contains(commitTypes, strings.ToLower(kind))
		}
	}
	if hasCapitals {
		for _, usual := range commitTypes {
			types = append(types, strings.ToUpper(usual), strings.ToUpper(usual[:1])+usual[1:])
		}
	}
	return types
}

// hasCommitlint reports a config of commitlint's, which shows that the project wants the convention from now on.
func hasCommitlint(root string) bool {
	entries, _ := textfile.ReadDir(root) // what cannot be listed has no config to find
	hasFile := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), ".commitlintrc") || strings.HasPrefix(entry.Name(), "commitlint.config.")
	})
	if hasFile {
		return true
	}
	var manifest struct{ Commitlint any }
	text, _ := textfile.Read(filepath.Join(root, "package.json"))
	return json.Unmarshal([]byte(text), &manifest) == nil && manifest.Commitlint != nil
}
