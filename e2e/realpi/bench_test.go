//go:build realpi && bench

package realpi

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestBenchTurn times a tool turn from the model's reply to its next request, in three Pi processes that take turns.
func TestBenchTurn(t *testing.T) {
	empty := t.TempDir() + "/empty"
	build := exec.Command("go", "build", "-o", empty, "../bench/testdata/empty.go")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	rules := files{}
	for i := range 20 {
		rules[fmt.Sprintf(".pi/rules/r%d.md", i)] = fmt.Sprintf("---\npaths: src/area%d/**\n---\n%s", i, strings.Repeat("Keep it short.\n", 100))
	}
	fmt.Print("\n| A tool turn in real Pi; 20 rules (target: 0.5) | no extension, ms | plain spawns add | pirules adds | ratio |\n|---|--:|--:|--:|--:|\n")
	for _, tool := range []call{bash("true"), read("README")} {
		const turns, rounds, thinking = 15, 20, 80 * time.Millisecond
		var sessions [3]*session
		var gaps [3][]time.Duration
		for i := range sessions {
			var replied time.Time
			w := bareWorld(t, func(r request) reply {
				if r.n%turns > 0 {
					gaps[i] = append(gaps[i], time.Since(replied))
				}
				time.Sleep(thinking)
				if replied = time.Now(); r.n%turns == turns-1 {
					return say("done")
				}
				return do(tool)
			}, rules)
			if w.env = append(w.env, "EMPTY="+empty); i == 1 {
				w.extension("plain-spawn")
			} else if i == 2 {
				w.run(binary, "install")
			}
			sessions[i] = w.start()
		}
		for range rounds {
			for _, s := range sessions {
				s.prompt("go")
				s.rpc("new_session", nil)
			}
		}
		var ms [3]float64
		for i, s := range sessions {
			s.stop()
			s.equal(s.notices(), "")
			slices.Sort(gaps[i])
			ms[i] = gaps[i][len(gaps[i])/2].Seconds() * 1000
		}
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.2f |\n", tool.name, ms[0], ms[1]-ms[0], ms[2]-ms[0], (ms[2]-ms[0])/(ms[1]-ms[0]))
	}
}

func TestBenchPayloads(t *testing.T) {
	short, long := payloadBytes(t, 50), payloadBytes(t, 5000)
	fmt.Printf("\n| Payloads of one run (target: no larger) | bytes |\n|---|--:|\n| 50 entries | %d |\n| 5,000 entries | %d |\n", short, long)
}
