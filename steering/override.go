package steering

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/builtin"
	"pirules/steering/guard"
)

const overrideMarker = "steering-override:"

// applyOverrides lifts the findings that the call gives a reason for, and tells how to lift the others.
func applyOverrides(c *toolcall.Call, findings Findings) {
	if len(findings) == 0 {
		return
	}
	requests := overrideRequests(c)
	for i := range findings {
		finding := &findings[i]
		if finding.NoOverride || finding.Action == guard.Ask || !changesThings(c) {
			continue
		}
		for _, request := range requests {
			if reason := overrideReason(request, finding.Name); reason != "" {
				finding.Override = reason
			}
		}
		where := "a comment in the text"
		if c.Kind == toolcall.Shell {
			where = "a real shell comment, outside any quotes"
		}
		if finding.Name == builtin.UnparsedCommand {
			where = "a comment on the first line"
		}
		finding.Hint = fmt.Sprintf("If this is really needed, retry with %s: # %s %s — <reason>", where, overrideMarker, finding.Name)
	}
}

// overrideRequests returns what follows the marker in each of the call's comments.
func overrideRequests(c *toolcall.Call) (requests []string) {
	if command := c.Command; c.Kind == toolcall.Shell && strings.Contains(command, overrideMarker) {
		for _, comment := range shell.Comments(command) {
			requests = append(requests, strings.Split(comment, overrideMarker)[1:]...)
		}
		return requests
	}
	for _, change := range c.Changes {
		for line := range strings.Lines(change.New) {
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
