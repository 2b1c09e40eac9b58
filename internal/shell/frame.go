package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// noStep is the step of a frame that is in no pipeline and no command.
const noStep = -1

// frame is how a statement is run. It is passed down by value, so a change reaches only what is inside.
type frame struct {
	source string // the script that positions refer to
	quote  string // the simple command as written

	after   *Command // see Command.After
	step    int      // see File.Step
	command *Command // the one whose operands are being followed
	wrapper *Command // see Command.Wrapper
	wrapped [][]Word // the arguments of the nearest wrappers whose operands are this command

	stdin  Word
	stdout *strings.Builder // collects what is printed; nil when nothing in the call reads it
	input  *stream          // the pipe that feeds the statement, or nil
	output *stream          // nil when the output is shown

	background  bool
	conditional bool
	bounded     bool
	tested      bool // its outcome decides an "if", a "while" or a chain
}

func newFrame() frame { return frame{stdin: Unknown(), step: noStep} }

// written returns a node's source text.
func (f frame) written(node syntax.Node) string { return f.between(node.Pos(), node.End()) }

func (f frame) between(start, end syntax.Pos) string {
	last := min(int(end.Offset()), len(f.source))
	return f.source[min(int(start.Offset()), last):last]
}

// writingTo returns the frame with its output sent to a new stream, and collected.
func (f frame) writingTo(output Output) frame {
	f.output, f.stdout = &stream{Output: output}, new(strings.Builder)
	return f
}

// printed returns what has been collected of the output.
func (f frame) printed() Word { return Word{f.stdout.String()} }

// readingFrom returns the frame with text, and no pipe, as its input.
func (f frame) readingFrom(text Word) frame {
	f.stdin, f.input = text, nil
	return f
}
