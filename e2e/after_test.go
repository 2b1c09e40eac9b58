//go:build unix

package e2e

import (
	"os"
	"testing"

	"pirules/hook"
)

const commitCall = "git commit -am 'fix: a'"

// newTested returns an agent whose tests have just passed, under a guard that wants that before a commit.
func newTested(t *testing.T, inGit bool) *agent {
	c := newUntrusted(t)
	c.write("steering.json", `{"guards": [
		{"name": "test-first", "tool": "bash", "field": "argv", "pattern": "^git commit", "after": "^sh test.sh"}]}`)
	c.write("test.sh", "true\n")
	c.write("gen.sh", "echo more >> a.ts\n")
	c.git.Commit("Add scripts")
	if !inGit {
		c.must(os.RemoveAll(c.path(".git")))
	}
	a := agentIn(c)
	a.prompt()
	a.expect(a.send("tool_call", bashCall(commitCall)), hook.Block, "test-first")
	a.edit("b.ts", "b\n")
	a.sh("sh test.sh")
	return a
}

func TestAfterGoesByTheFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		script string
		inGit  bool
		want   hook.Decision
	}{
		{"sh gen.sh", true, hook.Block},
		{"git status > out.log", true, hook.Allow},
		{"git status > out.txt", true, hook.Block},
		{"git add -A", true, hook.Allow},
		{"git add -A && " + commitCall, true, hook.Allow},
		{"git switch -qc other", true, hook.Allow},
		{"sh -c 'touch a.ts'", true, hook.Allow},
		{"sh gen.sh && sh test.sh", true, hook.Allow},
		{"sh test.sh && sh gen.sh", true, hook.Block},
		{"sh gen.sh; sh test.sh | cat", true, hook.Block},
		{"ls", false, hook.Allow},
		{"sh gen.sh", false, hook.Block},
	} {
		t.Run(c.script, func(t *testing.T) {
			a := newTested(t, c.inGit)
			a.sh(c.script)
			a.expect(a.send("tool_call", bashCall(commitCall)), c.want)
		})
	}
}

func TestTheUsersOwnEditEndsAPass(t *testing.T) {
	a := newTested(t, true)
	a.write("a.ts", "saved in an editor\n")
	a.expect(a.send("tool_call", bashCall(commitCall)), hook.Block, "test-first")
	a.write("a.ts", "a\n")
	a.expect(a.send("tool_call", bashCall(commitCall)), hook.Allow)
}

func TestAnEditEndsAPassBeforeItHasRun(t *testing.T) {
	a := newTested(t, true)
	a.expect(a.send("tool_call", fileCall("edit", "a.ts")), hook.Allow)
	a.expect(a.send("tool_call", bashCall(commitCall)), hook.Block, "test-first")
}
