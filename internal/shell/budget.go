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

// budget is what a reading may still use. A limit can be reached at any depth, so it ends the reading by a panic,
// which attempt recovers.
type budget struct {
	work   int // how much is left
	copied int
	depth  int
}

// attempt runs a reading, and returns the error with which fail has ended it, if any.
func attempt(reading func()) (err *Error) {
	defer func() {
		cause := recover()
		if err, _ = cause.(*Error); err == nil && cause != nil {
			panic(cause)
		}
	}()
	reading()
	return nil
}

// fail ends the reading, and does not return.
func (b *budget) fail(err *Error) { panic(err) }

// spend counts work.
func (b *budget) spend(work int) {
	b.work -= work
	if b.work < 0 || b.copied > maxCopies {
		b.fail(tooMuch())
	}
}

// spendCopy counts bytes that are passed along.
func (b *budget) spendCopy(size int) {
	b.copied += size
	b.spend(0)
}

// spendCopies counts a pass over an array.
func (b *budget) spendCopies(values []Word) {
	for _, value := range values {
		b.spendCopy(wordWork + len(value.text))
	}
}

// nested runs visit one level deeper.
func (b *budget) nested(visit func()) {
	b.depth++
	if b.depth > MaxDepth {
		b.fail(tooDeep())
	}
	visit()
	b.depth--
}

func tooMuch() *Error {
	return &Error{Limit: true, Message: "its loops, functions or braces expand past the limit of what can be checked"}
}

func tooDeep() *Error {
	return &Error{Limit: true, Message: fmt.Sprintf("it is nested deeper than the limit of %d levels", MaxDepth)}
}
