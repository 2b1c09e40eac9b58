package rules

import (
	"strings"

	"pirules/internal/diag"
	"pirules/internal/project"
	"pirules/internal/shell"
)

// scopeKeys are the header keys that limit a rule to files. The first that is present counts.
const scopeKeys = "paths globs applyTo"

// document is a Markdown file, split at its header's fences.
type document struct {
	path   string
	header []string // its lines, without the fences
	offset int      // how many lines come before the first of them
	body   string
	fenced bool // whether there is a header
}

// at returns the position of a line and column of the header, both counted from 1.
func (d *document) at(line, col int) diag.Position {
	return diag.Position{File: d.path, Line: d.offset + line, Col: col}
}

// readStart reads enough of a file to know its header. Most headers end well within the first block.
func readStart(path string) (document, *diag.Diagnostic) {
	text, whole, err := project.ReadStart(path, 512)
	if err != nil {
		return document{}, project.Unreadable(path, err)
	}
	if whole {
		return split(path, text)
	}
	doc, fault := split(path, text[:strings.LastIndexByte(text, '\n')+1])
	if start := strings.TrimSpace(doc.body); doc.fenced || fault == nil && start != "" && start[0] != '<' && start[0] != '-' {
		return doc, nil
	}
	return readDocument(path)
}

func readDocument(path string) (document, *diag.Diagnostic) {
	text, err := project.ReadText(path)
	if err != nil {
		return document{}, project.Unreadable(path, err)
	}
	return split(path, text)
}

// split finds the header. Blank lines and HTML comments may precede it.
func split(path, text string) (document, *diag.Diagnostic) {
	rest := strings.TrimLeft(text, blanks)
	for strings.HasPrefix(rest, "<!--") {
		_, after, _ := strings.Cut(rest, "-->")
		rest = strings.TrimLeft(after, blanks)
	}
	fence, after, _ := strings.Cut(rest, "\n")
	if strings.Trim(fence, blanks) != "---" {
		return document{path: path, body: text}, strayScope(path, text)
	}
	opening := diag.At(path, text, len(text)-len(rest))
	doc := document{path: path, offset: opening.Line}
	for line := range strings.Lines(after) {
		after = after[len(line):]
		// An indented fence is text inside a value, unless the opening one is indented too.
		if trimmed := strings.Trim(line, blanks); (trimmed == "---" || trimmed == "...") && strings.IndexAny(line, "-.") < opening.Col {
			doc.body, doc.fenced = after, true
			break
		}
		doc.header = append(doc.header, strings.TrimRight(line, blanks))
	}
	switch {
	case !doc.looksLikeHeader():
		return document{path: path, body: text}, strayScope(path, text)
	case !doc.fenced:
		return doc, opening.Errorf("header", "the header is never closed").Fixf("end it with a line that holds only ---")
	}
	return doc, nil
}

// blanks includes what editors leave unseen: no-break and zero-width spaces, and a second BOM.
const blanks = " \t\n\u00a0\u200b\ufeff"

// looksLikeHeader tells a header from a body that starts with a horizontal rule.
func (d *document) looksLikeHeader() bool {
	started, onlyBlank := false, true
	for _, line := range d.header {
		key, isKey := keyOfLine(line)
		text := strings.TrimSpace(line)
		if isKey && (!started || d.fenced && shell.Listed(scopeKeys, key)) || !started && strings.HasPrefix(text, `{"`) && d.fenced {
			return true
		}
		started = started || text != "" && text[0] != '#'
		onlyBlank = onlyBlank && text == ""
	}
	return onlyBlank && d.fenced
}

// keyOfLine returns the key of a "key: value" line, whatever its indent.
func keyOfLine(line string) (key string, ok bool) {
	key, value, ok := strings.Cut(strings.TrimLeft(line, blanks), ":")
	key = strings.Trim(key, `"' `)
	isName := key != "" && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool {
		return r != '_' && r != '-' && r != '.' && r != '$' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	spaced := value == "" || value[0] == ' ' || value[0] == '\t' || value[0] == '\n' || shell.Listed(headerKeys, key)
	return key, ok && isName && spaced
}

// strayScope finds a scope key near the top of a file that has no header, which would load always by accident.
func strayScope(path, text string) *diag.Diagnostic {
	number := 0
	for line := range strings.Lines(text) {
		if number++; number > 8 || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "+++") {
			break
		}
		key, _, _ := strings.Cut(strings.Replace(line, "=", ":", 1), ":")
		if shell.Listed(scopeKeys, strings.TrimRight(key, " ")) {
			return diag.Position{File: path, Line: number, Col: 1}.Errorf("header", "%q is not in a header", strings.TrimSpace(key)).
				Fixf("start the file with a line of ---, then `paths: \"src/**\"`, then --- again")
		}
	}
	return nil
}
