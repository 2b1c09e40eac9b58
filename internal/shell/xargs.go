package shell

import (
	"cmp"
	"slices"
	"strings"
)

// This file follows xargs, parallel and fd, which run a command on each item of a list.

func (r *reader) followXargs(parsed Parsed, f frame) {
	placeholder, replaces := placeholderOf(parsed)
	delimiter := "" // any white space
	if replaces {
		delimiter = "\n"
	}
	items := r.inputItems(parsed, delimiter, f)
	f = f.readingFrom(Unknown())
	switch {
	case len(parsed.Operands) == 0:
		r.print(Join(items, " ").plus("\n"), f) // it runs echo
	case replaces:
		for _, item := range items {
			r.run(r.replaceAll(parsed.Operands, placeholder, item), f)
		}
	default:
		r.run(slices.Concat(parsed.Operands, items), f)
	}
}

func (r *reader) followParallel(parsed Parsed, f frame) {
	words, items := parsed.Operands, r.inputItems(parsed, "\n", f)
	list := slices.Index(words, Text(":::"))
	if list >= 0 {
		words, items = words[:list], words[list+1:]
	}
	placeholder, _ := placeholderOf(parsed)
	script := Join(words, " ")
	if !strings.Contains(script.text, placeholder) {
		script = script.plus(" " + placeholder)
	}
	f = f.readingFrom(Unknown())
	for _, item := range items {
		r.subshell(Join(r.replaceAll([]Word{script}, placeholder, item), ""), nil, lenient, f)
	}
}

// followFd runs fd's command on a name that is unknown, but for the folder, text and extension that are asked for.
func (r *reader) followFd(own, command []Word, f frame) {
	if len(command) == 0 {
		return
	}
	search := Options("e|extension= t|type= E|exclude= d|max-depth= S|size= changed-within= changed-before=").Parse(own)
	item := Unknown()
	pattern, known := search.Operand(0).Literal()
	if known && pattern != "" && pattern != "." && !strings.ContainsAny(pattern, `\^$*+?()[{|`) {
		item = item.plus(pattern + unknown)
	}
	extensions := search.Values("extension")
	if len(extensions) == 1 {
		item = item.plus("." + strings.TrimPrefix(extensions[0].text, "."))
	}
	if len(search.Operands) == 2 {
		item = search.Operand(1).plus("/" + item.text)
	}
	hasPlaceholder := slices.ContainsFunc(command, func(word Word) bool { return strings.Contains(word.text, "{") })
	if !hasPlaceholder {
		command = append(slices.Clone(command), Text("{}"))
	}
	r.run(r.replaceAll(command, "{}", item), f)
}

// placeholderOf returns the text that stands for an item, and whether an option has asked for one.
func placeholderOf(parsed Parsed) (string, bool) {
	given := parsed.Values("I", "J", "replace")
	if len(given) == 0 {
		return "{}", false
	}
	return cmp.Or(given[0].text, "{}"), true
}

// inputItems splits the input by the delimiter that the options give, or else by the usual one: white space if empty.
func (r *reader) inputItems(parsed Parsed, usual string, f frame) []Word {
	input := f.stdin
	for _, file := range parsed.Values("arg-file") {
		input = r.disk.input(file, f.stdin)
	}
	if parsed.Has("null") {
		usual = "\x00"
	}
	if !r.spend(len(input.text)) {
		return nil
	}
	var items []string
	if delimiter := delimiterOf(parsed.Values("delimiter"), usual); delimiter == "" {
		items = strings.Fields(input.text)
	} else {
		items = strings.Split(strings.TrimSuffix(input.text, "\n"), delimiter)
		items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
	}
	r.spend(wordWork * len(items))
	return wordsOf(items)
}

// delimiterOf reads the values of an option such as -d '\n'. An empty one stands for NUL.
func delimiterOf(given []Word, usual string) string {
	if len(given) == 0 {
		return usual
	}
	return cmp.Or(strings.NewReplacer(`\0`, "\x00", `\n`, "\n", `\t`, "\t").Replace(given[0].text), "\x00")
}

// replaceAll puts an item in the place of each placeholder.
func (r *reader) replaceAll(words []Word, placeholder string, item Word) []Word {
	var replaced []Word
	for _, word := range words {
		if !r.spend(wordWork + len(word.text) + len(item.text)*strings.Count(word.text, placeholder)) {
			return nil
		}
		replaced = append(replaced, Word{strings.ReplaceAll(word.text, placeholder, item.text)})
	}
	return replaced
}
