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

// split cuts a file at its header's fences. Blank lines and HTML comments may precede the header.
// A file that has none, or a faulty one, is all body.
func (r *reader) split(text string) {
	r.body = text
	fromFence := skipComments(text)
	firstLine, rest, _ := strings.Cut(fromFence, "\n")
	if trim(firstLine) != fence {
		return
	}
	opening := diag.At(r.path, text, len(text)-len(fromFence))
	header, body, closed := cutAtFence(rest, opening.Col)
	lines := make([]string, 0, 8)
	for line := range strings.Lines(header) {
		lines = append(lines, strings.TrimRight(line, textfile.Blanks))
	}
	switch {
	case !looksLikeHeader(lines, closed):
	case !closed || runsIntoBody(lines):
		r.fail(opening, "end it, above the rule's text, with a line that holds only ---", "the header is never closed")
	case len(header) > maxSize:
		r.fault = opening.Errorf("limit", "the header is larger than the limit of %d KiB", maxSize>>10).
			Fixf("write fewer, wider globs, and move any long text below the header")
	default:
		r.lines, r.offset, r.body = lines, opening.Line, body
	}
}

// readers holds the buffers through which the library reads. It would make a new one of 4 KB for each file,
// which at 200 rules is enough to set off a garbage collection in every hook.
var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// cutAtFence splits what follows the opening fence. With no closing fence, all of it is the header.
func cutAtFence(text string, openingColumn int) (header, body string, closed bool) {
	masked := fence + "\n" + maskFences(text, openingColumn)
	reader := readers.Get().(*bufio.Reader)
	defer readers.Put(reader)
	reader.Reset(strings.NewReader(masked))

	// The library only finds the fences. The YAML between them is read later, with its positions.
	header = text
	keep := func(data []byte, _ any) error {
		header = text[:len(data)]
		return nil
	}
	rest, err := frontmatter.MustParse(reader, nil, frontmatter.NewFormat(fence, fence, keep))
	return header, text[len(text)-len(rest):], err == nil
}

// maskFences returns a text of the same length, in which the library sees the fences that YAML would. It takes an
// indented --- for a fence, though that is text inside a value, and misses "..." and a fence beside invisible spaces.
func maskFences(text string, openingColumn int) string {
	indent := strings.Repeat(" ", openingColumn+1)
	text = strings.ReplaceAll(text, indent+fence+"\n", indent+"###\n")
	start := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		isFence := trim(line) == fence || trim(line) == "..."
		if line == fence {
			break
		}
		if isFence && !strings.HasPrefix(line, indent) {
			return text[:start] + fence + strings.Repeat(" ", len(line)-len(fence)) + text[start+len(line):]
		}
		start += len(line) + len("\n")
	}
	return text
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

// looksLikeHeader tells a header from a body that starts with a horizontal rule.
func looksLikeHeader(lines []string, closed bool) bool {
	first := slices.IndexFunc(lines, saysSomething)
	if first < 0 {
		// A key that is commented out leaves the header empty.
		isHeading := func(line string) bool { return line != "" && !strings.Contains(line, ":") }
		return closed && !slices.ContainsFunc(lines, isHeading)
	}
	key, isKey := keyOfLine(lines[first])
	if isKey && !strings.Contains(key, " ") {
		return true
	}
	hasOurKey := func(line string) bool {
		key, isKey := keyOfLine(line)
		return isKey && isOurKey(key)
	}
	isJSON := strings.HasPrefix(trim(lines[first]), "{")
	return closed && (isJSON || slices.ContainsFunc(lines, hasOurKey))
}

// saysSomething is false for a blank line, and for a comment.
func saysSomething(line string) bool { return trim(line) != "" && trim(line)[0] != '#' }

// runsIntoBody reports a header that lacks its closing fence, and that a horizontal rule further down seems to close.
// YAML would take a heading for a comment, "Note: text" for a key, and bullets for more globs.
func runsIntoBody(lines []string) bool {
	var afterBlank, afterHeading, belowHeading, inList bool
	for _, line := range lines {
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

// bullets start the items of a list, as YAML, Markdown and word processors write them.
var bullets = []string{"-", "* ", "– ", "— ", "• "}

func isBullet(text string) bool { return cutBullet(text) != text }

func cutBullet(text string) string {
	i := slices.IndexFunc(bullets, func(bullet string) bool { return strings.HasPrefix(text, bullet) })
	if i < 0 {
		return text
	}
	return strings.TrimSpace(text[len(bullets[i]):])
}
