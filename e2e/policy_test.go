package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"pirules/hook"
	"pirules/internal/git/gittest"
	"pirules/state"
)

func guardsFile(guards ...string) map[string]string {
	return map[string]string{"steering.json": `{"guards": [` + strings.Join(guards, ",") + `]}`}
}

func TestConfigsInTheManualPassLint(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, nil)
	s.must(os.RemoveAll(s.path(".git")))
	repo := gittest.Init(t, s.repo)
	repo.Write("README.md", "")
	repo.Commit("first")
	repo.Git("update-ref", "refs/remotes/origin/main", "HEAD")

	for _, page := range []string{"../docs/steering.md", "../docs/recipes.md"} {
		blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(pages(t)[page], -1)
		if len(blocks) == 0 {
			t.Errorf("%s shows no config", page)
		}
		for _, block := range blocks {
			s.write("steering.json", block[1])
			out, err := s.command(nil, "lint", "--strict").CombinedOutput()
			if err != nil {
				t.Errorf("%s: %v\n%s", page, err, out)
			}
		}
	}
}

func TestManyGuardsGiveAShortRefusal(t *testing.T) {
	t.Parallel()
	var firing, unknown []string
	for i := range 1000 {
		firing = append(firing, fmt.Sprintf(`{"name": "guard-%d", "tool": "read", "pattern": "."}`, i))
	}
	for i := range 40_000 {
		unknown = append(unknown, fmt.Sprintf(`"guard_%d"`, i))
	}
	for says, config := range map[string]string{
		"limit of 1000 guards": `{"rules": [` + strings.Repeat("{},", 9000) + `]}`,
		"this guard has no":    `{"rules": [` + strings.Repeat("{},", 1000) + `]}`,
		"990 more guards":      `{"rules": [` + strings.Join(firing, ",") + `], "disable": [` + strings.Join(unknown, ",") + `]}`,
		"Blocked by long": `{"rules": [{"name": "long", "tool": "read", "pattern": ".", "reason": "` +
			strings.Repeat("a", 900_000) + `"}]}`,
	} {
		s := newSandbox(t, map[string]string{"steering.json": config})
		verdict := s.hook("tool_call", fileCall("read", "a"))
		s.expect(verdict, hook.Block, says)
		log, err := os.ReadFile(s.store().AuditPath())
		s.must(err)
		if len(verdict.Reason) > 5000 || len(log) > 5000 || len(verdict.Notices) > 11 {
			t.Errorf("%s: %d bytes of reason, %d of log, %d notices", says, len(verdict.Reason), len(log), len(verdict.Notices))
		}
	}
}

func TestVerdictsHoldNoTerminalEscapes(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, guardsFile(
		`{"name": "a\u001b[2J", "tool": "bash", "pattern": "one", "reason": "\u001b]0;title\u0007"}`,
		`{"name": "b", "tool": "bash", "pattern": "two", "action": "warn", "reason": "\u001b[2J"}`,
		`{"name": "c", "tool": "bash", "pattern": "three"}`,
	))
	refusal := s.hook("tool_call", bashCall("one \x1b[31m"))
	overridden := s.hook("tool_call", bashCall("two; three # steering-override: c — \x1b[2J why"))
	warning := s.hook("turn_end", obj{})
	off := s.hook("command", obj{"name": "guards", "args": "off a\x1b[2J"})
	if len(overridden.Notices) != 1 || len(off.Footers) != 1 {
		t.Fatalf("got %+v and %+v", overridden, off)
	}
	for _, text := range []string{refusal.Reason, overridden.Notices[0].Text, content(warning), off.Footers[0].Text} {
		if strings.ContainsAny(text, "\x1b\a") || !strings.Contains(text, `\u001b`) {
			t.Errorf("got %q", text)
		}
	}
}

func TestOldPassDoesNotStandWhenStateCannotBeSaved(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, guardsFile(`{"name": "order", "tool": "bash", "pattern": "ship", "after": "make test"}`))
	s.hook("turn_end", obj{"calls": []obj{bashCall("make test")}})
	s.expect(s.hook("tool_call", bashCall("ship")), hook.Allow)

	// A broken link in the lock's place makes the state unwritable, for root too.
	lock := s.stateFile("s1") + ".lock"
	s.must(os.Remove(lock))
	s.must(os.Symlink("missing/lock", lock))
	s.expect(s.hook("tool_call", fileCall("edit", "a.c")), hook.Allow)
	s.expect(s.hook("tool_call", bashCall("ship")), hook.Block, "make test")
	s.expect(s.hook("command", obj{"name": "guards", "args": "off order"}), hook.Allow, "cannot be saved")
}

func TestBranchUnderReftable(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, guardsFile(`{"name": "main", "tool": "bash", "pattern": "ship", "branch": "main"}`))
	// The git that is installed may be too old for reftable, so one that only knows HEAD stands in.
	s.write(".git/HEAD", "ref: refs/heads/.invalid\n")
	s.env = append(s.env, "PATH="+s.path("~/bin")+":"+os.Getenv("PATH"))
	for answer, want := range map[string]hook.Decision{
		"echo refs/heads/feature": hook.Allow,
		"echo refs/heads/main":    hook.Block,
		"exit 1":                  hook.Allow, // detached
		"exit 128":                hook.Block,
	} {
		script := `#!/bin/sh` + "\n" + `case "$*" in *symbolic-ref*) ` + answer + ` ;; esac` + "\n"
		s.must(os.WriteFile(s.path("~/bin/git"), []byte(script), 0o755))
		s.expect(s.hook("tool_call", bashCall("ship")), want)
	}
}

func TestLogSaysWhenLinesAreDropped(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, nil)
	saysDropped := func(args ...string) bool {
		out, err := s.command(nil, append([]string{"log"}, args...)...).CombinedOutput()
		s.must(err)
		return strings.Contains(string(out), "have been dropped")
	}
	fullPart := []state.Record{{Time: time.Now(), Subject: strings.Repeat("a", 1<<20)}}
	for i, want := range []bool{false, false, true} {
		s.must(s.store().Audit(fullPart))
		if saysDropped() != want {
			t.Errorf("after %d parts: want %v", i+1, want)
		}
	}
	if saysDropped("-n", "1") || saysDropped("--since", "2999-01-01") {
		t.Error("nothing that was asked for is missing")
	}
}

func TestAQuestionTakesThePlaceOfTheModelsWord(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, guardsFile(`{"name": "live", "tool": "bash", "field": "argv", "pattern": "^fly", "action": "ask"}`))
	for command, want := range map[string]hook.Decision{
		"fly deploy":                     hook.Ask,
		"terraform apply destroy.tfplan": hook.Ask,
		"fly status && npm publish":      hook.Block,
		"fly deploy && npm publish":      hook.Block,
	} {
		call := bashCall(command)
		call["hasUI"] = true
		s.expect(s.hook("tool_call", call), want)
	}
}
