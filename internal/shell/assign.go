package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assigned returns the values that an assignment gives its variable.
func (r *reader) assigned(assign *syntax.Assign, f frame) []Word {
	var old []Word
	if assign.Append {
		old = r.get(assign.Name.Value)
	}
	if assign.Array != nil {
		values := slices.Clone(old)
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				values = append(values, r.fields([]*syntax.Word{element.Value}, f)...)
			}
		}
		return values
	}
	value := r.literal(assign.Value, f)
	if assign.Index != nil {
		r.substitutions(assign.Index, f)
		return []Word{Unknown()}
	}
	if len(old) > 0 {
		value = old[0].plus(value.text)
	}
	return []Word{value}
}

// assignAll gives the same values to each word that is a variable's name.
func (r *reader) assignAll(variables []Word, values ...Word) {
	for _, name := range variables {
		if syntax.ValidName(name.text) {
			r.set(name.text, values...)
		}
	}
}

// declare follows export, local, readonly, declare and typeset.
func (r *reader) declare(clause *syntax.DeclClause, f frame) {
	f.quote = r.quote(clause, f)
	args := []Word{{clause.Variant.Value}}
	exports := clause.Variant.Value == "export"
	for _, assign := range clause.Args {
		if assign.Name == nil {
			word := r.literal(assign.Value, f)
			args = append(args, word)
			name, value, _ := word.Cut("=")
			switch {
			case word.hasPrefix("-"):
				exports = exports || strings.Contains(word.text, "x")
			case syntax.ValidName(name.text):
				r.export(name.text, value) // export "A=$B"
			default:
				r.turn(sourced, true) // export $(cat .env)
			}
			continue
		}

		name := assign.Name.Value
		arg, values := Word{name}, r.get(name)
		if !assign.Naked {
			values = r.assigned(assign, f)
		}
		if !assign.Naked && len(values) == 1 {
			arg = arg.plus("=" + values[0].text)
		}
		args = append(args, arg)

		if clause.Variant.Value == "local" {
			r.keep(r.locals, name)
		}
		if exports {
			r.export(name, values...)
		} else {
			r.set(name, values...)
		}
	}
	r.emit(args, f)
}
