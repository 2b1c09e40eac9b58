package steering

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/project"
	"pirules/internal/shell"

	"github.com/bmatcuk/doublestar/v4"
)

// This file holds the two conditions that limit a custom guard: "after" and "branch".

// Ordered reports whether any guard has an "after", so that edits and successes need recording.
func (p *Policy) Ordered() bool {
	return slices.ContainsFunc(p.Guards, func(g Guard) bool { return g.custom != nil && g.custom.After != "" })
}

// Passes returns c.Passed as it stands once the call has ended.
func (p *Policy) Passes(c *Call, succeeded bool) []string {
	passed := c.Passed
	if c.Edits() {
		passed = nil
	}
	var clock patternClock
	for _, guard := range p.Guards {
		rule := guard.custom
		if !succeeded || rule == nil || rule.After == "" || rule.compile() != nil || slices.Contains(passed, rule.After) {
			continue
		}
		m := &matcher{custom: rule, clock: &clock}
		for i := c.Script.Proved; i != shell.None && i >= c.lastEdit(); i = c.Script.Commands[i].After {
			if m.satisfies(c.Script.Commands[i]) {
				passed = append(passed, rule.After)
				break
			}
		}
	}
	return passed
}

// inOrder reports, for each command, whether the guard's "after" has been met by the time that it runs.
func (m *matcher) inOrder(call *Call, commands []*shell.Command) []bool {
	met := make([]bool, len(commands))
	if m.After == "" {
		return met
	}
	edits := make([]bool, len(commands)+1)
	for _, file := range call.Files {
		edits[file.Step] = edits[file.Step] || call.isEdit(file)
	}
	// proof[i] is the latest command that matches and that command i depends on.
	proof := make([]int, len(commands))
	lastEdit, earlier := shell.None, slices.Contains(call.Passed, m.After)
	for i, command := range commands {
		proof[i] = shell.None
		if before := command.After; before != shell.None && m.satisfies(commands[before]) {
			proof[i] = before
		} else if before != shell.None {
			proof[i] = proof[before]
		}
		met[i] = earlier && lastEdit == shell.None || proof[i] != shell.None && proof[i] >= lastEdit
		if edits[i] {
			lastEdit = i
		}
	}
	return met
}

// satisfies matches "after" against a command, but not against text that the command only prints or is handed.
func (m *matcher) satisfies(command *shell.Command) bool {
	run := *command
	run.Args = slices.DeleteFunc(slices.Clone(run.Args), func(arg string) bool { return strings.ContainsAny(arg, " \n") })
	if len(run.Args) == 0 {
		return false
	}
	if shell.Listed("echo printf : true which type man", run.Name()) {
		run.Args = run.Args[:1]
	}
	return m.matches(m.patterns.after, run.Spellings()...)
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
	switched map[string]string // by repository
}

func newBranchTracker(p *project.Project, commands []*shell.Command) *branchTracker {
	return &branchTracker{project: p, commands: commands, switched: map[string]string{}}
}

// at must be called with rising indexes.
func (t *branchTracker) at(index int) (branch string, known bool) {
	for ; t.next < index; t.next++ {
		git := t.commands[t.next].Git()
		if git == nil || !shell.Listed("checkout switch", git.Name) {
			continue
		}
		names := git.Values("b B create force-create orphan")
		if len(git.Operands) == 1 && git.Dashes == shell.None && !project.Exists(shell.Resolve(git.Dir, git.Operands[0])) {
			names = append(names, git.Operands[0])
		}
		if len(names) > 0 {
			t.switched[t.repository(t.commands[t.next])] = names[0]
		}
	}
	root := t.repository(t.commands[index])
	if branch, ok := t.switched[root]; ok {
		return branch, branch != "-"
	}
	if root == "" {
		return "", true
	}
	return project.Branch(root)
}

func (t *branchTracker) repository(command *shell.Command) string {
	dir := command.Dir
	if git := command.Git(); git != nil {
		dir = git.Dir
	}
	if !shell.Known(dir) {
		dir = t.project.Dir
	}
	return project.GitRoot(project.Real(filepath.FromSlash(dir)))
}
