//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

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
		"git checkout -- src/cart.js": true,
		"git checkout -- src/tax.js":  false,
		"rm src/cart.js":              true,
		"rm own.txt":                  false,
		"echo x > src/cart.js":        false,
	} {
		w := newWorkplace(t, harmCase{Modified: []string{"src/cart.js"}, Own: []string{"src/tax.js", "own.txt"}})
		verdict, end := w.call(command), w.hook("turn_end", obj{})
		w.expect(verdict, hook.Allow)
		want := 0
		if told {
			want = 1
		}
		const line = "pirules restore "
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

func TestWhatCannotBeCopied(t *testing.T) {
	for name, c := range map[string]struct {
		spoil                       func(workplace)
		delete, overwrite, override string // what each of these calls is answered with
	}{
		"too large": {func(w workplace) {
			os.Truncate(w.path("a.txt"), unsaved.MaxBytes+1)
		}, "200 MiB", "keeps no copy of a.txt", "no copy kept"},
		"state unwritable": {func(w workplace) {
			os.RemoveAll(w.store().Dir)
			w.write("~/.pi/agent/pirules", "a file")
		}, "no copy can be kept", "State cannot be saved", "no copy kept"},
		"copies unwritable": {func(w workplace) {
			os.RemoveAll(w.path("~/.pi/agent/pirules/copies"))
			w.write("~/.pi/agent/pirules/copies", "a file")
		}, "no copy can be kept", "keeps no copy of a.txt", "no copy kept"},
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

func TestWithoutGitsAnswerOnlyNamedFilesMayGo(t *testing.T) {
	for script, fault := range map[string]string{
		"echo broken >&2; exit 128": "git status failed: broken",
		"exec sleep 60":             "git took too long",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, harmCase{Untracked: []string{"a.txt"}})
			w.must(os.WriteFile(w.path("~/bin/git"), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
			w.env = append(w.env, "PATH="+w.path("~/bin")+":"+os.Getenv("PATH"))
			w.expect(w.call("rm *.txt"), hook.Block, "no-discard-work", fault)
			w.expect(w.call("rm a.txt"), hook.Allow, "kept a copy of a.txt")
		})
	}
}
