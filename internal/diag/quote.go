package diag

import (
	"fmt"
	"regexp"
	"strings"
)

// Quoted wraps text that is not ours in a tag, for the model to read as data.
// The text stays as it is, but for what would close that tag.
func Quoted(tag, text string) string {
	if strings.Contains(text, "<") {
		closing := regexp.MustCompile(`(?i)<\s*/\s*` + tag + `\b\s*>?`)
		text = closing.ReplaceAllStringFunc(text, strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace)
	}
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>", tag, text)
}
