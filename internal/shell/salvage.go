package shell

import "strings"

// This file deals with text that does not parse.

// respell rewrites what bash accepts and the parser does not, into bash that means the same.
// It reports false when that does not make the text parse.
func respell(text string) (string, bool) {
	const attempts, longest = 8, 64 << 10
	_, fault := parse(text)
	for range attempts {
		if fault == nil || fault.Limit || len(text) > longest {
			break
		}
		at := fault.offset
		for _, candidate := range respellings(text, at) {
			_, next := parse(candidate)
			// A respelling adds up to two characters, so only a fault beyond those is a later one.
			if next == nil || next.offset > at+2 {
				text, fault = candidate, next
				break
			}
		}
	}
	return text, fault == nil
}

// respellings returns texts that may get the parser past the fault at an offset.
func respellings(text string, fault int) []string {
	var candidates []string
	before := text[:min(fault+3, len(text))]

	// ((a; b) | c) starts with two subshells, not with arithmetic.
	parentheses := strings.LastIndex(before, "((")
	if parentheses >= 0 {
		candidates = append(candidates, text[:parentheses+1]+" "+text[parentheses+1:])
	}

	// The key in map[src/a.ts]=1 is text, not arithmetic.
	bracket := strings.LastIndex(before, "[")
	key, rest, closed := strings.Cut(text[bracket+1:], "]")
	if bracket >= 0 && closed && !strings.ContainsAny(key, " \n\"'") {
		candidates = append(candidates, text[:bracket+1]+`"`+key+`"]`+rest)
	}

	// A here-document's last line may close the substitution around it: EOF)
	if header, ok := strings.CutPrefix(text[min(fault, len(text)):], "<<"); ok {
		header, _, _ = strings.Cut(header, "\n")
		end := "\n" + strings.Trim(header, `-'" `)
		candidates = append(candidates, text[:fault]+strings.Replace(text[fault:], end+")", end+"\n)", 1))
	}
	return candidates
}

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
