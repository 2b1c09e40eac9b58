package shell

import (
	"slices"
	"strings"
)

// Options describes a program's options as space-separated entries, such as "f|force o|push-option=".
// An entry lists the names of one option, and the last of them is the name that Flag reports.
// "=" marks an option that takes a value, and "=?" one that takes it only when attached.
// The entry "~" says that long names may be abbreviated, as git and GNU programs allow.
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
	dashes   int // how many operands come before "--", or none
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
func (p Parsed) Values(names ...string) (values []Word) {
	for _, flag := range p.Flags {
		if slices.Contains(names, flag.Name) && !flag.Off {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Operand returns the operand at an index, or "".
func (p Parsed) Operand(index int) Word {
	if index < len(p.Operands) {
		return p.Operands[index]
	}
	return Word{}
}

// Dashes returns the operands before and after "--", and whether it was given.
func (p Parsed) Dashes() (before, after []Word, given bool) {
	if p.dashes == none {
		return p.Operands, nil, false
	}
	return p.Operands[:p.dashes], p.Operands[p.dashes:], true
}

// Parse reads options wherever they stand among the operands.
func (o Options) Parse(args []Word) Parsed { return o.parse(args, len(args)) }

// ParseLeading reads options up to the first operand, as a program that runs another does.
func (o Options) ParseLeading(args []Word) Parsed { return o.parse(args, 0) }

// parse reads options until more than mixed operands have gone by.
func (o Options) parse(args []Word, mixed int) Parsed {
	p := Parsed{dashes: none}
	for len(args) > 0 {
		arg, rest := args[0].text, args[1:]
		switch {
		case arg == "--":
			p.dashes = len(p.Operands)
			p.Operands = append(p.Operands, rest...)
			return p
		case len(arg) < 2 || arg[0] != '-':
			if len(p.Operands) == mixed {
				p.Operands = append(p.Operands, args...)
				return p
			}
			p.Operands = append(p.Operands, args[0])
		case arg[1] == '-' || Listed(string(o), "-"):
			rest = o.long(&p, strings.TrimLeft(arg, "-"), rest)
		default:
			rest = o.short(&p, Word{arg[1:]}.KnownPrefix(), arg[1:], rest)
		}
		args = rest
	}
	return p
}

func (o Options) long(p *Parsed, text string, rest []Word) []Word {
	written, value, attached := strings.Cut(text, "=")
	name, takes, listed := o.find(written, true)
	flag := Flag{Name: name, Value: Word{value}, Off: takes == "" && (value == "false" || value == "0")}
	if positive, negated := strings.CutPrefix(written, "no-"); negated && !listed {
		flag.Name, _, _ = o.find(positive, true)
		flag.Off = true
	} else if takes == "=" && !attached && len(rest) > 0 {
		flag.Value, rest = rest[0], rest[1:]
	}
	p.Flags = append(p.Flags, flag)
	return rest
}

// short reads a bundle such as -rf or -am"text". Only its known letters can be options.
func (o Options) short(p *Parsed, letters, bundle string, rest []Word) []Word {
	for i := range min(len(letters), 64) {
		name, takes, _ := o.find(letters[i:i+1], false)
		flag, tail := Flag{Name: name}, bundle[i+1:]
		if takes == "=" && tail == "" && len(rest) > 0 {
			tail, rest = rest[0].text, rest[1:]
		}
		if takes != "" {
			flag.Value = Word{tail}
		}
		flag.Off = takes == "" && tail == "=false"
		if p.Flags = append(p.Flags, flag); takes != "" || strings.HasPrefix(tail, "=") {
			break
		}
	}
	return rest
}

// find returns the entry for a name as written. An ambiguous abbreviation has none.
func (o Options) find(written string, long bool) (name, takes string, listed bool) {
	abbreviates, candidates := long && written != "" && strings.HasPrefix(string(o), "~"), 0
	for entry := range strings.SplitSeq(string(o), " ") {
		if !strings.Contains(entry, written) {
			continue
		}
		names := strings.TrimRight(entry, "=?")
		last := names[strings.LastIndexByte(names, '|')+1:]
		partly := false
		for alias := range strings.SplitSeq(names, "|") {
			if alias == written && (len(alias) > 1 || !abbreviates) {
				return last, entry[len(names):], true
			}
			partly = partly || abbreviates && len(alias) > 1 && strings.HasPrefix(alias, written)
		}
		if partly {
			name, takes, candidates = last, entry[len(names):], candidates+1
		}
	}
	if candidates == 1 {
		return name, takes, true
	}
	return written, "", false
}
