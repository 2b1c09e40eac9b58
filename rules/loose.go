package rules

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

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

func (h *headerReader) readLoosely() {
	for _, b := range h.blocks() {
		fields, strict := strictFields(b.lines)
		if strict && len(fields) == 1 {
			shiftLines(fields[0].key, b.line-1)
			shiftLines(fields[0].value, b.line-1)
			h.fields = append(h.fields, fields[0])
			continue
		}
		f := field{key: &yaml.Node{Value: b.key, Line: b.line, Column: 1}, value: b.items()}
		plain := "put the value in double quotes"
		switch {
		case !slices.Contains(strings.Fields(headerKeys), b.key):
		case f.value == nil || !slices.Contains(strings.Fields(scopeKeys+" skills"), b.key):
			h.fail(f.key, "write it as YAML, with each value in double quotes", "%q cannot be read", b.key)
		default:
			var quoted []string
			for _, word := range h.words(&f) {
				quoted = append(quoted, strconv.Quote(word.Text))
			}
			plain = "write " + b.key + ": [" + strings.Join(quoted, ", ") + "]"
		}
		if f.value == nil {
			f.value = &yaml.Node{}
		}
		h.fields = append(h.fields, f)
		h.markLoose(b.line, plain)
	}
	h.markLoose(1, "indent with spaces, and start every key at the margin")
}

func (h *headerReader) markLoose(line int, fix string) {
	if h.loose == nil {
		h.loose = h.at(line, 1).Warnf("strict-yaml", "pirules reads this header, but strict YAML readers reject or misread it").Fixf("%s", fix)
	}
}

func (h *headerReader) blocks() (blocks []block) {
	margin := -1
	for i, line := range h.header {
		line = strings.NewReplacer("\t", "  ", "\u00a0", " ").Replace(line)
		text := strings.TrimLeft(line, " ")
		indent, last := len(line)-len(text), len(blocks)-1
		key, isKey := keyOfLine(text)
		if isKey && margin < 0 {
			margin = indent
		}
		switch {
		case isKey && indent <= margin:
			blocks = append(blocks, block{key: key, line: i + 1, lines: []string{text}})
		case last >= 0 && (text == "" || text[0] == '#' || text[0] == ']' || indent > margin || cutBullet(text) != text):
			blocks[last].lines = append(blocks[last].lines, line[min(indent, margin):])
		case text != "" && text[0] != '#':
			h.fail(&yaml.Node{Line: i + 1, Column: 1}, "indent it under its key, or close the header with --- above it", "this line of the header is not `key: value`")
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
		if text = strings.TrimSpace(text); i > 0 {
			text = cutBullet(text)
		}
		if strings.Contains(text+" ", ": ") {
			return nil
		}
		if text != "" {
			column := strings.Index(line, text) + 1
			list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Line: b.line + i, Column: column})
		}
	}
	// Brackets around the whole value make it a list. Those of [id]/*.[ch] do not.
	_, value, _ := strings.Cut(strings.Join(b.lines, "\n"), ":")
	if value = strings.TrimSpace(value); strings.HasPrefix(value, "[") {
		first, last := list.Content[0], list.Content[len(list.Content)-1]
		if _, end := glob.FirstPair(value, '[', ']'); strings.HasSuffix(last.Value, "]") && end >= 0 && end == strings.LastIndex(value, last.Value)+len(last.Value)-1 {
			first.Value = first.Value[1:]
			last.Value = strings.TrimSuffix(last.Value, "]")
		}
	}
	return list
}

func cutBullet(text string) string {
	for _, bullet := range []string{"-", "* ", "– ", "— ", "• "} {
		if rest, ok := strings.CutPrefix(text, bullet); ok {
			return strings.TrimSpace(rest)
		}
	}
	return text
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, child := range node.Content {
		shiftLines(child, by)
	}
}
