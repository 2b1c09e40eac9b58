package steering

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pirules/internal/diag"
	"pirules/internal/jsonc"
	"pirules/steering/checks"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

// ConfigName is the name of the config file.
const ConfigName = guard.ConfigName

// Config is the content of steering.json. The schema, and the warnings about unknown keys, come from it.
type Config struct {
	Disable []string                `json:"disable,omitempty" jsonschema:"Names of guards to switch off."`
	Enable  []string                `json:"enable,omitempty" jsonschema:"Guards to switch on, or to apply everywhere."`
	Actions map[string]guard.Action `json:"actions,omitempty" jsonschema:"What a guard does when it fires, by name."`
	Guards  []custom.Definition     `json:"guards,omitempty" jsonschema:"Custom guards."`
	Checks  []checks.Entry          `json:"checks,omitempty" jsonschema:"Commands that must pass before a run ends."`
	Notify  string                  `json:"notify,omitempty" jsonschema:"A command that is told when you are needed. Global file only."`
	// OldGuards is the key that pi-steering-hooks has for the same list.
	OldGuards []custom.Definition `json:"rules,omitempty" jsonschema:"Another name for guards."`
}

// maxGuards is how many custom guards one file may define.
const maxGuards = 1000

// File is one steering.json in force, or one of Claude Code's settings files.
type File struct {
	Path   string
	Global bool        // it is the user's own, and not a project's
	Source *jsonc.File // nil when the file is broken

	text    string           // what a session remembers of it
	fault   *diag.Diagnostic // why it is broken
	disable []string
	enable  []string
	actions map[string]guard.Action
	guards  []*custom.Guard
}

// parseFile reads the text of a config file. It returns no file for one that is blank or another program's.
// Globs in it start from the folder base.
func parseFile(path, text, base string, isSurelyOurs bool) (*File, []*diag.Diagnostic) {
	source, fault := jsonc.Parse(path, text)
	switch {
	case fault != nil && !isSurelyOurs && !namesOwnKey(text):
		why := fmt.Sprintf("it does not parse (%s), and has none of the keys of pirules", fault.Message)
		return nil, ignored(fault.Position, why)
	case fault != nil:
		return &File{Path: path, fault: fault}, nil
	case source == nil:
		return nil, nil
	case source.Kind("") != jsonc.Object:
		return nil, ignored(source.At(""), "it is not a JSON object")
	}
	file := &File{Path: path, Source: source, text: text}
	fault = cmp.Or(file.decodeSwitches(), file.decodeGuards(base))
	doubts := jsonc.Doubts[Config](source)
	switch {
	case file.isForeign(doubts):
		return nil, ignored(source.At(""), "it holds no guards, and looks like another program's file")
	case fault != nil:
		return &File{Path: path, fault: fault}, nil
	}
	return file, doubts
}

func (f *File) decodeSwitches() *diag.Diagnostic {
	fault := cmp.Or(
		f.Source.Decode("/disable", &f.disable),
		f.Source.Decode("/enable", &f.enable),
		f.Source.Decode("/actions", &f.actions),
	)
	for _, name := range slices.Sorted(maps.Keys(f.actions)) {
		action := f.actions[name]
		fault = cmp.Or(fault, jsonc.Choose(f.Source, "/actions/"+name, "action", &action, guard.Actions()))
		f.actions[name] = action
	}
	return fault
}

// decodeGuards reads each guard on its own, so that a fault in one stops only the tools that it names.
func (f *File) decodeGuards(base string) *diag.Diagnostic {
	for _, list := range []string{"/guards", "/rules"} {
		if kind := f.Source.Kind(list); kind != jsonc.List && kind != jsonc.Absent && kind != jsonc.Null {
			return f.Source.Decode(list, new([]any)) // it words the error
		}
		count := f.Source.Len(list)
		if len(f.guards)+count > maxGuards {
			return f.Source.At(list).Errorf("config", "the file has more than the limit of %d guards", maxGuards).
				Fixf("join similar guards into one, with a list of tools or paths, or | in the pattern")
		}
		for i := range count {
			f.guards = append(f.guards, custom.Read(f.Source, fmt.Sprint(list, "/", i), base))
		}
	}
	return nil
}

// maxUnknownNames bounds the warnings about one file, each of which is a search of all names for the nearest.
const maxUnknownNames = 10

// unknownNames warns about the names in the file that no guard has.
func (f *File) unknownNames(defined []Guard) []*diag.Diagnostic {
	known := map[string]bool{custom.ClaudeGuard: true}
	for _, g := range defined {
		known[g.Name] = true
	}
	var found []*diag.Diagnostic
	searches := 0
	check := func(key, item, name string) {
		if known[name] || searches == maxUnknownNames {
			return
		}
		searches++
		name = diag.Clip(name, 100)
		unknown := f.Source.At("/"+key+"/"+item).Warnf("unknown-guard", "%q under %q names no guard", name, key)
		nearest := diag.Nearest(name, slices.Sorted(maps.Keys(known)))
		mayBeAnotherProjects := f.Global && key != "enable"
		switch {
		case nearest != "":
			found = append(found, unknown.Fixf("did you mean %q?", nearest))
		case !mayBeAnotherProjects:
			found = append(found, unknown.Fixf("remove it, or use a name that `pirules doctor` lists"))
		}
	}
	for i, name := range f.disable {
		check("disable", fmt.Sprint(i), name)
	}
	for i, name := range f.enable {
		check("enable", fmt.Sprint(i), name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.actions)) {
		check("actions", name, name)
	}
	return found
}
