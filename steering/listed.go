package steering

import "strings"

// listed reports whether word is one of the space-separated words in list.
func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
