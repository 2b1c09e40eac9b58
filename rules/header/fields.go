package header

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

var (
	// scopeKeys limit a rule to files. When "paths" has globs, the others are left to the tools that they are for.
	scopeKeys = []string{"paths", "globs", "applyTo", "files", "fileMatchPattern"}
	// listKeys hold a list of strings, as scopeKeys do.
	listKeys  = []string{"skills", "commands"}
	otherKeys = []string{"events", "alwaysApply", "trigger"}
)

func isScopeKey(key string) bool { return slices.Contains(scopeKeys, key) }

func isListKey(key string) bool { return isScopeKey(key) || slices.Contains(listKeys, key) }

// isOurKey reports a key that pirules reads. Any other is left to other tools.
func isOurKey(key string) bool { return isListKey(key) || slices.Contains(otherKeys, key) }

// field is one key of a header. Its nodes count lines from the header's first.
type field struct{ key, value *yaml.Node }

// reader splits a file, and gives meaning to its header's fields.
type reader struct {
	Header
	path    string
	dialect Dialect
	lines   []string // of the header, without the fences
	offset  int      // how many lines of the file come before them
	body    string
	fields  []field
	fault   *diag.Diagnostic // the first error, which skips the rule
}

// readStrictly adds the fields of lines that are YAML, and start at a line of the header.
// It also fails where YAML gives a glob a meaning of its own.
func (r *reader) readStrictly(lines []string, firstLine int) bool {
	var root yaml.Node
	err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &root)
	if err != nil || len(root.Content) == 0 {
		return err == nil
	}
	shiftLines(&root, firstLine-1)
	fields := fieldsOf(root.Content[0])
	isMisreadScope := func(f field) bool { return isScopeKey(f.key.Value) && isMisread(f.key, f.value) }
	if root.Content[0].Kind != yaml.MappingNode || slices.ContainsFunc(fields, isMisreadScope) {
		return false
	}
	r.fields = append(r.fields, fields...)
	return true
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}

// fieldsOf returns the keys and values of a mapping. Any other node has none.
func fieldsOf(node *yaml.Node) []field {
	var fields []field
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		value := node.Content[i+1]
		fields = append(fields, field{node.Content[i], cmp.Or(value.Alias, value)})
	}
	return fields
}

// isMisread reports an unquoted glob that YAML took for a tag (!dist/**) or a mapping ({a,b}),
// and lines that ran together for want of a dash and a space.
func isMisread(key, value *yaml.Node) bool {
	if value.Kind == yaml.SequenceNode {
		return slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return isMisread(item, item) })
	}
	isTagged := strings.HasPrefix(value.Tag, "!") && !strings.HasPrefix(value.Tag, "!!")
	isBraced := value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle != 0
	isUnquoted := value.Kind == yaml.ScalarNode && value.Style == 0
	spansLines := strings.Contains(value.Value, " ") && value.Line > key.Line
	ranTogether := isUnquoted && (isBullet(value.Value) || spansLines)
	return isTagged || isBraced || ranTogether
}

// at returns the position of a line and column of the header, both counted from 1.
func (r *reader) at(line, col int) diag.Position {
	return diag.Position{File: r.path, Line: r.offset + line, Col: col}
}

func (r *reader) position(node *yaml.Node) diag.Position { return r.at(node.Line, node.Column) }

// fail records an error, unless there is one already.
func (r *reader) fail(at diag.Position, fix, format string, args ...any) {
	if r.fault == nil {
		r.fault = at.Errorf("header", format, args...).Fixf("%s", fix)
	}
}

func (r *reader) warn(check string, at diag.Position, fix, format string, args ...any) {
	r.Warnings = append(r.Warnings, at.Warnf(check, format, args...).Fixf("%s", fix))
}

// find returns the field with a key, or nil.
func (r *reader) find(key string) *field {
	var found *field
	for i, f := range r.fields {
		if f.key.Value != key {
			continue
		}
		if found != nil {
			r.fail(r.position(f.key), "merge the two", "%q is given twice", key)
		}
		found = &r.fields[i]
	}
	return found
}

// text returns the value of a key that only describes the file, or "".
func (r *reader) text(key string) string {
	for _, f := range r.fields {
		if f.key.Value == key && f.value.ShortTag() == "!!str" {
			return strings.TrimSpace(f.value.Value)
		}
	}
	return ""
}

// words reads a string, a comma-separated string, or a list of either.
func (r *reader) words(f *field) []Word {
	if f == nil {
		return nil
	}
	items := []*yaml.Node{f.value}
	if f.value.Kind == yaml.SequenceNode {
		items = f.value.Content
	}
	var words []Word
	for _, item := range items {
		item = cmp.Or(item.Alias, item)
		switch item.ShortTag() {
		case "!!null":
		case "!!str":
			for _, text := range glob.Split(item.Value) {
				words = append(words, Word{text, r.position(item)})
			}
		default:
			const fix = "write a string in quotes, or a list of them"
			r.fail(r.position(item), fix, "%q has the wrong type", f.key.Value)
		}
	}
	return words
}
