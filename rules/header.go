package rules

import (
	"cmp"
	"slices"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/shell"

	"go.yaml.in/yaml/v4"
)

// headerKeys are the keys that we read. Any other is left to other tools.
const headerKeys = scopeKeys + " events skills alwaysApply trigger"

// Tools lists the tools whose calls can load a rule.
func Tools() []string { return []string{"read", "edit", "write"} }

// Header is what a rule's header says. The zero value loads always.
type Header struct {
	Globs  Globs    // nil for any file
	Tools  []string // nil for all of them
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
	always, trigger := h.flag("alwaysApply"), h.text("trigger")
	h.Manual = trigger == "manual" || trigger == "model_decision"
	isAlways := always == "true" || trigger == "always_on"
	scope := h.scope(isAlways)
	h.events()
	h.Skills = h.words(h.find("skills"))
	h.checkStrayKeys(scope != nil || isAlways || h.Manual)

	if h.Globs == nil && h.Tools == nil && !isAlways && !h.Manual {
		switch {
		case optIn:
			h.Manual = true
		case scope != nil:
			h.fail(scope.key, `list a glob such as "src/**", or remove the key to load the rule always`, "%q is empty", scope.key.Value)
		case trigger == "glob":
			h.fail(h.find("trigger").key, `add paths: "src/**"`, "the trigger is glob, but no glob is given")
		case always == "false":
			h.fail(h.find("alwaysApply").key, `add paths: "src/**", or remove the key to load the rule always, or write trigger: manual`,
				"alwaysApply is false, but no glob says when it applies")
		}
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
		if top.Kind != yaml.MappingNode || shell.Listed(scopeKeys, pair[0].Value) && misread(pair[1]) {
			return nil, false
		}
		fields = append(fields, field{pair[0], cmp.Or(pair[1].Alias, pair[1])})
	}
	return fields, top.Kind == yaml.MappingNode
}

// misread reports an unquoted glob that YAML took for a tag (!dist/**) or a mapping ({a,b}),
// and list items that ran together for want of a space after the dash.
func misread(value *yaml.Node) bool {
	if value.Kind == yaml.SequenceNode {
		return slices.ContainsFunc(value.Content, misread)
	}
	isPlain := value.Kind == yaml.ScalarNode && value.Style == 0
	return strings.HasPrefix(value.Tag, "!") && !strings.HasPrefix(value.Tag, "!!") ||
		value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle != 0 ||
		isPlain && (cutBullet(value.Value) != value.Value || strings.Contains(value.Value, " -"))
}

func (h *headerReader) fail(node *yaml.Node, fix, format string, args ...any) {
	if h.fault == nil {
		h.fault = h.at(node.Line, node.Column).Errorf("header", format, args...).Fixf("%s", fix)
	}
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

func (h *headerReader) text(key string) string {
	if f := h.find(key); f != nil {
		return strings.ToLower(f.value.Value)
	}
	return ""
}

// flag returns "true", "false", or "" when the key is absent or empty.
func (h *headerReader) flag(key string) string {
	switch text := h.text(key); {
	case shell.Listed("true yes on", text):
		return "true"
	case shell.Listed("false no off", text):
		return "false"
	case text != "":
		h.fail(h.find(key).value, "write true or false", "%q has the wrong type", key)
	}
	return ""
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
			for _, text := range splitList(item.Value) {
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
			glob, fault := compileGlob(word)
			h.Globs, h.fault = append(h.Globs, glob), cmp.Or(h.fault, fault)
		}
		if h.Globs != nil {
			break
		}
		// Cursor writes an empty "globs" into every rule, but nobody writes an empty "paths" for nothing.
		if key == "paths" && !h.Manual {
			h.fail(f.key, `list a glob such as "src/**", or remove the key to load the rule always`, `"paths" is empty`)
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

// checkStrayKeys looks for keys that were meant to be ours. One that was meant to limit the rule
// is a fault, unless the header already says when the rule loads.
func (h *headerReader) checkStrayKeys(settled bool) {
	for _, f := range h.fields {
		key, meant := f.key.Value, meantKey(f)
		switch {
		case meant == "":
		case meant == "events" && h.Tools == nil || !settled && meant != "skills":
			h.fail(f.key, `did you mean "`+meant+`"?`, "unknown key %q", key)
		case diag.Nearest(key, []string{meant}) != "":
			h.doubts = append(h.doubts, h.at(f.key.Line, f.key.Column).Warnf("misspelt-key", "unknown key %q is ignored", key).Fixf("did you mean %q?", meant))
		}
	}
	inText := false
	for i, line := range h.header {
		if line != "" && line[0] != ' ' && line[0] != '\t' {
			inText = strings.ContainsAny(line[max(0, len(line)-2):], "|>")
		} else if key, ok := keyOfLine(line); ok && !settled && !inText && shell.Listed(scopeKeys, key) {
			h.fail(&yaml.Node{Line: i + 1, Column: 1}, "move it to the start of the line", "%q is indented under another key", key)
		}
	}
}

// meantKey returns the key of ours that another key is a near miss for, or "".
func meantKey(f field) string {
	const (
		harmless = "description name title tags author version priority category notes parts"
		synonyms = "file files filepaths filepattern filepatterns filematchpattern pattern patterns include includes " +
			"appliesto applies folders directories dirs match matches"
	)
	key := f.key.Value
	if shell.Listed(headerKeys, key) || shell.Listed(harmless, key) {
		return ""
	}
	key = strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(key))
	if key == "toolcall" {
		return "events"
	}
	if near := diag.Nearest(key, strings.Fields(headerKeys)); near != "" {
		return near
	}
	looksLikeGlob := func(n *yaml.Node) bool { return strings.Contains(n.Value, "/*") || strings.HasPrefix(n.Value, "*.") }
	if shell.Listed(synonyms, key) || looksLikeGlob(f.value) && !strings.Contains(f.value.Value, " ") || slices.ContainsFunc(f.value.Content, looksLikeGlob) {
		return "paths"
	}
	return ""
}
