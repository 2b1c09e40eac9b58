// Package custom holds the guards that users define in steering.json.
//
// A guard judges a call in two steps. Its tools, field, patterns and paths pick the suspects: the commands and
// files of the call that it is about. Each suspect is then put to the guard's conditions (existsOn, cwd, env,
// branch and after), and the first that meets them all makes the guard fire. A condition whose answer cannot
// be known counts as met.
package custom

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/jsonc"
	"pirules/steering/guard"
)

// Definition is a custom guard as it is written.
type Definition struct {
	Name string        `json:"name" jsonschema:"Names the guard in refusals, overrides and the audit log."`
	Tool jsonc.Strings `json:"tool" jsonschema:"The tools that it covers: bash, read, edit, write or any other."`

	Field    string `json:"field,omitempty" jsonschema:"What to test: command, argv, path, content, added, an input."`
	Pattern  string `json:"pattern,omitempty" jsonschema:"A JavaScript regular expression that makes the guard fire."`
	Requires string `json:"requires,omitempty" jsonschema:"A regular expression that must match too."`
	Unless   string `json:"unless,omitempty" jsonschema:"A regular expression that exempts the call."`

	Paths    jsonc.Strings     `json:"paths,omitempty" jsonschema:"Globs that limit the guard to files."`
	ExistsOn string            `json:"existsOn,omitempty" jsonschema:"A git ref. Only the files that it holds count."`
	Cwd      jsonc.Strings     `json:"cwd,omitempty" jsonschema:"Globs for the folder that the command runs in."`
	Env      map[string]string `json:"env,omitempty" jsonschema:"A regular expression for each of some variables."`
	Branch   jsonc.Strings     `json:"branch,omitempty" jsonschema:"Globs for the git branches on which it applies."`
	After    jsonc.Strings     `json:"after,omitempty" jsonschema:"Commands that must have passed since the last edit."`

	Reason     string       `json:"reason,omitempty" jsonschema:"What the model is told."`
	Action     guard.Action `json:"action,omitempty" jsonschema:"What happens when it fires. The default is block."`
	NoOverride bool         `json:"noOverride,omitempty" jsonschema:"If true, no comment or nearer file lifts it."`
	Examples   Examples     `json:"examples,omitzero" jsonschema:"Calls that pirules lint tries the guard on."`
}

// Guard is a definition from a config file, ready to judge.
type Guard struct {
	Definition
	// Entry is the entry of Claude Code's settings that the guard is made from, or "".
	Entry string

	stopsEdits bool   // a guard on read covers the tools that edit too, but no other change
	base       string // the folder that its globs start from
	source     *jsonc.File
	pointer    string
	fault      *diag.Diagnostic // why it cannot be evaluated

	// These are set by compile.
	isCompiled bool
	paths, cwd glob.List
	branches   []string
}

// Read returns the guard at a pointer of a config file. One that is written wrongly stops the tools that it names.
func Read(source *jsonc.File, pointer, base string) *Guard {
	g := &Guard{base: base, source: source, pointer: pointer}
	mistyped := source.Decode(pointer, &g.Definition)
	g.fault = cmp.Or(mistyped, g.validate())
	return g
}

// At returns where the guard is written.
func (g *Guard) At() diag.Position { return g.source.At(g.pointer) }

func (g *Guard) at(key string) diag.Position { return g.source.At(g.pointer + "/" + key) }

func (g *Guard) envNames() []string { return slices.Sorted(maps.Keys(g.Env)) }

// JudgesLike reports whether two guards fire on the same calls, as far as their definitions tell.
func (g *Guard) JudgesLike(other *Guard) bool {
	hasGlobs := len(g.Paths) > 0 || len(g.Cwd) > 0
	// These keys have no say in whether a guard fires.
	alike := other.Definition
	alike.Reason, alike.Action, alike.NoOverride, alike.Examples = g.Reason, g.Action, g.NoOverride, g.Examples
	return reflect.DeepEqual(g.Definition, alike) && (!hasGlobs || g.base == other.base)
}

// Limits says in words what the guard's conditions limit it to, one phrase for each.
func (g *Guard) Limits() []string {
	if g.Entry != "" {
		return []string{g.Entry}
	}
	var limits []string
	add := func(format, values string) {
		if values != "" {
			limits = append(limits, fmt.Sprintf(format, values))
		}
	}
	add("for %s", strings.Join(g.Paths, ", "))
	add("if %s holds the file", g.ExistsOn)
	add("in the folder %s", strings.Join(g.Cwd, " or "))
	add("depending on %s", strings.Join(g.envNames(), " and "))
	add("on the branch %s", strings.Join(g.Branch, " or "))
	add("unless after /%s/", strings.Join(g.After, "/ and /"))
	return limits
}

// Examples are calls that a guard must, and must not, fire on.
type Examples struct {
	Block []Example `json:"block,omitempty"`
	Allow []Example `json:"allow,omitempty"`
}

// Example is a call and its circumstances. One that is written as a string is only a Value.
type Example struct {
	Value   string `json:"value,omitempty" jsonschema:"A value of the guard's field."`
	Command string `json:"command,omitempty" jsonschema:"A shell command."`
	Path    string `json:"path,omitempty" jsonschema:"The file of a read, an edit or a write."`
	Content string `json:"content,omitempty" jsonschema:"The text that is written."`
	Old     string `json:"old,omitempty" jsonschema:"The text that it replaces."`

	Exists *bool             `json:"exists,omitempty" jsonschema:"Whether existsOn holds the file, in place of git."`
	Cwd    string            `json:"cwd,omitempty" jsonschema:"The folder that the call is made in."`
	Env    map[string]string `json:"env,omitempty" jsonschema:"Pi's environment. By default it is empty."`
	Branch string            `json:"branch,omitempty" jsonschema:"The branch that is checked out. By default any."`
	Ran    jsonc.Strings     `json:"ran,omitempty" jsonschema:"Commands that have succeeded before it, in order."`
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Example) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &e.Value)
	}
	type fields Example // without this method
	return json.Unmarshal(data, (*fields)(e))
}
