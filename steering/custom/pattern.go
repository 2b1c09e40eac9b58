package custom

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"pirules/internal/substring"
)

// patternBudget is the time that all of a user's regular expressions get for one call, together.
const patternBudget = 2 * time.Second

// pattern is one regular expression of a guard, as it is written.
type pattern struct {
	key  string // where the guard has it, such as "unless" or "after/1"
	text string
}

func (g *Guard) patterns() []pattern {
	all := []pattern{{"pattern", g.Pattern}, {"requires", g.Requires}, {"unless", g.Unless}}
	for i, text := range g.After {
		all = append(all, pattern{fmt.Sprint("after/", i), text})
	}
	for _, name := range g.envNames() {
		all = append(all, pattern{"env/" + name, g.Env[name]})
	}
	return slices.DeleteFunc(all, func(p pattern) bool { return p.text == "" })
}

// nameOf names one of the guard's patterns in a diagnostic.
func (g *Guard) nameOf(p pattern) string {
	key, _, _ := strings.Cut(p.key, "/")
	return fmt.Sprintf("%q of guard %s", key, g.Name)
}

// compilePattern reads a regular expression as JavaScript does, and also in the forms whose meaning is plain.
func compilePattern(written string) (*regexp2.Regexp, error) {
	text, flags := written, ""
	if isLiteral(written) {
		text, flags, _ = betweenSlashes(written)
	}
	// These flags can be written into the pattern itself.
	for _, mode := range []string{"i", "m", "s"} {
		if strings.Contains(flags, mode) {
			text = "(?" + mode + ")" + text
		}
	}
	options := regexp2.ECMAScript
	if strings.Contains(flags, "u") || substring.Any(text, `\p{`, `\P{`, `\u{`) {
		options |= regexp2.Unicode
	}
	// JSON turns \b into a backspace, which nobody searches for.
	return regexp2.Compile(strings.ReplaceAll(text, "\b", `\b`), options)
}

// isLiteral reports a pattern that is written as in JavaScript source, such as /drop table/i.
// Paths have slashes too, so /generated/ and /src/ui are none.
func isLiteral(written string) bool {
	body, flags, hasSlashes := betweenSlashes(written)
	// With the slashes around it, an anchor could never match.
	endsInAnchor := strings.HasSuffix(body, "$") && !strings.HasSuffix(body, `\$`)
	isAnchored := strings.HasPrefix(body, "^") || endsInAnchor
	couldBeFolder := !substring.Any(body, " ", "|", `\`, "\b")
	hasUsualFlags := flags == "i" || flags == "g" || flags == "gi" || flags == "ig"
	hasPlainFlags := flags != "" && !couldBeFolder
	return hasSlashes && (isAnchored || hasUsualFlags || hasPlainFlags)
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

// regexp compiles a pattern once for all guards.
func (b *Budget) regexp(written string) (*regexp2.Regexp, error) {
	return remember(&b.regexps, written, compilePattern)
}

// spend counts the time since a moment against the patterns.
func (b *Budget) spend(since time.Time) { b.patternTime += time.Since(since) }

// matches reports whether a pattern matches any of the texts. An empty one always does.
// One that runs out of time does not, and is noted.
func (b *Budget) matches(written string, texts ...string) bool {
	return written == "" || slices.ContainsFunc(texts, func(text string) bool {
		defer b.spend(time.Now())
		compiled, err := b.regexp(written)
		matched, hasTime := false, b.patternTime < patternBudget
		if err == nil && hasTime {
			compiled.MatchTimeout = patternBudget - b.patternTime
			matched, err = compiled.MatchString(text)
		}
		if b.stalled == "" && (err != nil || !hasTime) {
			b.stalled = written // the error is not kept, because it quotes the text
		}
		return matched
	})
}
