package shell

import "fmt"

// The limits on a command line. Chains and pipelines are not nesting.
const (
	MaxSize  = 2 << 20
	MaxDepth = 200
)

// Loops, functions and variables can multiply a short line, so two budgets keep time and memory linear in
// its size. Both are ample for a line that does not multiply. When either is spent, the line is refused.
const (
	// Work is counted in bytes of words.
	baseWork    = 8 << 20
	workPerByte = 44
	partWork    = 8    // for each part of a word
	stepWork    = 16   // for each statement, and each word that is no argument
	wordWork    = 32   // for each word and each command
	parserWork  = 128  // for starting the parser
	diskWork    = 256  // for asking the disk about one path
	patternWork = 4096 // for compiling a pattern

	// Copies are the bytes of values, paths and output that are passed along, which is far cheaper than work.
	maxCopies = 96 << 20
)

// spend counts work, and reports whether the reading may go on.
func (r *reader) spend(work int) bool {
	r.work -= work
	if r.work < 0 {
		r.overspend()
	}
	return r.err == nil
}

// spendCopy counts bytes that are passed along, and reports whether the reading may go on.
func (r *reader) spendCopy(size int) bool {
	r.copied += size
	if r.copied > maxCopies {
		r.overspend()
	}
	return r.err == nil
}

func (r *reader) overspend() {
	if r.err == nil {
		const message = "its loops, functions or braces expand past the limit of what can be checked"
		r.err = &Error{Limit: true, Message: message}
	}
}

// fail keeps the first error, which ends the reading.
func (r *reader) fail(err *Error) {
	if r.err == nil {
		r.err = err
	}
}

// nested runs visit one level deeper, unless the reading has ended.
func (r *reader) nested(visit func()) {
	r.depth++
	if r.depth > MaxDepth {
		r.fail(tooDeep())
	}
	if r.err == nil {
		visit()
	}
	r.depth--
}

func tooDeep() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)}
}

func tooLarge() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20)}
}
