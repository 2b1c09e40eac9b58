package rules

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"pirules/internal/diag"
	"pirules/internal/glob"
)

// headerKeys are the keys that we read. Any other is left to other tools.
const headerKeys = scopeKeys + " events skills alwaysApply trigger"

// Tools lists the tools whose calls can load a rule.
func Tools() []string { return []string{"read", "edit", "write"} }

// Header is what a rule's header says. The zero value loads always.
type Header struct {
	Globs  glob.List // nil for any file
	Tools  []string  // nil for all of them
	Skills []Word
	Manual bool // it never loads by itself

	doubts []*diag.Diagnostic
	loose  *diag.Diagnostic // set when strict YAML readers reject or misread the header
}

// Word is one item of a header's list, and where it is written.
type Word struct {
	Text string
	diag.Position
}

// field is one top-level key of a header. Its nodes count lines from the header's first.
type field struct{ key, value *yaml.Node }

// headerReader gives meaning to a header's fields. The first fault stands, and skips the rule.
type headerReader struct {
	*document
	Header
	fields []field
	fault  *diag.Diagnostic
}

func (r *Rule) readHeader() {
	doc, fault := readStart(r.Path)
	if fault == nil {
		r.Header, fault = parseHeader(&doc, r.optIn)
	}
	if r.Skipped = fault; fault != nil {
		fault.Message = "rule skipped: " + fault.Message
	}
}

// parseHeader reads a header. With optIn, a rule that has no scope loads only if it says that it always does.
func parseHeader(doc *document, optIn bool) (Header, *diag.Diagnostic) {
	h := &headerReader{document: doc}
	var strict bool
	if h.fields, strict = strictFields(doc.header); !strict {
		h.readLoosely()
	}
	when, said := h.activation()
	h.Manual = when == onRequest
	isAlways := when == always
	scope := h.scope(isAlways)
	h.events()
	h.Skills = h.words(h.find("skills"))
	h.checkStrayKeys(scope != nil || isAlways || h.Manual)

	if h.Globs == nil && h.Tools == nil && !isAlways && !h.Manual {
		switch {
		case optIn:
			h.Manual = true
		case scope != nil:
			h.failEmpty(scope)
		case said != nil:
			h.fail(said.key, `add paths: "src/**", or remove the key to load the rule always, or write trigger: manual`,
				"%q makes the rule conditional, but no glob says when it applies", said.key.Value)
		}
	}
	if h.Globs == nil && !h.Manual && doc.fenced {
		h.fault = cmp.Or(h.fault, strayScope(doc.path, doc.body, doc.offset+len(doc.header)+1))
	}
	if h.fault != nil {
		return Header{}, h.fault
	}
	return h.Header, nil
}

// strictFields reads lines as YAML. It fails also where YAML gives a glob a meaning of its own.
func strictFields(lines []string) ([]field, bool) {
	if len(lines) == 0 {
		return nil, true
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &root) != nil {
		return nil, false
	}
	if len(root.Content) == 0 {
		return nil, true
	}
	var fields []field
	top := root.Content[0]
	for pair := range slices.Chunk(top.Content, 2) {
		if top.Kind != yaml.MappingNode || slices.Contains(strings.Fields(scopeKeys), pair[0].Value) && misread(pair[0], pair[1]) {
			return nil, false
		}
		fields = append(fields, field{pair[0], cmp.Or(pair[1].Alias, pair[1])})
	}
	return fields, top.Kind == yaml.MappingNode
}

// misread reports an unquoted glob that YAML took for a tag (!dist/**) or a mapping ({a,b}),
// and lines that ran together for want of a dash and a space.
func misread(key, value *yaml.Node) bool {
	if value.Kind == yaml.SequenceNode {
		return slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return misread(item, item) })
	}
	isPlain := value.Kind == yaml.ScalarNode && value.Style == 0
	return strings.HasPrefix(value.Tag, "!") && !strings.HasPrefix(value.Tag, "!!") ||
		value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle != 0 ||
		isPlain && (cutBullet(value.Value) != value.Value || strings.Contains(value.Value, " ") && value.Line > key.Line)
}

func (h *headerReader) fail(node *yaml.Node, fix, format string, args ...any) {
	if h.fault == nil {
		h.fault = h.at(node.Line, node.Column).Errorf("header", format, args...).Fixf("%s", fix)
	}
}

func (h *headerReader) failEmpty(scope *field) {
	h.fail(scope.key, `list a glob such as "src/**", or remove the key to load the rule always`, "%q is empty", scope.key.Value)
}

func (h *headerReader) find(key string) (found *field) {
	for i, f := range h.fields {
		if f.key.Value != key {
			continue
		}
		if found != nil {
			h.fail(f.key, "merge the two", "%q is given twice", key)
		}
		found = &h.fields[i]
	}
	return found
}

// activation is when a header says that its rule loads, apart from any globs.
type activation int

const (
	unsaid activation = iota
	conditional
	always
	onRequest
)

// activationKeys lists how each tool says it. Unless it is ignored, any other value makes the rule conditional.
var activationKeys = []struct {
	key, always, onRequest string
	othersIgnored          bool
}{
	{key: "alwaysApply", always: "true yes on"},
	{key: "trigger", always: "always_on always", onRequest: "manual model_decision agent_requested"},
	{key: "inclusion", always: "always", onRequest: "manual auto"},
	{key: "type", always: "always_apply", onRequest: "manual agent_requested", othersIgnored: true},
	{key: "enabled", onRequest: "false", othersIgnored: true},
	{key: "disabled", onRequest: "true", othersIgnored: true},
}

// activation returns the most decided of what the keys say, and the key that says it.
func (h *headerReader) activation() (when activation, said *field) {
	for _, row := range activationKeys {
		f := h.find(row.key)
		if f == nil || f.value.ShortTag() == "!!null" {
			continue
		}
		meaning := conditional
		switch text := strings.ToLower(strings.ReplaceAll(f.value.Value, "-", "_")); {
		case slices.Contains(strings.Fields(row.always), text):
			meaning = always
		case slices.Contains(strings.Fields(row.onRequest), text):
			meaning = onRequest
		case row.othersIgnored:
			meaning = unsaid
		case row.key == "alwaysApply" && !slices.Contains(strings.Fields("false no off"), text):
			h.fail(f.value, "write true or false", "%q has the wrong type", row.key)
		case diag.Nearest(text, strings.Fields(row.onRequest)) != "":
			h.fail(f.value, diag.Suggest(text, strings.Fields(row.onRequest)), "unknown %s %q", row.key, text)
		}
		if meaning > when {
			when, said = meaning, f
		}
	}
	return when, said
}

// words reads a string, a comma-separated string, or a list of either.
func (h *headerReader) words(f *field) (words []Word) {
	if f == nil {
		return nil
	}
	items := []*yaml.Node{f.value}
	if f.value.Kind == yaml.SequenceNode {
		items = f.value.Content
	}
	for _, item := range items {
		switch item = cmp.Or(item.Alias, item); item.ShortTag() {
		case "!!null":
		case "!!str":
			for _, text := range glob.Split(item.Value) {
				words = append(words, Word{text, h.at(item.Line, item.Column)})
			}
		default:
			h.fail(item, "write a string in quotes, or a list of them", "%q has the wrong type", f.key.Value)
		}
	}
	return words
}

// scope reads the globs, and returns the key that gave them, or one that is empty.
func (h *headerReader) scope(isAlways bool) (scope *field) {
	for key := range strings.FieldsSeq(scopeKeys) {
		f := h.find(key)
		if f == nil || isAlways && key != "paths" {
			continue
		}
		scope = f
		for _, word := range h.words(f) {
			globs, fault := glob.Parse(word.Position, word.Text)
			h.Globs, h.fault = append(h.Globs, globs...), cmp.Or(h.fault, fault)
		}
		if h.Globs != nil && key == "paths" {
			break
		}
		// Cursor writes an empty "globs" into every rule, but nobody writes an empty "paths" for nothing.
		if key == "paths" && !h.Manual {
			h.failEmpty(f)
		}
	}
	return scope
}

func (h *headerReader) events() {
	const form = "write `events:` and, indented below it, `tool_call: [read, edit, write]`"
	f := h.find("events")
	if f == nil {
		return
	}
	if f.value.Kind != yaml.MappingNode {
		h.fail(f.key, form, `"events" has the wrong type`)
		return
	}
	for pair := range slices.Chunk(f.value.Content, 2) {
		if pair[0].Value != "tool_call" {
			h.fail(pair[0], "only tool_call is supported", "unknown event %q", pair[0].Value)
		}
		for _, tool := range h.words(&field{pair[0], pair[1]}) {
			if h.Tools = append(h.Tools, tool.Text); !slices.Contains(Tools(), tool.Text) {
				h.fail(pair[1], diag.Suggest(tool.Text, Tools()), "unknown tool %q", tool.Text)
			}
		}
	}
	if h.Tools == nil {
		h.fail(f.key, form, `"events" names no tool`)
	}
}
