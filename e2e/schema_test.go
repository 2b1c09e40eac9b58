package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"pirules/internal/jsonc"
	"pirules/rules"
	"pirules/steering"
	"pirules/steering/builtin"
	"pirules/steering/checks"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

func enum(values []string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}

// addGuardSchemas adds what the Go types of a custom guard cannot say.
func addGuardSchemas(t *testing.T, options *jsonschema.ForOptions) {
	example, err := jsonschema.For[custom.Example](options)
	if err != nil {
		t.Fatal(err)
	}
	example.Type, example.Types = "", []string{"string", "object"}
	options.TypeSchemas[reflect.TypeFor[custom.Example]()] = example

	definition, err := jsonschema.For[custom.Definition](options)
	if err != nil {
		t.Fatal(err)
	}
	definition.AnyOf = []*jsonschema.Schema{{Required: []string{"pattern"}}, {Required: []string{"paths"}}}
	options.TypeSchemas[reflect.TypeFor[custom.Definition]()] = definition
}

// suggestBuiltinGuards lets an editor complete and describe the built-in guards' names. Any other name stays valid,
// since it may be a custom guard's or a check's.
func suggestBuiltinGuards(schema *jsonschema.Schema) {
	var names []*jsonschema.Schema
	actions := schema.Properties["actions"]
	actions.Properties = map[string]*jsonschema.Schema{}
	for _, g := range builtin.All() {
		names = append(names, &jsonschema.Schema{Const: new(any(g.Name)), Description: g.Summary})
		actions.Properties[g.Name] = enum(guard.Actions())
	}
	schema.Defs = map[string]*jsonschema.Schema{"guardName": {AnyOf: append(names, &jsonschema.Schema{Type: "string"})}}
	for _, key := range []string{"disable", "enable"} {
		schema.Properties[key].Items = &jsonschema.Schema{Ref: "#/$defs/guardName"}
	}
}

// TestSchemas checks that schema/ is what the Go types give. "make generate" rewrites it.
func TestSchemas(t *testing.T) {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[rules.Scope]():    enum(rules.Scopes()),
		reflect.TypeFor[rules.Kind]():     enum(rules.Kinds()),
		reflect.TypeFor[rules.Naming]():   enum(rules.Namings()),
		reflect.TypeFor[checks.Moment]():  enum(checks.Moments()),
		reflect.TypeFor[checks.Timeout](): {Types: []string{"number", "string"}},
		reflect.TypeFor[jsonc.Strings]():  {Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[guard.Action]():   enum(guard.Actions()),
	}}
	addGuardSchemas(t, options)
	for name, c := range map[string]struct {
		config       reflect.Type
		example, bad string
	}{
		"rules":    {reflect.TypeFor[rules.Config](), "../docs/example/.pi/rules.json", `{"sources":[{"scope":"repo","kind":"vim"}]}`},
		"steering": {reflect.TypeFor[steering.Config](), "../docs/example/steering.json", `{"rules":[{"name":"a","tool":"bash"}]}`},
	} {
		schema, err := jsonschema.ForType(c.config, options)
		if err != nil {
			t.Fatal(err)
		}
		// Keys such as $schema, and those of other extensions, are allowed at the top.
		schema.Schema, schema.Title, schema.AdditionalProperties = "https://json-schema.org/draft/2020-12/schema", name+".json", nil
		if name == "steering" {
			suggestBuiltinGuards(schema)
		}
		want, _ := json.MarshalIndent(schema, "", "  ")
		want = append(want, '\n')
		path := "../schema/" + name + ".schema.json"
		if *update {
			os.WriteFile(path, want, 0o644)
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run make generate", path)
		}

		resolved, err := schema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		example, _ := os.ReadFile(c.example)
		for text, valid := range map[string]bool{string(example): true, c.bad: false} {
			var value any
			if json.Unmarshal([]byte(text), &value) != nil || (resolved.Validate(value) == nil) != valid {
				t.Errorf("%s: valid should be %v: %s", path, valid, text)
			}
		}
	}
}
