package steering

import (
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
