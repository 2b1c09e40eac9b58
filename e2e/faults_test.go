//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pirules/hook"
	"pirules/internal/shell"
	"pirules/pi"
	"pirules/rules"
	"pirules/state"
)

func TestConcurrentHooksLoseNothing(t *testing.T) {
	const n = 64
	s := newSandbox(t, nil)
	for i := range n {
		s.write(fmt.Sprintf(".pi/rules/r%d.md", i), scoped(fmt.Sprint("f", i), "MARK"))
	}
	s.hook("command", goalCommand("x"))
	atOnce := func(event string, payload func(int) obj) {
		var group sync.WaitGroup
		for i := range n {
			group.Go(func() { s.hook(event, payload(i)) })
		}
		group.Wait()
	}
	atOnce("tool_call", func(i int) obj { return fileCall("read", fmt.Sprint("f", i)) })
	atOnce("turn_end", func(int) obj { return obj{"calls": []obj{}, "usage": obj{"input": 1}} })
	atOnce("tool_call", func(int) obj { return bashCall("git push -f origin mine") })

	last := s.hook("turn_end", obj{})
	s.expect(last, hook.Inject, "65/500 turns · 64 tokens")
	records, damaged, err := s.store().ReadAudit()
	if got := strings.Count(content(last), "MARK"); got != n || len(records) != n || damaged != 0 || err != nil {
		t.Errorf("%d rules and %d audit lines (%d damaged, %v), want %d of each", got, len(records), damaged, err, n)
	}
}

func TestKilledHooksLeaveStateWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("--turns off x"))
	payload := []byte(`{"sessionId":"s1","calls":[],"usage":{"input":1}}`)
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		start := time.Now()
		if v := s.hook("turn_end", obj{"calls": []obj{}}); v.Goal == nil || !v.Goal.Running || len(v.Notices) > 0 {
			t.Fatalf("after a kill: %+v", v)
		}
		lifetime := time.Since(start)
		victim := s.command(payload, "hook", "turn_end")
		if s.killWithin(victim, lifetime, random) {
			killed++
		}
	}
	if killed < 50 {
		t.Errorf("only %d hooks were still running when killed", killed)
	}
}

func TestDamagedState(t *testing.T) {
	for name, text := range map[string]string{"empty": "", "cut off": `{"version":1,"da`, "mistyped": `{"version":1,"data":{"rules":7}}`, "foreign": "{}"} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{".pi/rules/a.md": scoped("a", "MARK")})
			entry := s.hook("command", goalCommand("x")).Entries[0].Data
			s.must(os.WriteFile(s.stateFile("s1"), []byte(text), 0o600))
			s.expect(s.hook("tool_call", fileCall("edit", "a")), hook.Block, "set aside")
			s.expect(s.hook("turn_end", obj{"goalEntry": entry}), hook.Stop, "MARK", "state file was lost")
			if kept, err := os.ReadFile(s.stateFile("s1") + ".corrupt"); err != nil || string(kept) != text {
				t.Errorf("the file that was set aside holds %q (%v)", kept, err)
			}
		})
	}
}

func TestStateThatCannotBeSaved(t *testing.T) {
	const newer = `{"version":3,"data":[]}`
	for name, spoil := range map[string]func(*sandbox){
		"newer version": func(s *sandbox) {
			s.must(os.WriteFile(s.stateFile("s1"), []byte(newer), 0o600))
			s.Cleanup(func() {
				if text, _ := os.ReadFile(s.stateFile("s1")); string(text) != newer {
					s.Errorf("the newer file became %s", text)
				}
			})
		},
		"unwritable": func(s *sandbox) {
			s.must(os.RemoveAll(s.store().Dir))
			s.write("~/.pi/agent/pirules", "a file")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{".pi/rules/a.md": scoped("a", "MARK")})
			entry := s.hook("command", goalCommand("x")).Entries[0].Data
			spoil(s)
			s.expect(s.hook("tool_call", bashCall("git push -f")), hook.Block)
			s.expect(s.hook("tool_call", fileCall("edit", "a")), hook.Inject, "MARK", "State cannot be saved")
			s.expect(s.hook("turn_end", obj{"goalEntry": entry}), hook.Stop, `"status":"paused"`)
			s.expect(s.hook("command", goalCommand("y")), hook.Allow, "cannot start")
		})
	}
}

// The files in testdata/state are as released. They must never be rewritten to suit a later release.
func TestFormat1Opens(t *testing.T) {
	s := newSandbox(t, map[string]string{
		".pi/rules/loaded.md": scoped("a", "LOADED"), ".pi/rules/pending.md": scoped("b", "PENDING"),
		"steering.json": `{"rules":[{"name":"order","tool":"bash","pattern":"ship","after":"make test"}]}`,
	})
	fixture := func(name string) string {
		text, err := os.ReadFile("../testdata/state/v1/" + name)
		s.must(err)
		return strings.ReplaceAll(string(text), "/repo", s.repo)
	}
	s.must(os.WriteFile(s.stateFile("s1"), []byte(fixture("session.json")), 0o600))
	s.write("~/.pi/agent/pirules/audit.jsonl", fixture("audit.jsonl"))

	s.expect(s.hook("tool_call", fileCall("read", "a")), hook.Allow)
	s.expect(s.hook("tool_call", bashCall("ship")), hook.Allow)
	end := s.hook("turn_end", obj{})
	s.expect(end, hook.Inject, "PENDING", "a warning", "active · 4/200 turns · 1234/50k tokens · $0.25/$5.00")
	s.expect(s.hook("agent_before_settle", obj{}), hook.Continue, "Continue with the goal", "ship it")
	if strings.Contains(content(end), "LOADED") {
		t.Error("a loaded rule was sent again")
	}
	restored := s.hook("session_start", obj{"sessionId": "s2", "goalEntry": json.RawMessage(fixture("goal-entry.json"))})
	s.expect(restored, hook.Allow, "3/200 turns, 1234/50k tokens, $0.25/$5.00, 1m30s/1h", "Check: make test", "Open tasks do not hold up")
	if records, damaged, _ := s.store().ReadAudit(); len(records) != 1 || damaged > 0 || records[0].Reason != "a reason" {
		t.Errorf("the audit log reads as %+v", records)
	}
	if got := filepath.Base(s.store().Path(state.Key{Session: "s1", Project: "/repo"})); got != "74ad38cd2d6599c968d6a8164286e32a.json" {
		t.Errorf("state files are now named like %s, so existing ones would not be found", got)
	}
}

func TestOldStateIsCleanedUp(t *testing.T) {
	s := newSandbox(t, nil)
	var entry any
	for session, age := range map[string]time.Duration{"old": state.MaxAge + time.Hour, "recent": state.MaxAge - time.Hour} {
		entry = s.hook("command", obj{"sessionId": session, "name": "goal", "args": "ship"}).Entries[0].Data
		s.must(os.Chtimes(s.stateFile(session), time.Time{}, time.Now().Add(-age)))
		s.must(os.Chtimes(s.stateFile(session)+".lock", time.Time{}, time.Now().Add(-2*state.MaxAge)))
	}
	s.hook("session_start", obj{})
	old, _ := filepath.Glob(s.stateFile("old") + "*")
	recent, _ := filepath.Glob(s.stateFile("recent") + "*")
	if len(old) != 0 || len(recent) != 2 {
		t.Errorf("left %v and %v", old, recent)
	}
	s.expect(s.hook("session_start", obj{"sessionId": "old", "goalEntry": entry}), hook.Allow, "Objective: ship", `"status":"paused"`)
}

func TestAuditLogIsBounded(t *testing.T) {
	store := newSandbox(t, nil).store()
	for i := range 40 {
		batch := make([]state.Record, 1000)
		batch[999].Guard = fmt.Sprint(i)
		if err := store.Audit(batch); err != nil {
			t.Fatal(err)
		}
	}
	if records, _, _ := store.ReadAudit(); len(records) < 10_000 || len(records) > 25_000 || records[len(records)-1].Guard != "39" {
		t.Errorf("%d of 40,000 records are kept", len(records))
	}
}

func TestAnySessionIDStaysInTheStateFolder(t *testing.T) {
	s := newSandbox(t, nil)
	ids := []string{"../../x", "/etc/x", strings.Repeat("é", 1000), "a\x00b", ".", "CON"}
	for _, id := range ids {
		s.expect(s.hook("command", obj{"sessionId": id, "name": "goal", "args": "x"}), hook.Continue)
	}
	everywhere, _ := exec.Command("find", filepath.Dir(s.home), "-type", "f", "!", "-name", "HEAD").Output()
	inFolder := strings.Count(string(everywhere), s.store().Dir+"/")
	states, _ := filepath.Glob(filepath.Join(s.store().Dir, "sessions", "*.json"))
	if len(states) != len(ids) || inFolder != bytes.Count(everywhere, []byte("\n")) {
		t.Errorf("files:\n%s", everywhere)
	}
}

func TestBadPayloadsAreRefused(t *testing.T) {
	command := func(text string) string {
		payload, _ := json.Marshal(bashCall(text))
		return string(payload)
	}
	for name, c := range map[string]struct{ payload, says string }{
		"empty":          {"", "one JSON object"},
		"null":           {"null", "one JSON object"},
		"list":           {"[]", "one JSON object"},
		"cut off":        {`{"toolName":"bash","input":{"comm`, "not valid JSON"},
		"two values":     {"{}{}", "not valid JSON"},
		"mistyped":       {`{"toolName":7}`, `"toolName" has the wrong type`},
		"input":          {`{"toolName":"bash","input":"ls"}`, `"input" has the wrong type`},
		"command":        {`{"toolName":"bash","input":{"command":["ls"]}}`, `"input.command" must be a string`},
		"path":           {`{"toolName":"write","input":{"path":null}}`, `"input.path" must be a string`},
		"deep JSON":      {`{"input":` + strings.Repeat("[", 5<<20), "not valid JSON"},
		"large payload":  {`{"x":"` + strings.Repeat("a", pi.MaxPayload) + `"}`, "limit of 64 MiB"},
		"large command":  {command(strings.Repeat("a", shell.MaxSize+1)), "limit of 2 MiB"},
		"deep command":   {command(strings.Repeat("$(", 1<<20)), "limit of 200 levels"},
		"deep, override": {command("# steering-override: unparsed-command — x\n" + strings.Repeat("{ ", 1<<19)), "limit of 200 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr bytes.Buffer
			s := newSandbox(t, map[string]string{"steering.json": `{"disable":["unparsed-command"]}`})
			// The caps are on processor seconds and, where the system has one, on data.
			caps := "ulimit -t 5; "
			if runtime.GOOS == "linux" {
				caps += "ulimit -d 600000; "
			}
			cmd := exec.Command("sh", "-c", caps+"exec pirules hook tool_call")
			cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.repo, s.env, strings.NewReader(c.payload), &stdout, &stderr
			if cmd.Run() == nil {
				if !strings.HasPrefix(stdout.String(), `{"decision":"block"`) || !strings.Contains(stdout.String(), c.says) {
					t.Errorf("got %.300s", &stdout)
				}
			} else if stdout.Len() > 0 || strings.Count(stderr.String(), "\n") != 1 || !strings.Contains(stderr.String(), c.says) {
				t.Errorf("got %.300s%.300s", &stdout, &stderr)
			}
		})
	}
}

func TestOddFilesCostOnlyThemselves(t *testing.T) {
	for name, c := range map[string]struct {
		make func(*sandbox) error
		says string
	}{
		"FIFO as a rule":   {func(s *sandbox) error { return syscall.Mkfifo(s.path(".pi/rules/x.md"), 0o600) }, "not a regular file"},
		"FIFO as a folder": {func(s *sandbox) error { return syscall.Mkfifo(s.path(".pi/rules"), 0o600) }, "make it a readable folder"},
		"file as a folder": {func(s *sandbox) error { return os.WriteFile(s.path(".pi/rules"), nil, 0o600) }, "make it a readable folder"},
		"loop as a folder": {func(s *sandbox) error { return os.Symlink("rules", s.path(".pi/rules")) }, "too many levels"},
		"dangling folder":  {func(s *sandbox) error { return os.Symlink("gone", s.path(".pi/rules")) }, "no such file"},
		"huge rule": {func(s *sandbox) error {
			s.write(".pi/rules/x.md", "")
			return os.Truncate(s.path(".pi/rules/x.md"), 8<<30)
		}, "limit of 1 MiB"},
		"loop inside": {func(s *sandbox) error {
			s.write(".pi/rules.json", `{"followSymlinks":true}`)
			return os.Symlink(".", s.path(".pi/rules/again"))
		}, "already read"},
		"explosive glob": {func(s *sandbox) error {
			return os.WriteFile(s.path(".pi/rules/x.md"), []byte(scoped(strings.Repeat("{a,b}", 100), "x")), 0o600)
		}, "limit of 256 alternatives"},
		"deep header": {func(s *sandbox) error {
			return os.WriteFile(s.path(".pi/rules/x.md"), []byte("---\npaths: "+strings.Repeat("[", 500_000)+"\n---\nx"), 0o600)
		}, "rule skipped"},
		"FIFO as steering.json": {func(s *sandbox) error { return syscall.Mkfifo(s.path("steering.json"), 0o600) }, "not a regular file"},
		"deep steering.json": {func(s *sandbox) error {
			return os.WriteFile(s.path("steering.json"), bytes.Repeat([]byte("["), 1<<20), 0o600)
		}, "lists and objects"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{".claude/rules/ok.md": "MARK"})
			s.must(c.make(s))
			s.expect(s.hook("before_agent_start", obj{}), hook.Inject, "MARK", c.says)
		})
	}
}

func TestTooManyRuleFiles(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, nil)
	for i := range rules.MaxFiles {
		s.write(fmt.Sprintf(".pi/rules/%d.md", i), scoped(fmt.Sprint("f", i), "MARK"))
	}
	s.expect(s.hook("tool_call", fileCall("edit", "f9999")), hook.Block)
	s.write(".pi/rules/more.md", "")
	s.expect(s.hook("tool_call", fileCall("edit", "f1")), hook.Allow, "limit of 10000 rule files")
}

func TestUnusualSurroundings(t *testing.T) {
	s := newSandbox(t, map[string]string{
		"mon dépôt/.git/HEAD": "ref: refs/heads/main\n", "mon dépôt/.pi/rules/règle 1.md": scoped("mes données/**", "MARK"),
		"mon dépôt/steering.json": `{"rules":[{"name":"main","tool":"bash","pattern":"merge","branch":"main"}]}`,
	})
	// No HOME, and no PATH on which to find git.
	s.env, s.repo = []string{"PI_CODING_AGENT_DIR=" + s.path("~/l'agent 日本")}, s.path("mon dépôt")
	s.expect(s.hook("tool_call", bashCall(`echo x > "mes données/é.txt"`)), hook.Block, "règle 1.md")
	s.expect(s.hook("turn_end", obj{}), hook.Inject, "MARK")
	s.expect(s.hook("tool_call", bashCall("git merge x")), hook.Block)
}

func TestFormat2Opens(t *testing.T) {
	s := newSandbox(t, map[string]string{
		".pi/rules/loaded.md": scoped("a", "LOADED"), ".pi/rules/pending.md": scoped("b", "PENDING"),
		"steering.json": `{"rules":[{"name":"order","tool":"bash","pattern":"ship","after":"make test"}]}` + "\n",
	})
	fixture := func(name string) []byte {
		text, err := os.ReadFile("../testdata/state/v2/" + name)
		s.must(err)
		return []byte(strings.ReplaceAll(string(text), "/repo", s.repo))
	}
	s.must(os.WriteFile(s.stateFile("s1"), fixture("session.json"), 0o600))
	s.must(os.WriteFile(s.stateFile("s1")+".guards", fixture("session.json.guards"), 0o600))

	s.expect(s.hook("tool_call", fileCall("read", "a")), hook.Allow)
	s.expect(s.hook("tool_call", bashCall("ship")), hook.Allow)
	s.expect(s.hook("command", obj{"name": "guards"}), hook.Allow, "OFF")
	end := s.hook("turn_end", obj{})
	s.expect(end, hook.Inject, "PENDING", "active · 2/200 turns · 1234/50k tokens")
	if strings.Contains(content(end), "LOADED") {
		t.Error("a loaded rule was sent again")
	}
	s.expect(s.hook("agent_before_settle", obj{}), hook.Continue, "ship it")
	entries := obj{"sessionId": "s2", "goalEntry": json.RawMessage(fixture("goal-entry.json")), "goalSpend": json.RawMessage(fixture("spend-entry.json"))}
	s.expect(s.hook("session_start", entries), hook.Allow, "1/200 turns, 1234/50k tokens", "Check: make test")
}

func TestARuleThatLeavesTheContextReturnsAfterATurnThatOnlyViews(t *testing.T) {
	s := newSandbox(t, map[string]string{".pi/rules/always.md": "ALWAYS", ".pi/rules/a.md": scoped("a", "SCOPED")})
	always := s.hook("before_agent_start", obj{"loaded": []string{}}).Message.Details.IDs
	view := func(path string, loaded []string) hook.Verdict {
		s.hook("tool_call", obj{"toolName": "read", "input": obj{"path": path}, "loaded": loaded})
		return s.hook("turn_end", obj{"calls": []obj{fileCall("read", path)}, "loaded": loaded})
	}
	s.expect(view("b", always), hook.Allow)
	sent := view("a", always)
	s.expect(sent, hook.Inject, "SCOPED")
	s.expect(view("a", append(always, sent.Message.Details.IDs...)), hook.Allow)
	s.expect(view("a", sent.Message.Details.IDs), hook.Inject, "ALWAYS")
}
