package rules

import (
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/textfile"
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
	text, whole, err := textfile.ReadStart(path, 512)
	if err != nil {
		return document{}, textfile.Unreadable(path, err)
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
	text, err := textfile.Read(path)
	if err != nil {
		return document{}, textfile.Unreadable(path, err)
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
		return document{path: path, body: text}, strayScope(path, text, 0)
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
		return document{path: path, body: text}, strayScope(path, text, 0)
	case !doc.fenced || doc.runsIntoBody():
		return doc, opening.Errorf("header", "the header is never closed").Fixf("end it, above the rule's text, with a line that holds only ---")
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
		if !started && (isKey && !strings.Contains(key, " ") || d.fenced && strings.HasPrefix(text, "{")) || d.fenced && isKey && slices.Contains(strings.Fields(headerKeys), key) {
			return true
		}
		started = started || text != "" && text[0] != '#'
		// A key that is commented out leaves the header empty.
		_, wasKey := keyOfLine(strings.TrimPrefix(text, "#"))
		onlyBlank = onlyBlank && (text == "" || text[0] == '#' && wasKey)
	}
	return onlyBlank && d.fenced
}

// runsIntoBody reports a header that lacks its closing fence, and that a horizontal rule further down seems to close.
// YAML would take a heading for a comment, "Note: text" for a key, and bullets for more globs.
func (d *document) runsIntoBody() bool {
	var blank, heading, afterHeading, inList bool
	for _, line := range d.header {
		switch isBullet := cutBullet(line) != line; {
		case line == "":
			blank, afterHeading = true, heading
		case line[0] == '#':
			heading = blank
		case isBullet && (afterHeading || blank && !inList), heading && unicode.IsUpper(rune(line[0])):
			return true
		default:
			blank, heading, afterHeading, inList = false, false, false, isBullet || strings.HasSuffix(line, ":")
		}
	}
	return false
}

// keyOfLine returns the key of a "key: value" line, whatever its indent.
func keyOfLine(line string) (key string, ok bool) {
	key, value, ok := strings.Cut(strings.TrimLeft(line, blanks), ":")
	key = strings.Trim(key, `"' `)
	isName := key != "" && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$ ", r)
	})
	spaced := value == "" || strings.IndexAny(value, blanks) == 0 || slices.Contains(strings.Fields(headerKeys+" description"), key)
	return key, ok && isName && spaced
}

// strayScope finds a scope near the top of text that is no header, where it would leave the rule to load always
// by accident. offset is how many of the file's lines come before the text.
func strayScope(path, text string, offset int) *diag.Diagnostic {
	lines := strings.SplitN(text, "\n", 10)
	afterDashes, started := false, false
	for i, line := range lines[:min(len(lines), 8)] {
		// A code block holds examples, unless the whole file was pasted inside one.
		if (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && (started || offset > 0) || strings.HasPrefix(line, "+++") {
			break
		}
		started = started || line != ""
		afterDashes = afterDashes || strings.HasPrefix(line, "--") || strings.HasPrefix(line, "—")
		words := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		value := strings.TrimLeftFunc(words, unicode.IsLetter)
		key := words[:len(words)-len(value)]
		if value = strings.TrimSpace(value); strings.Trim(value, ":") == "" && i+1 < len(lines) {
			value += lines[i+1]
		}
		plain := words == line && slices.Contains(strings.Fields(scopeKeys), key) && strings.IndexAny(value, ":=") == 0
		mangled := afterDashes && (slices.Contains(strings.Fields("paths path globs glob applyto"), strings.ToLower(key)) && looksLikeGlob(value) && !strings.Contains(line, "**"+key) ||
			key == "trigger" && strings.HasPrefix(value, ":"))
		if plain || mangled {
			return diag.Position{File: path, Line: offset + i + 1, Col: 1}.Errorf("header", "%q is not in the header", key).
				Fixf("start the file with one header: a line of ---, then `paths: \"src/**\"`, then --- again")
		}
	}
	return nil
}
