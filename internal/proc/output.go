package proc

import "strings"

// keptOutput is how many bytes of a job's output are kept by default. The end is where test runners sum up.
const keptOutput = 4 << 10

// tail keeps the end of what is written to it.
type tail struct {
	kept  []byte
	limit int
}

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-t.limit):]
	return len(data), nil
}

func (t *tail) text() string {
	// The cut may have fallen inside a character.
	whole := strings.ToValidUTF8(string(t.kept), "")
	// A piece of a line would make two runs differ that have only taken different times.
	if piece, rest, found := strings.Cut(whole, "\n"); found && len(t.kept) == t.limit && len(piece) < len(rest) {
		whole = rest
	}
	return strings.TrimSpace(WithoutColours(whole))
}

// WithoutColours removes the escape sequences with which programs colour their output and move the cursor.
func WithoutColours(text string) string {
	pieces := strings.Split(text, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		// A sequence is its parameters, and then one letter.
		rest := strings.TrimLeft(pieces[i], "0123456789;:?")
		pieces[i] = rest[min(1, len(rest)):]
	}
	return strings.Join(pieces, "")
}
