package rules

import (
	"path"
	"slices"
	"strings"
)

// firstMatching returns the first of a header's entries that names a command, or "".
func firstMatching(entries []string, command string) string {
	for _, entry := range entries {
		if command != "" && commandMatches(entry, command) {
			return entry
		}
	}
	return ""
}

// commandMatches reports whether a command is the one that an entry names, such as "git push --force".
// The entry's options may stand anywhere. Its other words must come first and in order, though the command may have
// options between them, as in "kubectl -n shop delete".
func commandMatches(entry, command string) bool {
	program, rest, _ := strings.Cut(command, " ")
	wanted := strings.Fields(entry)
	if !wordMatches(strings.TrimPrefix(wanted[0], "./"), strings.TrimPrefix(program, "./")) {
		return false
	}
	args := strings.Fields(rest)
	remaining := args
	for _, word := range wanted[1:] {
		found := false
		if isOption(word) {
			found = slices.ContainsFunc(args, func(arg string) bool { return optionMatches(word, arg) })
		} else {
			remaining, found = cutOperand(remaining, word)
		}
		if !found {
			return false
		}
	}
	return true
}

// cutOperand returns what follows a word, if only options and their values come before it.
func cutOperand(args []string, word string) (rest []string, found bool) {
	mayBeValue := false
	for i, arg := range args {
		if wordMatches(word, arg) {
			return args[i+1:], true
		}
		if !isOption(arg) && !mayBeValue {
			break
		}
		mayBeValue = isOption(arg) && !strings.Contains(arg, "=")
	}
	return nil, false
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

func optionMatches(option, arg string) bool {
	return wordMatches(option, arg) || strings.HasPrefix(arg, option+"=")
}

func wordMatches(pattern, word string) bool {
	matches, _ := path.Match(pattern, word) // a word that is no valid pattern can still be equal
	return matches || pattern == word
}
