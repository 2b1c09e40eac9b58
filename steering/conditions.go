package steering

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// This file holds the two conditions that limit a custom guard: "after" and "branch".

// Ordered reports whether any guard has an "after", so that edits and successes need recording.
func (p *Policy) Ordered() bool {
	return slices.ContainsFunc(p.Guards, func(g Guard) bool { return g.custom != nil && g.custom.After != "" })
}

// Passes returns the "after" patterns that are met once a call has ended, given those that were met before it.
func (p *Policy) Passes(c *toolcall.Call, proj *project.Project, passed []string, succeeded bool) []string {
	lastEdit := lastEdit(c, proj)
	if lastEdit != noStep {
		passed = nil
	}
	var clock patternClock
	for _, g := range p.Guards {
		rule := g.custom
		if !succeeded || rule == nil || rule.After == "" || rule.compile() != nil || slices.Contains(passed, rule.After) {
			continue
		}
		m := &matcher{custom: rule, clock: &clock}
		for _, command := range c.Script.Succeeded() {
			if command.Step >= lastEdit && m.satisfies(command) {
				passed = append(passed, rule.After)
				break
			}
		}
	}
	return passed
}

// inOrder reports, for each command, whether the guard's "after" has been met by the time that it runs.
func (m *matcher) inOrder(c *guard.Context, commands []*shell.Command) []bool {
	met := make([]bool, len(commands))
	if m.After == "" {
		return met
	}
	edits := make([]bool, len(commands)+1)
	for _, file := range c.Call.Files {
		edits[file.Step] = edits[file.Step] || isEdit(c.Call, c.Project, file)
	}
	// proof[i] is the latest command that matches and that command i depends on.
	proof := make([]int, len(commands))
	lastEdit, earlier := noStep, slices.Contains(c.Passed, m.After)
	for i, command := range commands {
		proof[i] = noStep
		if before := command.After; before != nil && m.satisfies(before) {
			proof[i] = before.Step
		} else if before != nil {
			proof[i] = proof[before.Step]
		}
		met[i] = earlier && lastEdit == noStep || proof[i] != noStep && proof[i] >= lastEdit
		if edits[i] {
			lastEdit = i
		}
	}
	return met
}

// satisfies matches "after" against a command, but not against text that the command only prints or is handed.
func (m *matcher) satisfies(command *shell.Command) bool {
	if listed("echo printf : true which type man", command.Name()) {
		return m.matches(m.patterns.after, command.Name())
	}
	spellings := command.Spellings()
	for i, args := range spellings {
		spellings[i] = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.ContainsAny(arg, " \n") })
	}
	return m.matches(m.patterns.after, lines(spellings)...)
}

// onBranch reports whether the guard applies on the branch that find returns. It does when that is not known.
func (c *custom) onBranch(find func() (branch string, known bool)) bool {
	if len(c.Branch) == 0 {
		return true
	}
	branch, known := find()
	return !known || branch != "" && slices.ContainsFunc(c.Branch, func(glob string) bool {
		return glob == "*" || doublestar.MatchUnvalidated(glob, branch)
	})
}

// branchTracker tells the branch that a command runs on, following the switches earlier in the call.
type branchTracker struct {
	project  *project.Project
	commands []*shell.Command
	next     int
	switched map[string][]string // by repository, the branches gone to
}

func newBranchTracker(p *project.Project, commands []*shell.Command) *branchTracker {
	return &branchTracker{project: p, commands: commands, switched: map[string][]string{}}
}

// at must be called with rising indexes.
func (t *branchTracker) at(index int) (branch string, known bool) {
	for ; t.next < index; t.next++ {
		git := t.commands[t.next].Git()
		if git == nil || !listed("checkout switch", git.Name) {
			continue
		}
		if name := switchesTo(git); name != "" {
			root := t.repository(t.commands[t.next])
			history := t.switched[root]
			if name == "-" && len(history) > 0 {
				t.switched[root] = history[:len(history)-1]
			} else {
				t.switched[root] = append(history, name)
			}
		}
	}
	root := t.repository(t.commands[index])
	if history := t.switched[root]; len(history) > 0 {
		return history[len(history)-1], history[len(history)-1] != "-"
	}
	if root == "" {
		return "", true
	}
	return git.Branch(root)
}

// switchesTo returns the branch that a checkout or switch goes to, or "" when it names files or stays put.
func switchesTo(git *shell.Git) string {
	if created := git.Values("b", "B", "create", "force-create", "orphan"); len(created) > 0 {
		return created[0].String()
	}
	name := git.Operand(0).String()
	before, _, dashes := git.Dashes()
	if git.Has("t", "track") {
		_, name, _ = strings.Cut(name, "/")
	}
	isFile := strings.Contains(name, "*") || strings.IndexFunc(filepath.Ext(name), unicode.IsLetter) == 1 && !strings.HasSuffix(name, ".x") ||
		paths.Exists(shell.Resolve(git.Dir, shell.Text(name)).String())
	if len(git.Operands) != 1 || dashes && len(before) == 0 || name == "HEAD" || git.Name == "checkout" && isFile {
		return ""
	}
	return name
}

func (t *branchTracker) repository(command *shell.Command) string {
	dir := command.Dir
	if git := command.Git(); git != nil {
		dir = git.Dir
	}
	path, known := dir.Literal()
	if !known {
		path = t.project.Dir
	}
	return git.Root(paths.Real(filepath.FromSlash(path)))
}
