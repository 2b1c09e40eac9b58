// Package substring searches text for several strings at once.
package substring

import (
	"slices"
	"strings"
)

// Any reports whether text holds one of the parts.
func Any(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
