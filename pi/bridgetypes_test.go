package pi

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pirules/hook"
	"pirules/internal/diag"
)

var update = flag.Bool("update", false, "rewrite bridge/protocol.ts")

// typeScript turns Go types into TypeScript declarations.
type typeScript struct {
	text  strings.Builder
	named []reflect.Type
}

func union[T ~string](values ...T) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = fmt.Sprintf("%q", value)
	}
	return strings.Join(quoted, " | ")
}

func (ts *typeScript) name(t reflect.Type, sent bool) string {
	switch t {
	case reflect.TypeFor[hook.Decision]():
		return "(typeof DECISIONS)[number]"
	case reflect.TypeFor[hook.Answer]():
		return "Answer"
	case reflect.TypeFor[diag.Level]():
		return union(diag.Info, diag.Warning, diag.Error)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return ts.name(t.Elem(), sent)
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "unknown" // raw JSON
		}
		return ts.name(t.Elem(), sent) + "[]"
	case reflect.Map:
		return "Record<string, " + ts.name(t.Elem(), sent) + ">"
	case reflect.Struct:
		if !slices.Contains(ts.named, t) {
			ts.named = append(ts.named, t)
			ts.declare(t.Name(), t, sent)
		}
		return t.Name()
	}
	return "unknown"
}

// declare writes an interface.
func (ts *typeScript) declare(name string, t reflect.Type, sent bool) {
	base, fields := ts.members(t, sent)
	if base != "" {
		name += " extends " + base
	}
	fmt.Fprintf(&ts.text, "\nexport interface %s {\n%s}\n", name, fields)
}

// members returns the facts that a type embeds, and a line for each other field. All that the bridge sends is optional.
func (ts *typeScript) members(t reflect.Type, sent bool) (base, lines string) {
	var fields strings.Builder
	var add func(t reflect.Type)
	add = func(t reflect.Type) {
		for field := range t.Fields() {
			key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case field.Anonymous && strings.HasSuffix(field.Name, "Facts"):
				base = ts.name(field.Type, sent)
			case field.Anonymous:
				add(field.Type)
			case key == "" || key == "-":
			case sent:
				fmt.Fprintf(&fields, "  %s?: %s | undefined;\n", key, ts.name(field.Type, sent))
			case options != "":
				fmt.Fprintf(&fields, "  %s?: %s;\n", key, ts.name(field.Type, sent))
			default:
				fmt.Fprintf(&fields, "  %s: %s;\n", key, ts.name(field.Type, sent))
			}
		}
	}
	add(t)
	return base, fields.String()
}

// TestBridgeTypes checks that the bridge's types are what the Go types give. "make generate" rewrites them.
func TestBridgeTypes(t *testing.T) {
	ts := &typeScript{}
	fmt.Fprintf(&ts.text, "%s `pirules install` replaces this file, and `pirules uninstall` removes it.\n", signature)
	ts.text.WriteString("// The payloads and the verdict. `make generate` writes this file from the Go types.\n")
	fmt.Fprintf(&ts.text, "\nexport const PROTOCOL = %d;\n", Protocol)
	fmt.Fprintf(&ts.text, "\nexport const DECISIONS = [%s] as const;\n", strings.ReplaceAll(union(hook.Decisions()...), " |", ","))
	fmt.Fprintf(&ts.text, "\nexport type Answer = %s;\n", union(hook.Answers()...))
	ts.name(reflect.TypeFor[hook.Verdict](), false)
	ts.name(reflect.TypeFor[Progress](), false)

	var byEvent strings.Builder
	for _, event := range events {
		base, fields := ts.members(reflect.TypeOf(event.empty()).Elem(), true)
		if fields != "" {
			base += " & {\n" + strings.ReplaceAll(fields, "  ", "    ") + "  }"
		}
		fmt.Fprintf(&byEvent, "  %s: %s;\n", event.name, base)
	}
	fmt.Fprintf(&ts.text, "\nexport interface Payloads {\n%s}\n", &byEvent)

	const path = "bridge/protocol.ts"
	want := ts.text.String()
	if *update {
		os.WriteFile(path, []byte(want), 0o644)
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date: run make generate", path)
	}
}
