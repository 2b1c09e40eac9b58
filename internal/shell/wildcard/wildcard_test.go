package wildcard

import "testing"

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		glob, text string
		want       bool
	}{
		{"a*c", "a/b/c", true},
		{"a?c", "a/c", true},
		{`a\*`, "ab", false},
		{`\[!a]`, "[!a]", true},
		{"[!a]", "a", false},
		{"[!-_]", "b", true},
		{"[!-_]", "-", false},
		{"[_-]", "-", true},
		{"[]a]", "]", true},
		{"[[:digit:][:upper:]]", "B", true},
		{"[[:punct:]]", "b", false},
		{"[a", "a", false},
	} {
		if got := Compile(c.glob).Matches(c.text); got != c.want {
			t.Errorf("%s on %s: got %v", c.glob, c.text, got)
		}
	}
}

func TestOnlyADotMatchesTheDotThatStartsAName(t *testing.T) {
	for glob, want := range map[string]bool{"*": false, "?env": false, "[.]env": false, ".*": true} {
		if got := Compile(glob).MatchesName(".env"); got != want {
			t.Errorf("%s: got %v", glob, got)
		}
	}
}
