package rules

import (
	"fmt"
	"slices"
	"strings"

	"pirules/rules/header"
)

// Outcome is what one rule does about one file, or about none.
type Outcome struct {
	File     string   `json:"file"`
	Status   Status   `json:"status"`
	Why      string   `json:"why,omitempty"`  // in words, when it does not load
	Glob     string   `json:"glob,omitempty"` // the glob that decided
	Line     int      `json:"line,omitempty"` // of that glob, or of a fault
	Scope    []string `json:"scope,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Skills   []string `json:"skills,omitempty"`
	Tokens   int      `json:"tokens,omitempty"` // approximate, with its imports and skills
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
func (c *Catalog) Explain(file string, tools []string) []Outcome {
	var names []string
	if file != "" {
		names = c.project.Spellings(file)
	}
	var outcomes []Outcome
	scale := c.newCollector(&Memory{})
	for _, rule := range c.inReach(names) {
		outcome := c.outcome(rule, names, tools)
		if outcome.Status == LoadsAlways || outcome.Status == Loads {
			outcome.Tokens = scale.weigh(rule)
			if c.isEmpty(rule) {
				outcome.Status, outcome.Why = NearMiss, "it is empty"
			} else if outcome.Tokens == 0 && c.hostHas(bodyOf(rule.Path)) {
				outcome.Status, outcome.Why = NearMiss, "Pi loads the same text itself, as a context file"
			}
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// Waiting returns what loads each of the working folder's scoped rules that is not in context yet.
func (c *Catalog) Waiting(m *Memory) []Outcome {
	seen := c.newCollector(m)
	var outcomes []Outcome
	for _, rule := range c.Rules() {
		key := c.keyOfFile(rule.Path)
		if rule.loadsByItself() && rule.Loading == header.Scoped && !seen.settled[key] && !seen.outdated[key] {
			outcomes = append(outcomes, c.outcome(rule, nil, nil))
		}
	}
	return outcomes
}

// inReach returns the rules of the working folder and those above a file. For a file in a worktree,
// the main checkout's count only if they load always.
func (c *Catalog) inReach(names []string) []*Rule {
	isInWorktree := func(r *Rule) bool { return r.checkout != c.project.Root }
	all := slices.Concat(c.Rules(), c.above(names))
	fileIsInWorktree := slices.ContainsFunc(all, isInWorktree)
	seen := map[*Rule]bool{}
	return slices.DeleteFunc(all, func(r *Rule) bool {
		isOtherCopy := fileIsInWorktree && isInWorktree(r) == c.loadsAlways(r)
		isUnwanted := seen[r] || isOtherCopy
		seen[r] = true
		return isUnwanted
	})
}

// weigh estimates the tokens that a rule adds to those weighed before it. A file that two rules share counts once.
func (co *collector) weigh(rule *Rule) int {
	co.items, co.imports = nil, 0
	co.collect(Match{Rule: rule})
	tokens := 0
	for _, it := range co.items {
		tokens += it.tokens
	}
	return tokens
}

func (c *Catalog) isEmpty(rule *Rule) bool { return rule.Skills == nil && c.readBody(rule.Path) == "" }

func (c *Catalog) outcome(rule *Rule, names, tools []string) Outcome {
	outcome := Outcome{File: rule.Path, Scope: rule.Globs.Texts(), Tools: rule.Tools, Commands: rule.Commands}
	for _, skill := range rule.Skills {
		outcome.Skills = append(outcome.Skills, skill.Text)
	}
	if rule.Tools == nil && rule.watchesFiles() {
		outcome.Tools = Tools()
	}
	decided, covered := c.covers(rule, names)
	if decided != nil {
		outcome.Glob, outcome.Line = decided.Text, decided.At.Line
	}

	switch {
	case rule.Skipped != nil:
		outcome.Status, outcome.Line = NearMiss, rule.Skipped.Line
		outcome.Why = fmt.Sprintf("%s. Fix: %s", rule.Skipped.Message, rule.Skipped.Fix)
	case rule.Loading == header.OnRequest:
		outcome.Status, outcome.Why, outcome.Scope = Unrelated, whyOnRequest(rule), nil
		if decided != nil && covered {
			outcome.Status = NearMiss
		}
	case c.loadsAlways(rule):
		outcome.Status = LoadsAlways
	case covered && slices.ContainsFunc(tools, rule.listensTo):
		outcome.Status = Loads
	case covered:
		outcome.Status = NearMiss
		outcome.Why = fmt.Sprintf("it loads on %s only, not on %s",
			strings.Join(rule.Tools, " and "), strings.Join(tools, " or "))
	case decided != nil:
		outcome.Status, outcome.Why = NearMiss, "excluded by "+decided.Text
	default:
		outcome.Status, outcome.Why = Unrelated, c.whyUnrelated(rule, outcome.Tools)
	}

	if rule.ShadowedBy != nil {
		outcome.Why = c.whyShadowed(rule)
		if outcome.Status != Unrelated || names == nil {
			outcome.Status = NearMiss
		}
	}
	return outcome
}

func whyOnRequest(rule *Rule) string {
	if rule.folder.optIn && rule.Globs == nil {
		return "it has no scope, and no alwaysApply: true"
	}
	return "its header keeps it from loading by itself"
}

func (c *Catalog) whyUnrelated(rule *Rule, tools []string) string {
	switch {
	case !rule.watchesFiles():
		return "only commands load it"
	case rule.Globs == nil:
		return fmt.Sprintf("it loads on %s of any file below %s/", strings.Join(tools, ", "), c.project.Display(rule.Base))
	}
	return "no glob matches"
}

func (c *Catalog) whyShadowed(rule *Rule) string {
	relation := "has the same name"
	if rule.name != rule.ShadowedBy.name {
		relation = "is the same file"
	}
	return "shadowed by " + c.project.Display(rule.ShadowedBy.Path) + ", which " + relation
}
