//go:build bench && unix

// Package bench times whole processes of the release build against baselines. Run it with "make bench".
package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/internal/git/gittest"
)

type obj = map[string]any

// job is one process to time.
type job struct {
	name   string
	dir    string
	argv   []string
	stdin  []byte
	expect string // must be in the output, so that a failure cannot pass for speed
	before func() // untimed
	times  []time.Duration
	cpu    []time.Duration // its children's too
}

func (j *job) medianCPU() float64 {
	slices.Sort(j.cpu)
	return j.cpu[len(j.cpu)/2].Seconds() * 1000
}

func (j *job) median() float64 {
	slices.Sort(j.times)
	return j.times[len(j.times)/2].Seconds() * 1000
}

type lab struct {
	*testing.T
	dir, binary, empty string
	env                []string
}

func newLab(t *testing.T) *lab {
	dir := t.TempDir()
	l := &lab{T: t, dir: dir, binary: dir + "/pirules", empty: dir + "/empty"}
	l.env = []string{"HOME=" + dir + "/home", "PATH=" + os.Getenv("PATH")}
	l.write("home/.keep", "")
	for target, source := range map[string]string{l.binary: "../..", l.empty: "./testdata/empty.go", dir + "/peak": "./testdata/peak.go"} {
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", target+".built", source)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
		// A copy is what users run, and the linker's own output can be slower to map.
		built, _ := os.ReadFile(target + ".built")
		os.WriteFile(target, built, 0o755)
	}
	return l
}

func (l *lab) write(name, text string) {
	path := filepath.Join(l.dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		l.Fatal(err)
	}
}

// repo makes a repository with so many rules of about 1.5 KB. One in ten loads always.
func (l *lab) repo(name string, rules int) string {
	l.write(name+"/.git/HEAD", "ref: refs/heads/main\n")
	l.write(name+"/src/area1/file.ts", "")
	for i := range rules {
		header := fmt.Sprintf("---\ndescription: Conventions for area %d\npaths:\n  - \"src/area%[1]d/**/*.{ts,tsx}\"\n  - \"**/area%[1]d_*.go\"\n---\n", i)
		if i%10 == 0 {
			header = ""
		}
		l.write(fmt.Sprintf("%s/.claude/rules/group%d/rule%d.md", name, i/50, i), header+strings.Repeat("Keep functions short and name them well.\n", 36))
	}
	return filepath.Join(l.dir, name)
}

func (l *lab) hook(name, dir, event string, payload obj, expect string) *job {
	payload["cwd"], payload["sessionId"] = dir, cmp.Or(payload["sessionId"], any("s1"))
	text, _ := json.Marshal(payload)
	return &job{name: name, dir: dir, argv: []string{l.binary, "hook", event}, stdin: text, expect: expect}
}

func (l *lab) run(j *job, argv []string) (time.Duration, string) {
	var out bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = j.dir, l.env, bytes.NewReader(j.stdin), &out, &out
	if j.before != nil {
		j.before()
	}
	start := time.Now()
	_ = cmd.Run()
	took := time.Since(start)
	j.cpu = append(j.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	if !strings.Contains(out.String(), j.expect) {
		l.Fatalf("%s: %q is missing from %.400s", j.name, j.expect, &out)
	}
	return took, out.String()
}

// table times the jobs interleaved with an empty Go program, in a new order each round, and prints them.
func (l *lab) table(title string, rounds int, jobs ...*job) {
	empty := &job{name: "empty Go program", argv: []string{l.empty}}
	jobs = append([]*job{empty}, jobs...)
	for range rounds {
		for _, i := range rand.Perm(len(jobs)) {
			took, _ := l.run(jobs[i], jobs[i].argv)
			jobs[i].times = append(jobs[i].times, took)
		}
	}
	fmt.Printf("\n| %s | median ms | x empty Go | peak MB |\n|---|--:|--:|--:|\n", title)
	for _, j := range jobs {
		_, out := l.run(j, append([]string{l.dir + "/peak"}, j.argv...))
		fmt.Printf("| %s | %.2f | %.2f | %s |\n", j.name, j.median(), j.median()/empty.median(), out[strings.LastIndexByte(out, ' ')+1:])
	}
}

func bash(command string) obj { return obj{"toolName": "bash", "input": obj{"command": command}} }

func onFile(tool, path string) obj { return obj{"toolName": tool, "input": obj{"path": path}} }

// turn is the end of a turn that only views, and so takes no checkpoint.
func turn(output string) obj { return turnOf("cat notes.txt", output) }

func turnOf(command, output string) obj {
	return obj{"usage": obj{"input": 900, "output": 80}, "calls": []obj{{"toolName": "bash", "input": obj{"command": command}, "output": output}}}
}

// gitRepo makes a real repository with so many committed files, and 30 commits with plain subjects.
func (l *lab) gitRepo(name string, files int) gittest.Repo {
	repo := gittest.Init(l, filepath.Join(l.dir, name))
	for i := range files {
		l.write(fmt.Sprintf("%s/src/area%d/file%d.ts", name, i%200, i), fmt.Sprint(i))
	}
	l.write(name+"/.gitignore", "node_modules/\ndist/\n")
	// Git reads a file that is as young as its index again and again, in case it has changed.
	time.Sleep(time.Second)
	repo.Git("add", "--all")
	for i := range 30 {
		repo.Git("commit", "--quiet", "--allow-empty", "--message", fmt.Sprint("Add part ", i))
	}
	return repo
}

// step runs a hook that is not timed.
func (l *lab) step(dir, event string, payload obj) {
	j := l.hook("set-up", dir, event, payload, "decision")
	l.run(j, j.argv)
}
