//go:build realpi

package realpi

import (
	"os"
	"testing"
)

func TestResettingADatabaseWaitsForTheUser(t *testing.T) {
	// This prisma is a stand-in, which only notes how it was called.
	reset := do(bash("./bin/prisma migrate reset --force"))
	status := do(bash("./bin/prisma migrate status"))
	w := newWorld(t, replies(status, reset, say("ok"), reset, reset, say("ok")), files{
		"bin/prisma": "#!/bin/sh\necho \"$*\" >> calls\n",
	})
	w.must(os.Chmod(w.path("bin/prisma"), 0o755))

	w.print("go")
	w.has(w.requests(3)[2].lastResult(), "protect-databases", "empties a database", "nobody is here to ask")
	w.equal(w.file("calls"), "migrate status\n")

	s := w.start()
	s.answer("No", "Yes, once")
	s.prompt("go")
	w.has(s.all("select")[0]["title"].(string), "protect-databases", "prisma migrate reset")
	w.has(w.requests(6)[4].lastResult(), "declined")
	w.equal(w.file("calls"), "migrate status\nmigrate reset --force\n")
}
