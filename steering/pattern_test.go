package steering

import "testing"

// The expected results are those of Node's RegExp.
func TestPatternsAreJavaScript(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`a$`, "a\n", false},
		{`^b`, "a\nb", false},
		{`a.b`, "a\nb", false},
		{`a[^]b`, "a\nb", true},
		{`\d`, "٣", false},
		{`\w`, "é", false},
		{`(?<!no-)verify`, "--no-verify", false},
		{`(?<q>['"]).*\k<q>`, `'a'`, true},
		{`\bgit\b(?!hub)`, "git push", true},
		{`\/\-`, "/-", true},
	} {
		rule := &custom{Rule: Rule{Pattern: c.pattern}}
		if fault := rule.compile(); fault != nil || (&matcher{custom: rule, clock: &patternClock{}}).fires([]string{c.text}) != c.want {
			t.Errorf("/%s/ on %q: want %v", c.pattern, c.text, c.want)
		}
	}
}
