package rules

import (
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/filetree"
	"pirules/internal/git"
	"pirules/internal/glob"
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
			c.report(skill.At.Warnf("skill", "no skill named %q is in the usual folders", skill.Text).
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
	for _, g := range rule.Globs {
		if g.Excludes || tree.HasMatch(g, prefix) {
			continue
		}
		fix := "correct it, or remove it if those files are gone"
		for _, text := range []string{"**/" + strings.TrimLeft(g.Text, "./"), strings.TrimPrefix(g.Text, prefix)} {
			if wider, fault := glob.Parse(g.At, text); len(wider) == 1 && fault == nil && tree.HasMatch(wider[0], prefix) {
				fix = "globs start from the folder that the rule governs: did you mean \"" + text + "\"?"
				break
			}
		}
		c.report(g.At.Warnf("no-match", "%q matches no file", g.Text).Fixf("%s", fix))
	}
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
