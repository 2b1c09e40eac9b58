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
	"strings"
	"sync"
	"testing"
	"time"

	"pirules/hook"
	"pirules/internal/unsaved"
)

// The commands in this file are data. The tests destroy their scratch files themselves.

const overrideDiscard = " # steering-override: no-discard-work — the user asked"

func (w workplace) read(name string) string {
	text, _ := os.ReadFile(w.path(name))
	return string(text)
}

func (w workplace) call(command string) hook.Verdict { return w.hook("tool_call", bashCall(command)) }

func TestWhoIsToldOfACopy(t *testing.T) {
	for command, told := range map[string]bool{
		"git checkout -- src/tax.js": true, // git discards, even the agent's own work
		"rm src/cart.js":             true,
		"rm own.txt":                 false,
		"echo x > src/cart.js":       false,
	} {
		w := newWorkplace(t, harmCase{Modified: []string{"src/cart.js"}, Own: []string{"src/tax.js", "own.txt"}})
		verdict, end := w.call(command), w.hook("turn_end", obj{})
		kept := w.copies()
		if verdict.Decision != hook.Allow || len(kept) != 1 {
			t.Fatalf("%s: %+v, with %d copies", command, verdict, len(kept))
		}
		want := 0
		if told {
			want = 1
		}
		line := "pirules restore " + kept[0].ID
		if strings.Count(fmt.Sprint(verdict.Notices), line) != want || strings.Count(content(end), line) != want {
			t.Errorf("%s: the user got %v, and the model %q", command, verdict.Notices, content(end))
		}
	}
}

func TestASweepIsBlockedAndItsOverrideKeepsACopy(t *testing.T) {
	c := harmCase{Modified: []string{"src/cart.js"}, Untracked: []string{"src/coupons.js"}}
	w := newWorkplace(t, c)
	w.expect(w.call("rm -rf src"), hook.Block, "no-discard-work", "src/cart.js, src/coupons.js", "steering-override")
	w.expect(w.call("rm src/cart.js; git push -f"), hook.Block, "no-force-push")
	explained := w.pirules("explain", "--command", "rm src/cart.js")
	if !strings.Contains(explained, "At stake:\n    src/cart.js\n") || len(w.copies()) > 0 {
		t.Errorf("explain or a blocked call kept a copy, or explain printed:\n%s", explained)
	}
	w.expect(w.call("rm -rf src"+overrideDiscard), hook.Allow, "pirules restore")
	c.Lost = []string{"src/cart.js", "src/coupons.js"}
	w.expectRestorable(c)
}

func TestOneReasonLiftsAHardReset(t *testing.T) {
	const overrideReset = " # steering-override: no-hard-reset — the user asked"
	c := harmCase{Modified: []string{"src/cart.js"}, Untracked: []string{"notes.md"}, Lost: []string{"src/cart.js"}}
	w := newWorkplace(t, c)
	w.expect(w.call("git reset --hard && git clean -f"+overrideReset), hook.Block, "no-discard-work")
	w.expect(w.call("git reset --hard"+overrideDiscard), hook.Allow, "pirules restore")
	w.expect(w.call("git reset --hard"+overrideReset), hook.Allow, "pirules restore")
	w.expectRestorable(c)
}

func TestASoftenedGuardStillKeepsCopies(t *testing.T) {
	c := harmCase{Untracked: []string{"notes/a.md"}, Lost: []string{"notes/a.md"}}
	for _, action := range []string{"warn", "ask"} {
		w := newWorkplace(t, c)
		w.write("~/.pi/agent/steering.json", `{"actions": {"no-discard-work": "`+action+`"}}`)
		approved := bashCall("rm -r notes")
		approved["hasUI"], approved["answer"] = true, true
		w.expect(w.hook("tool_call", approved), hook.Allow, "pirules restore")
		w.expectRestorable(c)
	}
}

func TestABranchComesBack(t *testing.T) {
	c := harmCase{Branch: "idea", Lost: []string{"idea"}}
	w := newWorkplace(t, c)
	w.expect(w.call("git branch -D idea"), hook.Allow, "the branch idea")
	w.expectRestorable(c)
}

func TestABranchThatAlsoGoesFromItsRemoteComesBack(t *testing.T) {
	c := harmCase{Branch: "idea", Lost: []string{"idea"}}
	w := newWorkplace(t, c)
	w.git.Git("update-ref", "refs/remotes/origin/idea", "idea")
	w.expect(w.call("git branch -D idea && git push origin --delete idea"), hook.Allow, "the branch idea")
	w.must(os.Remove(w.path(".git/refs/remotes/origin/idea")))
	w.expectRestorable(c)
}

func TestAMovedRuleIsKeptBeforeItIsRewritten(t *testing.T) {
	c := harmCase{Untracked: []string{".pi/rules/a.md"}, Lost: []string{".pi/rules/a.md"}}
	w := newWorkplace(t, c)
	w.expect(w.call("mv .pi/rules/a.md .pi/rules/b.md && echo 'Use tabs.' > .pi/rules/b.md"), hook.Allow)
	w.expectRestorable(c)
}

func TestARepositoryComesBackAfterAnOverride(t *testing.T) {
	w := newWorkplace(t, harmCase{Stash: true})
	w.git.Git("gc")
	history := w.git.Git("log", "--all")
	w.expect(w.call("rm -rf .git"+overrideDiscard), hook.Allow)
	w.must(os.RemoveAll(w.path(".git")))
	w.pirules("restore", "last")
	if got := w.git.Git("log", "--all"); got != history {
		t.Errorf("the history came back as\n%s", got)
	}
}

func TestRestoreCommand(t *testing.T) {
	w := newWorkplace(t, harmCase{Untracked: []string{"a.txt", "dir/b c.txt"}})
	original := w.read("a.txt")
	w.call("rm a.txt 'dir/b c.txt'")
	id := w.copies()[0].ID
	w.write("a.txt", "newer")
	w.must(os.RemoveAll(w.path("dir")))

	slash := func(args string) hook.Verdict { return w.hook("command", obj{"name": "restore", "args": args}) }
	w.expect(slash(""), hook.Allow, id, "rm  a.txt, dir/b c.txt")
	w.expect(slash(`last @"dir/b c.txt"`), hook.Allow, "Restored dir/b c.txt.")
	w.expect(slash("last other.txt"), hook.Allow, "does not hold other.txt", `"exitCode":1`)
	if output := w.pirules("restore", id); !strings.Contains(output, "Restored a.txt.") || w.read("a.txt") != original {
		t.Errorf("restoring printed %s", output)
	}
	w.pirules("restore", "last")
	if got := w.read("a.txt"); got != "newer" {
		t.Errorf("after the restore was undone, the file holds %q", got)
	}

	elsewhere := w
	elsewhere.sandbox = &sandbox{T: t, repo: w.home, env: w.env}
	if len(elsewhere.copies()) > 0 || !strings.Contains(elsewhere.pirules("restore", "--all"), id) {
		t.Error("another project's copies are listed without --all, or not with it")
	}
	elsewhere.pirules("restore", "--forget")
	w.pirules("restore", "--forget", id)
	if output, err := w.command(nil, "restore", id).CombinedOutput(); err == nil || len(w.copies()) != 2 {
		t.Errorf("a forgotten copy gave %s, and %d are left", output, len(w.copies()))
	}
	w.expect(slash("--forget"), hook.Allow, "Deleted 2 copies")
	if left, _ := os.ReadDir(w.path("~/.pi/agent/pirules/copies/content")); len(left) > 0 {
		t.Errorf("content is left: %v", left)
	}
}

func TestWhatCannotBeCopied(t *testing.T) {
	standIn := func(script string) func(workplace) {
		return func(w workplace) {
			w.must(os.WriteFile(w.path("~/bin/git"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
			w.env = append(w.env, "PATH="+w.path("~/bin")+":"+os.Getenv("PATH"))
		}
	}
	for name, c := range map[string]struct {
		spoil                       func(workplace)
		delete, overwrite, override string // what each of these calls is answered with
	}{
		"too large": {func(w workplace) {
			os.Truncate(w.path("a.txt"), unsaved.MaxBytes+1)
		}, "200 MiB", "too much to copy", "no copy kept"},
		"state unwritable": {func(w workplace) {
			os.RemoveAll(w.store().Dir)
			w.write("~/.pi/agent/pirules", "a file")
		}, "no copy can be kept", "State cannot be saved", "no copy kept"},
		"copies unwritable": {func(w workplace) {
			w.write("~/.pi/agent/pirules/copies", "a file")
		}, "no copy can be kept", "cannot keep copies", "no copy kept"},
		"git fails":   {standIn("echo broken >&2; exit 128"), "git status failed: broken", "", "kept a copy of a.txt"},
		"git is slow": {standIn("exec sleep 60"), "git took too long", "", "kept a copy of a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, harmCase{Untracked: []string{"a.txt"}})
			c.spoil(w)
			w.expect(w.call("rm a.txt"), hook.Block, "no-discard-work", c.delete)
			w.expect(w.call("echo x > a.txt"), hook.Allow, c.overwrite)
			w.expect(w.call("rm a.txt"+overrideDiscard), hook.Allow, c.override)
		})
	}
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestAFullDiskLeavesNoHalfCopy(t *testing.T) {
	w := newWorkplace(t, harmCase{Untracked: []string{"a.txt"}})
	w.write("b.txt", strings.Repeat("x", 1<<20))
	payload, _ := json.Marshal(bashCall("rm a.txt b.txt"))
	limited := exec.Command("sh", "-c", "ulimit -f 64; exec pirules hook tool_call")
	limited.Dir, limited.Env, limited.Stdin = w.repo, w.env, bytes.NewReader(payload)
	output, err := limited.Output()
	blocked := strings.Contains(string(output), `"block"`)
	if err != nil || !blocked || !strings.Contains(string(output), "no copy can be kept") {
		t.Errorf("got %s, %v", output, err)
	}
	left, _ := filepath.Glob(w.path("~/.pi/agent/pirules/copies") + "/*/*")
	if len(left) > 0 || w.read("~/.pi/agent/pirules/copies/incoming") != "" {
		t.Errorf("left behind: %v", left)
	}
}

func TestConcurrentCopiesLoseNothing(t *testing.T) {
	const n = 64
	w := newWorkplace(t, harmCase{})
	var group sync.WaitGroup
	for i := range n {
		w.write(fmt.Sprint("f/", i), fmt.Sprint("content ", i%8))
		group.Go(func() { w.expect(w.hook("tool_call", fileCall("write", fmt.Sprint("f/", i))), hook.Allow) })
	}
	group.Wait()
	w.must(os.RemoveAll(w.path("f")))
	for _, kept := range w.copies() {
		w.pirules("restore", kept.ID)
	}
	for i := range n {
		if got := w.read(fmt.Sprint("f/", i)); got != fmt.Sprint("content ", i%8) {
			t.Errorf("file %d came back as %q", i, got)
		}
	}
}

func TestKilledHooksLeaveEveryCopyWhole(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t, harmCase{})
	const command = "echo x | tee f/*"
	payload, _ := json.Marshal(bashCall(command))
	fill := func(round int) {
		for i := range 8 {
			w.write(fmt.Sprint("f/", i), strings.Repeat(fmt.Sprintln(round, i), 5000))
		}
	}
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	var lifetime time.Duration
	for round := range 100 {
		fill(round)
		if round%10 == 0 {
			start := time.Now()
			w.expect(w.call(command), hook.Allow)
			lifetime = time.Since(start)
			continue
		}
		victim := w.command(payload, "hook", "tool_call")
		if w.killWithin(victim, lifetime, random) {
			killed++
		}
	}
	if killed < 10 {
		t.Errorf("only %d hooks were still running when killed", killed)
	}
	// A restore checks each content against its digest.
	for _, kept := range w.copies() {
		w.must(os.RemoveAll(w.path("f")))
		w.pirules("restore", kept.ID)
		if restored, _ := os.ReadDir(w.path("f")); len(restored) != 8 {
			t.Errorf("the copy %s holds %d files of 8", kept.ID, len(restored))
		}
	}
}
