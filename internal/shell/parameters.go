package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// value returns a scalar as "$name" gives it.
func (r *reader) value(name string) string {
	if values := r.get(name); len(values) > 0 {
		return values[0]
	}
	return r.missing()
}

// missing is the value of an unset variable. Under "set -u" the command would not get to use it.
func (r *reader) missing() string {
	if r.on(nounset) {
		return unknown
	}
	return unset
}

// parameter expands $name or ${...}. Only "$@" and "${name[@]}" give other than one value.
func (r *reader) parameter(param *syntax.ParamExp, f frame) []string {
	if param.Param == nil {
		return []string{unknown}
	}
	values, isList := r.lookup(param, f)
	if param.Exp != nil && param.Exp.Op >= syntax.AlternateUnset && param.Exp.Op <= syntax.AssignUnsetOrNull {
		return r.withDefault(param, values, f)
	}
	switch {
	case param.Exp != nil || param.Repl != nil || param.Slice != nil || param.Length:
		return []string{r.edited(param, values, f)}
	case len(values) == 0 && !isList:
		return []string{r.missing()}
	}
	return values
}

// lookup returns the values that a parameter names, before any operator: none when it is unset.
func (r *reader) lookup(param *syntax.ParamExp, f frame) (values []string, isList bool) {
	name, index := param.Param.Value, "0"
	if word, ok := param.Index.(*syntax.Word); ok {
		index = r.literal(word, f)
	} else if param.Index != nil {
		r.substitutions(param.Index, f)
		index = unknown
	}
	if param.Excl {
		name = r.value(name)
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		name, index = positional, strconv.Itoa(n-1)
	} else if name == "@" || name == "*" {
		name, index = positional, name
	} else if !syntax.ValidName(name) {
		return []string{unknown}, false
	}
	values = r.get(name)
	n, err := strconv.Atoi(index)
	switch {
	case index == "@":
		return values, true
	case index == "*":
		return []string{strings.Join(r.copyAll(values), " ")}, false
	case err == nil && n >= 0 && n < len(values):
		return values[n : n+1], false
	case err != nil || n < 0 || slices.Contains(values, unknown):
		return []string{unknown}, false
	}
	return nil, false
}

// withDefault expands ${x:-word}, ${x:=word}, ${x:?word}, ${x:+word} and their forms without a colon.
func (r *reader) withDefault(param *syntax.ParamExp, values []string, f frame) []string {
	operator, word := param.Exp.Op.String(), r.literal(param.Exp.Word, f)
	isSet := len(values) > 0 && (operator[0] != ':' || !Word{values[0]}.WithoutUnset().Is(""))
	switch kind := operator[len(operator)-1]; {
	case kind == '+' && !isSet:
		return []string{""}
	case kind == '+' && values[0] != unknown:
		return []string{word}
	case isSet:
		return values
	case kind == '?':
		word = unknown
		r.set(param.Param.Value, word)
	case kind == '=':
		r.set(param.Param.Value, word)
	}
	return []string{word}
}

// edited expands the operators that cut, replace or recase a value, when the value and they are known.
func (r *reader) edited(param *syntax.ParamExp, values []string, f frame) string {
	fixed := true
	descend(param, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			if node == param.Index {
				return false
			}
			return r.spend(1)
		case *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			return r.spend(1)
		case syntax.WordPart:
			r.literal(&syntax.Word{Parts: []syntax.WordPart{node}}, f)
		default:
			r.substitutions(node, f)
		}
		fixed = false
		return false
	})
	const maxEdited = 1 << 10
	switch {
	case len(values) == 0 && !param.Length:
		return r.missing()
	case !fixed || len(values) != 1 || len(values[0]) > maxEdited || !known(values[0]) ||
		param.Index != nil || param.Excl || param.Exp != nil && param.Exp.Op == syntax.OtherParamOps ||
		param.End().Offset()-param.Pos().Offset() > maxEdited || !r.spend(maxEdited):
		return unknown
	}
	scalar := *param
	scalar.Param = &syntax.Lit{Value: "value"}
	config := &expand.Config{Env: expand.ListEnviron("value=" + values[0])}
	text, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{&scalar}})
	if err != nil {
		return unknown
	}
	return text
}

// assigned returns the values that an assignment gives its variable.
func (r *reader) assigned(assign *syntax.Assign, f frame) []string {
	var old []string
	if assign.Append {
		old = r.copyAll(r.get(assign.Name.Value))
	}
	if assign.Array != nil {
		values := old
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
		return []string{unknown}
	}
	if len(old) > 0 {
		value = r.copy(old[0]) + value
	}
	return []string{value}
}

// declare follows export, local, readonly, declare and typeset.
func (r *reader) declare(clause *syntax.DeclClause, f frame) {
	exports, args := clause.Variant.Value == "export", []string{clause.Variant.Value}
	f.quote = f.written(clause)
	defer func() { r.emit(args, f) }()
	for _, assign := range clause.Args {
		if assign.Name == nil {
			word := r.literal(assign.Value, f)
			name, value, _ := strings.Cut(word, "=")
			args = append(args, word)
			switch {
			case strings.HasPrefix(word, "-"):
				exports = exports || strings.Contains(word, "x")
			case syntax.ValidName(name):
				r.export(name, value)
			default:
				r.set(sourced, "on") // export $(cat .env)
			}
			continue
		}
		name := assign.Name.Value
		values := r.get(name)
		if !assign.Naked {
			values = r.assigned(assign, f)
		}
		if args = append(args, name); len(values) == 1 && !assign.Naked {
			args[len(args)-1] += "=" + values[0]
		}
		if clause.Variant.Value == "local" {
			r.locals = append(r.locals, r.current(name))
		}
		if exports {
			r.export(name, values...)
		} else {
			r.set(name, values...)
		}
	}
}
