package custom

import "testing"

type patternCase struct {
	pattern, text string
	want          bool
}

func (c patternCase) check(t *testing.T) {
	t.Helper()
	budget := &Budget{}
	got := budget.matches(c.pattern, c.text)
	if budget.stalled != "" || got != c.want {
		t.Errorf("%s on %q: got %v, stalled at %q", c.pattern, c.text, got, budget.stalled)
	}
}

// The expected results are those of Node's RegExp.
func TestPatternsAreJavaScript(t *testing.T) {
	for _, c := range []patternCase{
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
		c.check(t)
	}
}

func TestPatternsWhoseMeaningIsPlainWork(t *testing.T) {
	for _, c := range []patternCase{
		{`/drop table/i`, "DROP TABLE t", true},
		{`/drop table/g`, "DROP TABLE t", false},
		{`/npm/i`, "NPM ci", true},
		{`/^npm\b/`, "npm ci", true},
		{`/\.sql$/`, "a.sql", true},
		{`/^b/m`, "a\nb", true},
		{`/a.\sb/s`, "a\n b", true},
		{`/^src\/gen/`, "src/gen", true},
		{`(?i)drop`, "DROP", true},
		{`^\p{L}+$`, "été", true},
		{`^\p{L}+$`, "p{L}1", false},
		{`\p{Script=Han}- x`, "日- x", true},
		{`\u{1F600}`, "😀", true},
		{"\bnpm\b", "run npm ci", true},
		{"\bnpm\b", "pnpm ci", false},

		// Slashes that may be those of a path stay what they are.
		{`/generated/`, "generated.go", false},
		{`/generated/`, "src/generated/a.go", true},
		{`/src/ui`, "src.txt", false},
		{`/src/ui`, "web/src/ui", true},
		{`/usr/bin/`, "/usr/bin/env", true},
	} {
		c.check(t)
	}
}
