package header

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Every file call reads every header, and setting up the YAML parser is nearly half of that work. Most headers are
// only "key: value" and "- item" lines in which no character is special to YAML, so those are taken as they stand.
// Anything else goes to the parser, and a fuzz test holds the two to the same result.

// simpleFields returns the fields of such a header, and false for any other.
func simpleFields(lines []string) ([]field, bool) {
	fields := make([]field, 0, 4)
	var list *yaml.Node // the value of the last key, if items may follow
	for i, line := range lines {
		indent, item, isItem := strings.Cut(line, "- ")
		if isItem && strings.Trim(indent, " ") == "" {
			node := simpleScalar(item, i+1, len(indent)+len("- ")+1)
			if !appendItem(list, node) {
				return nil, false
			}
			continue
		}
		key, value, hasColon := strings.Cut(line, ":")
		if !hasColon || !isSimpleKey(key) {
			return nil, false
		}
		f := field{key: simpleScalar(key, i+1, 1)}
		list = nil
		if value == "" {
			list = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: i + 1, Column: len(line) + 1}
			f.value = list
		} else if value[0] == ' ' {
			f.value = simpleScalar(value[1:], i+1, len(key)+len(": ")+1)
		}
		if f.value == nil {
			return nil, false
		}
		fields = append(fields, f)
	}
	return fields, true
}

// appendItem turns an empty value into a list, or extends one. The items of a list must line up.
func appendItem(list, item *yaml.Node) bool {
	if list == nil || item == nil {
		return false
	}
	if list.Kind != yaml.SequenceNode {
		*list = yaml.Node{Kind: yaml.SequenceNode, Line: item.Line, Column: item.Column - len("- ")}
	}
	list.Content = append(list.Content, item)
	return item.Column == list.Content[0].Column
}

// simpleScalar returns nil for a text that YAML might not take as it stands.
func simpleScalar(text string, line, column int) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: text, Line: line, Column: column}
	isQuoted := len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"'
	special := `:#`
	if isQuoted {
		node.Value, node.Style = text[1:len(text)-1], yaml.DoubleQuotedStyle
		special = `"\`
	} else if text == "" || !isLetter(rune(text[0])) {
		return nil
	}
	isUnusual := func(r rune) bool { return r < ' ' || r > '~' }
	if strings.ContainsAny(node.Value, special) || strings.ContainsFunc(node.Value, isUnusual) {
		return nil
	}
	switch text {
	case "true", "True", "TRUE", "false", "False", "FALSE":
		node.Tag = "!!bool"
	case "null", "Null", "NULL":
		node.Tag = "!!null"
	}
	return node
}

func isSimpleKey(key string) bool {
	const longest = 64
	return key != "" && len(key) <= longest && strings.TrimLeftFunc(key, isLetter) == ""
}

func isLetter(r rune) bool {
	lower := r | ('a' - 'A')
	return lower >= 'a' && lower <= 'z'
}
