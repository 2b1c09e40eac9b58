//go:build realpi

package realpi

import "testing"

func TestClaudeCodesDenyListHolds(t *testing.T) {
	w := newWorld(t, replies(do(bash("cat private/plan")), do(bash("touch denied")), do(bash("echo x > free")), say("ok")), files{
		".claude/settings.json": `{"permissions": {"deny": ["Read(private/**)", "Bash(touch:*)"]}}`,
		"private/plan":          "the plan\n",
	})
	w.print("go")
	requests := w.requests(4)
	w.has(requests[1].lastResult(), "Blocked by claude-permissions", ".claude/settings.json denies `Read(private/**)`")
	w.has(requests[2].lastResult(), "Blocked by claude-permissions", "`Bash(touch:*)`")
	w.equal(w.file("free"), "x\n")
}
