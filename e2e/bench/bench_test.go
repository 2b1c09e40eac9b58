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

func turn(output string) obj {
	return obj{"usage": obj{"input": 900, "output": 80}, "calls": []obj{{"toolName": "bash", "input": obj{"command": "npm test"}, "output": output}}}
}

const ordinary = "git status --short && npm test -- --coverage 2>&1 | tail -n 20"

func TestOrdinaryCall(t *testing.T) {
	l := newLab(t)
	repo := l.repo("repo", 20)
	peer, _ := filepath.Abs("../../node_modules/.bin/cc-safety-net")
	payload, _ := json.Marshal(obj{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": obj{"command": ordinary}, "cwd": repo})
	rival := &job{name: "cc-safety-net", dir: repo, argv: []string{peer, "hook", "--claude-code"}, stdin: payload}
	// Its silence means "allow" only if it speaks up for what it must refuse.
	l.run(&job{name: rival.name, dir: repo, stdin: bytes.Replace(payload, []byte("status --short"), []byte("reset --hard"), 1), expect: "deny"}, rival.argv)

	l.table("Ordinary call (target: under 2.0, 10 MB)", 2000, l.hook("`tool_call`, bash", repo, "tool_call", bash(ordinary), "allow"))
	ours := l.hook("`tool_call`, bash", repo, "tool_call", bash(ordinary), "allow")
	l.table("Beside the peer (target: 40 x faster)", 100, ours, rival)
	fmt.Printf("\npirules is %.0f x faster than cc-safety-net.\n", rival.median()/ours.median())
}

// ruleJobs are the calls of a session in which the rules are loaded, and of one that meets a rule for the first time.
func (l *lab) ruleJobs(rules int) []*job {
	repo := l.repo(fmt.Sprint("repo", rules), rules)
	name := func(what string) string { return fmt.Sprintf("%s; %d rules", what, rules) }
	step := func(event string, payload obj) {
		j := l.hook("set-up", repo, event, payload, "decision")
		l.run(j, j.argv)
	}
	step("tool_call", onFile("read", "src/area1/file.ts"))
	step("turn_end", obj{})
	first := l.hook(name("`tool_call`, edit that must wait"), repo, "tool_call", obj{"sessionId": "s2", "toolName": "edit", "input": obj{"path": "src/area1/file.ts"}}, "block")
	return []*job{
		l.hook(name("`tool_call`, edit"), repo, "tool_call", onFile("edit", "src/area1/file.ts"), "allow"),
		l.hook(name("`turn_end`"), repo, "turn_end", turn("ok"), "allow"),
		first,
	}
}

func TestRules(t *testing.T) {
	l := newLab(t)
	l.table("Rules (targets: 2.6 at 20, 5 at 200)", 500, append(l.ruleJobs(20), l.ruleJobs(200)...)...)
}

func TestLargeInputs(t *testing.T) {
	l := newLab(t)
	repo := l.repo("repo", 20)
	var jobs [][2]*job
	add := func(size int, build func(size int) *job) { jobs = append(jobs, [2]*job{build(size / 10), build(size)}) }
	add(2000, func(n int) *job { return l.ruleJobs(n)[0] })
	for _, shape := range [][2]string{{"chain", "go vet ./pkg/a && "}, {"script", "x=$(date); echo \"$x\" | grep -c y\n"}, {"list of files", "cat src/area1/f%d.ts; "}} {
		add(1<<20, func(size int) *job {
			var command strings.Builder
			for i := 0; command.Len() < size; i++ {
				command.WriteString(strings.Replace(shape[1], "%d", fmt.Sprint(i), 1))
			}
			return l.hook(fmt.Sprintf("%d KB command, %s", size>>10, shape[0]), repo, "tool_call", bash(command.String()+"true"), "allow")
		})
	}
	add(10<<20, func(size int) *job {
		input := obj{"path": "data.txt", "content": strings.Repeat("some \"text\" here\n", size/17)}
		return l.hook(fmt.Sprintf("%d MB write", size>>20), repo, "tool_call", obj{"toolName": "write", "input": input}, "allow")
	})
	var all []*job
	for _, pair := range jobs {
		all = append(all, pair[:]...)
	}
	l.table("Large inputs (target: 150 MB)", 21, all...)
	fmt.Print("\n| Growth (target: 12) | x a tenth of the input |\n|---|--:|\n")
	for _, pair := range jobs {
		fmt.Printf("| %s | %.1f |\n", pair[1].name, pair[1].median()/pair[0].median())
	}
}

func TestOtherEvents(t *testing.T) {
	l := newLab(t)
	repo, guarded := l.repo("repo", 20), l.repo("guarded", 20)
	example, _ := os.ReadFile("../../docs/example/steering.json")
	l.write("guarded/steering.json", string(example))
	inGoal := func(name, event string, payload obj, expect string) *job {
		payload["sessionId"] = name
		j := l.hook(name, repo, event, payload, expect)
		start := l.hook("set-up", repo, "command", obj{"sessionId": name, "name": "goal", "args": "ship it", "answer": true}, "continue")
		j.before = func() { l.run(start, start.argv) }
		return j
	}
	l.table("Other events; 20 rules", 200,
		l.hook("`tool_call`, blocked and logged", repo, "tool_call", bash("git push -f"), "block"),
		l.hook("`tool_call`, three custom guards", guarded, "tool_call", bash(ordinary), "allow"),
		l.hook("`session_start`", repo, "session_start", obj{}, "allow"),
		l.hook("`before_agent_start`", repo, "before_agent_start", obj{"loaded": []string{}}, "inject"),
		l.hook("`session_compact`", repo, "session_compact", obj{}, "inject"),
		l.hook("`agent_before_settle`", repo, "agent_before_settle", obj{}, "allow"),
		l.hook("`agent_settled`", repo, "agent_settled", obj{}, "allow"),
		l.hook("`command`, /rules", repo, "command", obj{"name": "rules"}, "Guards"),
		inGoal("`turn_end`, in a goal", "turn_end", turn("ok"), "1/500"),
		inGoal("`turn_end`, in a goal, 50 KB of output", "turn_end", turn(strings.Repeat("ok  pkg/a 0.12s 45 passed\n", 2000)), "1/500"),
		inGoal("`tool`, update_goal", "tool", obj{"name": "update_goal", "args": obj{"status": "complete"}}, "complete"),
	)
}

func TestCommands(t *testing.T) {
	l := newLab(t)
	repo := l.repo("repo", 200)
	for i := range 100_000 {
		l.write(fmt.Sprintf("repo/src/area%d/part%d/file%d.ts", i%150, i%5000/150, i), "")
	}
	// Globs that look at every file and match none are the slowest to check.
	for i := range 20 {
		l.write(fmt.Sprintf("repo/.claude/rules/group0/rule%d.md", i+2), fmt.Sprintf("---\npaths: [\"*.ts\", \"**/src/*.ts\", \"**/part%d/area*\"]\n---\nText.", i))
	}
	blocked := l.hook("set-up", repo, "tool_call", bash("git push -f"), "block")
	for range 1000 {
		l.run(blocked, blocked.argv)
	}
	command := func(expect string, args ...string) *job {
		return &job{name: "`" + strings.Join(args, " ") + "`", dir: repo, argv: append([]string{l.binary}, args...), expect: expect}
	}
	l.table("Commands; 100,000 files, 200 rules (target: 1 s)", 11,
		command("Found 0 errors", "lint"), command("rule1.md", "explain", "src/area1/file.ts"), command("Verdict", "explain", "--command", "ls"),
		command("no-force-push", "log"), command("Installed", "install"), command("state", "doctor"))
}
