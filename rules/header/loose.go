package header

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"pirules/internal/glob"
)

// This file reads the headers that people write and strict YAML rejects: unquoted globs,
// tab indents, a colon in a description. Each key is read on its own, so that one cannot spoil another.

// block is a top-level key with the lines that belong to it.
type block struct {
	key   string
	line  int
	lines []string
}

func (r *reader) readLoosely() {
	line, fix := 0, ""
	for _, b := range r.blocks() {
		fields, isStrict := strictFields(b.lines)
		if isStrict && len(fields) == 1 {
			shiftLines(fields[0].key, b.line-1)
			shiftLines(fields[0].value, b.line-1)
			r.fields = append(r.fields, fields[0])
			continue
		}
		strictForm := r.readBlock(b)
		if line == 0 {
			line, fix = b.line, strictForm
		}
	}
	warning := r.at(max(line, 1), 1).
		Warnf(StrictYAML, "pirules reads this header, but strict YAML readers reject or misread it").
		Fixf("%s", cmp.Or(fix, "indent with spaces, and start every key at the margin"))
	r.warnings = append(r.warnings, warning)
}

// readBlock reads a key that is not valid YAML, and returns how to make it so.
func (r *reader) readBlock(b block) (fix string) {
	f := field{key: &yaml.Node{Value: b.key, Line: b.line, Column: 1}, value: b.items()}
	isList := isListKey(b.key) && f.value != nil
	f.value = cmp.Or(f.value, &yaml.Node{})
	r.fields = append(r.fields, f)
	if isList {
		var quoted []string
		for _, word := range r.words(&f) {
			quoted = append(quoted, strconv.Quote(word.Text))
		}
		return "write " + b.key + ": [" + strings.Join(quoted, ", ") + "]"
	}
	if isOurKey(b.key) && b.key != "commands" {
		r.fail(r.position(f.key), "write it as YAML, with each value in double quotes", "%q cannot be read", b.key)
	}
	return "put the value in double quotes"
}

// blocks groups the header's lines under their keys. The first key sets the margin.
func (r *reader) blocks() []block {
	var blocks []block
	margin := -1
	for i, line := range r.lines {
		line = strings.ReplaceAll(strings.ReplaceAll(line, "\t", "  "), "\u00a0", " ")
		text := strings.TrimLeft(line, " ")
		indent := len(line) - len(text)
		key, isKey := keyOfLine(text)
		if isKey && margin < 0 {
			margin = indent
		}
		saysNothing := text == "" || text[0] == '#'
		continuesValue := saysNothing || text[0] == ']' || indent > margin || isBullet(text)
		switch {
		case isKey && indent <= margin:
			blocks = append(blocks, block{key: key, line: i + 1, lines: []string{text}})
		case continuesValue && len(blocks) > 0:
			last := &blocks[len(blocks)-1]
			last.lines = append(last.lines, line[min(indent, margin):])
		case !saysNothing:
			r.fail(r.at(i+1, 1), "indent it under its key, or close the header with --- above it",
				"this line of the header is not `key: value`")
		}
	}
	return blocks
}

// items takes each line's text as it stands. It returns nil for what cannot be a list of strings.
func (b block) items() *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for i, line := range b.lines {
		text := line
		if i == 0 {
			_, text, _ = strings.Cut(line, ":")
		}
		text, _, _ = strings.Cut(" "+text, " #")
		text = strings.TrimSpace(text)
		if i > 0 {
			text = cutBullet(text)
		}
		if strings.Contains(text+" ", ": ") {
			return nil
		}
		if text != "" {
			item := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
			item.Line, item.Column = b.line+i, strings.Index(line, text)+1
			list.Content = append(list.Content, item)
		}
	}
	b.unbracket(list.Content)
	return list
}

// unbracket drops the brackets that stand around the whole value, and so make it a list. Those of [id]/*.[ch] stay.
func (b block) unbracket(items []*yaml.Node) {
	_, value, _ := strings.Cut(strings.Join(b.lines, "\n"), ":")
	value = strings.TrimSpace(value)
	if !strings.HasPrefix(value, "[") {
		return
	}
	first, last := items[0], items[len(items)-1]
	_, closing := glob.FirstPair(value, '[', ']')
	valueEnd := strings.LastIndex(value, last.Value) + len(last.Value) - 1
	if closing >= 0 && closing == valueEnd {
		first.Value = first.Value[1:]
		last.Value = strings.TrimSuffix(last.Value, "]")
	}
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}
