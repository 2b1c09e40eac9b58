//go:build unix

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pirules/goal"
	"pirules/hook"
	"pirules/internal/git/gittest"
	"pirules/state"
)

func updateGoal() obj { return obj{"name": "update_goal", "args": obj{"status": "complete"}} }

func waitGoal(reason string) obj { return obj{"name": "wait_goal", "args": obj{"reason": reason}} }

func (s *sandbox) goalReports() (reports []goal.Report) {
	s.Helper()
	out, err := s.command(nil, "goal", "--json", "-n", "1000").Output()
	s.must(err)
	s.must(json.Unmarshal(out, &reports))
	return reports
}

// writeAt writes a file with a time that is plainly before or after now: a file system's clock is coarse.
func (s *sandbox) writeAt(offset time.Duration, names ...string) {
	for _, name := range names {
		s.write(name, fmt.Sprintln("exit 0 #", name, offset))
		s.must(os.Chtimes(s.path(name), time.Time{}, time.Now().Add(offset)))
	}
}

// asAgent does something within a call of the agent's.
func (s *sandbox) asAgent(call obj, work func()) {
	s.hook("tool_call", call)
	work()
	s.hook("turn_end", obj{"calls": []obj{call}})
}

func TestTheReportTellsTheGoalsWorkFromTheUsers(t *testing.T) {
	s := newSandbox(t, map[string]string{".gitignore": "local.sh\n"})
	repo := gittest.Init(t, s.repo)
	s.writeAt(-time.Hour, "cart.go", "cart_test.go", "old_test.go", "moved", "local.sh", "untouched.sh")
	repo.Commit("Before the goal")
	s.writeAt(-time.Minute, "mine", "mine-then-changed", "mine-then-removed")
	s.hook("tool_call", bashCall("git push -f"))

	s.hook("command", goalCommand(`--check "sh untouched.sh && sh ./local.sh && test -e done" ship`))
	s.hook("tool", updateGoal())
	s.asAgent(bashCall("sh work.sh"), func() {
		s.writeAt(time.Second, "cart.go", "cart_test.go", "mine-then-changed", "local.sh", "done")
		repo.Git("rm", "-q", "old_test.go")
		repo.Git("commit", "-qam", "Fix the cart")
		repo.Git("mv", "moved", "renamed")
		s.must(os.Remove(s.path("mine-then-removed")))
	})
	s.hook("tool_call", bashCall("git push -f origin mine"))
	s.hook("tool_call", bashCall("git push -f origin mine # steering-override: no-force-push — my own branch"))
	s.hook("tool_call", obj{"sessionId": "other", "toolName": "bash", "input": obj{"command": "git push -f"}})
	s.expect(s.hook("tool", updateGoal()), hook.Allow, `"isError":true`, "old_test.go")
	s.hook("tool", updateGoal())

	s.expect(s.hook("agent_settled", obj{}), hook.Allow, `"bell":true`, "Goal complete",
		"1 of 3 runs failed, and the last passed", "1 commit, 9 files changed",
		"Files that a check names were changed: done, local.sh", "Tests were changed: old_test.go (deleted), cart_test.go",
		"1 block, 1 override", "Override of no-force-push: my own branch")

	// What the user does afterwards is not the goal's.
	s.writeAt(time.Minute, "later")
	s.expect(s.hook("command", goalCommand("log")), hook.Allow, "Fix the cart", "failed with exit code 1", "9 files changed")
	want := "[old_test.go (deleted) done local.sh cart_test.go cart.go mine-then-changed mine-then-removed (deleted) moved (deleted) renamed]"
	if got := fmt.Sprint(s.goalReports()[0].Work.Files); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAReportPointsOutANamedFileInWhicheverFolder(t *testing.T) {
	for name, c := range map[string]struct{ cwd, check, file string }{
		"after cd":         {".", "cd web && npm test", "web/package.json"},
		"by a flag":        {".", "make -C api check", "api/Makefile"},
		"in a folder":      {".", "cd api && sh ./bin/ci.sh", "api/bin/ci.sh"},
		"above Pi's start": {"src", "npm test", "package.json"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{c.file: "", "src/a": ""})
			gittest.Init(t, s.repo).Commit("Start")
			cwd := filepath.Join(s.repo, c.cwd)
			s.hook("command", obj{"name": "goal", "args": `--check "` + c.check + `" x`, "cwd": cwd})
			s.asAgent(bashCall("sh work.sh"), func() { s.writeAt(time.Second, c.file, "api/bin/old-ci.sh") })
			report := s.hook("command", obj{"name": "goal", "args": "log", "cwd": cwd})
			s.expect(report, hook.Allow, "Files that a check names were changed: "+c.file+`\n`)
		})
	}
}

func TestAReportNeedsNoGit(t *testing.T) {
	s := newSandbox(t, map[string]string{"mine": "", "a_test.py": ""})
	s.must(os.RemoveAll(s.path(".git")))
	s.hook("command", goalCommand("x"))
	s.asAgent(bashCall("sh work.sh"), func() {
		s.must(os.Remove(s.path("a_test.py")))
		s.writeAt(time.Second, "generated")
	})
	s.asAgent(fileCall("write", s.path("~/outside")), func() { s.writeAt(time.Second, "~/outside") })
	s.expect(s.hook("command", goalCommand("clear")), hook.Inject,
		"0 commits, 3 files changed", "Tests were changed: a_test.py (deleted)")
}

func TestReportsArePrivateAndHoldNoSecret(t *testing.T) {
	s := newSandbox(t, map[string]string{"leak.sh": "echo printed-SECRET; exit 1"})
	s.hook("command", goalCommand(`--check "API_TOKEN=SECRET sh leak.sh" migrate postgres://app:SECRET@db/shop`))
	s.hook("tool", updateGoal())
	s.hook("command", goalCommand("check add deploy --password SECRET"))
	s.hook("tool", waitGoal("is DB_PASSWORD=SECRET right?"))
	s.hook("before_agent_start", obj{})
	s.hook("agent_before_settle", obj{"outcome": "error", "error": obj{"message": "bad key sk-SECRET0123456789abcdef"}})
	s.expect(s.hook("agent_settled", obj{}), hook.Allow, "bad key [redacted]")

	if len(s.goalReports()[0].Events) != 5 {
		t.Errorf("the report has the events %+v", s.goalReports()[0].Events)
	}
	filepath.Walk(filepath.Join(s.store().Dir, "goals"), func(path string, info fs.FileInfo, _ error) error {
		text, _ := os.ReadFile(path)
		if strings.Contains(string(text), "SECRET") || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v, and holds %s", path, info.Mode(), text)
		}
		return nil
	})
}

// On a busy machine a hook may give up on a lock. It must then say so.
func TestConcurrentHooksLoseNoPartOfAGoal(t *testing.T) {
	s := newSandbox(t, nil)
	ref := s.hook("command", goalCommand("x")).Goal.Ref
	unwarned := func(event string, payload func(int) obj) int {
		var group sync.WaitGroup
		var count atomic.Int32
		for i := range 64 {
			group.Go(func() {
				if !strings.Contains(fmt.Sprint(s.hook(event, payload(i)).Notices), "cannot be") {
					count.Add(1)
				}
			})
		}
		group.Wait()
		return int(count.Load())
	}
	billed := unwarned("turn_end", func(i int) obj {
		return obj{"sessionId": fmt.Sprint("child", i), "parentGoal": ref, "calls": []obj{}, "usage": obj{"input": 1}}
	})
	edited := unwarned("command", func(i int) obj { return goalCommand(fmt.Sprint("edit y", i)) })

	report := s.goalReports()[0]
	if report.Goal.TokensUsed != float64(billed) || report.Counts[goal.Edited] < edited || min(billed, edited) == 0 {
		t.Errorf("%d turns and %d edits left %v tokens and %v", billed, edited, report.Goal.TokensUsed, report.Counts)
	}
}

func TestKilledHooksLeaveAReportWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("x"))
	payload := []byte(`{"sessionId":"s1","name":"wait_goal","args":{"reason":"killed"}}`)
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	const rounds = 200
	for range rounds {
		start := time.Now()
		s.hook("tool", waitGoal("survives"))
		lifetime := time.Since(start)
		victim := s.command(payload, "hook", "tool")
		if s.killWithin(victim, lifetime, random) {
			killed++
		}
	}
	report := s.goalReports()[0]
	if report.Counts[goal.Started] != 1 || report.Counts[goal.EventKind(goal.Waiting)] < rounds || killed < rounds/10 {
		t.Errorf("after %d kills: %v", killed, report.Counts)
	}
}

func TestADamagedReportStopsNoGoal(t *testing.T) {
	for name, c := range map[string]struct{ text, keptAs, says string }{
		"cut off":  {`{"version":1,"da`, ".corrupt", "is set aside"},
		"mistyped": {`{"version":1,"data":{"events":7}}`, ".corrupt", "is set aside"},
		"newer":    {`{"version":3,"data":[]}`, "", "from a newer pirules"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, nil)
			s.hook("command", goalCommand("ship"))
			path := s.store().ReportPaths()[0]
			s.must(os.WriteFile(path, []byte(c.text), 0o600))
			if out, err := s.command(nil, "goal").CombinedOutput(); err != nil || !strings.Contains(string(out), "skipped "+path) {
				t.Errorf("%v\n%s", err, out)
			}
			s.expect(s.hook("tool", updateGoal()), hook.Allow, `"isError":false`, c.says)
			s.expect(s.hook("agent_settled", obj{}), hook.Allow, "Goal complete", "Objective: ship", `"exitCode":0`)
			if kept, _ := os.ReadFile(path + c.keptAs); string(kept) != c.text {
				t.Errorf("the file became %s", kept)
			}
		})
	}
}

// A limit on file size fails a write part of the way through, as a full disk does. The small state file still fits.
func TestAFullDiskLeavesAReportWhole(t *testing.T) {
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("x"))
	for range 30 {
		s.hook("tool", waitGoal(strings.Repeat("word ", 80)))
	}
	limited := exec.Command("sh", "-c", "ulimit -f 8; exec pirules hook tool")
	limited.Dir, limited.Env = s.repo, s.env
	limited.Stdin = strings.NewReader(`{"sessionId":"s1","name":"update_goal","args":{"status":"complete"}}`)
	out, err := limited.Output()
	if err != nil || !strings.Contains(string(out), "report cannot be saved") || !strings.Contains(string(out), `"isError":false`) {
		t.Errorf("%v\n%s", err, out)
	}
	report := s.goalReports()[0]
	if len(report.Events) != 31 || !report.Goal.IsComplete() {
		t.Errorf("%d events, and the status %s", len(report.Events), report.Goal.Status)
	}
}

func TestOnlyTheLatestReportsAreKept(t *testing.T) {
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("first"))
	text, _ := os.ReadFile(s.store().ReportPaths()[0])
	for i := range 10 * state.MaxReports {
		s.must(os.WriteFile(s.store().ReportPath("", time.Unix(int64(i), 0)), text, 0o600))
	}
	s.hook("command", obj{"name": "goal", "args": "second", "answer": true})
	reports := s.goalReports()
	if len(reports) != state.MaxReports || reports[0].Goal.Objective != "second" || reports[1].Outcome() != "replaced" {
		t.Errorf("%d reports, of which the latest are %+v", len(reports), reports[:2])
	}
}

// A session that says "paused" or "cleared" wins over a state file that a failed write has left active.
func TestAFailedWriteRevivesNoGoal(t *testing.T) {
	for _, command := range []string{"pause", "clear"} {
		s := newSandbox(t, nil)
		entry := s.hook("command", goalCommand("x")).Entries[0].Data
		stale, _ := os.ReadFile(s.stateFile("s1"))
		entry = s.hook("command", obj{"name": "goal", "args": command, "goalEntry": entry}).Entries[0].Data
		s.must(os.WriteFile(s.stateFile("s1"), stale, 0o600))

		s.expect(s.hook("before_agent_start", obj{"goalEntry": entry}), hook.Allow)
		s.expect(s.hook("agent_before_settle", obj{"goalEntry": entry}), hook.Allow)
		update := updateGoal()
		update["goalEntry"] = entry
		s.expect(s.hook("tool", update), hook.Allow, `"isError":true`)
	}
}

func TestOnlyOnePiDrivesAGoal(t *testing.T) {
	s := newSandbox(t, nil)
	active := s.hook("command", obj{"name": "goal", "args": "x", "hostId": "a"}).Entries[0].Data
	paused := s.hook("session_start", obj{"goalEntry": active, "hostId": "b"}).Entries[0].Data
	resumed := s.hook("command", obj{"name": "goal", "args": "resume", "goalEntry": paused, "hostId": "b"}).Entries[0].Data
	s.expect(s.hook("turn_end", obj{"goalEntry": active, "hostId": "a"}), hook.Stop, "another Pi has taken over")
	s.expect(s.hook("agent_before_settle", obj{"goalEntry": resumed, "hostId": "b"}), hook.Continue, "1/500 turns")
}

func TestTheNotifyKeyIsLinted(t *testing.T) {
	for name, c := range map[string]struct{ file, text, says string }{
		"in a project": {"steering.json", `{"notify": "true"}`, "ignored in a project's file"},
		"as a list":    {"~/.pi/agent/steering.json", `{"notify": ["true"]}`, "is not a string"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{c.file: c.text})
			s.expect(s.hook("tool_call", bashCall("ls")), hook.Allow, c.says)
		})
	}
}

func TestReportsOfFormat1Open(t *testing.T) {
	s := newSandbox(t, nil)
	s.hook("command", goalCommand("x"))
	for i, name := range []string{"complete", "waiting"} {
		text, err := os.ReadFile("../testdata/state/v1/report-" + name + ".json")
		s.must(err)
		s.must(os.WriteFile(s.store().ReportPath("", time.Unix(int64(i), 0)), text, 0o600))
	}
	out, err := s.command(nil, "goal", "--all", "--full").CombinedOutput()
	s.must(err)
	for _, want := range []string{
		"“ship”  ended, complete", "Check: true (passed)", "Work: 1 commit, 1 file changed\n", "Add a test", "a_test.go",
		"“tidy”  waiting for you: CI", "pi --session s2", "1 file changed (the goal began before", "\n  b.go",
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("%q is missing from:\n%s", want, out)
		}
	}
}

// The manual's commands run against stand-ins, which write down what they are given.
func TestTheRecipesForNotify(t *testing.T) {
	manual, err := os.ReadFile("../docs/goal.md")
	recipes := regexp.MustCompile(`(?m)^\{ "notify".*`).FindAllString(string(manual), -1)
	if err != nil || len(recipes) != 2 {
		t.Fatalf("the manual has the recipes %q (%v)", recipes, err)
	}
	for _, recipe := range recipes {
		recipe = strings.Replace(recipe, "https://", "file:///", 1) // nothing leaves the machine, whichever curl runs
		const standIn = "#!/bin/sh\n{ printf '%s\\n' \"$@\"; cat; } > ~/sent\n"
		s := newSandbox(t, map[string]string{"~/.pi/agent/steering.json": recipe, "~/bin/curl": standIn, "~/bin/notify-send": standIn})
		s.must(errors.Join(os.Chmod(s.path("~/bin/curl"), 0o755), os.Chmod(s.path("~/bin/notify-send"), 0o755)))
		s.hook("command", goalCommand("-- ship $(id) with DB_PASS=hunter2"))
		s.hook("tool", waitGoal("Which port?"))
		s.hook("agent_settled", obj{"shell": obj{"binDir": s.path("~/bin")}})
		sent, _ := os.ReadFile(s.path("~/sent"))
		if !strings.Contains(string(sent), "Which port?") || !strings.Contains(string(sent), "ship $(id) with DB_PASS=[redacted]") {
			t.Errorf("%s has sent %q", recipe, sent)
		}
	}
}

func TestChatAfterAGoalHasStoppedIsNotItsWork(t *testing.T) {
	for name, stop := range map[string]func(*sandbox){
		"paused":   func(s *sandbox) { s.hook("command", goalCommand("pause")) },
		"restored": func(s *sandbox) { s.hook("session_start", obj{}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, map[string]string{"a": ""})
			gittest.Init(t, s.repo).Commit("Start")
			s.hook("command", goalCommand("x"))
			s.asAgent(bashCall("sh work.sh"), func() { s.write("goal", "x") })
			stop(s)
			chatBegan := time.Now()
			s.asAgent(bashCall("sh work.sh"), func() { s.write("chat", "x") })
			s.expect(s.hook("command", goalCommand("clear")), hook.Inject, "1 file changed")
			if _, end := s.goalReports()[0].Span(); end.IsZero() || end.After(chatBegan) {
				t.Errorf("the goal's work ends at %v, and the chat began at %v", end, chatBegan)
			}
		})
	}
}

func TestAReportLeavesOutOtherSessionsAndRemovedWorktrees(t *testing.T) {
	a := newAgent(t)
	other := a.another("s2")
	a.goal("x")
	other.prompt()
	other.edit("others.ts", "x\n")
	a.sh("git worktree add -q ../f && cd ../f && echo x > b.ts && git add . && git commit -qm 'fix: x'")
	a.sh("git merge -q f && git worktree remove ../f")
	a.complete()
	a.expect(a.finish(), hook.Allow, `Work: 1 commit, 1 file changed, +1 -0 lines\nCommit before`)
}

func TestTheGoalOfAPiThatHasDiedCanBeUndone(t *testing.T) {
	a := newAgent(t)
	pi := exec.Command("sleep", "600")
	a.must(pi.Start())
	a.facts["hostPid"] = pi.Process.Pid
	a.goal("x")
	a.edit("a.ts", "changed\n")
	a.must(pi.Process.Kill())
	pi.Wait()
	a.says(a.cli(0, "undo", "--goal", "--yes"), "a.ts")
}
