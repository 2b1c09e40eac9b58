package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/paths"
	"pirules/rules/header"
)

// Outcome is what one rule does about one file, or about none.
type Outcome struct {
	File   string   `json:"file"`
	Status Status   `json:"status"`
	Why    string   `json:"why,omitempty"`  // in words, when it does not load
	Glob   string   `json:"glob,omitempty"` // the glob that decided
	Line   int      `json:"line,omitempty"` // of that glob, or of a fault
	Scope  []string `json:"scope,omitempty"`
	Tools  []string `json:"tools,omitempty"`
	Skills []string `json:"skills,omitempty"`
	Tokens int      `json:"tokens,omitempty"` // approximate, with its skills
}

// Status sorts outcomes.
type Status string

// The statuses of an outcome.
const (
	LoadsAlways Status = "always"
	Loads       Status = "loads"
	NearMiss    Status = "near-miss" // it was probably meant to load, or can never load
	Unrelated   Status = "unrelated"
)

// Explain returns an outcome for each rule that is in reach of a file. With no file, scoped rules are Unrelated.
func (c *Catalog) Explain(file string, tools []string) (outcomes []Outcome) {
	var names []string
	if file != "" {
		names = c.project.Spellings(file)
	}
	rules := c.governing(c.project.RealDir)
	for _, rule := range c.candidates(names) {
		if !paths.Contains(rule.Base, c.project.RealDir) {
			rules = append(rules, rule)
		}
	}
	counted := &Memory{} // a skill that two rules share counts once
	for _, rule := range rules {
		outcome := c.outcome(rule, names, tools)
		if outcome.Status == LoadsAlways || outcome.Status == Loads {
			outcome.Tokens = c.weigh(counted, rule)
			if outcome.Tokens == 0 && rule.Skills == nil {
				outcome.Status, outcome.Why = NearMiss, "it is empty"
			}
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// weigh estimates the tokens that a rule and its skills add to what is already counted, at four bytes a token.
func (c *Catalog) weigh(counted *Memory, rule *Rule) (tokens int) {
	for _, it := range c.missing(counted, []Match{{Rule: rule}}) {
		tokens += (len(it.wrapped()) + 3) / 4
		if it.tag == "skill" {
			counted.Loaded = append(counted.Loaded, it.id)
		}
	}
	return tokens
}

func (c *Catalog) outcome(rule *Rule, names, tools []string) Outcome {
	if rule.ShadowedBy != nil {
		// Nothing else reads a shadowed rule. Its scope tells whether it is missed here.
		shadowed := *rule
		shadowed.ShadowedBy = nil
		shadowed.readHeader()
		outcome := c.outcome(&shadowed, names, tools)
		relation := "has the same name"
		if rule.name != rule.ShadowedBy.name {
			relation = "is the same file"
		}
		if outcome.Why = "shadowed by " + c.project.Display(rule.ShadowedBy.Path) + ", which " + relation; rule.Skipped != nil {
			outcome.Why += ". Fix: " + rule.Skipped.Fix
		}
		if outcome.Status != Unrelated || names == nil {
			outcome.Status = NearMiss
		}
		return outcome
	}
	outcome := Outcome{File: rule.Path, Status: NearMiss, Tools: rule.Tools}
	if outcome.Tools == nil {
		outcome.Tools = Tools()
	}
	for _, glob := range rule.Globs {
		outcome.Scope = append(outcome.Scope, glob.Text)
	}
	for _, skill := range rule.Skills {
		outcome.Skills = append(outcome.Skills, skill.Text)
	}
	glob, covered := rule.covers(names)
	if glob != nil {
		outcome.Glob, outcome.Line = glob.Text, glob.At.Line
	}
	switch {
	case rule.Skipped != nil:
		outcome.Why = fmt.Sprintf("%s. Fix: %s", rule.Skipped.Message, rule.Skipped.Fix)
		outcome.Line = rule.Skipped.Line
	case rule.Loading == header.OnRequest:
		if outcome.Why = "its header keeps it from loading by itself"; rule.optIn && rule.Globs == nil {
			outcome.Why = "it has no scope, and no alwaysApply: true"
		}
		if outcome.Scope = nil; glob == nil || !covered {
			outcome.Status = Unrelated
		}
	case c.loadsAlways(rule):
		outcome.Status = LoadsAlways
	case covered && slices.ContainsFunc(tools, rule.listensTo):
		outcome.Status = Loads
	case covered:
		outcome.Why = fmt.Sprintf("it loads on %s only, not on %s", strings.Join(rule.Tools, " and "), strings.Join(tools, " or "))
	case glob != nil:
		outcome.Why = "excluded by " + glob.Text
	case rule.Globs == nil:
		outcome.Status, outcome.Why = Unrelated, fmt.Sprintf("it loads on %s of any file below %s/", strings.Join(outcome.Tools, ", "), c.project.Display(rule.Base))
	default:
		outcome.Status, outcome.Why = Unrelated, "no glob matches"
	}
	return outcome
}

// Unread returns the repository's rules folders that exist, but are not among the sources.
func (c *Catalog) Unread() (notes []string) {
	for _, layout := range layouts {
		source := Source{repoScope, layout.kind}
		if !slices.Contains(c.config.Sources, source) && paths.IsDir(filepath.Join(c.project.Root, layout.dir)) {
			notes = append(notes, fmt.Sprintf(`%s is not read. To read it, list {"scope": "repo", "kind": %q} under "sources" in .pi/%s.`, layout.dir, layout.kind, ConfigName))
		}
	}
	return notes
}
