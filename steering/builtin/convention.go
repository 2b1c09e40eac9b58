package builtin

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/shell"
	"pirules/internal/textfile"
	"pirules/steering/guard"
)

// This file finds out whether a repository keeps to Conventional Commits, and with which types.

const (
	fewestCommits  = 10  // a shorter history shows no habit
	recentCommits  = 30  // how many subjects show the habit
	percentNeeded  = 80  // how many of those must conform
	commitsForType = 200 // how far back a type counts as one that the project uses
	// usesOfOwnType is how often a type of the project's own must recur to count as conforming. Subjects that each
	// start with a package's name, as in "parser: accept empty dates", have the form but follow another convention.
	usesOfOwnType = 3
)

// convention is what a repository expects of a subject.
type convention struct {
	applies bool
	types   []string
}

// conventionAt returns the convention of the repository that a commit in dir goes to.
func conventionAt(c *guard.Context, dir shell.Word) convention {
	forced := slices.Contains(c.Enabled, conventionalCommits)
	if isScratchRepository(c, dir) {
		return convention{applies: forced, types: commitTypes}
	}
	root := c.Project.Root
	if known, ok := dir.Literal(); ok {
		root = cmp.Or(git.Root(paths.Real(filepath.FromSlash(known))), root)
	}
	// A commit that concludes a merge may have any subject.
	if paths.Exists(filepath.Join(git.Dir(root), "MERGE_HEAD")) {
		return convention{}
	}
	// A repository whose history cannot be read is treated as a new one.
	subjects, _ := c.Git.Subjects(root, commitsForType)
	applies := forced || len(subjects) < fewestCommits || mostlyConform(subjects) || hasCommitlint(root)
	return convention{applies: applies, types: typesIn(subjects)}
}

// isScratchRepository reports a folder that is neither the project nor one of its worktrees, and is not meant to last.
func isScratchRepository(c *guard.Context, dir shell.Word) bool {
	if dir.IsFresh() {
		return true
	}
	known, ok := dir.Literal()
	if !ok {
		return false
	}
	folder := paths.Real(filepath.FromSlash(known))
	if folder == c.Project.RealDir || folder == c.Project.Root {
		return false
	}
	// Looking no further keeps a long line of commits linear.
	const maxCommands = 100
	commands := c.Call.Script.Commands
	return isScratch(c.Project, dir) || slices.ContainsFunc(commands[:min(len(commands), maxCommands)], initialises)
}

func initialises(command *shell.Command) bool {
	return command.Git() != nil && command.Git().Name == "init"
}

func mostlyConform(subjects []string) bool {
	uses := map[string]int{}
	for _, text := range subjects {
		if kind, ok := commitType(text); ok {
			uses[kind]++
		}
	}
	recent := subjects[:min(len(subjects), recentCommits)]
	conforming := 0
	for _, text := range recent {
		kind, hasForm := commitType(text)
		isUsual := slices.Contains(commitTypes, strings.ToLower(kind)) || uses[kind] >= usesOfOwnType
		hasUsualType := hasForm && isUsual
		if hasUsualType || isGitsOwn(text) {
			conforming++
		}
	}
	return conforming*100 >= len(recent)*percentNeeded
}

// typesIn returns the usual types and those of a history. One "Feat:" in it allows "Fix:" too.
func typesIn(subjects []string) []string {
	types := slices.Clone(commitTypes)
	for _, text := range subjects {
		kind, ok := commitType(text)
		if !ok || slices.Contains(types, kind) {
			continue
		}
		types = append(types, kind, strings.ToLower(kind))
		if !slices.Contains(commitTypes, strings.ToLower(kind)) {
			continue
		}
		for _, usual := range commitTypes {
			types = append(types, inCaseOf(kind, usual))
		}
	}
	return types
}

// inCaseOf writes a word in capitals, or with a capital first, as the model is written.
func inCaseOf(model, word string) string {
	if model == strings.ToUpper(model) {
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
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
