package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// always stands in a table's list of options for "whatever the options".
const always = "*"

// given reports whether any option of a table's list is in force.
func (p Parsed) given(options names) bool { return options.has(always) || p.Has(options...) }

// fileProgram describes what a program does with its operands.
type fileProgram struct {
	names   names
	verbs   names // the subcommands that the row describes, if the program has any
	options Options
	use     Use // for the operands; none when they are not files

	leading   int   // how many operands come before the files: a pattern, a script or a mode
	instead   names // options that take the place of the leading operands
	recursive names // options with which it goes below folders
	inPlace   names // options with which it overwrites the files
	existing  bool  // an operand is a file only if it exists, since others are filters and values
	sedScript bool  // its script may be a simple s///
	globs     bool  // it expands the wildcards in a quoted operand itself

	reads   names // options whose value is a file that it reads
	writes  names // options whose value is a file that it overwrites
	uploads names // options whose value names a file that it sends, after an "@"

	// A formatter edits its operands, or unknown files if it has none.
	formats names // the options with which it does
	checks  names // the options with which it does not after all
}

// findFileProgram returns the row that describes a use of a program, or nil.
func findFileProgram(name string, args []Word) *fileProgram {
	for _, table := range [...][]fileProgram{filePrograms, formatters} {
		for i := range table {
			row := &table[i]
			if !row.names.has(name) {
				continue
			}
			if row.verbs == nil || row.options.Parse(args).Operand(0).Is(row.verbs...) {
				return row
			}
		}
	}
	return nil
}

// files returns the operands that name files.
func (row *fileProgram) files(parsed Parsed) []Word {
	operands := row.operands(parsed)
	if parsed.given(row.instead) {
		return operands
	}
	return operands[min(row.leading, len(operands)):]
}

// operands returns the operands that follow the subcommand.
func (row *fileProgram) operands(parsed Parsed) []Word {
	operands := parsed.Operands
	if row.verbs != nil {
		return operands[1:]
	}
	if parsed.given(row.inPlace) && len(operands) > 0 && operands[0].Is("", ".bak") {
		return operands[1:] // BSD's sed -i ''
	}
	return operands
}

// followFileProgram notes the files of a program that filePrograms or formatters describe.
func (p program) followFileProgram(name string, args []Word) {
	row := findFileProgram(name, args)
	if row == nil {
		return
	}
	parsed := row.options.Parse(args)
	if parsed.Has("help", "version", "dry-run") {
		return
	}
	if row.formats != nil {
		p.followFormatter(row, parsed)
		return
	}
	p.touchOptionValues(row, parsed)
	if row.use == 0 {
		return
	}
	file := File{Use: row.use, Recursive: parsed.given(row.recursive), Text: Unknown()}
	if parsed.given(row.inPlace) {
		file.Use = Overwrites
	}
	if file.Use == Overwrites && row.sedScript {
		file.Text = sedText(row.script(parsed))
	}
	if file.Use == Appends {
		file.Text = Word{} // touch
	}
	operands := row.files(parsed)
	if row.globs {
		operands = p.ownPatterns(operands)
	}
	for _, operand := range operands {
		if !row.existing || p.disk.mayBeFile(operand) {
			file.Path = operand
			p.touch(file)
		}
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

func (row *fileProgram) script(parsed Parsed) Word {
	if parsed.given(row.reads) {
		return Unknown()
	}
	if parsed.given(row.instead) {
		return Join(parsed.Values(row.instead...), "\n")
	}
	operands := row.operands(parsed)
	return Join(operands[:min(1, len(operands))], "")
}

func (p program) touchOptionValues(row *fileProgram, parsed Parsed) {
	p.touchAll(parsed.Values(row.reads...), Reads, false)
	p.touchAll(parsed.Values(row.writes...), Overwrites, false)
	for _, value := range parsed.Values(row.uploads...) {
		// The forms are @file and field=@file;type=...
		field, name, isFile := value.Cut("@")
		name, _, _ = name.Cut(";")
		startsValue := field.Is("") || strings.HasSuffix(field.text, "=")
		if isFile && startsValue {
			p.touch(newFile(name, Copies))
		}
	}
}

func (p program) followFormatter(row *fileProgram, parsed Parsed) {
	// cargo passes on what follows "--", as in "cargo fmt -- --check".
	_, passedOn, _ := parsed.Dashes()
	checks := parsed.given(row.checks) || plainOptions.Parse(passedOn).given(row.checks)
	if checks || !parsed.given(row.formats) {
		return
	}
	operands := row.files(parsed)
	if len(operands) == 0 {
		operands = []Word{Unknown()}
	}
	for _, operand := range operands {
		p.touch(File{Path: ownPattern(operand), Use: Edits, Recursive: true, Text: Unknown()})
	}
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
