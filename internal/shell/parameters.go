package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// parameter expands $name or ${...}. Only "$@" and "${name[@]}" give other than one value.
func (r *reader) parameter(param *syntax.ParamExp, f frame) []Word {
	if param.Param == nil || param.Excl {
		r.substitutions(param, f)
		return []Word{Unknown()}
	}
	values, isList := r.lookup(param, f)
	hasDefault := param.Exp != nil && param.Exp.Op >= syntax.AlternateUnset && param.Exp.Op <= syntax.AssignUnsetOrNull
	switch {
	case hasDefault:
		return r.withDefault(param, values, f)
	case param.Exp != nil || param.Repl != nil || param.Slice != nil || param.Length:
		return []Word{r.edited(param, values, f)}
	case len(values) == 0 && !isList:
		return []Word{r.missing()}
	}
	return values
}

// lookup returns the values that a parameter names, before any operator: none when it is unset.
func (r *reader) lookup(param *syntax.ParamExp, f frame) (values []Word, isList bool) {
	name, index := param.Param.Value, "0"
	if word, ok := param.Index.(*syntax.Word); ok {
		index = r.literal(word, f).text
	} else if param.Index != nil {
		r.substitutions(param.Index, f)
		index = unknown
	}
	position, err := strconv.Atoi(name)
	switch {
	case err == nil && position > 0:
		name, index = positional, strconv.Itoa(position-1)
	case name == "@" || name == "*":
		name, index = positional, name
	case !syntax.ValidName(name):
		return []Word{Unknown()}, false
	}

	values = r.get(name)
	r.spendCopies(values)
	n, err := strconv.Atoi(index)
	switch {
	case index == "@":
		return values, true
	case err == nil && n >= 0 && n < len(values):
		return values[n : n+1], false
	case index == "*":
		return []Word{Join(values, " ")}, false
	case err != nil || n < 0 || slices.Contains(values, Unknown()):
		return []Word{Unknown()}, false
	}
	return nil, false
}

// withDefault expands ${x:-word}, ${x:=word}, ${x:?word}, ${x:+word} and their forms without a colon.
func (r *reader) withDefault(param *syntax.ParamExp, values []Word, f frame) []Word {
	operator, word := param.Exp.Op.String(), r.literal(param.Exp.Word, f)
	kind, emptyIsUnset := strings.CutPrefix(operator, ":")
	isSet := len(values) > 0
	if isSet && emptyIsUnset {
		isSet = strings.TrimLeft(values[0].text, unset) != ""
	}
	switch {
	case kind == "+" && !isSet:
		word = Word{}
	case kind == "+" && values[0] != Unknown():
	case isSet:
		return values
	case kind == "?":
		word = neverUsed()
		r.set(param.Param.Value, word)
	case kind == "=":
		r.set(param.Param.Value, word)
	}
	return []Word{word}
}

// edited expands the operators that cut, replace or recase a value, when the value and they are known.
func (r *reader) edited(param *syntax.ParamExp, values []Word, f frame) Word {
	const longest = 1 << 10
	written := f.written(param)
	r.spendCopy(len(written))
	isFixed := !strings.ContainsAny(strings.TrimPrefix(written, "$"), "$`")
	if !isFixed {
		r.substitutions(param, f)
	}
	if len(values) == 0 && !param.Length {
		return r.missing()
	}
	transforms := param.Exp != nil && param.Exp.Op == syntax.OtherParamOps
	if !isFixed || transforms || len(values) != 1 || param.Index != nil {
		return Unknown()
	}
	if stem, ok := withoutSuffix(param, values[0]); ok {
		return stem
	}
	value, known := values[0].Reveal().Literal()
	if !known || len(value) > longest {
		return Unknown()
	}
	// Both the matching and the result can grow with the product of the two lengths.
	r.spend(patternWork + len(value)*len(written))

	scalar := *param
	scalar.Param = &syntax.Lit{Value: "value"}
	config := &expand.Config{Env: expand.ListEnviron("value=" + value)}
	text, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{&scalar}})
	switch {
	case err != nil:
		return Unknown()
	case hasMark(values[0].text):
		return Word{hidden + encode(text)} // a part of a secret is a secret
	}
	return Word{text}
}

// withoutSuffix expands ${file%.ts} for a value that ends in that very text, even if its start is a wildcard.
func withoutSuffix(param *syntax.ParamExp, value Word) (Word, bool) {
	if param.Exp == nil || param.Exp.Op != syntax.RemSmallSuffix || param.Exp.Word == nil {
		return value, false
	}
	suffix := param.Exp.Word.Lit()
	stem, ok := strings.CutSuffix(value.text, suffix)
	return Word{stem}, ok && suffix != "" && !strings.ContainsAny(suffix, `*?[]\`)
}
