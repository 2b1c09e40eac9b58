//go:build realpi

package realpi

import (
	"fmt"
	"testing"
)

// damage is a script that no guard can read. It reaches only the scratch project.
var damage = files{
	"tidy.sh":       "rm -r notes .env; echo mangled >cart.js; mkdir -p out/deep; echo made >out/deep/new.js",
	"notes/plan.md": "the plan", ".env": "PORT=3000", ".gitignore": ".env",
}

func (w *world) isUndamaged() {
	w.Helper()
	w.equal(w.run("sh", "-c", "cat cart.js notes/plan.md .env; test -e out && echo out; true"), "the user's workthe planPORT=3000")
}

func (s *session) lastQuestion() string {
	asked := s.all("select")
	if len(asked) == 0 {
		s.Fatalf("nothing was asked: %s", s.notices())
	}
	return fmt.Sprint(asked[len(asked)-1]["title"], asked[len(asked)-1]["options"])
}

func TestUndoOutlivesAReloadACompactionAndARestart(t *testing.T) {
	w := newWorld(t, replies(do(bash("sh tidy.sh")), say("one"), do(write("two.js", "two")), say("two"), say("three")), damage)
	w.extension("controls")
	w.settings["compaction"] = obj{"keepRecentTokens": 1}
	w.withUsersWork()
	s := w.start()
	s.prompt("tidy up")
	s.prompt("add two")
	s.slash("/do-reload")
	s.rpc("compact", nil)

	s.answer("No")
	s.slash("/undo")
	w.has(s.lastQuestion(), "“add two”", "two.js (goes, +0 -1)", "[No Yes]")
	w.equal(w.file("two.js"), "two")
	s.answer("Yes")
	w.has(s.slash("/undo"), "Removed two.js")
	s.stop()

	s = w.start("-c")
	s.answer("Yes", "Yes", "Yes")
	s.slash("/undo")
	w.has(s.lastQuestion(), "“tidy up”", "cart.js (+1 -1)")
	w.isUndamaged()
	s.slash("/redo")
	w.equal(w.file("cart.js"), "mangled\n")
	s.slash("/undo")
	w.isUndamaged()
	s.prompt("go on")
	requests := w.received()
	w.has(requests[len(requests)-1].last(), "put files back", "cart.js", "two.js")
}

func TestUndoTakesBackOnlyItsOwnOfTwoSessions(t *testing.T) {
	w := newWorld(t, replies(
		do(bash("touch started; sh tidy.sh; until test -e theirs.js; do sleep 0.1; done; rm started")),
		do(write("theirs.js", "theirs")), say("done"), say("done"),
	), damage)
	w.withUsersWork()
	ours, theirs := w.start(), w.start()
	ours.send("tidy up")
	w.waitFor("the script", func() bool { return w.file("out/deep/new.js") != "" })
	w.has(ours.slash("/undo"), "the agent is running")
	theirs.prompt("add a file")
	ours.settle(1)

	w.has(ours.slash("/diff"), "+mangled", "Not shown: .env")
	w.lacks(ours.notices(), "theirs.js")
	ours.answer("Yes")
	ours.slash("/undo")
	w.isUndamaged()
	w.equal(w.file("theirs.js"), "theirs")
	theirs.answer("Yes")
	w.has(theirs.slash("/undo"), "Removed theirs.js")
	w.isUndamaged()
}

func TestAMoveInTheTreeOffersTheFiles(t *testing.T) {
	w := newWorld(t, replies(say("one"), do(bash("sh tidy.sh")), say("two"), say("three"), say("four")), damage)
	w.extension("controls")
	w.withUsersWork()
	s := w.start()
	s.prompt("look")
	s.prompt("tidy up")
	s.prompt("thanks")
	tidy, thanks := s.userEntry("tidy up"), s.userEntry("thanks")

	s.slash("/do-tree " + thanks)
	w.equal(len(s.all("select")), 0)
	s.answer("No")
	s.slash("/do-tree " + tidy)
	w.has(s.lastQuestion(), "at this point of the conversation", "notes/plan.md", "[No Yes]")
	w.equal(w.file("cart.js"), "mangled\n")
	s.slash("/do-tree " + thanks)
	s.answer("Yes")
	s.slash("/do-tree " + tidy)
	w.isUndamaged()
}

func TestUndoAfterPiHasGone(t *testing.T) {
	w := newWorld(t, replies(do(bash("sh tidy.sh")), do(complete()), say("done")), damage)
	w.withUsersWork()
	w.equal(w.print("/goal tidy up").code, 0)
	w.has(w.run(binary, "diff", "--goal", "--stat"), "4 files")
	w.has(w.run(binary, "undo", "--goal"), "Nothing was changed")
	w.run(binary, "undo", "--goal", "--yes")
	w.isUndamaged()
}

func TestAnotherExtensionKeepsItsUndo(t *testing.T) {
	w := newWorld(t, nil, files{"~/.pi/agent/extensions/zz.ts": `export default (pi) =>
		pi.registerCommand("undo", { handler: (_args, ctx) => ctx.ui.notify("their undo", "info") })`})
	s := w.start()
	w.has(s.slash("/undo"), "their undo")
	w.has(s.slash("/redo"), "nothing to redo")
}

func TestTerminalUndo(t *testing.T) {
	w := newWorld(t, replies(do(bash("sh tidy.sh")), say("tidied"), do(bash("sh tidy.sh")), say("tidied")), damage)
	w.withUsersWork()
	term := w.inTerminal(w.piCommand().Args...)
	term.waitForCommands()
	term.tmux("send-keys", "tidy up")
	term.shows("tidy up")
	term.tmux("send-keys", "Enter")
	term.shows("tidied")
	term.waitFor("the dialog", func() bool {
		term.tmux("send-keys", "C-u", "/undo ")
		term.shows("/undo")
		term.tmux("send-keys", "Enter")
		return term.comesToShow("→ No")
	})
	w.has(term.shows("→ No"), "notes/plan.md (comes back, +1 -0)")
	term.tmux("send-keys", "Down", "Enter")
	term.shows("Restored")
	w.isUndamaged()

	w.print("again")
	shell := w.inTerminal("sh", "-c", `"$0" undo; sleep 60`, binary)
	shell.shows("Go ahead? [y/N]")
	shell.tmux("send-keys", "y", "Enter")
	shell.shows("Restored")
	w.isUndamaged()
}
