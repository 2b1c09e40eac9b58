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
	maxCopies    = 96 << 20
	variableSize = 64
)

// budget is what a reading may still use.
type budget struct {
	err    *Error // what has ended the reading
	work   int    // how much is left
	copied int
	depth  int
}

// spend counts work, and reports whether the reading may go on.
func (b *budget) spend(work int) bool {
	b.work -= work
	if b.work < 0 {
		b.overspend()
	}
	return b.err == nil
}

// spendCopy counts bytes that are passed along, and reports whether the reading may go on.
func (b *budget) spendCopy(size int) bool {
	b.copied += size
	if b.copied > maxCopies {
		b.overspend()
	}
	return b.err == nil
}

// spendCopies counts a pass over an array.
func (b *budget) spendCopies(values []Word) bool {
	size := 0
	for _, value := range values {
		size += wordWork + len(value.text)
	}
	return b.spendCopy(size)
}

func (b *budget) overspend() {
	b.fail(&Error{Limit: true, Message: "its loops, functions or braces expand past the limit of what can be checked"})
}

// fail keeps the first error, which ends the reading.
func (b *budget) fail(err *Error) {
	if b.err == nil {
		b.err = err
	}
}

// nested runs visit one level deeper, unless the reading has ended.
func (b *budget) nested(visit func()) {
	b.depth++
	if b.depth > MaxDepth {
		b.fail(tooDeep())
	}
	if b.err == nil {
		visit()
	}
	b.depth--
}

func tooDeep() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)}
}

func tooLarge() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20)}
}
