package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/glob"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/rules/header"
)

// heavyTokens is the load of every request, in approximate tokens, above which lint warns.
const heavyTokens = 5000

const readme = "readme.md"

// Linter checks a repository's rules.
type Linter struct {
	catalog *Catalog
	tree    *filetree.Tree
	read    map[string]bool // the rule files
	targets map[string]bool // those files with their links followed
}

// Audience says whose rules are checked.
type Audience int

// The values of Audience.
const (
	RepoOnly Audience = iota // what is in the repository, so that the result is the same for everybody
	RepoAndUser
)

// Lint checks the rules of a repository, whose files are listed in tree.
func Lint(p *project.Project, tree *filetree.Tree, audience Audience) *Linter {
	c := newCatalog(p.At(p.Root), Host{})
	// Rules that are switched off, by choice or by a fault, are checked all the same.
	if audience == RepoAndUser {
		c.configure(RepoConfig(p), UserConfig(p))
		c.report(c.userRulesOff(), c.users.fault)
		c.report(c.users.warnings...)
		c.sources = c.config.listed()
	} else {
		c.configure(RepoConfig(p), "")
		c.sources = inScope(c.config.listed(), repoScope)
	}

	l := &Linter{catalog: c, tree: tree, read: map[string]bool{}, targets: map[string]bool{}}
	l.checkFolder(c.Rules())
	for _, base := range l.bases() {
		l.checkFolder(c.discover(&place{dir: base, checkout: p.Root}))
	}
	c.report(c.otherToolsRules())
	c.report(c.emptySubmodules()...)
	return l
}

// Diagnostics returns what has been found, also by the checks that are switched off.
func (l *Linter) Diagnostics() []*diag.Diagnostic { return slices.Clone(l.catalog.Diagnostics) }

// HasRead reports a file that is in one of the sources, or is a rules.json that counts.
func (l *Linter) HasRead(path string) bool {
	return l.read[path] || l.targets[path] || path == l.catalog.config.path || path == l.catalog.users.path
}

// Checked counts the rule files that have been read.
func (l *Linter) Checked() int { return len(l.read) }

// Disables reports whether rules.json switches a check off.
func (l *Linter) Disables(check string) bool { return l.catalog.config.disables(check) }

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
	l.catalog.reportRule(rule)
	return true
}

// bases returns each folder below the root that has rules of its own and that git does not ignore.
func (l *Linter) bases() []string {
	root := l.catalog.project.Root
	markers := append([]string{".pi/" + ConfigName}, contextNames...)
	for _, source := range l.catalog.sources {
		markers = append(markers, source.layout().dir, source.layout().contextFile)
	}
	var nested []string
	for _, marker := range slices.DeleteFunc(markers, func(marker string) bool { return marker == "" }) {
		for file := range l.tree.Candidates(marker) {
			dir, _, found := strings.Cut(file+"/", "/"+marker+"/")
			if found {
				nested = append(nested, paths.Join(root, dir))
			}
		}
	}
	slices.Sort(nested)
	return git.NotIgnored(root, slices.Compact(nested))
}

func (l *Linter) checkFolder(rules []*Rule) {
	c := l.catalog
	everyRequest, others := c.newCollector(&Memory{}), c.newCollector(&Memory{})
	var heaviest *Rule
	total, most := 0, 0
	for _, rule := range rules {
		l.read[rule.Path] = true
		l.targets[paths.Real(rule.Path)] = true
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
		c.report(diag.Position{File: heaviest.Path}.
			Warnf("heavy", "the rules that load always, or for any file, take about %d tokens, and this one %d",
				total, most).
			Fixf(`limit those that concern only some files or commands with "paths" or "commands", to get under %d`,
				heavyTokens))
	}
}

// isNearlyAlways reports a rule that loads always, or with the first file that is touched, as one for ** does.
func (r *Rule) isNearlyAlways() bool {
	return r.loadsByItself() && r.watchesFiles() && r.Globs.Includes(anyFile())
}

// anyFile stands for every file that has an extension, since **/*.* leaves out few that a model touches.
func anyFile() glob.List {
	list, _ := glob.Parse(diag.Position{}, "*.*")
	return list
}

func (l *Linter) checkRule(rule *Rule) {
	c := l.catalog
	at := diag.Position{File: rule.Path}
	// Cursor reads its globs without YAML, and quotes are reported to stop them matching there.
	if !rule.isCursors() {
		c.report(rule.warnings...)
	}
	if c.isEmpty(rule) {
		c.report(at.Warnf("empty", "the rule has no text").Fixf("write the rule below its header, or remove the file"))
	} else if rule.Loading == header.Always && strings.EqualFold(filepath.Base(rule.Path), readme) {
		c.report(at.Warnf("readme", "this README is read as a rule, and loads in every session").
			Fixf("if it is for people, move it out of the rules folder, or give it the header `trigger: manual`"))
	}
	for _, name := range rule.Skills {
		c.report(c.undescribedSkill(name))
	}
	// The user's rules serve many repositories, and need not match in this one.
	if !rule.folder.isUsers && rule.loadsByItself() {
		l.checkGlobs(rule)
	}
}
