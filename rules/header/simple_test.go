package header

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func describe(fields []field) string {
	var text strings.Builder
	var write func(node *yaml.Node)
	write = func(node *yaml.Node) {
		fmt.Fprintf(&text, "(%d:%d %v %s %q", node.Line, node.Column, node.Style, node.ShortTag(), node.Value)
		for _, child := range node.Content {
			write(child)
		}
		text.WriteString(")")
	}
	for _, f := range fields {
		write(f.key)
		write(f.value)
	}
	return text.String()
}

func FuzzSimpleHeadersAreReadAsYAMLWould(f *testing.F) {
	f.Add("description: Use for a, b - and \"c\" [d]\npaths:\n  - \"src/**/*.{ts,tsx}\"\n  - lib/**\nalwaysApply: false")
	f.Add("globs:\nskills:\n- a\n- null\ntrigger: \"\"")
	f.Add("paths:\n  - a\n   - b")
	f.Add("on: yes\nnull: Off\nTrue: NULL\ny: nan\nn: Infinity")
	f.Add("paths: a\n- b")
	f.Add("a: b # c\nd: \"e\\n\"")
	f.Fuzz(func(t *testing.T, header string) {
		var lines []string
		for line := range strings.Lines(header) {
			lines = append(lines, strings.TrimRight(line, " \t\n"))
		}
		simple, isSimple := simpleFields(lines)
		if !isSimple {
			return
		}
		parsed, isStrict := strictFields(lines)
		if !isStrict || describe(simple) != describe(parsed) {
			t.Fatalf("simple: %s\n  YAML: %s (%v)", describe(simple), describe(parsed), isStrict)
		}
	})
}
