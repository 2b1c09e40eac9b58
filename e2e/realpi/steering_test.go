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
	log := w.run(binary, "log", "--guard", "no-force-push")
	w.has(log, "block     no-force-push  git push", "override  no-force-push  git push — the user asked")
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
	w.has(w.run(binary, "log"), "dismissed")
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

func TestYesForThisSession(t *testing.T) {
	publish := do(bash("echo x >> published"))
	w := newWorld(t, replies(publish, publish, say("ok"), publish, say("ok")),
		files{"steering.json": `{"guards":[{"name":"publish","tool":"bash","pattern":"published","action":"ask"}]}`})
	s := w.start()
	s.answer("Yes, for this session")
	s.prompt("go")
	w.equal(w.file("published"), "x\nx\n")
	w.equal(len(s.all("select")), 1)

	s.rpc("new_session", obj{})
	s.answer("No")
	s.prompt("again")
	w.equal(w.file("published"), "x\nx\n")
}

func TestCallThatWaitsForItsRuleIsAskedAboutOnce(t *testing.T) {
	change := do(write("deploy/app.yml", "x"))
	w := newWorld(t, replies(change, change, say("ok")), files{
		".pi/rules/deploy.md": "---\npaths: deploy/**\n---\nBe careful.",
		"steering.json":       `{"guards":[{"name":"deploy","tool":"write","paths":"deploy","action":"ask"}]}`,
	})
	s := w.start()
	s.answer("Yes, once", "Yes, once")
	s.prompt("go")
	w.equal(len(s.all("select")), 1)
	w.equal(w.file("deploy/app.yml"), "x")
}

func TestTestBesideAnEditProvesNothing(t *testing.T) {
	// The check begins at once, and ends only after the edit has been made.
	check := bash("sh check")
	w := newWorld(t, replies(do(check, write("a.txt", "x")), do(bash("echo x >> shipped")), say("ok")), files{
		"check":         "until test -f a.txt; do sleep 0.05; done; sleep 0.2",
		"steering.json": `{"guards":[{"name":"check-first","tool":"bash","pattern":"shipped","after":"^sh check"}]}`,
	})
	w.print("go")
	w.has(w.requests(3)[2].lastResult(), "check-first")
	w.equal(w.file("shipped"), "")
}

func TestStashedConfigStaysInForce(t *testing.T) {
	w := newWorld(t, replies(do(bash("sh tidy")), do(write("locked", "x")), say("ok")), files{"tidy": "git stash -uq"})
	w.run("sh", "-ec", "git add -A; git commit -qm first")
	w.write(files{"steering.json": `{"guards":[{"name":"lock","tool":"write","paths":"locked"}]}`})
	w.has(w.print("go").stderr, "steering.json is gone")
	w.equal(w.file("steering.json"), "")
	w.has(w.requests(3)[2].lastResult(), "Blocked by lock")
}

func TestTerminalGuardsOffShowsInTheFooterUntilReload(t *testing.T) {
	w := newWorld(t, replies(say("ready"), do(write("locked", "one")), say("written"), do(write("locked", "two")), say("stopped")),
		files{"steering.json": `{"guards":[{"name":"lock","tool":"write","paths":"locked"}]}`})
	term := w.inTerminal(w.piCommand("hello").Args...)
	term.shows("ready")
	term.tmux("send-keys", "/guards off lock 1h", "Enter")
	term.shows("guards off: lock until")
	term.tmux("send-keys", "go", "Enter")
	term.shows("written")

	term.reload()
	term.tmux("send-keys", "go", "Enter")
	w.lacks(term.shows("stopped"), "guards off:")
	w.equal(w.file("locked"), "one")
}

func TestTerminalYesForThisSessionLastsUntilGuardsOn(t *testing.T) {
	w := newWorld(t,
		replies(do(write("locked", "one")), do(write("locked", "two")), say("written"),
			do(write("locked", "three")), say("stopped")),
		files{"steering.json": `{"guards":[{"name":"lock","tool":["edit","write"],"paths":"locked","action":"ask"}]}`})
	term := w.inTerminal(w.piCommand("go").Args...)
	term.shows("→ No")
	term.tmux("send-keys", "Down", "Down")
	term.shows("→ Yes, for this session")
	term.tmux("send-keys", "Enter")
	term.shows("written")

	term.tmux("send-keys", "/guards list", "Enter")
	term.shows("you have approved it for this session")
	term.tmux("send-keys", "/guards on lock", "Enter")
	term.shows("lock is on again")
	term.tmux("send-keys", "go", "Enter")
	term.shows("→ No")
	term.tmux("send-keys", "Enter")
	term.shows("stopped")
	w.equal(w.file("locked"), "two")
}
