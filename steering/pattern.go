package steering

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"pirules/internal/diag"
)

// patternBudget is the time that all of a user's regular expressions get for one call, together.
const patternBudget = 2 * time.Second

// patternClock adds up the time that one call has spent on patterns.
type patternClock struct{ spent time.Duration }

// pattern is one compiled regular expression of a guard. One that was not given is nil.
type pattern struct {
	*regexp2.Regexp
	key string
}

type patterns struct{ pattern, requires, unless, after *pattern }

// compile prepares the guard's patterns, once, and returns why the guard cannot be evaluated.
func (c *custom) compile() *diag.Diagnostic {
	if c.fault != nil || c.patterns != nil {
		return c.fault
	}
	one := func(key, text string) *pattern {
		if text == "" || c.fault != nil {
			return nil
		}
		compiled, err := regexp2.Compile(text, regexp2.ECMAScript)
		if err != nil {
			cause := diag.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 200)
			c.fault = c.at(key).Errorf("pattern", "%q of guard %s is not a valid regular expression: %s", key, c.Name, cause).
				Fixf(`correct it; a literal ( [ * + or ? takes \\ before it in JSON`)
		}
		return &pattern{compiled, key}
	}
	c.patterns = &patterns{one("pattern", c.Pattern), one("requires", c.Requires), one("unless", c.Unless), one("after", c.After)}
	return c.fault
}

// faults returns why the guard cannot be evaluated, or else what makes it unlikely to fire as meant.
func (c *custom) faults() (found []*diag.Diagnostic) {
	if fault := c.compile(); fault != nil {
		return []*diag.Diagnostic{fault}
	}
	for _, p := range []*pattern{c.patterns.pattern, c.patterns.requires, c.patterns.unless, c.patterns.after} {
		if p != nil && strings.Contains(p.String(), "\b") {
			found = append(found, c.at(p.key).Warnf("pattern", `%q of guard %s holds a backspace, which is what JSON makes of \b`, p.key, c.Name).
				Fixf(`write \\b for a word boundary`))
		}
	}
	for _, tool := range c.Tool {
		meant := diag.Nearest(tool, strings.Fields(defaultTools+" read"))
		if strings.EqualFold(tool, "shell") {
			meant = "bash"
		}
		if meant != "" && fieldsOf(tool) == nil {
			found = append(found, c.at("tool").Warnf("unknown-tool", "Pi has no tool %q of its own", tool).Fixf("did you mean %q?", meant))
		}
	}
	return found
}

// matcher runs one guard's patterns on one call. After a time-out, fault is set and nothing more matches.
type matcher struct {
	*custom
	clock *patternClock
	fault *diag.Diagnostic
}

// fires reports whether the guard objects to a value, which is given in all its spellings.
func (m *matcher) fires(spellings []string) bool {
	return m.matches(m.patterns.pattern, spellings...) &&
		(m.patterns.requires == nil || m.matches(m.patterns.requires, spellings...)) &&
		(m.patterns.unless == nil || !m.matches(m.patterns.unless, spellings...))
}

func (m *matcher) matches(p *pattern, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		if m.fault != nil {
			return false
		}
		matched, err := m.clock.run(p.Regexp, text)
		if err != nil {
			// The error is not shown, because it quotes the text.
			m.fault = m.at(p.key).Errorf("pattern", "%q of guard %s ran past the limit of %v or of its backtracking", p.key, m.Name, patternBudget).
				Fixf("simplify it; nested repeats such as (a+)+ are the usual cause")
		}
		return matched
	})
}

func (c *patternClock) run(re *regexp2.Regexp, text string) (bool, error) {
	if c.spent >= patternBudget {
		return false, fmt.Errorf("patterns have used their %v", patternBudget)
	}
	start := time.Now()
	re.MatchTimeout = patternBudget - c.spent
	matched, err := re.MatchString(text)
	c.spent += time.Since(start)
	return matched, err
}
