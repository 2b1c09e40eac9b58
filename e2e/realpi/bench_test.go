//go:build realpi && bench

package realpi

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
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
	fmt.Print("\n| A tool turn in real Pi; 20 rules | no extension, ms | plain spawns add | pirules adds | ratio |\n|---|--:|--:|--:|--:|\n")
	for _, tool := range []call{bash("cat README"), read("README")} {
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
	fmt.Printf("\n| Payloads of one run | bytes |\n|---|--:|\n| 50 entries | %d |\n| 5,000 entries | %d |\n", short, long)
}

// cpu returns the processor time that a process and the children that it has waited for have used. It needs Linux.
func (s *session) cpu() time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
	s.must(err)
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var total time.Duration
	for _, field := range strings.Fields(afterName)[11:15] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

// TestBenchParallelReads takes the processor time of a run with one script that reads many files at once.
func TestBenchParallelReads(t *testing.T) {
	const rounds = 15
	script := codemode(readAllAtOnce + "return (await Promise.all(reads)).length;")
	var sessions [2]*session
	var spent [2][]time.Duration
	for i := range sessions {
		w := bareWorld(t, func(r request) reply { return []reply{do(script), say("done")}[r.n%2] }, manyFiles())
		if i == 1 {
			w.run(binary, "install")
		}
		sessions[i] = w.start("--tools", "read,codemode")
	}
	for range rounds {
		for i, s := range sessions {
			before := s.cpu()
			s.prompt("go")
			spent[i] = append(spent[i], s.cpu()-before)
			s.rpc("new_session", nil)
		}
	}
	var ms [2]float64
	for i, s := range sessions {
		s.has(s.received()[1].lastResult(), fmt.Sprint(manyReads))
		s.equal(s.notices(), "")
		slices.Sort(spent[i])
		ms[i] = spent[i][rounds/2].Seconds() * 1000
	}
	fmt.Print("\n| CPU of Pi and its children; 20 rules | no extension, ms | with pirules | ratio |\n|---|--:|--:|--:|\n")
	fmt.Printf("| %d parallel reads from codemode | %.0f | %.0f | %.2f |\n", manyReads, ms[0], ms[1], ms[1]/ms[0])
}

// TestBenchLargeOutput times a goal's turn in which tools print much, against the same turn with no extension.
func TestBenchLargeOutput(t *testing.T) {
	const megabytes, rounds = 40, 11
	var sessions [2]*session
	var gaps [2][]time.Duration
	for i := range sessions {
		var replied time.Time
		w := bareWorld(t, func(r request) reply {
			if r.n%2 == 0 {
				replied = time.Now()
				return do(call{"flood", obj{"calls": 1, "megabytes": megabytes}})
			}
			gaps[i] = append(gaps[i], time.Since(replied))
			return say("done")
		}, nil)
		w.extension("flood")
		if i == 1 {
			w.run(binary, "install")
		}
		sessions[i] = w.start()
	}
	for range rounds {
		for i, prompt := range []string{"go", "/goal --turns 1 read it all"} {
			sessions[i].prompt(prompt)
			sessions[i].rpc("new_session", nil)
		}
	}
	var ms [2]float64
	for i := range gaps {
		slices.Sort(gaps[i])
		ms[i] = gaps[i][rounds/2].Seconds() * 1000 / megabytes
	}
	sessions[1].has(sessions[1].notices(), "limit")
	fmt.Print("\n| A goal's turn in real Pi | no extension, ms | pirules adds |\n|---|--:|--:|\n")
	fmt.Printf("| For each MB of tool output | %.1f | %.1f |\n", ms[0], ms[1]-ms[0])
}

// TestBenchCheckpoint times what a turn that runs a script waits for in a large repository, against a `git status` there.
func TestBenchCheckpoint(t *testing.T) {
	const turns, rounds, thinking = 11, 6, 300 * time.Millisecond
	sources := files{"change.sh": `for i in $(seq 20); do echo "$1" >> "src/area$i/file$i.ts"; done`}
	for i := range 20_000 {
		sources[fmt.Sprintf("src/area%d/file%d.ts", i%200, i)] = fmt.Sprint(i)
	}
	var sessions [2]*session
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
			return do(bash(fmt.Sprint("sh change.sh ", r.n)))
		}, sources)
		time.Sleep(time.Second) // git reads again each file that is as young as its index
		w.run("git", "add", "--all")
		w.run("git", "-c", "gc.auto=0", "commit", "--quiet", "--message", "First")
		if i == 1 {
			w.run(binary, "install")
		}
		sessions[i] = w.start()
	}
	for range rounds {
		for _, s := range sessions {
			s.prompt("go")
			s.rpc("new_session", nil)
		}
		for range 5 {
			began := time.Now()
			sessions[0].run("git", "--no-optional-locks", "status", "--porcelain")
			gaps[2] = append(gaps[2], time.Since(began))
		}
	}
	sessions[1].equal(sessions[1].notices(), "")
	sessions[1].has(sessions[1].run(binary, "restore", "--list", "src/area1/file1.ts"), "file1.ts")
	var ms [3]float64
	for i := range gaps {
		slices.Sort(gaps[i])
		ms[i] = gaps[i][len(gaps[i])/2].Seconds() * 1000
	}
	fmt.Print("\n| A script's turn in real Pi; 20,000 files | no extension, ms | pirules adds | `git status` | ratio |\n|---|--:|--:|--:|--:|\n")
	fmt.Printf("| 20 files change | %.1f | %.1f | %.1f | %.2f |\n", ms[0], ms[1]-ms[0], ms[2], (ms[1]-ms[0])/ms[2])
}
