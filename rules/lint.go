package rules

import (
	"path"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// heavyTokens is the always-on load, in approximate tokens, above which lint warns.
const heavyTokens = 5000

// Lint returns what is wrong with the rules of a repository, whose files are listed in tree,
// and how many rule files it has read. The user's rules and config count only withUser.
func Lint(p *project.Project, tree *filetree.Tree, withUser bool) ([]*diag.Diagnostic, int) {
	c := newCatalog(p, RepoConfig(p))
	if withUser {
		user := newCatalog(p, UserConfig(p))
		if c.ConfigFile == "" {
			c = user
		} else {
			c.Diagnostics = append(c.Diagnostics, user.Diagnostics...)
		}
	} else {
		c.config.Sources = slices.DeleteFunc(c.config.Sources, func(s Source) bool { return s.Scope == userScope })
	}
	// Rules that are switched off, by choice or by a fault, are checked all the same.
	c.config.Enabled, c.broken = nil, false

	checked := 0
	for _, base := range c.bases(tree) {
		rules := c.rulesOf(base)
		for _, rule := range rules {
			if rule.stands() {
				c.lintRule(rule, tree)
			}
		}
		c.lintWeight(rules)
		checked += len(rules)
	}
	return c.Diagnostics, checked
}

// bases returns the repository's root, and each folder below it that has rules of its own and that git does not ignore.
func (c *Catalog) bases(tree *filetree.Tree) []string {
	markers := []string{"/.pi/" + ConfigName}
	for _, source := range c.config.Sources {
		markers = append(markers, "/"+source.layout().dir)
	}
	var nested []string
	for _, marker := range markers {
		for file := range tree.Candidates(marker) {
			if dir, _, found := strings.Cut(file+"/", marker+"/"); found {
				nested = append(nested, paths.Join(c.project.Root, dir))
			}
		}
	}
	slices.Sort(nested)
	return append([]string{c.project.Root}, git.NotIgnored(c.project.Root, slices.Compact(nested))...)
}

func (c *Catalog) lintRule(rule *Rule, tree *filetree.Tree) {
	c.report(rule.loose)
	if _, hasText := c.ruleItem(Match{Rule: rule}); !hasText && rule.Skills == nil {
		c.report(diag.Position{File: rule.Path}.Warnf("empty", "the rule has no text").Fixf("write the rule below its header, or remove the file"))
	}
	for _, skill := range rule.Skills {
		if _, found := c.skillFile(skill.Text); !found {
			c.report(skill.Warnf("skill", "no skill named %q is in the usual folders", skill.Text).
				Fixf("correct the name, or add .pi/skills/%s/SKILL.md; a skill from a Pi package is not visible here", skill.Text))
		}
	}
	// The user's rules serve many repositories, and need not match in this one.
	if !paths.Contains(c.project.Root, rule.Path) {
		return
	}
	prefix := ""
	if rule.Base != c.project.Root {
		prefix = c.project.Display(rule.Base) + "/"
	}
	for _, glob := range rule.Globs {
		if glob.excludes || glob.matchesAny(tree, prefix) {
			continue
		}
		fix := "correct it, or remove it if those files are gone"
		for _, text := range []string{"**/" + strings.TrimPrefix(glob.Text, "./"), strings.TrimPrefix(glob.Text, prefix)} {
			if wider, fault := compileGlob(Word{Text: text}); fault == nil && wider.matchesAny(tree, prefix) {
				fix = "globs start from the folder that the rule governs: did you mean \"" + text + "\"?"
				break
			}
		}
		c.report(glob.Warnf("no-match", "%q matches no file", glob.Text).Fixf("%s", fix))
	}
}

// matchesAny reports whether the glob matches a file below the folder that prefix names.
func (g *Glob) matchesAny(tree *filetree.Tree, prefix string) bool {
	for _, pattern := range g.patterns {
		one := Glob{patterns: []string{pattern}}
		// The files of one folder come together, so a folder that does not fit the pattern is tried only once.
		folders, name := path.Split(pattern)
		parent := Glob{patterns: []string{strings.TrimSuffix(folders, "/")}}
		lastDir, inParent := "\x00", false
		for file := range tree.Candidates(literalRuns(pattern)...) {
			rel, below := strings.CutPrefix(file, prefix)
			if dir, _ := path.Split(rel); dir != lastDir {
				lastDir, inParent = dir, name == "**" || dir == "" || parent.matches(strings.TrimSuffix(dir, "/"))
			}
			if below && inParent && one.matches(rel) {
				return true
			}
		}
	}
	return false
}

// literalRuns returns pieces of text that every path matching a pattern must hold.
func literalRuns(pattern string) (runs []string) {
	for segment := range strings.SplitSeq(pattern, "/") {
		segment, _, _ = strings.Cut(segment, "[")
		runs = append(runs, strings.FieldsFunc(segment, func(r rune) bool { return r == '*' || r == '?' || r == '\\' })...)
	}
	return runs
}

func (c *Catalog) lintWeight(rules []*Rule) {
	var heaviest *Rule
	total, most := 0, 0
	counted := &Memory{}
	// Reading the rules again would repeat what lintRule has reported, in the hook's words.
	reported := len(c.Diagnostics)
	for _, rule := range rules {
		if !rule.usable() || !rule.unconditional() {
			continue
		}
		weight := c.weigh(counted, rule)
		if total += weight; weight > most {
			heaviest, most = rule, weight
		}
	}
	if c.Diagnostics = c.Diagnostics[:reported]; total > heavyTokens {
		c.report(diag.Position{File: heaviest.Path}.
			Warnf("heavy", "the rules that always load take about %d tokens of every request, and this one %d", total, most).
			Fixf(`give the rules that concern only some files a "paths" header, to get under %d`, heavyTokens))
	}
}
