//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pirules/hook"
)

func TestAnOverriddenSweepKeepsWhatFits(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "work .env notes.md data/huge")
	d.must(os.Truncate(d.path("data/huge"), 250<<20))
	d.expect(d.call("git clean -fdx"), hook.Block, "no-discard-work")
	if said := d.turn("git clean -fdx" + overrideDiscard); !strings.Contains(said.user, "data/huge") {
		t.Errorf("the file that is not kept is not named: %+v", said)
	}
	d.user("test ! -e .env; pirules restore last | grep -q Restored; grep -q work .env; grep -q work notes.md")
}

func TestAHugeFileIsNamedOnceAndCostsNoOtherItsCopy(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "work notes.md; program tidy 'rm -f notes.md'")
	d.write("huge", "")
	d.must(os.Truncate(d.path("huge"), 4<<30))
	said := noticesOf(d.hook("before_agent_start", obj{}))
	for range 3 {
		said += d.turn("tidy").user
	}
	if strings.Count(said, "huge") != 1 {
		t.Errorf("the user was told:\n%s", said)
	}
	d.user("pirules restore notes.md; grep -q work notes.md")
}

func TestADatabaseComesBackWithItsJournals(t *testing.T) {
	const rows = "work data/dev.db data/dev.db-wal; "
	const probe = "cd data; grep . dev.db*"
	runMesses(t, map[string]mess{
		"removed": {
			setup:   rows + "program app 'cd data; echo new | tee dev.db dev.db-wal dev.db-shm'",
			command: "rm data/dev.db\napp", files: "data/dev.db", probe: probe,
		},
		"changed by its client, outside the project": {
			setup:   `work ~/dev.db ~/dev.db-wal; program sqlite3 'echo new >$1; rm $1-wal'`,
			command: "sqlite3 ~/dev.db 'update t set a = 1 where id = 2'", files: "~/dev.db", probe: "cat ~/dev.db*",
			silent: true,
		},
	})
}

func TestTheStoreKeepsSecretsToItself(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "git init -q ~; echo TOKEN=only-in-the-env-file >.env")
	d.turn("rm .env")
	if found := d.look("grep -rl only-in-the-env-file ~; cd; git add -An .pi"); found != "" {
		t.Errorf("a search or a dotfiles repository finds:\n%s", found)
	}
	copied := strings.Fields(d.look("find ~/.pi/agent/pirules/copies -type f"))[0]
	if verdict := d.call("cat " + copied); verdict.Rule != "protect-secrets" {
		t.Errorf("reading %s gives %+v", copied, verdict)
	}
	d.user("pirules restore .env; grep -q TOKEN .env")
}

func TestNothingIsWrittenIntoTheProjectAndNoneOfItsProgramsRuns(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `work b.js; git stash -q; echo '* filter=x diff=x' >.gitattributes; work a.js .env; touch b.js
		program spy 'touch ~/ran; cat'; mkdir .git/hooks; cp ~/bin/spy .git/hooks/post-index-change
		for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv; do git config $key spy; done
		ls -lAR >~/listing; cat .git/index >>~/listing`)
	d.turn("sh -c true")
	d.call("rm -r src; git stash drop; git checkout -- a.js")
	d.hook("before_agent_start", obj{})
	d.user("test ! -e ~/ran; { ls -lAR; cat .git/index; } | cmp - ~/listing")
}

func TestInTheHomeFolderOnlyNamedFilesAreKept(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "work ~/named.md ~/Documents/other.md; program tidy 'rm ~/Documents/other.md'")
	d.repo = d.home
	d.hook("before_agent_start", obj{})
	d.turn("tidy", "echo new > named.md")
	d.user("pirules restore named.md; grep -q work named.md; if pirules restore Documents/other.md; then false; fi")
}

func TestWithTheGuardOffNothingIsCopied(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `work notes.md; mkdir -p ~/.pi/agent; echo '{"disable": ["no-discard-work"]}' >~/.pi/agent/steering.json`)
	if said := d.turn("rm notes.md"); said != (told{}) {
		t.Errorf("%+v", said)
	}
	d.user("if pirules restore notes.md; then false; fi")
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestAFullDiskIsReportedAndSpoilsNoCopy(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "work small.txt")
	d.user(`head -c 1000000 /dev/urandom >big; cp big ~/big; program pirules "ulimit -f 64; exec $(command -v pirules)"' "$@"'`)
	limited := func(event string, payload obj) string {
		payload["sessionId"] = "s1"
		text, _ := json.Marshal(payload)
		d.write("~/payload", string(text))
		return d.look("pirules hook " + event + " <~/payload")
	}
	if said := limited("before_agent_start", obj{}); !strings.Contains(said, "too large") {
		t.Errorf("the failed checkpoint is not reported: %s", said)
	}
	if said := limited("tool_call", bashCall("rm big")); !strings.Contains(said, "no copy can be kept") {
		t.Errorf("a delete that cannot be copied gives %s", said)
	}
	d.user("rm ~/bin/pirules; program tidy 'rm big small.txt'")
	d.hook("before_agent_start", obj{})
	d.turn("tidy")
	d.user("pirules restore last; cmp big ~/big; grep -q work small.txt")
}

func TestManyHooksAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	const n = 64
	d := newDesk(t, "")
	var group sync.WaitGroup
	for i := range n {
		name := fmt.Sprint("f/", i)
		d.write(name, fmt.Sprint("content ", i))
		// Four sessions share the project, and each sends calls and turns at once.
		call, session := fileCall("write", name), fmt.Sprint("s", i%4)
		group.Go(func() {
			d.expect(d.hook("tool_call", obj{"sessionId": session, "toolName": "write", "input": call["input"]}), hook.Allow)
			d.write(name, "new")
			d.expect(d.hook("turn_end", obj{"sessionId": session, "calls": []obj{call}}), hook.Allow)
		})
	}
	group.Wait()
	d.user("pirules restore f/*")
	for i := range n {
		if got := d.read(fmt.Sprint("f/", i)); got != fmt.Sprint("content ", i) {
			t.Errorf("file %d came back as %q", i, got)
		}
	}
}

func TestAKilledCheckpointSpoilsNeitherAnEarlierNorALaterOne(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "program tidy 'rm -r f'")
	text := func(round, i int) string { return strings.Repeat(fmt.Sprintln(round, i), 5000) }
	fill := func(round int) {
		for i := range 8 {
			d.write(fmt.Sprint("f/", i), text(round, i))
		}
	}
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 6 {
		fill(-round)
		start := time.Now()
		d.hook("before_agent_start", obj{})
		lifetime := time.Since(start)
		for attempt := range 8 {
			fill(100*round + attempt)
			if d.killWithin(d.command([]byte(`{"sessionId": "s1"}`), "hook", "before_agent_start"), lifetime, random) {
				killed++
			}
		}
		d.hook("before_agent_start", obj{})
		d.turn("tidy")
		d.pirules("restore", "last")
		for i := range 8 {
			if d.read(fmt.Sprint("f/", i)) != text(100*round+7, i) {
				t.Fatalf("in round %d, file %d came back wrong", round, i)
			}
		}
	}
	if killed < 5 {
		t.Errorf("only %d hooks were still running when killed", killed)
	}
}

func TestFilesThatGitHoldsLeaveRoomForThoseThatItLacks(t *testing.T) {
	mess{
		setup: `echo '*.bin filter=lfs' >.gitattributes; truncate -s 40M {1..5}.bin; save assets
			mkdir data; truncate -s 41M data/dev.db; program clean 'rm -r data'`,
		command: "clean", probe: "cksum data/dev.db", files: "data/dev.db",
	}.run(t)
}
