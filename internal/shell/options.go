package shell

import (
	"slices"
	"strings"
)

// Options describes a program's options as space-separated entries, such as "f|force o|push-option=".
// An entry lists the names of one option, and the last of them is the name that Flag reports.
// "=" marks an option that takes a value, and "=?" one that takes it only when attached.
// A first entry "~" says that long names may be abbreviated, as git and GNU programs allow.
// The entry "-" says that long names take one dash, so that letters do not bundle.
// An option that is not listed takes no value unless one is attached with "=".
type Options string

// Flag is one option as given.
type Flag struct {
	Name  string
	Value Word
	Off   bool // --no-name, or --name=false
}

// Parsed is a command's arguments, sorted into options and operands.
type Parsed struct {
	Flags    []Flag
	Operands []Word

	hasDashes    bool
	beforeDashes int // how many operands come before "--"
}

// Has reports whether any of the options is in force: given, and not negated later.
func (p Parsed) Has(names ...string) bool {
	var negated []string
	for _, flag := range slices.Backward(p.Flags) {
		if !slices.Contains(names, flag.Name) || slices.Contains(negated, flag.Name) {
			continue
		}
		if !flag.Off {
			return true
		}
		negated = append(negated, flag.Name)
	}
	return false
}

// Values returns the values given to any of the options, in order.
func (p Parsed) Values(names ...string) []Word {
	var values []Word
	for _, flag := range p.Flags {
		if slices.Contains(names, flag.Name) && !flag.Off {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Operand returns the operand at an index, or an empty word.
func (p Parsed) Operand(index int) Word {
	if index < len(p.Operands) {
		return p.Operands[index]
	}
	return Word{}
}

// Dashes returns the operands before and after "--", and whether it was given.
func (p Parsed) Dashes() (before, after []Word, given bool) {
	if !p.hasDashes {
		return p.Operands, nil, false
	}
	return p.Operands[:p.beforeDashes], p.Operands[p.beforeDashes:], true
}

// Parse reads options wherever they stand among the operands.
func (o Options) Parse(args []Word) Parsed { return o.parse(args, len(args)) }

// ParseLeading reads options up to the first operand, as a program that runs another does.
func (o Options) ParseLeading(args []Word) Parsed { return o.parse(args, 0) }

// parse reads options until more than mixed operands have gone by.
func (o Options) parse(args []Word, mixed int) Parsed {
	var p Parsed
	for len(args) > 0 {
		arg, rest := args[0].text, args[1:]
		isOperand := len(arg) < 2 || arg[0] != '-'
		switch {
		case arg == "--":
			p.hasDashes, p.beforeDashes = true, len(p.Operands)
			p.Operands = append(p.Operands, rest...)
			return p
		case isOperand && len(p.Operands) == mixed:
			p.Operands = append(p.Operands, args...)
			return p
		case isOperand:
			p.Operands = append(p.Operands, args[0])
		case arg[1] == '-' || o.takesOneDash():
			rest = o.long(&p, strings.TrimLeft(arg, "-"), rest)
		default:
			rest = o.bundle(&p, arg[1:], rest)
		}
		args = rest
	}
	return p
}

// takesOneDash reports whether the entry "-" is listed.
func (o Options) takesOneDash() bool { return strings.Contains(" "+string(o)+" ", " - ") }

// long reads an option such as --force or --message=text, and returns the arguments that are left.
func (o Options) long(p *Parsed, text string, rest []Word) []Word {
	written, value, attached := strings.Cut(text, "=")
	mayAbbreviate := written != "" && strings.HasPrefix(string(o), "~")
	entry, listed := o.find(written, mayAbbreviate)
	flag := Flag{Name: entry.name, Value: Word{value}}
	positive, negated := strings.CutPrefix(written, "no-")
	switch {
	case negated && !listed:
		entry, _ = o.find(positive, mayAbbreviate)
		flag.Name, flag.Off = entry.name, true
	case entry.takes == noValue:
		flag.Off = value == "false" || value == "0"
	case entry.takes == neededValue && !attached && len(rest) > 0:
		flag.Value, rest = rest[0], rest[1:]
	}
	p.Flags = append(p.Flags, flag)
	return rest
}

// bundle reads letters such as -rf or -am"text", and returns the arguments that are left.
// Only the known start of a bundle can hold options.
func (o Options) bundle(p *Parsed, text string, rest []Word) []Word {
	// A letter is reported at most this often, which is enough to tell -f from -ff and keeps a long bundle cheap.
	const mostRepeats = 4
	var repeats [256]uint8
	for i := range len(beforeMark(text)) {
		letter, tail := text[i], text[i+1:]
		attached := strings.HasPrefix(tail, "=")
		if repeats[letter] == mostRepeats && !attached {
			continue
		}
		repeats[letter]++

		entry, _ := o.find(text[i:i+1], false)
		flag := Flag{Name: entry.name}
		switch {
		case entry.takes == noValue:
			flag.Off = tail == "=false"
		case entry.takes == neededValue && tail == "" && len(rest) > 0:
			flag.Value, rest = rest[0], rest[1:]
		default:
			flag.Value = Word{tail}
		}
		p.Flags = append(p.Flags, flag)
		if entry.takes != noValue || attached {
			break
		}
	}
	return rest
}

// The endings of an entry. Any other is "=?".
const (
	noValue     = ""
	neededValue = "="
)

// optionEntry is one entry of Options.
type optionEntry struct{ name, takes string }

// find returns the entry that has a name, or is the only one that it abbreviates.
// For a name that is not listed, it makes one that takes no value.
func (o Options) find(written string, mayAbbreviate bool) (optionEntry, bool) {
	var abbreviated []optionEntry
	for text := range strings.SplitSeq(string(o), " ") {
		if !strings.Contains(text, written) {
			continue
		}
		aliases := strings.TrimRight(text, "=?")
		entry := optionEntry{name: aliases[strings.LastIndexByte(aliases, '|')+1:], takes: text[len(aliases):]}
		for alias := range strings.SplitSeq(aliases, "|") {
			switch {
			case mayAbbreviate && len(alias) == 1: // "--f" abbreviates a long name, and is not the letter -f
			case alias == written:
				return entry, true
			case mayAbbreviate && strings.HasPrefix(alias, written):
				abbreviated = append(abbreviated, entry)
			}
		}
	}
	if len(slices.Compact(abbreviated)) == 1 {
		return abbreviated[0], true
	}
	return optionEntry{name: written}, false
}
