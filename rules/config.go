package rules

import (
	"cmp"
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
	Enabled        *bool       `json:"enabled,omitempty" jsonschema:"If false, no rule or nudge is sent. The default is true."`
	Sources        []Source    `json:"sources,omitempty" jsonschema:"Where rules are read from, in place of the six default sources. Of two rules with one name, the one in the earlier source wins."`
	ExtraSources   []Source    `json:"extraSources,omitempty" jsonschema:"More places to read rules from, after the other sources."`
	Names          Naming      `json:"names,omitempty" jsonschema:"Whether a rule is named by its file name (stem, the default) or by its path within its source."`
	FollowSymlinks *bool       `json:"followSymlinks,omitempty" jsonschema:"If true, links inside a rules folder are followed."`
	ContextFiles   *bool       `json:"contextFiles,omitempty" jsonschema:"If false, AGENTS.md and CLAUDE.md in subfolders, .claude/CLAUDE.md and .github/copilot-instructions.md are not loaded. The default is true."`
	Nudges         *Nudges     `json:"nudges,omitempty" jsonschema:"Prompts that suggest new rules."`
	Lint           *LintConfig `json:"lint,omitempty" jsonschema:"What pirules lint reports."`
}

// Nudges says when the model is asked to consider writing a rule.
type Nudges struct {
	AfterCommit bool `json:"afterCommit,omitempty" jsonschema:"If true, the model reviews its work for a lasting convention after it commits."`
}

// LintConfig says what lint leaves out.
type LintConfig struct {
	Disable []string `json:"disable,omitempty" jsonschema:"The checks to switch off, by the names that lint shows in brackets, such as no-match."`
}

// Naming says what makes two rules the same rule.
type Naming string

const (
	byStem Naming = "stem"
	byPath Naming = "path"
)

// Namings lists the values of Naming.
func Namings() []string { return []string{string(byStem), string(byPath)} }

// RepoConfig returns the path of the repository's rules.json.
func RepoConfig(p *project.Project) string { return filepath.Join(p.Root, ".pi", ConfigName) }

// UserConfig returns the path of the user's rules.json.
func UserConfig(p *project.Project) string { return paths.Join(agentDir(p), ConfigName) }

// configFile is a rules.json as it was read. The zero value is no file, and so the defaults.
type configFile struct {
	Config
	path     string
	fault    *diag.Diagnostic // an error, which switches off the rules that the file governs
	warnings []*diag.Diagnostic
}

func (f *configFile) enabled() bool {
	isSwitchedOff := f.Enabled != nil && !*f.Enabled
	return f.fault == nil && !isSwitchedOff
}

func (f *configFile) readsContextFiles() bool { return f.ContextFiles == nil || *f.ContextFiles }

// listed returns the sources that the file names, whether or not it is enabled.
func (f *configFile) listed() []Source {
	if f.Sources == nil {
		return append(defaultSources(), f.ExtraSources...)
	}
	return slices.Concat(f.Sources, f.ExtraSources)
}

// sources returns the sources that are read.
func (f *configFile) sources() []Source {
	if !f.enabled() {
		return nil
	}
	return f.listed()
}

func (f *configFile) disables(check string) bool {
	return f.Lint != nil && slices.Contains(f.Lint.Disable, check)
}

// configure reads the two files, and applies the host's patches.
func (c *Catalog) configure(usersPath string) {
	repoPath := RepoConfig(c.project)
	if paths.Exists(repoPath) && c.project.Escapes(repoPath) != nil {
		c.config = decodeConfig(nil, c.project.Escapes(repoPath))
	} else {
		c.config = decodeConfig(jsonc.Read(repoPath))
	}
	c.users = decodeConfig(jsonc.Read(usersPath))
	if c.config.path == "" {
		c.config = c.users
	}
	c.ConfigFile = c.config.path

	// A faulty patch is reported, and changes nothing.
	for _, data := range c.host.Patches {
		patch := decodeConfig(jsonc.Parse("pi-rules:config", string(data)))
		c.reportConfig(patch, fmt.Sprintf("the patch %s is rejected", diag.Clip(string(data), 80)))
		c.config.apply(patch.Config)
		c.users.apply(patch.Config)
	}

	c.sources = c.config.sources()
	if c.isConfined() {
		c.sources = append(inScope(c.sources, repoScope), inScope(c.users.sources(), userScope)...)
		c.reportConfig(c.config, "none of the project's rules load")
		c.reportConfig(c.users, "none of your own rules load")
	} else {
		c.reportConfig(c.config, "no rules load")
	}
}

// isConfined reports that the repository has a rules.json, but no say over the user's own folders.
func (c *Catalog) isConfined() bool { return c.host.Untrusted && c.config.path != c.users.path }

// configOf returns the file whose settings apply to a folder.
func (c *Catalog) configOf(f *folder) configFile {
	if !f.isUsers {
		return c.config
	}
	if c.isConfined() {
		return c.users
	}
	own := c.config
	own.FollowSymlinks = cmp.Or(c.users.FollowSymlinks, own.FollowSymlinks)
	return own
}

// Enabled reports whether any rule may be sent.
func (c *Catalog) Enabled() bool { return c.config.enabled() || c.isConfined() && c.users.enabled() }

func (c *Catalog) reportConfig(file configFile, consequence string) {
	c.report(file.warnings...)
	if file.fault != nil {
		file.fault.Message = consequence + ": " + file.fault.Message
		c.report(file.fault)
	}
}

// apply replaces each setting that a patch gives.
func (c *Config) apply(patch Config) {
	if patch.Sources != nil {
		c.Sources, c.ExtraSources = patch.Sources, nil
	}
	if patch.ExtraSources != nil {
		c.ExtraSources = patch.ExtraSources
	}
	c.Enabled = cmp.Or(patch.Enabled, c.Enabled)
	c.Names = cmp.Or(patch.Names, c.Names)
	c.FollowSymlinks = cmp.Or(patch.FollowSymlinks, c.FollowSymlinks)
	c.ContextFiles = cmp.Or(patch.ContextFiles, c.ContextFiles)
	c.Nudges = cmp.Or(patch.Nudges, c.Nudges)
	c.Lint = cmp.Or(patch.Lint, c.Lint)
}

// decodeConfig takes the results of parsing. A file with a fault has the zero Config.
func decodeConfig(source *jsonc.File, fault *diag.Diagnostic) configFile {
	if fault != nil {
		return configFile{path: fault.File, fault: fault}
	}
	if source == nil {
		return configFile{}
	}
	file := configFile{path: source.Path}
	fault = source.Decode("", &file.Config)
	fault = cmp.Or(fault,
		jsonc.Choose(source, "/names", "naming", &file.Names, Namings()),
		checkSources(source, "/sources", file.Sources),
		checkSources(source, "/extraSources", file.ExtraSources))
	if fault != nil {
		return configFile{path: source.Path, fault: fault}
	}
	// Other extensions may keep keys of their own here.
	file.warnings = slices.DeleteFunc(jsonc.Doubts[Config](source), jsonc.IsForeignKey)
	file.warnings = append(file.warnings, checkDisabled(source, file.Lint)...)
	return file
}

func checkSources(source *jsonc.File, pointer string, sources []Source) *diag.Diagnostic {
	for i := range sources {
		at := fmt.Sprint(pointer, "/", i)
		fault := cmp.Or(
			jsonc.Choose(source, at+"/scope", "scope", &sources[i].Scope, Scopes()),
			jsonc.Choose(source, at+"/kind", "kind", &sources[i].Kind, Kinds()))
		if fault != nil {
			return fault
		}
		if sources[i].Scope == "" || sources[i].Kind == "" {
			return source.At(at).Errorf("config", `this source lacks a "scope" or a "kind"`).
				Fixf(`write it as in {"scope": "repo", "kind": "pi"}`)
		}
	}
	return nil
}

// checkDisabled warns of a misspelt check. A name that is like none of the rules' checks may be one of the guards'.
func checkDisabled(source *jsonc.File, lint *LintConfig) []*diag.Diagnostic {
	if lint == nil {
		return nil
	}
	var warnings []*diag.Diagnostic
	for i, name := range lint.Disable {
		meant := diag.Nearest(name, checkNames)
		if meant != "" && meant != name {
			at := source.At(fmt.Sprint("/lint/disable/", i))
			warning := at.Warnf("config", "there is no check %q", name).Fixf("did you mean %q?", meant)
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
