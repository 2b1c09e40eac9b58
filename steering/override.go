package steering

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/shell"
)

const overrideMarker = "steering-override:"

// applyOverrides lifts the findings that the call gives a reason for, and tells how to lift the others.
func (c *Call) applyOverrides(findings Findings) {
	if len(findings) == 0 {
		return
	}
	requests := c.overrideRequests()
	for i := range findings {
		finding := &findings[i]
		if finding.NoOverride || finding.Action == Ask || !listed(defaultTools, c.Tool) {
			continue
		}
		for _, request := range requests {
			if reason := overrideReason(request, finding.Name); reason != "" {
				finding.Override = reason
			}
		}
		where := "a comment in the text"
		if c.Tool == "bash" {
			where = "a real shell comment, outside any quotes"
		}
		if finding.Name == unparsedCommand {
			where = "a comment on the first line"
		}
		finding.Hint = fmt.Sprintf("If this is really needed, retry with %s: # %s %s — <reason>", where, overrideMarker, finding.Name)
	}
}

// overrideRequests returns what follows the marker in each of the call's comments.
func (c *Call) overrideRequests() (requests []string) {
	if command := c.text("command"); c.Tool == "bash" && strings.Contains(command, overrideMarker) {
		for _, comment := range shell.Comments(command) {
			requests = append(requests, strings.Split(comment, overrideMarker)[1:]...)
		}
		return requests
	}
	for _, text := range c.written() {
		for line := range strings.Lines(text) {
			if before, request, ok := strings.Cut(line, overrideMarker); ok && opensComment(before) {
				requests = append(requests, request)
			}
		}
	}
	return requests
}

// opensComment reports whether a line, up to the marker, ends with a comment leader of some language.
func opensComment(before string) bool {
	before = strings.TrimSpace(before)
	trailing := []string{"#", "//", "/*", "/**", "//!", "/*!", "--", ";", "%", "(*", "{-", "{{!"}
	return listed(`* ' " """ ! :: .. REM rem`, before) ||
		slices.ContainsFunc(trailing, func(leader string) bool { return strings.HasSuffix(before, leader) })
}

// overrideReason returns the reason in "name — reason", or "" when the request is for another guard or gives none.
func overrideReason(request, name string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(request), name)
	// A hyphen straight after the name would continue the name.
	if !ok || strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, "--") {
		return ""
	}
	rest = strings.TrimSpace(rest)
	reason := strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.Is(unicode.Pd, r) || r == '−' })
	if reason == rest {
		return ""
	}
	for _, closer := range []string{"*/}", "*/", "-->", "#}", "*)", "-}", "}}", "%>"} {
		reason, _, _ = strings.Cut(reason, closer)
	}
	reason = strings.TrimSpace(reason)
	if reason == "<reason>" || !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return diag.Clip(reason, 500)
}
