//go:build bench && unix

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const ordinary = "git status --short && npm test -- --coverage 2>&1 | tail -n 20"

func TestOrdinaryCall(t *testing.T) {
	l := newLab(t)
	repo := l.repo("repo", 20)
	l.step(repo, "session_start", obj{})
	l.step(repo, "before_agent_start", obj{})
	peer, _ := filepath.Abs("../../node_modules/.bin/cc-safety-net")
	payload, _ := json.Marshal(obj{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": obj{"command": ordinary}, "cwd": repo})
	rival := &job{name: "cc-safety-net", dir: repo, argv: []string{peer, "hook", "--claude-code"}, stdin: payload}
	// Its silence means "allow" only if it speaks up for what it must refuse.
	l.run(&job{name: rival.name, dir: repo, stdin: bytes.Replace(payload, []byte("status --short"), []byte("reset --hard"), 1), expect: "deny"}, rival.argv)

	l.table("Ordinary call", 2000, l.hook("`tool_call`, bash", repo, "tool_call", bash(ordinary), "allow"))
	ours := l.hook("`tool_call`, bash", repo, "tool_call", bash(ordinary), "allow")
	l.table("Beside the peer", 100, ours, rival)
	fmt.Printf("\npirules is %.0f x faster than cc-safety-net.\n", rival.median()/ours.median())
}

// ruleJobs are the calls of a session in which the rules are loaded, and of one that meets a rule for the first time.
func (l *lab) ruleJobs(rules int) []*job {
	repo := l.repo(fmt.Sprint("repo", rules), rules)
	name := func(what string) string { return fmt.Sprintf("%s; %d rules", what, rules) }
	l.step(repo, "tool_call", onFile("read", "src/area1/file.ts"))
	l.step(repo, "turn_end", obj{})
	first := l.hook(name("`tool_call`, edit that must wait"), repo, "tool_call", obj{"sessionId": "s2", "toolName": "edit", "input": obj{"path": "src/area1/file.ts"}}, "block")
	return []*job{
		l.hook(name("`tool_call`, read"), repo, "tool_call", onFile("read", "src/area1/file.ts"), "allow"),
		l.hook(name("`turn_end`"), repo, "turn_end", turn("ok"), "allow"),
		first,
	}
}

func TestRules(t *testing.T) {
	l := newLab(t)
	l.table("Rules", 500, append(l.ruleJobs(20), l.ruleJobs(200)...)...)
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
	l.table("Large inputs", 21, all...)
	fmt.Print("\n| Growth | x a tenth of the input |\n|---|--:|\n")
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
		inGoal("`turn_end`, in a goal, 2 MB of output sent whole", "turn_end", turn(strings.Repeat("ok  pkg/a 0.12s 45 passed\n", 80_000)), "1/500"),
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
	l.table("Commands; 100,000 files, 200 rules", 11,
		command("Found 0 errors", "lint"), command("rule1.md", "explain", "src/area1/file.ts"), command("Verdict", "explain", "--command", "ls"),
		command("no-force-push", "log"), command("Installed", "install"), command("state", "doctor"),
		command("No ", "goal"), command("Nothing was lost", "restore"))
}
