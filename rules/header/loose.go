package header

import (
	"cmp"
	"slices"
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
		if r.readStrictly(b.lines, b.line) {
			continue
		}
		strictForm := r.readBlock(b)
		if line == 0 {
			line, fix = b.line, strictForm
		}
	}
	r.warn(StrictYAML, r.at(max(line, 1), 1), cmp.Or(fix, "indent with spaces, and start every key at the margin"),
		"pirules reads this header, but strict YAML readers reject or misread it")
}

// readBlock reads a key that is not valid YAML, and returns how to make it so.
func (r *reader) readBlock(b block) (fix string) {
	f := field{&yaml.Node{Value: b.key, Line: b.line, Column: 1}, &yaml.Node{Kind: yaml.SequenceNode}}
	r.fields = append(r.fields, f)
	items := b.items()
	isMapping := slices.ContainsFunc(items, func(item *yaml.Node) bool { return strings.Contains(item.Value+" ", ": ") })
	if !isMapping {
		f.value.Content = items
	}
	if isListKey(b.key) && !isMapping {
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
		continuesValue := !saysSomething(text) || text[0] == ']' || indent > margin || isBullet(text)
		switch {
		case isKey && indent <= margin:
			blocks = append(blocks, block{key: key, line: i + 1, lines: []string{text}})
		case continuesValue && len(blocks) > 0:
			last := &blocks[len(blocks)-1]
			last.lines = append(last.lines, line[min(indent, margin):])
		case saysSomething(text):
			r.fail(r.at(i+1, 1), "indent it under its key, or close the header with --- above it",
				"this line of the header is not `key: value`")
		}
	}
	return blocks
}

// items takes each line's text as it stands.
func (b block) items() []*yaml.Node {
	var items []*yaml.Node
	var whole strings.Builder
	for i, line := range b.lines {
		text := cutBullet(trim(line))
		if i == 0 {
			_, text, _ = strings.Cut(line, ":")
		}
		text, _, _ = strings.Cut(" "+text, " #")
		text = trim(text)
		if text != "" {
			column := strings.Index(line, text) + 1
			items = append(items, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: b.line + i, Column: column})
			whole.WriteString(text)
		}
	}
	// Brackets around the whole value make it a list. Those of [id]/*.[ch] stay.
	open, end := glob.FirstPair(whole.String(), '[', ']')
	if open == 0 && end == whole.Len()-1 {
		first, last := items[0], items[len(items)-1]
		first.Value = first.Value[1:]
		last.Value = strings.TrimSuffix(last.Value, "]")
	}
	return items
}
