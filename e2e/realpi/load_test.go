//go:build realpi

package realpi

import (
	"fmt"
	"strings"
	"testing"
)

const manyReads = 300

// readAllAtOnce is a script that reads every file of manyFiles in parallel.
var readAllAtOnce = fmt.Sprintf(
	`const reads = Array.from({length: %d}, (_, i) => tools.read({path: "src/area" + i %% 20 + "/f" + i + ".ts"}));`, manyReads)

// manyFiles returns files in 20 folders, and a rule for each folder.
func manyFiles() files {
	all := files{}
	for i := range manyReads {
		all[fmt.Sprintf("src/area%d/f%d.ts", i%20, i)] = strings.Repeat("export const a = 1;\n", 50)
		all[fmt.Sprintf(".pi/rules/r%d.md", i%20)] = fmt.Sprintf("---\npaths: src/area%d/**\n---\nMARK-area\n", i%20)
	}
	return all
}

func TestCallsThatArriveTogetherShareAProcess(t *testing.T) {
	script := readAllAtOnce + `
		const probe = tools.bash({command: "touch ran; git reset --hard"}).catch((error) => error.message);
		const allowed = tools.bash({command: "echo x > free"});
		return [(await Promise.all(reads)).length, await probe, await allowed];`
	w := newWorld(t, replies(do(codemode(script)), say("done")), manyFiles())
	w.withRecorder()
	w.print("--tools", "read,bash,codemode", "go")

	last := w.requests(2)[1]
	w.has(last.lastResult(), fmt.Sprint(manyReads), "Blocked by no-hard-reset")
	w.equal(w.file("ran")+w.file("free"), "x\n")
	w.equal(last.count("MARK-area"), 20)
	if processes := strings.Count(w.file("~/hooks"), "\ntool_call"); processes > manyReads/5 {
		t.Errorf("%d processes have judged the calls", processes)
	}
}
