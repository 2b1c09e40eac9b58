package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file follows the programs that filePrograms describes.

// findFileProgram returns the row that describes a use of a program, and its arguments without the subcommand.
// The row is empty for any other.
func findFileProgram(name string, args []Word) (fileProgram, Parsed) {
	for _, row := range filePrograms {
		if !row.names.has(name) {
			continue
		}
		parsed := row.options.Parse(args)
		if row.verbs == nil {
			return row, parsed
		}
		if parsed.Operand(0).Is(row.verbs...) {
			parsed.Operands = parsed.Operands[1:]
			return row, parsed
		}
	}
	return fileProgram{}, Parsed{}
}

func (p program) followFileProgram(row fileProgram, parsed Parsed) {
	switch {
	case parsed.Has("help", "version", "dry-run"):
	case row.copies:
		p.followCopy(row, parsed)
	case row.use == Edits:
		p.followFormatter(row, parsed)
	default:
		p.touchOptionValues(parsed)
		p.touchOperands(row, parsed)
	}
}

func (p program) touchOptionValues(parsed Parsed) {
	p.touchAll(parsed.Values("file"), Reads, false)
	p.touchAll(parsed.Values("output"), Overwrites, false)
	for _, value := range parsed.Values("data") {
		// The forms are @file and field=@file;type=...
		field, name, isFile := value.Cut("@")
		name, _, _ = name.Cut(";")
		startsValue := field.Is("") || strings.HasSuffix(field.text, "=")
		if isFile && startsValue {
			p.touch(newFile(name, Copies))
		}
	}
}

func (p program) touchOperands(row fileProgram, parsed Parsed) {
	file := File{Use: row.use, Recursive: row.recursive || parsed.Has("recursive"), Text: Unknown()}
	operands, script := parsed.Operands, parsed.Values("expression")
	if parsed.Has("in-place") {
		file.Use = Overwrites
		if len(operands) > 0 && operands[0].Is("", ".bak") {
			operands = operands[1:] // BSD's sed -i ''
		}
	}
	if !parsed.Has("expression", "file") {
		leading := min(row.leading, len(operands))
		script, operands = operands[:leading], operands[leading:]
	}
	switch {
	case file.Use == 0:
		return
	case file.Use == Appends:
		file.Text = Word{} // touch
	case file.Use == Overwrites && row.sedScript && !parsed.Has("file"):
		file.Text = sedText(Join(script, "\n"))
	case row.stdin:
		file.Text = p.stdin
	case row.globs:
		operands = p.ownPatterns(operands)
	}
	if parsed.Has("append") {
		file.Use = Appends
	}
	for _, operand := range operands {
		file.Path = operand
		if row.stdin {
			p.disk.noteText(p.touch(file))
		} else if !row.existing || p.disk.mayBeFile(operand) {
			p.touch(file)
		}
	}
}

// followFormatter notes that a formatter edits its operands, or unknown files if it has none.
func (p program) followFormatter(row fileProgram, parsed Parsed) {
	checks := slices.Contains(parsed.Operands, Text("--check")) // cargo fmt -- --check
	if checks || row.optIn && !parsed.Has("in-place") {
		return
	}
	operands := parsed.Operands
	if len(operands) == 0 {
		operands = []Word{Unknown()}
	}
	for _, operand := range operands {
		p.touch(File{Path: ownPattern(operand), Use: Edits, Recursive: true, Text: Unknown()})
	}
}

// ownPatterns is ownPattern for each choice in operands such as "**/{dist,lib}".
func (p program) ownPatterns(operands []Word) []Word {
	var patterns []Word
	for _, operand := range operands {
		quoted := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: operand.text}}}
		for _, choice := range braces(p.budget, quoted) {
			patterns = append(patterns, ownPattern(Word{choice.Lit()}))
		}
	}
	return patterns
}

// ownPattern makes unknown what a program will match by rules of its own, as in "src/**/*.ts" or "./...".
func ownPattern(operand Word) Word {
	if strings.Contains(operand.text, wild) {
		return operand // the shell expands it first
	}
	if folder, ok := strings.CutSuffix(operand.text, "/..."); ok {
		return Word{folder + "/" + unknown}
	}
	text := operand.text
	if before, _, hasBraces := strings.Cut(text, "{"); hasBraces {
		text = before + unknown
	}
	for _, wildcard := range []string{"**/*", "**/", "*"} {
		text = strings.ReplaceAll(text, wildcard, unknown)
	}
	return Word{text}
}
