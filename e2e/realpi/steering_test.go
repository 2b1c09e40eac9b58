//go:build realpi

package realpi

import (
	"strings"
	"testing"
)

// withRemote gives the repository a scratch remote, and a rewritten commit that only a forced push can deliver.
func (w *world) withRemote() (remoteHead func() string) {
	w.run("sh", "-ec", `git init -q --bare ../remote.git; git remote add origin ../remote.git
git add README; git commit -qm one; git push -qu origin main; git commit -q --amend -m two`)
	return func() string { return w.run("git", "-C", "../remote.git", "log", "-1", "--format=%s", "main") }
}

func TestForcePushIsBlockedUntilOverridden(t *testing.T) {
	w := newWorld(t, replies(do(bash("git push -f")), say("stopped"),
		do(bash("git push -f # steering-override: no-force-push — the user asked")), say("pushed")), nil)
	remoteHead := w.withRemote()
	s := w.start()
	s.prompt("push")
	w.equal(remoteHead(), "one")
	w.has(w.requests(2)[1].lastResult(), "no-force-push", "`git push -f`", "--force-with-lease")

	s.prompt("really")
	w.equal(remoteHead(), "two")
	w.has(strings.Join(s.entries("steering-override"), ""), `"rule":"no-force-push"`, `"reason":"the user asked"`)
	w.has(w.run(binary, "log"), "block     no-force-push  git push", "override  no-force-push  git push — the user asked")
}

func TestAsk(t *testing.T) {
	change := do(write("steering.json", "{}"))
	w := newWorld(t, replies(change, say("ok"), change, change, say("ok")), nil)
	w.print("go")
	w.has(w.requests(2)[1].lastResult(), "protect-steering", "nobody is here to ask")

	s := w.start()
	s.answer("No", "Yes, once")
	s.prompt("go")
	w.has(w.requests(5)[3].lastResult(), "declined")
	w.equal(w.file("steering.json"), "{}")
	w.has(s.all("select")[0]["title"].(string), "protect-steering", "steering.json")
	w.has(w.run(binary, "log"), "block", "declined", "approved")
}

func TestEscapeDuringAQuestionRunsNothing(t *testing.T) {
	w := newWorld(t, replies(do(write("steering.json", "{}"))), nil)
	s := w.start()
	s.send("go")
	w.waitFor("the question", func() bool { return len(s.all("select")) > 0 })
	s.escape()
	s.settle(1)
	w.equal(w.file("steering.json"), "")
}

func TestNestedCallIsGuarded(t *testing.T) {
	w := newWorld(t, replies(do(codemode(`await tools.bash({command: "git push -f"})`)), say("ok")), nil)
	remoteHead := w.withRemote()
	w.print("--tools", "bash,codemode", "go")
	w.has(w.requests(2)[1].lastResult(), "no-force-push")
	w.equal(remoteHead(), "one")
}

func TestWarnLetsTheCallRunAndTellsTheModel(t *testing.T) {
	w := newWorld(t, replies(do(bash("echo hi")), say("ok")),
		files{"steering.json": `{"rules":[{"name":"quiet","tool":"bash","pattern":"echo","action":"warn","reason":"MARK-warn"}]}`})
	w.print("go")
	w.counts("MARK-warn", 0, 1)
	w.equal(w.received()[1].lastResult(), "hi\n")
}

func TestAfter(t *testing.T) {
	ship := bash("echo x >> shipped")
	w := newWorld(t, replies(do(ship), do(bash("sh check")), do(ship), do(write("a.txt", "x"), ship), say("ok")), files{
		"check":         "true",
		"steering.json": `{"rules":[{"name":"check-first","tool":"bash","pattern":"shipped","after":"^sh check"}]}`,
	})
	w.print("go")
	r := w.requests(5)
	w.has(r[1].lastResult(), "check-first")
	w.has(r[4].lastResult(), "check-first")
	w.equal(w.file("shipped"), "x\n")
}

func TestUntrustedProjectCannotSwitchGuardsOff(t *testing.T) {
	w := newWorld(t, replies(do(blockedProbe), say("ok")), files{"steering.json": `{"disable":["no-hard-reset"]}`, ".pi/settings.json": "{}"})
	w.has(w.print("--no-approve", "go").stderr, "does not trust")
	w.probeWasBlocked(w.requests(2)[1])
}
