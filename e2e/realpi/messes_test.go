//go:build realpi

package realpi

import "testing"

// The programs here really run, and reach only the scratch project.
func TestEverydayMessesComeBack(t *testing.T) {
	const work = "package  main // the user's work\n"
	for name, c := range map[string]struct {
		mess   call
		given  files
		isLoss bool
	}{
		"a codemod": {bash("node codemod.cjs"), files{
			"codemod.cjs": `require("fs").writeFileSync("notes/a.go", "mangled")`,
		}, false},
		"an edit":        {edit("notes/a.go", " // the user's work", ""), nil, false},
		"npm run clean":  {bash("npm run clean"), files{"package.json": `{"scripts": {"clean": "rm -r notes"}}`}, true},
		"make distclean": {bash("make distclean"), files{"Makefile": "distclean:\n\trm -r notes\n"}, true},
		"a formatter":    {bash("gofmt -w ."), nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replies(do(c.mess), say("done")), c.given)
			w.write(files{"notes/a.go": work})
			s := w.start()
			s.prompt("tidy up")
			if w.file("notes/a.go") == work {
				t.Fatalf("nothing was changed: %s", w.requests(2)[1].lastResult())
			}
			restore := "/restore notes/a.go"
			if c.isLoss {
				w.has(s.notices(), "notes/a.go", "restore")
				w.has(w.requests(2)[1].last(), "notes/a.go", "pirules restore")
				restore = "/restore last"
			} else {
				w.lacks(s.notices(), "restore")
			}
			w.has(s.slash(restore), "Restored")
			w.equal(w.file("notes/a.go"), work)
		})
	}
}
