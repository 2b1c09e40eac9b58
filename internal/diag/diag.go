// Package diag holds the one positioned diagnostic, and the helpers that word it.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Level says how serious a diagnostic, or a notice for the user, is.
type Level string

const (
	// Error means that something does not work: a rule is skipped, a guard cannot be evaluated, a command is refused.
	Error Level = "error"
	// Warning means that everything works, but perhaps not as meant.
	Warning Level = "warning"
	// Info is for notices that report no fault.
	Info Level = "info"
)

// Position is a place in a file. Line and Col count from 1, Col in characters.
// Both are 0 when the file as a whole is meant.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Col  int    `json:"col"`
}

// At returns the position of a byte offset in a file's text.
func At(file, text string, offset int) Position {
	before := text[:min(offset, len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{File: file, Line: strings.Count(before, "\n") + 1, Col: utf8.RuneCountInString(line) + 1}
}

func (p Position) String() string {
	return fmt.Sprintf("%s:%d:%d", p.File, max(p.Line, 1), max(p.Col, 1))
}

// Errorf returns an error found at p by the named check.
func (p Position) Errorf(check, format string, args ...any) *Diagnostic {
	return &Diagnostic{Position: p, Severity: Error, Check: check, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a warning found at p by the named check.
func (p Position) Warnf(check, format string, args ...any) *Diagnostic {
	d := p.Errorf(check, format, args...)
	d.Severity = Warning
	return d
}

// Diagnostic says where something is wrong, what is wrong, and how to fix it.
type Diagnostic struct {
	Position
	Severity Level  `json:"severity"`
	Check    string `json:"check"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
	// Related is another file that causes the fault, or "".
	Related string `json:"-"`
}

// Fixf sets the remedy and returns d.
func (d *Diagnostic) Fixf(format string, args ...any) *Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// Sentence returns d on one line, with the file's name as display gives it.
func (d *Diagnostic) Sentence(display func(path string) string) string {
	at := d.Position
	at.File = display(at.File)
	return fmt.Sprintf("%s: %s. Fix: %s", at, d.Message, d.Fix)
}

// Sort orders diagnostics by position and drops repeats.
func Sort(list []*Diagnostic) []*Diagnostic {
	slices.SortFunc(list, func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col, cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(list, func(a, b *Diagnostic) bool { return *a == *b })
}
