package custom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

// matcher is a guard's patterns and globs, compiled. One that the guard does not have is nil or empty.
type matcher struct {
	pattern  *pattern
	requires *pattern
	unless   *pattern
	after    []*pattern
	env      []*pattern // in the order of envNames
	paths    glob.List
	cwd      glob.List
	branches []string
}

// The limits on one guard, within which it compiles quickly.
const (
	maxPatternLength = 32 << 10
	maxListed        = 100 // under "after", and under "env"
)

// compile prepares the guard to judge, and returns why it cannot. Most calls concern few guards, so it runs late.
// It counts against the time that the patterns get, so that no file can stall the hook.
func (g *Guard) compile(budget *Budget) *diag.Diagnostic {
	if g.fault != nil || g.matcher != nil {
		return g.fault
	}
	if budget.patternTime >= patternBudget {
		return g.At().Errorf("limit", "the guards before %s take more than the limit of %v", g.Name, patternBudget).
			Fixf("remove some guards, or simplify their patterns")
	}
	start := time.Now()
	defer func() { budget.patternTime += time.Since(start) }()
	if max(len(g.After), len(g.Env)) > maxListed {
		g.fault = g.At().Errorf("limit", `"after" or "env" has more than the limit of %d patterns`, maxListed).
			Fixf("split the guard into several")
		return g.fault
	}
	g.matcher = &matcher{
		pattern:  g.regexp("pattern", g.Pattern),
		requires: g.regexp("requires", g.Requires),
		unless:   g.regexp("unless", g.Unless),
		paths:    g.globs("paths", g.Paths),
		cwd:      g.globs("cwd", g.Cwd),
		branches: g.branchGlobs(),
	}
	for i, text := range g.After {
		g.matcher.after = append(g.matcher.after, g.regexp(fmt.Sprint("after/", i), text))
	}
	for _, name := range g.envNames() {
		g.matcher.env = append(g.matcher.env, g.regexp("env/"+name, g.Env[name]))
	}
	return g.fault
}

func (g *Guard) envNames() []string { return slices.Sorted(maps.Keys(g.Env)) }

// regexp compiles one pattern. Like the other steps of compile, it keeps the guard's first fault.
func (g *Guard) regexp(key, text string) *pattern {
	isAbsent := text == "" && !strings.HasPrefix(key, "env/")
	if g.fault != nil || isAbsent {
		return nil
	}
	if len(text) > maxPatternLength {
		g.fault = g.at(key).
			Errorf("limit", "%s is longer than the limit of %d KiB", g.nameOfKey(key), maxPatternLength>>10).
			Fixf("split the guard into several")
		return nil
	}
	compiled, err := compilePattern(key, text)
	if err == nil {
		return compiled
	}
	cause := diag.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 200)
	g.fault = g.at(key).Errorf("pattern", "%s is not a valid regular expression: %s", g.nameOfKey(key), cause).
		Fixf(`correct it; a literal ( [ * + or ? takes \\ before it in JSON`)
	if strings.HasPrefix(text, "*.") || strings.Contains(text, "**") {
		g.fault.Fixf(`if it is a glob, put it under "paths"`)
	}
	return nil
}

// nameOfKey names one of the guard's patterns in a diagnostic.
func (g *Guard) nameOfKey(key string) string {
	key, _, _ = strings.Cut(key, "/")
	return fmt.Sprintf("%q of guard %s", key, g.Name)
}

func (g *Guard) globs(key string, texts []string) glob.List {
	if len(texts) == 0 || g.fault != nil {
		return nil
	}
	list, fault := glob.Parse(g.at(key), texts...)
	if len(list) == 0 {
		// An empty list would cover every file.
		fault = cmp.Or(fault, g.at(key).Errorf("glob", "%q holds no glob", key).Fixf("write one, or remove the key"))
	}
	g.fault = fault
	return list
}

// branchGlobs returns the globs for branches. A branch is not a path: "main" must not cover "feature/main".
func (g *Guard) branchGlobs() []string {
	var globs []string
	for _, text := range g.Branch {
		for _, item := range glob.Split(text) {
			isOtherSyntax := strings.ContainsAny(item, " ^|") || strings.HasPrefix(item, "!")
			isUsable := !isOtherSyntax && doublestar.ValidatePattern(item) && strings.Count(item, "{") <= 4
			if g.fault == nil && !isUsable {
				g.fault = g.at("branch").Errorf("glob", "%q is not a usable glob", diag.Clip(item, 80)).
					Fixf(`write one such as "main" or "release/*", or a list of them`)
			}
			globs = append(globs, strings.TrimPrefix(item, "refs/heads/"))
		}
	}
	return globs
}
