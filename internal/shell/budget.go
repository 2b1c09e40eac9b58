package shell

import "slices"

// Loops, functions and variables can multiply a short line. Two budgets keep time and memory linear in its size.
// Work is counted in bytes of words, and is ample for any line that does not multiply; without it the line is refused.
// Copies are the bytes of values and output passed along; without them, long values become unknown.
const (
	baseWork    = 8 << 20
	workPerByte = 40
	parserWork  = 128
	wordWork    = 32

	maxCopies = 16 << 20
	shortCopy = 128 // always affordable
)

// spend counts work, and reports whether the reading may go on.
func (r *reader) spend(work int) bool {
	if r.work -= work; r.work < 0 && r.err == nil {
		r.err = &Error{Limit: true, Message: "its loops or functions expand past the limit of what can be checked"}
	}
	return r.err == nil
}

// copy returns a value that is passed along, or unknown when that can no longer be afforded.
func (r *reader) copy(value string) string {
	if r.copied += len(value); r.copied > maxCopies && len(value) > shortCopy {
		return unknown
	}
	return value
}

// copyAll is copy for an array.
func (r *reader) copyAll(values []string) []string {
	if r.copied += wordWork * len(values); r.copied > maxCopies && wordWork*len(values) > shortCopy {
		return []string{unknown}
	}
	return slices.Clone(values)
}
