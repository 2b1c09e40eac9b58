//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"pirules/hook"
)

func TestOlderWorkStaysOlderWhenTheAgentTouchesIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "work notes/plan.md")
	d.turn("echo more >> notes/plan.md")
	d.expect(d.call("rm -r notes"), hook.Block, "no-discard-work", "notes/plan.md")
}

func TestTheAgentsOwnWorkIsNotOlderWhateverItsDate(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.turn("mkdir repro && echo mine > repro/a.txt && touch -t 202001010000 repro/a.txt")
	if said := d.turn("rm -r repro"); said != (told{}) {
		t.Errorf("%+v", said)
	}
	d.user("pirules restore repro/a.txt; grep -q mine repro/a.txt")
}

func TestWhatLosesNothingPassesInSilence(t *testing.T) {
	t.Parallel()
	const idea = "git checkout -qb idea; work idea.md; save idea; git checkout -q main; "
	lfs := fmt.Sprintf(`echo '*.bin filter=lfs' >.gitattributes; mkdir assets .git/lfs
		printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 8\n' >assets/a.bin
		save lfs; echo picture >assets/a.bin`, sha256.Sum256([]byte("picture\n")))
	for name, c := range map[string]struct{ setup, command string }{
		"a commit and a delete":   {"work src/c.js src/d.js", "git add -A && git commit -m 'fix: x' && rm -r src"},
		"a stash and a checkout":  {"work a.js", "git stash && git checkout ."},
		"a stash, there and back": {"work a.js new.js", "git stash -u\ngit stash pop"},
		"an older stash, popped":  {"work a.js; git stash -q", "git stash pop"},
		"a move and a delete":     {"work notes/a.md", "mv notes/* . && rm -r notes"},
		"a renamed folder":        {"work notes/a.md .env", "mv notes docs; mv .env .env.local"},
		"a merged branch":         {idea + "git merge -q idea", "git branch -D idea"},
		"a renamed branch":        {idea, "git branch -m idea better"},
		"an amended commit":       {"work a.js; save two", "git commit --amend -m 'fix: better'"},
		"a rebase":                {idea + "work a.js; save two; git checkout -q idea", "git rebase main"},
		"a soft reset":            {"work a.js; save two", "git reset --soft HEAD~"},
		"a switch of branches":    {idea + "work a.js", "git checkout idea"},
		"build output":            {"work dist/a.js node_modules/x/i.js", "rm -rf dist node_modules"},
		"output with no git":      {"rm -rf .git; work dist/a.js", "rm -rf dist"},
		"a worktree's .env":       {"work .env; git worktree add -q ../wt; cp .env ../wt", "cd ../wt && touch data\ngit worktree remove -f ../wt"},
		"clean files under LFS":   {lfs, "rm -r assets"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if said := newDesk(t, c.setup).turn(strings.Split(c.command, "\n")...); said != (told{}) {
				t.Errorf("%+v", said)
			}
		})
	}
}

func TestASafeDirectoryFromTheEnvironmentCounts(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `program git "GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec $(command -v git)"' "$@"'`)
	d.expect(d.call("rm -rf src"), hook.Block, "no-discard-work", "dubious ownership")
	d.env = append(d.env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*")
	d.expect(d.call("rm -rf src"), hook.Allow)
}

func TestAPassBelongsToTheFilesOnWhichItRan(t *testing.T) {
	t.Parallel()
	d := newDesk(t, `program npm true; echo 'echo x >>a.js' >gen.sh; echo '*.log' >>.gitignore; mkdir -p ~/.pi/agent
		echo '{"guards": [{"name": "tested", "tool": "bash", "field": "argv", "pattern": "^git commit",
			"after": "^npm test", "reason": "Test first."}]}' >~/.pi/agent/steering.json`)
	d.turn("npm test")
	d.turn("git status > out.log")
	d.expect(d.call("git commit -am 'fix: x'"), hook.Allow)
	d.turn("sh gen.sh")
	d.expect(d.call("git commit -am 'fix: x'"), hook.Block, "Test first.")
}

func TestAScriptThatChangesAFileEachTimeIsNoLoop(t *testing.T) {
	t.Parallel()
	for fix, loops := range map[string]bool{"echo x >>a.js": false, "true": true} {
		d := newDesk(t, "echo '"+fix+"' >fix.sh")
		d.hook("command", goalCommand("make the tests pass"))
		d.hook("before_agent_start", obj{})
		for range 8 {
			d.turn("sh fix.sh; false")
		}
		if status := d.pirules("goal"); strings.Contains(status, "paused") != loops {
			t.Errorf("with %q in the script:\n%s", fix, status)
		}
	}
}

func TestCommitsThatWouldBePrunedAreDefended(t *testing.T) {
	t.Parallel()
	const command = "git reflog expire --expire=now --all && git gc -q --prune=now"
	d := newDesk(t, "work a.js; git stash -q")
	d.expect(d.call(command), hook.Block, "no-discard-work", "Leave out the pruning")
	d.turn(command + overrideDiscard)
	d.user("! git stash show; pirules restore last; git stash show")
}
