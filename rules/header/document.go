package header

import (
	"slices"
	"strings"
	"unicode"

	"github.com/adrg/frontmatter"

	"pirules/internal/diag"
	"pirules/internal/textfile"
)

const fence = "---"

// document is a Markdown file, split at its header's fences.
type document struct {
	path   string
	lines  []string // of the header, without the fences
	offset int      // how many lines of the file come before them
	body   string
	closed bool // whether there is a header with both its fences
}

// at returns the position of a line and column of the header, both counted from 1.
func (d *document) at(line, col int) diag.Position {
	return diag.Position{File: d.path, Line: d.offset + line, Col: col}
}

// split finds the header. Blank lines and HTML comments may precede it.
func split(path, text string) (document, *diag.Diagnostic) {
	headerless := document{path: path, body: text}
	rest := skipComments(text)
	firstLine, afterOpening, _ := strings.Cut(rest, "\n")
	if trim(firstLine) != fence {
		return headerless, strayScope(path, text, 0)
	}
	opening := diag.At(path, text, len(text)-len(rest))
	doc := document{path: path, offset: opening.Line}

	// The library only finds the fences. The YAML between them is read later, with its positions.
	header := afterOpening
	keep := func(data []byte, _ any) error {
		header = afterOpening[:len(data)]
		return nil
	}
	masked := strings.NewReader(maskFences(rest, opening.Col))
	body, err := frontmatter.MustParse(masked, nil, frontmatter.NewFormat(fence, fence, keep))
	doc.closed = err == nil
	doc.body = rest[len(rest)-len(body):]
	for line := range strings.Lines(header) {
		doc.lines = append(doc.lines, strings.TrimRight(line, textfile.Blanks))
	}

	switch {
	case !doc.looksLikeHeader():
		return headerless, strayScope(path, text, 0)
	case !doc.closed || doc.runsIntoBody():
		return doc, opening.Errorf("header", "the header is never closed").
			Fixf("end it, above the rule's text, with a line that holds only ---")
	}
	return doc, nil
}

func trim(text string) string { return strings.Trim(text, textfile.Blanks) }

func skipComments(text string) string {
	text = strings.TrimLeft(text, textfile.Blanks)
	for strings.HasPrefix(text, "<!--") {
		_, after, _ := strings.Cut(text, "-->")
		text = strings.TrimLeft(after, textfile.Blanks)
	}
	return text
}

// maskFences returns a copy of the same length, in which the library sees the fences that YAML would. It takes an
// indented --- for a fence, though that is text inside a value, and misses "..." and a fence beside invisible spaces.
func maskFences(text string, openingColumn int) string {
	var masked strings.Builder
	masked.Grow(len(text))
	for line := range strings.Lines(text) {
		mark := trim(line)
		if mark != fence && mark != "..." {
			masked.WriteString(line)
			continue
		}
		standIn := fence
		if strings.Index(line, mark) >= openingColumn {
			standIn = "###"
		}
		content := strings.TrimSuffix(line, "\n")
		masked.WriteString(standIn + strings.Repeat(" ", len(content)-len(standIn)) + line[len(content):])
	}
	return masked.String()
}

// looksLikeHeader tells a header from a body that starts with a horizontal rule.
func (d *document) looksLikeHeader() bool {
	atStart, isEmpty := true, true
	for _, line := range d.lines {
		text := strings.TrimSpace(line)
		key, isKey := keyOfLine(line)
		isOneWordKey := isKey && !strings.Contains(key, " ")
		isJSON := d.closed && strings.HasPrefix(text, "{")
		startsAsHeader := atStart && (isOneWordKey || isJSON)
		hasOurKey := d.closed && isKey && isOurKey(key)
		if startsAsHeader || hasOurKey {
			return true
		}
		if text == "" {
			continue
		}
		// A key that is commented out leaves the header empty.
		comment, isComment := strings.CutPrefix(text, "#")
		_, wasKey := keyOfLine(comment)
		atStart = atStart && isComment
		isEmpty = isEmpty && isComment && wasKey
	}
	return isEmpty && d.closed
}

// runsIntoBody reports a header that lacks its closing fence, and that a horizontal rule further down seems to close.
// YAML would take a heading for a comment, "Note: text" for a key, and bullets for more globs.
func (d *document) runsIntoBody() bool {
	var afterBlank, afterHeading, belowHeading, inList bool
	for _, line := range d.lines {
		if line == "" {
			afterBlank, belowHeading = true, afterHeading
			continue
		}
		if line[0] == '#' {
			afterHeading = afterBlank
			continue
		}
		startsParagraph := afterBlank && !inList
		isProseList := isBullet(line) && (belowHeading || startsParagraph)
		isSentence := afterHeading && unicode.IsUpper(rune(line[0]))
		if isProseList || isSentence {
			return true
		}
		afterBlank, afterHeading, belowHeading = false, false, false
		inList = isBullet(line) || strings.HasSuffix(line, ":")
	}
	return false
}

// keyOfLine returns the key of a "key: value" line, whatever its indent.
func keyOfLine(line string) (key string, ok bool) {
	key, value, hasColon := strings.Cut(strings.TrimLeft(line, textfile.Blanks), ":")
	key = strings.Trim(key, `"' `)
	if !hasColon || key == "" || key[0] == '-' || strings.ContainsFunc(key, isNeverInKey) {
		return key, false
	}
	// A key that we know needs no space after its colon. Any other does, which tells it from http://host.
	isSpaced := value == "" || strings.IndexAny(value, textfile.Blanks) == 0
	return key, isSpaced || isOurKey(key) || key == "description"
}

func isNeverInKey(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$ ", r)
}

var bullets = []string{"-", "* ", "– ", "— ", "• "}

func isBullet(text string) bool { return cutBullet(text) != text }

func cutBullet(text string) string {
	i := slices.IndexFunc(bullets, func(bullet string) bool { return strings.HasPrefix(text, bullet) })
	if i < 0 {
		return text
	}
	return strings.TrimSpace(text[len(bullets[i]):])
}
