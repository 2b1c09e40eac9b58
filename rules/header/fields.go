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

// field is one top-level key of a header. Its nodes count lines from the header's first.
type field struct{ key, value *yaml.Node }

// reader gives meaning to a header's fields.
type reader struct {
	document
	Header
	dialect  Dialect
	fields   []field
	fault    *diag.Diagnostic // the first error, which skips the rule
	warnings []*diag.Diagnostic
}

func (r *reader) readFields() {
	var ok bool
	r.fields, ok = strictFields(r.lines)
	if !ok {
		r.readLoosely()
	}
}

// strictFields reads lines as YAML. It also fails where YAML gives a glob a meaning of its own.
func strictFields(lines []string) ([]field, bool) {
	if len(lines) == 0 {
		return nil, true
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &root); err != nil {
		return nil, false
	}
	if len(root.Content) == 0 {
		return nil, true
	}
	top := root.Content[0]
	if top.Kind != yaml.MappingNode {
		return nil, false
	}
	var fields []field
	for pair := range slices.Chunk(top.Content, 2) {
		key, value := pair[0], pair[1]
		if isScopeKey(key.Value) && isMisread(key, value) {
			return nil, false
		}
		fields = append(fields, field{key, cmp.Or(value.Alias, value)})
	}
	return fields, true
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

func (r *reader) position(node *yaml.Node) diag.Position { return r.at(node.Line, node.Column) }

// fail records an error, unless there is one already.
func (r *reader) fail(at diag.Position, fix, format string, args ...any) {
	if r.fault == nil {
		r.fault = at.Errorf("header", format, args...).Fixf("%s", fix)
	}
}

func (r *reader) warn(at diag.Position, fix, format string, args ...any) {
	r.warnings = append(r.warnings, at.Warnf("header", format, args...).Fixf("%s", fix))
}

func (r *reader) has(key string) bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.key.Value == key })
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

// text returns the value of a key that only describes the file, and so is never at fault.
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
