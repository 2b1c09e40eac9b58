package steering

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/steering/checks"
	"pirules/steering/guard"
)

// ConfigName is the name of the config file.
const ConfigName = guard.ConfigName

// Config is the content of steering.json.
type Config struct {
	Disable []string                `json:"disable,omitempty" jsonschema:"Names of guards to switch off."`
	Enable  []string                `json:"enable,omitempty" jsonschema:"Names of built-in guards to switch on: no-discard-work, protect-secrets."`
	Actions map[string]guard.Action `json:"actions,omitempty" jsonschema:"What a guard does when it fires, by its name."`
	Rules   []Rule                  `json:"rules,omitempty" jsonschema:"Custom guards."`
	Checks  []checks.Entry          `json:"checks,omitempty" jsonschema:"Commands that must pass before the agent stops."`
}

// Rule is a custom guard as it is written.
type Rule struct {
	Name       string       `json:"name" jsonschema:"Names the guard in refusals, overrides and the audit log."`
	Tool       OneOrMore    `json:"tool" jsonschema:"The tools whose calls are tested."`
	Field      string       `json:"field,omitempty" jsonschema:"The input to test: command, argv, path, content, or an input of the tool."`
	Pattern    string       `json:"pattern" jsonschema:"A JavaScript regular expression. The guard fires when it matches."`
	Requires   string       `json:"requires,omitempty" jsonschema:"A regular expression that must match too."`
	Unless     string       `json:"unless,omitempty" jsonschema:"A regular expression that exempts the call."`
	Reason     string       `json:"reason,omitempty" jsonschema:"What the model is told."`
	NoOverride bool         `json:"noOverride,omitempty" jsonschema:"If true, no override comment lifts the guard."`
	Action     guard.Action `json:"action,omitempty" jsonschema:"What happens when the guard fires. The default is block."`
	Branch     OneOrMore    `json:"branch,omitempty" jsonschema:"Globs for the git branches on which the guard applies."`
	After      string       `json:"after,omitempty" jsonschema:"The guard fires unless a command matching this has succeeded since the last edit."`
	Examples   Examples     `json:"examples,omitzero" jsonschema:"Values of the field that pirules lint checks."`
}

// Examples are values that a guard must, and must not, fire on.
type Examples struct {
	Block []string `json:"block,omitempty"`
	Allow []string `json:"allow,omitempty"`
}

// OneOrMore is a list that may be written as a single string.
type OneOrMore []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *OneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// File is one steering.json in force.
type File struct {
	Path   string
	Global bool        // it is the user's own, and not a project's
	Source *jsonc.File // nil when the file is broken

	Config
	guards []Guard
}

// readConfig returns the file at path, or nil when there is none or it is not ours.
func (p *Policy) readConfig(path string) *File {
	source, fault := jsonc.Read(path)
	if source != nil && !source.IsObject() {
		p.Diagnostics = append(p.Diagnostics, source.At("").Warnf("foreign-file", "ignored, because it is not a JSON object").
			Fixf(`if it is meant for pirules, write {"rules": [...]}`))
		return nil
	}
	if source == nil && fault == nil {
		return nil
	}
	file := &File{Path: path, Source: source}
	p.Files = append(p.Files, file)
	if fault == nil {
		fault = p.decode(file)
	}
	if fault != nil {
		p.broken = append(p.broken, fault)
		p.Diagnostics = append(p.Diagnostics, fault)
		*file = File{Path: path}
	}
	return file
}

func (p *Policy) decode(file *File) *diag.Diagnostic {
	source := file.Source
	var top struct {
		*Config
		Rules  []json.RawMessage `json:"rules"`
		Checks json.RawMessage   `json:"checks"` // package checks reads them, when they are needed
	}
	top.Config = &file.Config
	if fault := source.Decode("", &top); fault != nil {
		return fault
	}
	for i, raw := range top.Rules {
		file.guards = append(file.guards, p.newCustom(source, fmt.Sprint("/rules/", i), raw))
	}
	for _, name := range slices.Sorted(maps.Keys(file.Actions)) {
		if fault := checkAction(source, "/actions/"+name, file.Actions[name]); fault != nil {
			return fault
		}
	}
	p.Diagnostics = append(p.Diagnostics, jsonc.Doubts[Config](source)...)
	return nil
}

func checkAction(source *jsonc.File, pointer string, action guard.Action) *diag.Diagnostic {
	if slices.Contains(guard.Actions(), string(cmp.Or(action, guard.Block))) {
		return nil
	}
	return source.At(pointer).Errorf("config", "unknown action %q", action).Fixf("%s", diag.Suggest(string(action), guard.Actions()))
}

// unknownNames warns about the names in the file that no guard has.
func (f *File) unknownNames(known []string) (found []*diag.Diagnostic) {
	check := func(pointer, key, name string) {
		if !slices.Contains(known, name) {
			found = append(found, f.Source.At(pointer).Warnf("unknown-guard", "%q under %q names no guard", name, key).
				Fixf("%s", diag.Suggest(name, known)))
		}
	}
	for i, name := range f.Disable {
		check(fmt.Sprint("/disable/", i), "disable", name)
	}
	for i, name := range f.Enable {
		check(fmt.Sprint("/enable/", i), "enable", name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Actions)) {
		check("/actions/"+name, "actions", name)
	}
	return found
}
