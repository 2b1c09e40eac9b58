package shell

import (
	"cmp"
	"slices"
	"strings"
)

// This file follows xargs and fd, which run a command on each item of a list.

func (r *reader) followXargs(parsed Parsed, f frame) {
	placeholders := parsed.Values("I", "J", "replace")
	delimiter := "" // any white space
	switch {
	case parsed.Has("null"):
		delimiter = "\x00"
	case len(placeholders) > 0:
		delimiter = "\n"
	}
	items := r.items(f.stdin, delimiterOf(parsed.Values("delimiter"), delimiter))

	f = f.readingFrom(Unknown())
	switch {
	case len(parsed.Operands) == 0:
		r.print(Join(items, " ").plus("\n"), f) // it runs echo
	case len(placeholders) > 0:
		for _, item := range items {
			r.run(r.replaceAll(parsed.Operands, cmp.Or(placeholders[0].text, "{}"), item), f)
		}
	default:
		r.run(slices.Concat(parsed.Operands, items), f)
	}
}

// items splits text by a delimiter, or by white space if that is empty.
func (r *reader) items(text Word, delimiter string) []Word {
	r.spend(len(text.text))
	var parts []string
	if delimiter == "" {
		parts = strings.Fields(text.text)
	} else {
		parts = strings.Split(strings.TrimSuffix(text.text, "\n"), delimiter)
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	}
	r.spend(wordWork * len(parts))
	return wordsOf(parts)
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
		r.spend(wordWork + len(word.text) + len(item.text)*strings.Count(word.text, placeholder))
		replaced = append(replaced, Word{strings.ReplaceAll(word.text, placeholder, item.text)})
	}
	return replaced
}
