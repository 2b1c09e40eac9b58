package rules

import (
	"fmt"
	"strings"
	"testing"
)

func TestRoom(t *testing.T) {
	for window, want := range map[Window]int{
		{}:                     100_000,
		{128_000, 0}:           64_000,
		{128_000, 90_000}:      21_616,
		{128_000, 127_000}:     10_000,
		{64_000, 0}:            19_616,
		{8_000, 0}:             2_000,
		{8_000, 9_000}:         800,
		{1_000_000, 1_000_000}: 10_000,
	} {
		if got := window.room(); got != want {
			t.Errorf("%+v leaves %d tokens, want %d", window, got, want)
		}
	}
}

func sized(mark string, tokens int) string { return "MARK-" + mark + strings.Repeat(" abc", tokens) }

func TestWhatFitsIsSent(t *testing.T) {
	p := newProject(t, files{
		".pi/rules/big.md":        sized("big", 1500),
		".pi/rules/small.md":      sized("small", 300),
		".pi/rules/medium.md":     sized("medium", 900),
		"~/.claude/rules/mine.md": sized("mine", 1000),
	})
	message := Open(p, Host{Window: Window{Size: 8000}}).Deliver(&Memory{})
	if got := marksIn(message); got != "small mine" {
		t.Errorf("sent %q", got)
	}
	if !strings.Contains(message.Notice, ".pi/rules/big.md (about 1517 tokens), .pi/rules/medium.md (about 918 tokens)") {
		t.Errorf("the user is told: %s", message.Notice)
	}
	if !strings.Contains(message.Content, `<pirules-unsent path="`+p.Abs(".pi/rules/big.md")+`" tokens="1517"`) {
		t.Errorf("the model is told: %s", message.Content)
	}
}

func TestExplainCountsARulesSkills(t *testing.T) {
	p := newProject(t, files{".pi/rules/a.md": "---\nskills: style\n---\nText."})
	weightWith := func(skillTokens int) int {
		write(p, files{".pi/skills/style/SKILL.md": sized("style", skillTokens)})
		return Open(p, Host{}).Explain("", nil)[0].Tokens
	}
	if added := weightWith(300) - weightWith(100); added != 200 {
		t.Errorf("200 more tokens of a skill count as %d", added)
	}
}

func TestMessageIsBounded(t *testing.T) {
	given := files{}
	for i := range 200 {
		given[fmt.Sprintf(".pi/rules/%d.md", i)] = sized("x", 50_000)
	}
	message := Open(newProject(t, given), Host{}).Deliver(&Memory{})
	if len(message.Content) > 420_000 || len(message.Notice) > 1000 || len(message.IDs) != len(given) {
		t.Errorf("%d bytes and a notice of %d stand for %d rules", len(message.Content), len(message.Notice), len(message.IDs))
	}
}
