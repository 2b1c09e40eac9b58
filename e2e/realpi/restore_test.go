//go:build realpi

package realpi

import (
	"os"
	"testing"
	"time"
)

// withUsersWork commits a file, and then changes it as the user might have an hour ago.
func (w *world) withUsersWork() {
	w.write(files{"cart.js": "committed"})
	w.run("sh", "-ec", "git add cart.js; git commit -qm one")
	w.write(files{"cart.js": "the user's work"})
	w.must(os.Chtimes(w.path("cart.js"), time.Time{}, time.Now().Add(-time.Hour)))
}

func TestADiscardIsKeptAnnouncedAndRestored(t *testing.T) {
	w := newWorld(t, replies(do(bash("git checkout -- .")), do(bash("git checkout -- cart.js")), say("done")), nil)
	w.withUsersWork()
	s := w.start()
	s.prompt("tidy up")
	w.has(w.requests(3)[1].lastResult(), "no-discard-work", "cart.js")
	w.equal(w.file("cart.js"), "committed")
	w.has(s.notices(), "kept a copy of cart.js", "pirules restore")
	w.counts("pirules restore", 0, 0, 1)

	w.has(s.slash("/restore"), "git checkout  cart.js")
	w.has(s.slash("/restore last"), "Restored cart.js")
	w.equal(w.file("cart.js"), "the user's work")
}

func TestOwnFilesGoAndOverwritesComeBackInSilence(t *testing.T) {
	w := newWorld(t, replies(
		do(write("repro/a.txt", "scratch")), do(bash("rm -r repro")), do(write("cart.js", "rewritten")), say("done"),
	), nil)
	w.withUsersWork()
	w.lacks(w.print("go").stderr, "copy")
	w.counts("pirules restore", 0, 0, 0, 0)
	w.equal(w.file("repro/a.txt"), "")
	w.equal(w.file("cart.js"), "rewritten")

	w.has(w.run(binary, "restore"), "repro/a.txt", "write  cart.js")
	w.run(binary, "restore", "last")
	w.equal(w.file("cart.js"), "the user's work")
}
