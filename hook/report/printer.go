package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"pirules/internal/diag"
)

// Printer writes text for people. Whatever fills a line's format is made printable first.
type Printer struct {
	out     io.Writer
	display func(path string) string
	colour  bool
}

// NewPrinter returns a printer that names files through display.
func NewPrinter(out io.Writer, display func(path string) string, colour bool) *Printer {
	return &Printer{out: out, display: display, colour: colour}
}

// Styled is text that is ready for the terminal.
type Styled string

// Tone is the meaning of a colour.
type Tone color.Attribute

// The tones.
const (
	Heading = Tone(color.Bold)
	Good    = Tone(color.FgGreen)
	Doubt   = Tone(color.FgYellow)
	Bad     = Tone(color.FgRed)
	Quiet   = Tone(color.Faint)
)

// Paint colours text, if colour is on.
func (p *Printer) Paint(tone Tone, text string) Styled {
	if text = diag.OneLine(text); !p.colour {
		return Styled(text)
	}
	paint := color.New(color.Attribute(tone))
	paint.EnableColor()
	return Styled(paint.Sprint(text))
}

// Linef prints one line. A string argument can neither act on the terminal nor start another line.
func (p *Printer) Linef(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = diag.OneLine(text)
		}
	}
	fmt.Fprintln(p.out, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

func (p *Printer) position(at diag.Position) string {
	at.File = p.display(at.File)
	return at.String()
}

// place is position without the column, as git check-ignore -v gives it.
func (p *Printer) place(at diag.Position) string {
	if at.Line == 0 {
		return p.display(at.File)
	}
	return fmt.Sprintf("%s:%d", p.display(at.File), at.Line)
}
