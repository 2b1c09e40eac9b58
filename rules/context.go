package rules

import (
	"os"
	"path/filepath"
	"slices"

	"pirules/internal/paths"
)

// A context file, such as AGENTS.md, is a rule for all of its folder, and has no header to say otherwise.
// Pi loads those of the working folder and above it. This file finds the rest.

// contextNames are the names of a folder's context file. Pi takes the first that exists.
var contextNames = []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"}

// firstFile returns the first of the names that is a file in dir, or "".
func firstFile(dir string, names ...string) string {
	for _, name := range names {
		path := paths.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// contextRules returns a place's context file, and those that the sources' tools keep in their own folders.
func (c *Catalog) contextRules(at *place) []*Rule {
	sources := inScope(c.sources, repoScope)
	if len(sources) == 0 || !c.config.readsContextFiles() {
		return nil
	}
	var rules []*Rule
	add := func(names ...string) {
		if file := firstFile(at.dir, names...); file != "" {
			rules = append(rules, c.contextRule(file, at))
		}
	}
	isLeftToPi := paths.Contains(at.dir, c.project.RealDir)
	if !isLeftToPi && filepath.Base(at.dir) != ".claude" {
		add(contextNames...)
	}
	for _, source := range sources {
		// ~/.claude/CLAUDE.md holds what the user tells Claude Code, and is no project's.
		name := source.layout().contextFile
		if name != "" && at.dir != c.project.Home {
			add(name)
		}
	}
	return rules
}

// contextRule names a file by what it links to, so that it loads once however many links lead to it.
func (c *Catalog) contextRule(file string, at *place) *Rule {
	rule := &Rule{Path: file, Base: at.dir, name: file, folder: &folder{}, checkout: at.checkout, isContext: true}
	rule.Skipped = c.project.Escapes(file)
	target := paths.Real(file)
	switch {
	case rule.Skipped != nil:
	case isText(target):
		rule.Path = target
	default:
		rule.Skipped = badLink(file, "it leads to no Markdown or text file", "fix the link, or remove it")
	}
	return rule
}

// hostFiles returns the context files that Pi has loaded itself. A host that does not say is taken to do as Pi does.
func (c *Catalog) hostFiles() []string {
	if c.host.ContextFiles != nil {
		return c.host.ContextFiles
	}
	files := []string{firstFile(c.project.AgentDir, contextNames...)}
	for dir := range paths.Ancestors(c.project.Dir) {
		files = append(files, firstFile(dir, contextNames...))
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// hostHas reports a text that is in Pi's system prompt, and so outlasts any compaction.
// To go by the text covers every kind of link, and the copies that generators and worktrees make.
func (c *Catalog) hostHas(body string) bool {
	if c.hostTexts == nil {
		c.hostTexts = map[string]bool{}
		for _, file := range c.hostFiles() {
			c.hostTexts[bodyOf(file)] = true
		}
	}
	return body != "" && c.hostTexts[body]
}
