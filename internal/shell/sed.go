package shell

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// sedText returns the text that a sed script adds to a file: the replacement of each s///, and the
// lines of a, i and c. It ends in an unknown part if the script does anything else but delete.
func sedText(script Word) Word {
	var added []Word
	rest := script.text
	for {
		rest = rest[len(sedAddress().FindString(rest)):]
		if rest == "" {
			return Join(added, "\n")
		}
		command := rest[0]
		rest = rest[1:]
		switch {
		case command == 'd':
		case command == 's' && rest != "":
			var replacement string
			delimiter := rest[0]
			_, rest = cutSedPart(rest[1:], delimiter)
			replacement, rest = cutSedPart(rest, delimiter)
			added = append(added, Word{sedReplacement().Replace(replacement)})
			rest = strings.TrimLeft(rest, "gpiImM0123456789")
		case command == 'a' || command == 'i' || command == 'c':
			var text string
			text, rest = cutSedPart(strings.TrimLeft(rest, " \\\n"), '\n')
			added = append(added, Word{strings.NewReplacer(`\n`, "\n", "\\\n", "\n").Replace(text)})
		default:
			return Join(append(added, Unknown()), "\n")
		}
	}
}

// sedAddress matches what comes before a command: the lines that it applies to, such as "3,$" or "/start/,/end/".
var sedAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[\s;\d$,+~!]|/(?:\\.|[^/])*/)*`) })

// cutSedPart cuts text at the first delimiter that no backslash quotes.
func cutSedPart(text string, delimiter byte) (part, rest string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// sedReplacement turns a replacement into the text that it writes. What it takes from the match is unknown.
var sedReplacement = sync.OnceValue(func() *strings.Replacer {
	meanings := []string{`\\`, `\`, `\&`, "&", `\n`, "\n", `\t`, "\t", "&", unknown}
	for group := range 10 {
		meanings = append(meanings, `\`+strconv.Itoa(group), unknown)
	}
	return strings.NewReplacer(append(meanings, `\`, "")...)
})
