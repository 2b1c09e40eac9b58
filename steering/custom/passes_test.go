package custom

import (
	"slices"
	"strings"
	"testing"

	"pirules/internal/toolcall"
	"pirules/internal/tree"
)

func TestPassBelongsToItsFiles(t *testing.T) {
	s := newScene(t)
	s.repo.Write(".gitignore", "*.log\n")
	g := s.guard(`"tool": "bash", "pattern": "deploy", "after": ["^check", "^lint"]`)
	type calls = []string
	// Before each reply, lint has passed on the files as they then were.
	for _, c := range []struct {
		calls         calls
		before, after tree.ID
		during, want  string
	}{
		{calls{"check"}, "a", "a", "^lint", "^check ^lint"},
		{calls{"check | tail"}, "a", "a", "^lint", "^lint"},
		{calls{"sh gen.sh"}, "a", "b", "^lint", ""},
		{calls{"git status > out.log"}, "a", "a", "^lint", "^lint"},
		{calls{"touch src/app.ts"}, "a", "a", "", "^lint"},
		{calls{"check && make", "sh gen.sh"}, "a", "a", "^lint", "^check ^lint"},
		{calls{"check"}, "a", "b", "^lint", "^check"},
		{calls{"sh gen.sh && check && lint", "ls"}, "a", "b", "^lint", "^check ^lint"},
		{calls{"check && sh gen.sh"}, "a", "b", "^lint", ""},
		{calls{"check && rm a"}, "a", "b", "", ""},
		// The calls come in the order in which they ended, which says nothing of when they began.
		{calls{"sh gen.sh", "check"}, "a", "b", "^lint", ""},
		{calls{"rm a && check", "rm b && lint"}, "a", "b", "", ""},
		// The files cannot be looked at.
		{calls{"check", "git add -A > out.log"}, "", "", "^lint", "^check ^lint"},
		{calls{"sh gen.sh"}, "", "", "^lint", ""},
		{calls{"rm a && check"}, "", "", "", "^check"},
		{calls{"ls"}, "a", "", "^lint", ""},
	} {
		now := c.before
		order := NewOrder([]*Guard{g}, s.project, func() tree.ID { return now })
		passes := &Passes{RanOn: map[string]tree.ID{}}
		passes.note([]string{"^lint"}, now)
		var ended []*toolcall.Call
		for _, command := range c.calls {
			call := toolcall.OfCommand(command, s.project)
			order.Begin(passes, call)
			ended = append(ended, call)
		}
		standing := func() string { return strings.Join(slices.Sorted(slices.Values(order.Standing(passes))), " ") }
		during := standing()
		now = c.after
		order.End(passes, ended, ended)
		if got := standing(); got != c.want || during != c.during {
			t.Errorf("%q from %q to %q: %q stands meanwhile, and then %q", c.calls, c.before, c.after, during, got)
		}
	}
}

func TestOrdinaryCallDoesNotLookAtTheFiles(t *testing.T) {
	s := newScene(t)
	g := s.guard(`"tool": "bash", "pattern": "deploy", "after": "^check"`)
	order := NewOrder([]*Guard{g}, s.project, func() tree.ID {
		t.Error("the files are looked at")
		return ""
	})
	passes := &Passes{RanOn: map[string]tree.ID{"^check": "a"}}
	call := toolcall.OfCommand("make && rm a", s.project)
	order.Begin(passes, call)
	order.End(passes, []*toolcall.Call{call}, []*toolcall.Call{call})
}
