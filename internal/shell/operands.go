package shell

import (
	"slices"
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
			program := &table[i]
			if !program.names.has(name) {
				continue
			}
			if program.verbs == nil || program.options.Parse(args).Operand(0).Is(program.verbs...) {
				return program
			}
		}
	}
	return nil
}

// files returns the operands that name files.
func (p *fileProgram) files(parsed Parsed) []Word {
	operands := p.operands(parsed)
	if parsed.given(p.instead) {
		return operands
	}
	return operands[min(p.leading, len(operands)):]
}

// operands returns the operands that follow the subcommand.
func (p *fileProgram) operands(parsed Parsed) []Word {
	operands := parsed.Operands
	if p.verbs != nil {
		return operands[1:]
	}
	if parsed.given(p.inPlace) && len(operands) > 0 && operands[0].Is("", ".bak") {
		return operands[1:] // BSD's sed -i ''
	}
	return operands
}

func (r *reader) followFileProgram(program *fileProgram, args []Word, f frame) {
	parsed := program.options.Parse(args)
	if parsed.Has("help", "version", "dry-run") {
		return
	}
	if program.formats != nil {
		r.followFormatter(program, parsed, f)
		return
	}
	r.touchOptionValues(program, parsed, f)
	if program.use == 0 {
		return
	}
	file := File{Use: program.use, Recursive: parsed.given(program.recursive), Text: Unknown()}
	if parsed.given(program.inPlace) {
		file.Use = Overwrites
	}
	if file.Use == Overwrites && program.sedScript {
		file.Text = sedText(program.script(parsed))
	}
	if file.Use == Appends {
		file.Text = Word{} // touch
	}
	operands := program.files(parsed)
	if program.globs {
		operands = r.withOwnGlobs(operands)
	}
	for _, operand := range operands {
		if !program.existing || r.mayBeFile(operand) {
			file.Path = operand
			r.touch(file, f)
		}
	}
}

// withOwnGlobs adds what a program makes of quoted operands such as "{dist,lib}/**/*.js". Each stays as it is too,
// since some versions take it for a plain name.
func (r *reader) withOwnGlobs(operands []Word) []Word {
	words := slices.Clone(operands)
	anyDepth := strings.NewReplacer("**/", unknown, "**", unknown)
	for _, operand := range operands {
		if strings.Contains(operand.text, wild) {
			continue // the shell expands it first
		}
		for _, choice := range r.braces(&syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: operand.text}}}) {
			pattern := Word{markWildcards(anyDepth.Replace(choice.Lit()))}
			if pattern != operand {
				words = append(words, pattern)
			}
		}
	}
	return words
}

// mayBeFile reports an operand that names a file, where it might also be a value or a revision.
func (r *reader) mayBeFile(operand Word) bool {
	file := r.resolve(operand)
	if _, isGlob := file.Glob(); isGlob {
		return r.matchesOnDisk(file)
	}
	return r.existsOnDisk(file)
}

func (p *fileProgram) script(parsed Parsed) Word {
	if parsed.given(p.reads) {
		return Unknown()
	}
	if parsed.given(p.instead) {
		return Join(parsed.Values(p.instead...), "\n")
	}
	operands := p.operands(parsed)
	return Join(operands[:min(1, len(operands))], "")
}

func (r *reader) touchOptionValues(program *fileProgram, parsed Parsed, f frame) {
	for _, value := range parsed.Values(program.reads...) {
		r.touch(newFile(value, Reads), f)
	}
	for _, value := range parsed.Values(program.writes...) {
		r.touch(newFile(value, Overwrites), f)
	}
	for _, value := range parsed.Values(program.uploads...) {
		// The forms are @file and field=@file;type=...
		field, name, isFile := value.Cut("@")
		name, _, _ = name.Cut(";")
		startsValue := field.Is("") || strings.HasSuffix(field.text, "=")
		if isFile && startsValue {
			r.touch(newFile(name, Copies), f)
		}
	}
}

func (r *reader) followFormatter(program *fileProgram, parsed Parsed, f frame) {
	// cargo passes on what follows "--", as in "cargo fmt -- --check".
	_, passedOn, _ := parsed.Dashes()
	checks := parsed.given(program.checks) || plainOptions.Parse(passedOn).given(program.checks)
	if checks || !parsed.given(program.formats) {
		return
	}
	operands := program.files(parsed)
	if len(operands) == 0 {
		operands = []Word{Unknown()}
	}
	for _, operand := range operands {
		r.touch(File{Path: ownPattern(operand), Use: Edits, Recursive: true, Text: Unknown()}, f)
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
