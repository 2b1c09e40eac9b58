// Package rules finds Markdown rules, and decides when each goes into the model's context.
package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
)

// ConfigName is the name of the config file, in a repository's .pi folder and in Pi's agent folder.
const ConfigName = "rules.json"

// Config is the content of rules.json.
type Config struct {
	Enabled        *bool    `json:"enabled,omitempty" jsonschema:"If false, no rule or nudge is sent. The default is true."`
	Sources        []Source `json:"sources,omitempty" jsonschema:"Where rules are read from. Of two rules with one name, the earlier source wins."`
	Names          Naming   `json:"names,omitempty" jsonschema:"Whether a rule is named by its file name (stem, the default) or by its path within its source."`
	FollowSymlinks *bool    `json:"followSymlinks,omitempty" jsonschema:"If true, links inside a rules folder are followed."`
	Nudges         *Nudges  `json:"nudges,omitempty" jsonschema:"Prompts that suggest new rules."`
}

// Nudges says when the model is asked to consider writing a rule.
type Nudges struct {
	AfterCommit bool `json:"afterCommit,omitempty" jsonschema:"If true, the model reviews its work for a lasting convention after it commits."`
}

// Source is a place for rules.
type Source struct {
	Scope Scope `json:"scope"`
	Kind  Kind  `json:"kind"`
}

type (
	// Scope says whose rules a source holds.
	Scope string
	// Kind names the tool whose folder a source is.
	Kind string
	// Naming says what makes two rules the same rule.
	Naming string
)

const (
	repoScope Scope  = "repo"
	userScope Scope  = "user"
	byPath    Naming = "path"
)

// Scopes lists the values of Scope.
func Scopes() []string { return []string{string(repoScope), string(userScope)} }

// Namings lists the values of Naming.
func Namings() []string { return []string{"stem", string(byPath)} }

// Kinds lists the values of Kind.
func Kinds() []string {
	names := make([]string, len(layouts))
	for i, layout := range layouts {
		names[i] = string(layout.kind)
	}
	return names
}

// layout is how one tool keeps its rules.
type layout struct {
	kind   Kind
	dir    string // below a repository or the home folder
	suffix string
	// optIn marks a tool that is not read by default, and whose files without a scope wait to be asked for.
	optIn bool
}

var layouts = []layout{
	{kind: "pi", dir: ".pi/rules", suffix: ".md"},
	{kind: "agents", dir: ".agents/rules", suffix: ".md"},
	{kind: "claude", dir: ".claude/rules", suffix: ".md"},
	{kind: "cursor", dir: ".cursor/rules", suffix: ".mdc", optIn: true},
	{kind: "copilot", dir: ".github/instructions", suffix: ".instructions.md", optIn: true},
}

func (s Source) layout() layout { return layouts[slices.Index(Kinds(), string(s.Kind))] }

func defaultSources() (sources []Source) {
	for _, scope := range []Scope{repoScope, userScope} {
		for _, layout := range layouts {
			if !layout.optIn {
				sources = append(sources, Source{scope, layout.kind})
			}
		}
	}
	return sources
}

// agentDir is Pi's agent folder as pi-rules finds it, which also honours PI_CONFIG_DIR.
func agentDir(p *project.Project) string {
	return cmp.Or(p.EnvDir("PI_CODING_AGENT_DIR"), paths.Join(p.EnvDir("PI_CONFIG_DIR"), "agent"), p.AgentDir)
}

// userDir returns the user's own folder of a kind, or "" when there is no home.
func userDir(p *project.Project, layout layout) string {
	switch claude := p.EnvDir("CLAUDE_CONFIG_DIR"); {
	case layout.kind == "pi":
		return paths.Join(agentDir(p), "rules")
	case layout.kind == "claude" && claude != "":
		return filepath.Join(claude, "rules")
	}
	return p.InHome(layout.dir)
}

// RepoConfig returns the path of the repository's rules.json.
func RepoConfig(p *project.Project) string { return filepath.Join(p.Root, ".pi", ConfigName) }

// UserConfig returns the path of the user's rules.json.
func UserConfig(p *project.Project) string { return paths.Join(agentDir(p), ConfigName) }

// readConfig applies the first of the files that exists. A faulty one switches rules off.
func (c *Catalog) readConfig(files ...string) {
	first := slices.IndexFunc(files, paths.Exists)
	if first < 0 {
		return
	}
	c.ConfigFile = files[first]
	var source *jsonc.File
	var fault *diag.Diagnostic
	if c.ConfigFile == RepoConfig(c.project) {
		fault = c.escapes(c.ConfigFile)
	}
	if fault == nil {
		source, fault = jsonc.Read(c.ConfigFile)
	}
	if fault == nil {
		fault = c.apply(source)
	}
	if fault != nil {
		fault.Message = "no rules load: " + fault.Message
		c.report(fault)
		c.broken = true
	}
}

// patch applies a pi-rules:config event. A faulty one is left out.
func (c *Catalog) patch(data json.RawMessage) {
	source, fault := jsonc.Parse("pi-rules:config", string(data))
	if fault == nil {
		fault = c.apply(source)
	}
	if fault != nil {
		fault.Message = fmt.Sprintf("the patch %s is rejected: %s", diag.Clip(string(data), 80), fault.Message)
		c.report(fault)
	}
}

// apply replaces each setting that source gives.
func (c *Catalog) apply(source *jsonc.File) *diag.Diagnostic {
	if !source.IsObject() {
		return source.At("").Errorf("config", "it is not a JSON object").Fixf(`write it as {"sources": [...]}`)
	}
	var given Config
	if fault := source.Decode("", &given); fault != nil {
		return fault
	}
	oneOf := func(pointer, what, value string, valid []string) *diag.Diagnostic {
		if slices.Contains(valid, value) {
			return nil
		}
		if value == "" {
			return source.At(pointer).Errorf("config", "this source has no %q", what).Fixf("%s", diag.Suggest(value, valid))
		}
		return source.At(pointer).Errorf("config", "unknown %s %q", what, value).Fixf("%s", diag.Suggest(value, valid))
	}
	fault := oneOf("/names", "naming", string(cmp.Or(given.Names, byPath)), Namings())
	for i, s := range given.Sources {
		if at := fmt.Sprint("/sources/", i); fault == nil {
			fault = cmp.Or(oneOf(at+"/scope", "scope", string(s.Scope), Scopes()), oneOf(at+"/kind", "kind", string(s.Kind), Kinds()))
		}
	}
	if fault != nil {
		return fault
	}
	if given.Sources != nil {
		c.config.Sources = given.Sources
	}
	c.config.Enabled = cmp.Or(given.Enabled, c.config.Enabled)
	c.config.Names = cmp.Or(given.Names, c.config.Names)
	c.config.FollowSymlinks = cmp.Or(given.FollowSymlinks, c.config.FollowSymlinks)
	c.config.Nudges = cmp.Or(given.Nudges, c.config.Nudges)
	for _, doubt := range jsonc.Doubts[Config](source) {
		// Other extensions may keep keys of their own here.
		if doubt.Check != jsonc.UnknownKey {
			c.report(doubt)
		}
	}
	return nil
}
