package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// A line is either read to its end, where it runs t, or refused.
func TestLimits(t *testing.T) {
	nest := func(open, end string, n int) string { return strings.Repeat(open, n) + "t" + strings.Repeat(end, n) }
	doubling := "f0() { t; }"
	for i := range 60 {
		doubling += fmt.Sprintf("; f%d() { f%d; f%[2]d; }", i+1, i)
	}
	for name, c := range map[string]struct {
		line    string
		refused bool
	}{
		"200 subshells":        {nest("( ", " )", 200), false},
		"201 subshells":        {nest("( ", " )", 201), true},
		"200 substitutions":    {nest(`: "$(`, `)"`, 200), false},
		"deep parentheses":     {nest("(", ")", 300_000), true},
		"deep parameters":      {nest("${a:-", "}", 100_000), true},
		"deep wrappers":        {nest("env ", "", 100_000), true},
		"deep evals":           {nest("eval ", "", 100_000), true},
		"a long chain":         {nest("a && ", "", 200_000), false},
		"a long pipeline":      {nest("a | ", "", 200_000), false},
		"a long sum":           {"t $((" + nest("1+", "", 200_000) + "))", false},
		"many branches":        {"if a; then :; " + strings.Repeat("elif a; then x=1; ", 50_000) + "fi; t", false},
		"nested loops":         {nest("for a in 1 2 3 4 5 6 7 8; do ", "; done", 30), true},
		"explosive braces":     {"t {1..99999999} " + strings.Repeat("{a,b}", 5000), true},
		"doubling values":      {"a=x; " + strings.Repeat("a=$a$a; ", 60) + "t", true},
		"many appends":         {nest(`echo some text >> f; a+=(b); c="$c d"; cd e; `, "", 20_000), true},
		"many comments":        {nest("# a comment\n", "", 100_000), false},
		"comments, then depth": {nest("#\n", "", 20_000)[:40_000] + nest("(", ")", 300_000), true},
		"shortest commands":    {nest("a;", "", 500_000), false},
		"doubling calls":       {doubling + "; f60", true},
		"a loop of 10,000":     {"for i in {1..10000}; do t $i; done", false},
		"200 by 200 loops":     {"for a in {1..200}; do for b in {1..200}; do :; done; done; t", false},
		"appends to a file":    {nest("echo some text >> f; ", "", 20_000), false},
		"many folders for git": {"git" + strings.Repeat(" -C a", 60_000) + " status; t", false},
		"many exports":         {nest("export a=1 b=2; c=3 d; ", "", 20_000), false},
		"many variables":       {numbered("export v%d=1; ", 40_000) + numbered("if a; then w%d=1; fi; ", 2000) + "t", false},
		"many moves":           {numbered("mv a%d b%[1]d; rm c; ", 5000) + "t", false},
		"one input for many":   {"{ " + strings.Repeat("t; ", 2000) + "} <<< " + strings.Repeat("a", 200_000), true},
		"many users":           {numbered(": ~user%d; ", 20_000) + "t", true},
		"a long search":        {"find . " + strings.Repeat(`\( ! `, 100_000) + "-exec t {} +", false},
		"many actions":         {"find " + strings.Repeat("a ", 10_000) + strings.Repeat("-delete ", 10_000), true},
		"growing replacements": {"x=" + strings.Repeat("a", 900) + "; for a in {1..200}; do for b in {1..200}; do " +
			": ${x//a/" + strings.Repeat("b", 900) + "}; done; done; t", true},
		"long PowerShell": {"pwsh -c '" + nest("a | ", "", 100_000) + "'", false},
		"too large":       {strings.Repeat(" ", MaxSize+1), true},
	} {
		t.Run(name, func(t *testing.T) {
			script, err := Read(c.line, testSetting())
			found := slices.ContainsFunc(script.Commands, func(c *Command) bool { return c.Name() == "t" })
			refused := err != nil && err.Limit
			if refused != c.refused || !refused && !found {
				t.Errorf("error %v, found the command: %v", err, found)
			}
		})
	}
}

func TestNothingIsDroppedFromALongWord(t *testing.T) {
	script, _ := Read("t {"+numbered("a%d,", 1000)+"last} -"+strings.Repeat("v", 100_000)+"f", testSetting())
	parsed := plainOptions.Parse(script.Commands[0].Args[1:])
	if !parsed.Operand(1000).Is("last") || !parsed.Has("f") {
		t.Errorf("got %d operands and the flags %v", len(parsed.Operands), parsed.Flags)
	}
}
