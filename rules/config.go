package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/internal/paths"
	"pirules/internal/project"
	"pirules/internal/textfile"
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

func (c *Catalog) readConfig(path string) configFile {
	if !paths.Exists(path) {
		return configFile{}
	}
	if path == RepoConfig(c.project) && c.escapes(path) != nil {
		return configFile{path: path, fault: c.escapes(path)}
	}
	text, err := textfile.Read(path)
	if err != nil {
		return configFile{path: path, fault: textfile.Unreadable(path, err)}
	}
	if jsonc.IsBlank(text) {
		return configFile{}
	}
	file := configFile{path: path}
	file.Config, file.warnings, file.fault = decodeConfig(path, text)
	return file
}

// readPatch decodes a pi-rules:config event. A faulty one is reported, and changes nothing.
func (c *Catalog) readPatch(data json.RawMessage) Config {
	patch, warnings, fault := decodeConfig("pi-rules:config", string(data))
	if fault != nil {
		fault.Message = fmt.Sprintf("the patch %s is rejected: %s", diag.Clip(string(data), 80), fault.Message)
	}
	c.report(fault)
	c.report(warnings...)
	return patch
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

// decodeConfig returns the zero Config with an error.
func decodeConfig(path, text string) (config Config, warnings []*diag.Diagnostic, fault *diag.Diagnostic) {
	source, fault := jsonc.Parse(path, text)
	if fault != nil {
		return Config{}, nil, fault
	}
	if !source.IsObject() {
		return Config{}, nil, source.At("").Errorf("config", "it is not a JSON object").
			Fixf(`write it as {"sources": [...]}`)
	}
	fault = source.Decode("", &config)
	if config.Names != "" {
		fault = cmp.Or(fault, settleChoice(source, "/names", "naming", &config.Names, Namings()))
	}
	fault = cmp.Or(fault,
		checkSources(source, "/sources", config.Sources),
		checkSources(source, "/extraSources", config.ExtraSources))
	if fault != nil {
		return Config{}, nil, fault
	}
	// Other extensions may keep keys of their own here.
	isForeignKey := func(d *diag.Diagnostic) bool { return d.Check == jsonc.UnknownKey }
	warnings = slices.DeleteFunc(jsonc.Doubts[Config](source), isForeignKey)
	return config, append(warnings, checkDisabled(source, config.Lint)...), nil
}

func checkSources(source *jsonc.File, pointer string, sources []Source) *diag.Diagnostic {
	for i := range sources {
		at := fmt.Sprint(pointer, "/", i)
		fault := cmp.Or(
			settleChoice(source, at+"/scope", "scope", &sources[i].Scope, Scopes()),
			settleChoice(source, at+"/kind", "kind", &sources[i].Kind, Kinds()))
		if fault != nil {
			return fault
		}
	}
	return nil
}

// settleChoice reads a choice in any letter case, and reports one that is not valid.
func settleChoice[T ~string](source *jsonc.File, pointer, what string, choice *T, valid []string) *diag.Diagnostic {
	value := strings.ToLower(strings.TrimSpace(string(*choice)))
	*choice = T(value)
	if slices.Contains(valid, value) {
		return nil
	}
	message := fmt.Sprintf("unknown %s %q", what, value)
	if value == "" {
		message = fmt.Sprintf("this source has no %q", what)
	}
	return source.At(pointer).Errorf("config", "%s", message).Fixf("%s", diag.Suggest(value, valid))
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
