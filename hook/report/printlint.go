package report

import (
	"os"
	"path/filepath"
	"strings"

	"pirules/internal/diag"
	"pirules/internal/textfile"
)

// Diagnostics prints each diagnostic with its source line and its fix.
func (p *Printer) Diagnostics(diagnostics []*diag.Diagnostic) {
	var file string
	var lines []string
	for _, d := range diagnostics {
		tone := Bad
		if d.Severity == diag.Warning {
			tone = Doubt
		}
		p.Linef("%s: %s %s", p.Paint(Heading, p.position(d.Position)), d.Message, p.Paint(Quiet, "["+d.Check+"]"))
		if d.Line > 0 && d.File != file {
			file, lines = d.File, sourceLines(d.File)
		}
		if d.Line > 0 && d.Line <= len(lines) {
			source, indent := excerpt(lines[d.Line-1], d.Col)
			p.Linef("%5d | %s", d.Line, source)
			p.Linef("      | %s%s", indent, p.Paint(tone, "^"))
		}
		p.Linef("      %s %s", p.Paint(tone, string(d.Severity)+", to fix:"), d.Fix)
		p.Linef("")
	}
}

// sourceLines returns nothing for a link, which could put a line of any file into a public CI log.
func sourceLines(path string) []string {
	if _, err := os.Readlink(path); err == nil {
		return nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil
	}
	return strings.Split(text, "\n")
}

// excerpt returns the part of a line around a column, and the spaces that reach to that column.
func excerpt(line string, col int) (source, indent string) {
	const before, width = 60, 120
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(col-1, 0), len(runes))
	start := max(0, at-before)
	shownBefore := []rune(diag.OneLine(string(runes[start:at])))
	return diag.Clip(string(runes[start:]), width), strings.Repeat(" ", len(shownBefore))
}

// Annotations prints diagnostics as GitHub Actions workflow commands.
func (p *Printer) Annotations(diagnostics []*diag.Diagnostic) {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, d := range diagnostics {
		file := property.Replace(filepath.ToSlash(p.display(d.File)))
		p.Linef("::%s file=%s,line=%d,col=%d,title=%s::%s", d.Severity, file,
			max(d.Line, 1), max(d.Col, 1), d.Check, message.Replace(d.Message+"\nFix: "+d.Fix))
	}
}
