package header

import (
	"bufio"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/adrg/frontmatter"

	"pirules/internal/diag"
	"pirules/internal/textfile"
)

const (
	fence = "---"
	// maxSize bounds a header, since every file call reads it.
	maxSize = 64 << 10
)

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
	firstLine, _, _ := strings.Cut(rest, "\n")
	if trim(firstLine) != fence {
		return headerless, strayScope(path, text, 0)
	}
	opening := diag.At(path, text, len(text)-len(rest))
	doc := document{path: path, offset: opening.Line, lines: make([]string, 0, 8)}

	header, body, closed := cutAtFences(rest, opening.Col)
	doc.body, doc.closed = body, closed
	for line := range strings.Lines(header) {
		doc.lines = append(doc.lines, strings.TrimRight(line, textfile.Blanks))
	}

	switch {
	case !doc.looksLikeHeader():
		return headerless, strayScope(path, text, 0)
	case !doc.closed || doc.runsIntoBody():
		return doc, opening.Errorf("header", "the header is never closed").
			Fixf("end it, above the rule's text, with a line that holds only ---")
	case len(header) > maxSize:
		return doc, opening.Errorf("limit", "the header is larger than the limit of %d KiB", maxSize>>10).
			Fixf("write fewer, wider globs, and move any long text below the header")
	}
	return doc, nil
}

// readers holds the buffers through which the library reads. It would make a new one of 4 KB for each file,
// which at 200 rules is enough to set off a garbage collection in every hook.
var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// cutAtFences splits a text that starts with a fence. With no closing fence, all the rest is the header.
func cutAtFences(text string, openingColumn int) (header, body string, closed bool) {
	reader := readers.Get().(*bufio.Reader)
	defer readers.Put(reader)
	reader.Reset(strings.NewReader(maskFences(text, openingColumn)))

	// The library only finds the fences. The YAML between them is read later, with its positions.
	_, header, _ = strings.Cut(text, "\n")
	keep := func(data []byte, _ any) error {
		header = header[:len(data)]
		return nil
	}
	rest, err := frontmatter.MustParse(reader, nil, frontmatter.NewFormat(fence, fence, keep))
	return header, text[len(text)-len(rest):], err == nil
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
	var masked []byte // nil while there is nothing to change, which is usual
	end := 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		line = strings.TrimSuffix(line, "\n")
		mark := trim(line)
		isFence := mark == fence || mark == "..."
		if !isFence || line == fence {
			continue
		}
		standIn := fence
		if strings.Index(line, mark) >= openingColumn {
			standIn = "###"
		}
		if masked == nil {
			masked = []byte(text)
		}
		copy(masked[start:], standIn+strings.Repeat(" ", len(line)-len(standIn)))
	}
	if masked == nil {
		return text
	}
	return string(masked)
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
