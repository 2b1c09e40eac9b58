package shell

import "strings"

// This file deals with text that does not parse.

// pieces cuts text into what may be simple commands.
func pieces(text string) []string {
	keywords := names{"if", "then", "elif", "else", "while", "until", "do", "{"}
	all := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) })
	for i := range all {
		for {
			word, rest, _ := strings.Cut(strings.TrimSpace(all[i]), " ")
			if !keywords.has(word) {
				break
			}
			all[i] = rest
		}
	}
	return all
}

// backticksBreak reports whether text would parse if its backticks were plain characters.
func backticksBreak(text string) bool {
	if !strings.Contains(text, "`") {
		return false
	}
	_, fault := parse(withoutBackticks(text))
	return fault == nil
}

func withoutBackticks(text string) string { return strings.ReplaceAll(text, "`", unknown) }
