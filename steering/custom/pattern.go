package custom

import (
	"errors"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"pirules/internal/substring"
)

// patternBudget is the time that all of a user's regular expressions get for one call, together.
const patternBudget = 2 * time.Second

// pattern is one compiled regular expression of a guard.
type pattern struct {
	key     string // where the guard has it, such as "unless" or "after/1"
	written string
	regexp  *regexp2.Regexp
}

// compilePattern reads a regular expression as JavaScript does, and also in the forms whose meaning is plain.
func compilePattern(key, written string) (*pattern, error) {
	options := regexp2.ECMAScript
	text := written
	body, flags, isLiteral := cutLiteral(written)
	if isLiteral {
		text = body
		if modes := strings.NewReplacer("g", "", "u", "").Replace(flags); modes != "" {
			text = "(?" + modes + ")" + body
		}
	}
	// JSON turns \b into a backspace, which nobody searches for.
	text = strings.ReplaceAll(text, "\b", `\b`)
	if isLiteral && strings.Contains(flags, "u") || substring.Any(text, `\p{`, `\P{`, `\u{`) {
		options |= regexp2.Unicode
	}
	compiled, err := regexp2.Compile(text, options)
	if err != nil {
		return nil, err
	}
	return &pattern{key: key, written: written, regexp: compiled}, nil
}

// cutLiteral takes apart a pattern that is written as in JavaScript source, such as /drop table/i.
// Paths have slashes too, so /generated/ and /src/ui are left as they are.
func cutLiteral(written string) (body, flags string, isLiteral bool) {
	body, flags, hasSlashes := betweenSlashes(written)
	if !hasSlashes {
		return "", "", false
	}
	// With the slashes around it, an anchor could never match.
	endsInAnchor := strings.HasSuffix(body, "$") && !strings.HasSuffix(body, `\$`)
	isAnchored := strings.HasPrefix(body, "^") || endsInAnchor
	couldBeFolder := !substring.Any(body, " ", "|", `\`, "\b")
	hasUsualFlags := flags == "i" || flags == "g" || flags == "gi" || flags == "ig"
	hasPlainFlags := flags != "" && !couldBeFolder
	return body, flags, isAnchored || hasUsualFlags || hasPlainFlags
}

// betweenSlashes splits text of the shape /body/flags, whose body has no slash that would end it.
func betweenSlashes(written string) (body, flags string, ok bool) {
	end := strings.LastIndexByte(written, '/')
	if !strings.HasPrefix(written, "/") || end < 2 {
		return "", "", false
	}
	body, flags = written[1:end], written[end+1:]
	withoutEscapes := strings.NewReplacer(`\/`, "", "[/]", "", "[^/]", "").Replace(body)
	return body, flags, !strings.Contains(withoutEscapes, "/") && strings.Trim(flags, "gimsu") == ""
}

// match tries a pattern on each of the texts, within what is left of the call's time.
func (b *Budget) match(p *pattern, texts ...string) (bool, error) {
	for _, text := range texts {
		if b.patternTime >= patternBudget {
			return false, errors.New("the patterns have used up their time")
		}
		start := time.Now()
		p.regexp.MatchTimeout = patternBudget - b.patternTime
		matched, err := p.regexp.MatchString(text)
		b.patternTime += time.Since(start)
		if matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}
