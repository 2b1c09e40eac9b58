//go:build realpi

package realpi

import (
	"path/filepath"
	"testing"
)

func TestPiProcessesIsGuarded(t *testing.T) {
	start := func(command string) call {
		return call{"process", obj{"action": "start", "name": "job", "command": command}}
	}
	steps := []reply{do(start("touch ran; git reset --hard")), do(start("echo x > started; tail -f README")), say("done")}
	w := newWorld(t, func(r request) reply { return steps[min(r.n, len(steps)-1)] }, nil)
	w.settings["packages"] = []string{filepath.Join(repoRoot, "node_modules/@aliou/pi-processes")}
	w.start().prompt("go")
	w.probeWasBlocked(w.received()[1])
	// A follower is what a background tool is for.
	w.waitFor("the follower to start", func() bool { return w.file("started") != "" })
}
