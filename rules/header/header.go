// Package header reads the YAML header of a rule or a skill, as people really write it.
//
// A header that is misread in silence does the most harm: a scoped rule would load always, or never. So where the
// meaning is plain, bad YAML is read all the same, and where it is not, the header gets an error.
package header

import (
	"strings"

	"pirules/internal/diag"
	"pirules/internal/glob"
	"pirules/internal/textfile"
)

// Header is what a file's header says. The zero value is a rule that loads always.
type Header struct {
	Loading Loading
	Globs   glob.List // nil for any file
	Tools   []string  // nil for all of Tools()
	// Commands holds the commands that load the rule, each as words with a space between them.
	Commands []string
	Skills   []Word

	Name, Description string
	Warnings          []*diag.Diagnostic
}

// Loading says when a rule goes into the model's context.
type Loading int

// The values of Loading.
const (
	Always    Loading = iota
	Scoped            // when a call matches the header
	OnRequest         // never by itself: another tool loads it when it is asked to
)

// Word is one item of a header's list, and where it is written.
type Word struct {
	Text string
	At   diag.Position
}

// Dialect says whose conventions a file follows.
type Dialect int

// The values of Dialect.
const (
	Rule         Dialect = iota // with no scope, it loads always
	BorrowedRule                // Cursor's, in another tool's folder: like Rule, but alwaysApply: false needs no glob
	OptInRule                   // Cursor's and Copilot's: with no scope, it waits to be asked for
)

// StrictYAML is the check for a header that pirules reads, but that other tools may not.
const StrictYAML = "strict-yaml"

// Tools lists the tools whose calls can load a rule.
func Tools() []string { return []string{"read", "edit", "write"} }

// firstBlock is how many bytes of a file are read at first. Most headers end well within it.
const firstBlock = 512

// Read reads a file's header, or returns the error that keeps the rule from loading.
// Even then it gives the name and the description, if it can, which is all that a skill needs.
func Read(path string, dialect Dialect) (Header, *diag.Diagnostic) {
	text, whole, err := textfile.ReadStart(path, firstBlock)
	if err == nil && !whole {
		start := text[:strings.LastIndexByte(text, '\n')+1]
		header, fault := parse(path, start, dialect)
		// Any other result may depend on the rest: the header may close later, or a scope stand below it.
		if header.Globs != nil || isProse(start) {
			return header, fault
		}
		text, err = textfile.Read(path)
	}
	if err != nil {
		return Header{}, textfile.Unreadable(path, err)
	}
	return parse(path, text, dialect)
}

// isProse reports a text that starts with neither a fence nor a comment, and is long enough to show a stray scope.
func isProse(start string) bool {
	return strings.IndexAny(trim(start), "-<") != 0 && trim(start) != "" && strings.Count(start, "\n") > strayLines
}

// Body returns a file's text without its header, or the blank lines around it. A faulty header stays in it.
func Body(text string) string {
	var r reader
	r.split(text)
	return strings.TrimLeft(strings.TrimRight(r.body, textfile.Blanks), "\n")
}

func parse(path, text string, dialect Dialect) (Header, *diag.Diagnostic) {
	r := &reader{path: path, dialect: dialect}
	r.split(text)
	if len(r.lines) > 0 && !r.readStrictly(r.lines, 1) {
		r.readLoosely()
	}
	r.Name = r.text("name")
	r.Description = r.text("description")
	r.readRule()
	if r.fault != nil {
		return Header{Name: r.Name, Description: r.Description}, r.fault
	}
	return r.Header, nil
}
