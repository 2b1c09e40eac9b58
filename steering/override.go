package steering

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pirules/internal/diag"
	"pirules/internal/shell"
	"pirules/internal/toolcall"
	"pirules/steering/builtin"
	"pirules/steering/custom"
	"pirules/steering/guard"
)

const (
	overrideMarker = "steering-override:"
	// maxOverrideReason is how much of a reason is kept for the audit log.
	maxOverrideReason = 500
	// maxOverrides is how many of a call's override comments are read.
	maxOverrides = 100
)

// applyOverrides lifts the findings that the call gives a reason for, and tells how to lift the others.
func applyOverrides(call *toolcall.Call, findings Findings) {
	canCarryComment := call.Kind == toolcall.Shell || call.Kind == toolcall.Edit || call.Kind == toolcall.Write
	hasPrompt := call.UnguardedTask != ""
	if !canCarryComment && !hasPrompt || len(findings.Objections()) == 0 {
		return
	}
	// A hint is of no use while a guard blocks that no comment lifts.
	isFinal := slices.ContainsFunc(findings.Standing(guard.Block), func(f Finding) bool { return f.NoOverride })
	requests := overrideRequests(call)
	requests = requests[:min(len(requests), maxOverrides)]
	for i := range findings {
		finding := &findings[i]
		if !finding.Answer.Objects() || finding.NoOverride || finding.Action == guard.Ask {
			continue
		}
		for _, request := range requests {
			finding.Override = cmp.Or(request.reasonFor(finding.Name), request.reasonFor(finding.Answer.AlsoLiftedBy),
				finding.Override)
		}
		if !isFinal {
			finding.Hint = overrideHint(call, finding)
		}
	}
}

func overrideHint(call *toolcall.Call, finding *Finding) string {
	where := "a real shell comment, outside any quotes"
	style := hashComment
	switch {
	case finding.Name == builtin.UnparsedCommand:
		where = "a comment on the first line"
	case call.Kind == toolcall.Shell:
	case call.UnguardedTask != "":
		where = "this line in the prompt"
	case commentStyleOf(finding.Answer.Path) == noComments || len(call.Changes) == 0:
		where = "a shell command that ends in this comment, since the file can hold none"
	default:
		where = "a new comment in the text"
		style = commentStyleOf(finding.Answer.Path)
	}
	comment := style.around(fmt.Sprintf("%s %s — <reason>", overrideMarker, finding.Name))
	return fmt.Sprintf("Only if the user asked for this, or it cannot be done another way, retry with %s: %s",
		where, comment)
}

// overrideRequest is what follows the marker in one comment.
type overrideRequest struct {
	text     string
	isInFile bool // it is in text that the call writes, and not in a shell comment
}

func overrideRequests(call *toolcall.Call) []overrideRequest {
	var requests []overrideRequest
	if call.Kind == toolcall.Shell && strings.Contains(call.Command, overrideMarker) {
		for _, comment := range shell.Comments(call.Command) {
			for _, text := range strings.Split(comment, overrideMarker)[1:] {
				requests = append(requests, overrideRequest{text: text})
			}
		}
	}
	for line := range strings.Lines(call.UnguardedTask) {
		if _, text, isMarked := strings.Cut(line, overrideMarker); isMarked {
			requests = append(requests, overrideRequest{text: text, isInFile: true})
		}
	}
	for _, change := range call.Changes {
		if len(requests) >= maxOverrides || !strings.Contains(change.New, overrideMarker) {
			continue
		}
		// An override is for one call. The comment stays in the file, and must lift nothing when it is written again.
		for _, line := range custom.NewLines(change, call.Kind) {
			before, text, isMarked := strings.Cut(line, overrideMarker)
			if isMarked && opensComment(before) {
				requests = append(requests, overrideRequest{text: text, isInFile: true})
			}
		}
	}
	return requests
}

// reasonFor returns the reason in "name — reason", or "" when the request is for another guard or gives none.
func (request overrideRequest) reasonFor(name string) string {
	rest, isForName := strings.CutPrefix(strings.TrimSpace(request.text), name)
	// A hyphen straight after the name would continue the name.
	continuesName := strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, "--")
	rest = strings.TrimSpace(rest)
	reason := strings.TrimLeftFunc(rest, isDash)
	if name == "" || !isForName || continuesName || reason == rest {
		return ""
	}
	reason = diag.Clip(reason, maxOverrideReason)
	for _, closer := range commentClosers {
		reason, _, _ = strings.Cut(reason, closer)
	}
	if request.isInFile {
		reason = beforeCode(reason)
	}
	reason = strings.TrimSpace(reason)
	hasWords := strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if reason == "<reason>" || !hasWords {
		return ""
	}
	return reason
}

func isDash(r rune) bool { return unicode.Is(unicode.Pd, r) || r == '−' }

// beforeCode cuts a reason off where prose ends. The rest of a file may follow on the same line, with its secrets.
func beforeCode(reason string) string {
	reason = strings.TrimLeft(reason, ` "`)
	end := strings.IndexAny(reason, "\";={}\\\r\t\u2028")
	if end >= 0 {
		reason = reason[:end]
	}
	// Text without spaces, such as a token, is no part of a sentence.
	const longestWord, mostWords = 30, 25
	words := strings.Fields(reason)
	token := slices.IndexFunc(words, func(word string) bool { return len([]rune(word)) > longestWord })
	if token > 0 {
		words = words[:token]
	}
	return strings.Join(words[:min(len(words), mostWords)], " ")
}
