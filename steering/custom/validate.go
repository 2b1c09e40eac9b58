package custom

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/jsonc"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// This file finds the errors that keep a guard from being evaluated.

const (
	// maxNameLength keeps a guard's name short enough for a refusal and the audit log.
	maxNameLength = 100
	// The limits within which a guard compiles quickly.
	maxPatternLength = 32 << 10
	maxListed        = 100 // under "after", and under "env"
)

// validate tidies the definition, and returns the first error that shows without compiling anything.
func (g *Guard) validate() *diag.Diagnostic {
	g.Name = strings.TrimSpace(g.Name)
	g.ExistsOn = strings.TrimSpace(g.ExistsOn)
	// Released configs may hold "after": "", which means no condition.
	g.After = slices.DeleteFunc(g.After, isEmpty)
	// The tools come first, since they decide which calls any other error stops.
	badTool := g.validateTools()
	badAction := jsonc.Choose(g.source, g.pointer+"/action", "action", &g.Action, guard.Actions())
	switch {
	case g.Name == "":
		return g.missing("name")
	case len(g.Name) > maxNameLength:
		g.Name = diag.Clip(g.Name, maxNameLength)
		return g.at("name").Errorf("config", "the name is longer than the limit of %d bytes", maxNameLength).
			Fixf("shorten it")
	case badTool != nil:
		return badTool
	case g.Pattern == "" && len(g.Paths) == 0:
		return g.missing("pattern").Fixf(`add "pattern", or "paths" for a guard on files`)
	case !slices.ContainsFunc(g.Tool, g.hasFieldIn):
		fault := g.at("field").Errorf("config", "the tool %s has no field %q", g.Tool[0], diag.Clip(g.Field, maxNameLength))
		if fields := findTool(g.Tool[0]).fields; fields != nil {
			return fault.Fixf("%s", diag.Suggest(g.Field, fields))
		}
		return fault.Fixf(`name one of the tool's inputs in "field"`)
	}
	return cmp.Or(g.validateConditions(), badAction)
}

func isEmpty(text string) bool { return text == "" }

func (g *Guard) missing(key string) *diag.Diagnostic {
	return g.at(key).Errorf("config", "this guard has no %q", key).Fixf("add %q", key)
}

// isNot is the error for a value that is not what its key takes.
func (g *Guard) isNot(key, value, wanted string) *diag.Diagnostic {
	return g.at(key).Errorf("config", "%q is not %s", diag.Clip(value, maxNameLength), wanted)
}

// validateTools leaves the guard with no tools when it cannot be told which were meant.
func (g *Guard) validateTools() *diag.Diagnostic {
	isForeign := func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" ,|*", r) }
	for i, tool := range g.Tool {
		g.Tool[i] = strings.TrimSpace(tool)
		if strings.ContainsFunc(g.Tool[i], isForeign) {
			g.Tool = nil
			return g.isNot("tool", tool, "a tool's name").Fixf(`write one name, or a list such as ["edit", "write"]`)
		}
	}
	g.Tool = slices.DeleteFunc(g.Tool, isEmpty)
	if len(g.Tool) == 0 {
		return g.missing("tool")
	}
	return nil
}

func (g *Guard) validateConditions() *diag.Diagnostic {
	takesFiles := func(name string) bool { return findTool(name).kind != toolcall.Shell }
	isAboutFiles := len(g.Paths) > 0 || g.testsText() || slices.ContainsFunc(g.Tool, takesFiles)
	switch {
	case strings.HasPrefix(g.ExistsOn, "-") || strings.ContainsAny(g.ExistsOn, " :*"):
		return g.isNot("existsOn", g.ExistsOn, "a git ref").Fixf(`write one branch or tag, such as "origin/main"`)
	case g.ExistsOn != "" && !isAboutFiles:
		return g.at("existsOn").Errorf("config", `"existsOn" needs a file, and this guard tests only commands`).
			Fixf(`add "paths", or set "tool" to ["edit", "write"]`)
	case max(len(g.After), len(g.Env)) > maxListed:
		return g.At().Errorf("limit", `"after" or "env" has more than the limit of %d patterns`, maxListed).
			Fixf("split the guard into several")
	}
	for _, name := range g.envNames() {
		if name == "" || strings.ContainsAny(name, "$= *") {
			return g.isNot("env", name, "a variable's name").Fixf(`write the name alone, as in {"NODE_ENV": "^production$"}`)
		}
	}
	return nil
}

// compile prepares the guard to judge, and returns why it cannot. Most calls concern few guards, so it runs late.
// It counts against the time that the patterns get, so that no file can stall the hook.
func (g *Guard) compile(budget *Budget) *diag.Diagnostic {
	if g.fault != nil || g.isCompiled {
		return g.fault
	}
	if budget.patternTime >= patternBudget {
		return g.At().Errorf("limit", "the guards before %s take more than the limit of %v", g.Name, patternBudget).
			Fixf("remove some guards, or simplify their patterns")
	}
	defer budget.spend(time.Now())
	g.isCompiled = true
	g.fault = cmp.Or(g.compilePatterns(budget), g.compileGlobs("paths", g.Paths, &g.paths),
		g.compileGlobs("cwd", g.Cwd, &g.cwd), g.compileBranches())
	return g.fault
}

func (g *Guard) compilePatterns(budget *Budget) *diag.Diagnostic {
	for _, p := range g.patterns() {
		if len(p.text) > maxPatternLength {
			return g.at(p.key).Errorf("limit", "%s is longer than the limit of %d KiB", g.nameOf(p), maxPatternLength>>10).
				Fixf("split the guard into several")
		}
		if _, err := budget.regexp(p.text); err != nil {
			cause := diag.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 200)
			fault := g.at(p.key).Errorf("pattern", "%s is not a valid regular expression: %s", g.nameOf(p), cause)
			if strings.HasPrefix(p.text, "*.") || strings.Contains(p.text, "**") {
				return fault.Fixf(`if it is a glob, put it under "paths"`)
			}
			return fault.Fixf(`correct it; a literal ( [ * + or ? takes \\ before it in JSON`)
		}
	}
	return nil
}

func (g *Guard) compileGlobs(key string, texts []string, list *glob.List) (fault *diag.Diagnostic) {
	if len(texts) == 0 {
		return nil
	}
	*list, fault = glob.Parse(g.at(key), texts...)
	if fault == nil && len(*list) == 0 {
		// An empty list would cover every file.
		return g.at(key).Errorf("glob", "%q holds no glob", key).Fixf("write one, or remove the key")
	}
	return fault
}

// compileBranches reads the globs for branches. A branch is not a path: "main" must not cover "feature/main".
func (g *Guard) compileBranches() *diag.Diagnostic {
	for _, text := range g.Branch {
		for _, item := range glob.Split(text) {
			isOtherSyntax := strings.ContainsAny(item, " ^|") || strings.HasPrefix(item, "!")
			if isOtherSyntax || !doublestar.ValidatePattern(item) || strings.Count(item, "{") > 4 {
				return g.at("branch").Errorf("glob", "%q is not a usable glob", diag.Clip(item, 80)).
					Fixf(`write one such as "main" or "release/*", or a list of them`)
			}
			g.branches = append(g.branches, strings.TrimPrefix(item, "refs/heads/"))
		}
	}
	return nil
}
