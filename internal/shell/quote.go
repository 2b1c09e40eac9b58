package shell

import "strings"

// Quote writes text as one word of a POSIX shell, in which nothing expands.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
