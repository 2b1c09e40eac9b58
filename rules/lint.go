package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules/header"
)

// heavyTokens is the load of every request, in approximate tokens, above which lint warns.
const heavyTokens = 5000

const readme = "readme.md"

// Linter checks a repository's rules. Its Diagnostics include those of the checks that are switched off.
type Linter struct {
	*Catalog
	Checked int // how many rule files have been read

	tree *filetree.Tree
	read map[string]bool // those files, also with their links followed
}

// Lint checks the rules of a repository, whose files are listed in tree.
// Without the user's own rules, the result is the same for everybody.
func Lint(p *project.Project, tree *filetree.Tree, withUsers bool) *Linter {
	l := &Linter{tree: tree, read: map[string]bool{}}
	// Rules that are switched off, by choice or by a fault, are checked all the same.
	if withUsers {
		l.Catalog = Open(p.At(p.Root), Host{})
		l.report(l.userRulesOff(), l.users.fault)
		l.report(l.users.warnings...)
		l.sources = l.config.listed()
	} else {
		l.Catalog = open(p.At(p.Root), Host{}, "")
		l.sources = inScope(l.config.listed(), repoScope)
	}
	l.checkFolder(l.Rules())
	for _, base := range l.bases() {
		l.checkFolder(l.discover(&place{dir: base, checkout: p.Root}))
	}
	l.report(l.otherToolsRules())
	l.report(l.emptySubmodules()...)
	return l
}

// HasRead reports a file that is in one of the sources, or is a rules.json that counts.
func (l *Linter) HasRead(path string) bool {
	return l.read[path] || path == l.config.path || path == l.users.path
}

// Disables reports whether rules.json switches a check off.
func (l *Linter) Disables(check string) bool { return l.config.disables(check) }

// CheckStray checks the header of a Markdown file that no source holds, as if it were a rule.
// It reports false for any other file, and for one that is kept for another tool.
func (l *Linter) CheckStray(path string) bool {
	isMarkdown := slices.Contains(markdownSuffixes, strings.ToLower(filepath.Ext(path)))
	holdsIt := func(l layout) bool { return l.optIn && strings.Contains(filepath.ToSlash(path), "/"+l.dir+"/") }
	if !isMarkdown || slices.ContainsFunc(layouts, holdsIt) {
		return false
	}
	rule := &Rule{Path: path, folder: &folder{}}
	rule.readHeader()
	l.reportRule(rule)
	return true
}

// bases returns each folder below the root that may have rules of its own, and that git does not ignore.
func (l *Linter) bases() []string {
	markers := slices.Clone(contextNames)
	for _, layout := range layouts {
		markers = append(markers, filepath.Dir(layout.dir))
	}
	isRoot := func(dir string) bool { return dir == l.project.Root }
	return git.NotIgnored(l.project.Root, slices.DeleteFunc(l.tree.Holding(markers...), isRoot))
}

func (l *Linter) checkFolder(rules []*Rule) {
	everyRequest, others := l.newCollector(&Memory{}), l.newCollector(&Memory{})
	var heaviest *Rule
	total, most := 0, 0
	for _, rule := range rules {
		l.Checked++
		l.read[rule.Path], l.read[paths.Real(rule.Path)] = true, true
		if !rule.stands() {
			continue
		}
		l.checkRule(rule)
		// Weighing a rule reads it, its imports and its skills, and so reports their faults.
		if rule.isContext || !rule.isNearlyAlways() {
			others.weigh(rule)
			continue
		}
		weight := everyRequest.weigh(rule)
		total += weight
		if weight > most {
			heaviest, most = rule, weight
		}
	}
	if total > heavyTokens {
		l.report(diag.Position{File: heaviest.Path}.
			Warnf("heavy", "the rules that load always, or for any file, take about %d tokens, and this one %d",
				total, most).
			Fixf(`limit those that concern only some files or commands with "paths" or "commands", to get under %d`,
				heavyTokens))
	}
}

// isNearlyAlways reports a rule that loads always, or with the first file that is touched, as one for ** does.
// A file has an extension here, since **/*.* leaves out few that a model touches.
func (r *Rule) isNearlyAlways() bool {
	return r.loadsByItself() && r.watchesFiles() && r.Globs.Match("_._") && r.Globs.Match("_/_._")
}

func (l *Linter) checkRule(rule *Rule) {
	at := diag.Position{File: rule.Path}
	// Cursor reads its globs without YAML, and quotes are reported to stop them matching there.
	if !rule.isCursors() {
		l.report(rule.Warnings...)
	}
	if l.isEmpty(rule) {
		l.report(at.Warnf("empty", "the rule has no text").Fixf("write the rule below its header, or remove the file"))
	} else if rule.Loading == header.Always && strings.EqualFold(filepath.Base(rule.Path), readme) {
		l.report(at.Warnf("readme", "this README is read as a rule, and loads in every session").
			Fixf("if it is for people, move it out of the rules folder, or give it the header `trigger: manual`"))
	}
	for _, name := range rule.Skills {
		path := l.skillToLoad(name)
		if skill, _ := header.Read(path, header.Rule); path != "" && skill.Description == "" {
			l.report(name.At.Warnf("skill", "Pi ignores the skill %q, because it has no description", name.Text).
				Fixf("add a description to the header of %s", l.project.Display(path)))
		}
	}
	// The user's rules serve many repositories, and need not match in this one.
	if !rule.folder.isUsers && rule.loadsByItself() {
		l.checkGlobs(rule)
	}
}
