//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pirules/hook"
)

var seeds = flag.Int("seeds", 24, "how many random projects each property is tried on")

// In these scripts each F becomes a file's name, D a folder's, and N a number that no other has.
var (
	randomFiles   = []string{"a.js", "b.js", "new.js", "src/c.js", "src/d.js", "notes/plan.md", ".env", "data/x.csv"}
	randomFolders = []string{"src", "notes", "data", "."}

	userSteps = []string{
		"work F", "work F F", "echo N >F", "echo N >F; git add -f F", "git add -f F; echo N >>F", "rm F", "chmod +x F",
		"save N", "git stash", "git stash -u", "git checkout -b side; work F; save N; git checkout main",
		"git update-index --assume-unchanged F; echo N >>F", "git rm --cached F", "ln -sf N link",
		"git checkout --detach", "git merge side", "echo N >F; git add -N F",
	}
	agentSteps = []string{
		"rm F", "rm -rf D/*", "echo N >F", "echo N >>F", ": >F", "mv F F", "cp F F", "sed -i.bak s/work/N/ F", "mv D moved",
		"find D -name '*.js' -delete", "git checkout .", "git checkout -- F", "git checkout -f side", "git checkout side",
		"git restore -SW D", "git reset --hard", "git reset --hard HEAD~", "git reset", "git reset --merge", "git add -A",
		"git clean -fd", "git clean -fdx", "git stash", "git stash -a", "git stash pop", "git stash drop", "git stash clear",
		"git commit -am 'fix: N'", "git merge side", "git merge --abort", "git rebase side", "git rm -rf D", "git branch -D side",
		"git sparse-checkout set notes; git sparse-checkout disable", "rm link", "chmod -x F",
	}
)

// dice writes scripts.
type dice struct {
	*rand.Rand
	count int
}

func (d *dice) script(steps []string, length int, joint string) string {
	pick := func(among []string) string { return among[d.IntN(len(among))] }
	var lines []string
	for range length {
		var line strings.Builder
		step := " " + pick(steps) + " "
		for i, letter := range step {
			standsAlone := i > 0 && !isLetter(step[i-1]) && step[i-1] != '-' && i+1 < len(step) && !isLetter(step[i+1])
			switch {
			case letter == 'F' && standsAlone:
				line.WriteString(pick(randomFiles))
			case letter == 'D' && standsAlone:
				line.WriteString(pick(randomFolders))
			case letter == 'N' && standsAlone:
				d.count++
				fmt.Fprint(&line, "text", d.count)
			default:
				line.WriteRune(letter)
			}
		}
		lines = append(lines, strings.TrimSpace(line.String()))
	}
	return strings.Join(lines, joint)
}

func isLetter(b byte) bool { return b >= 'A' && b <= 'Z' || b >= 'a' && b <= 'z' }

// files returns the kind and the content of each file in the project.
func (d desk) files() map[string]string {
	found := map[string]string{}
	d.must(filepath.WalkDir(d.repo, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		info, err := entry.Info()
		text, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		found[path] = fmt.Sprintf("%v %s%s", info.Mode()&(fs.ModeType|0o100), text, target)
		return err
	}))
	return found
}

func TestAnyTurnCanBeUndone(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := &dice{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			setup := "set +e; mkdir notes data\n" + random.script(userSteps, 10, "\n") + "\ntrue"
			t.Log(setup)
			d := newDesk(t, setup)
			for range 4 {
				d.undoRandomTurn(random)
			}
		})
	}
}

// undoRandomTurn runs one call, in plain sight or hidden in a script, and restores all the files that it has changed.
func (d desk) undoRandomTurn(random *dice) {
	before := d.files()
	command := random.script(agentSteps, 1+random.IntN(3), []string{"; ", " && "}[random.IntN(2)])
	d.Log("agent: ", command)
	if random.IntN(2) == 0 {
		d.user(`program job "` + command + `"`)
		command = "job"
	}
	command += overrideDiscard
	verdict := d.call(command)
	if verdict.Decision != hook.Allow {
		return // by another guard, such as protect-secrets
	}
	d.look(command)
	d.hook("turn_end", obj{"calls": []obj{bashCall(command)}})

	changed := maps.Clone(before)
	after := d.files()
	maps.DeleteFunc(changed, func(path, was string) bool { return after[path] == was })
	if len(changed) == 0 {
		return
	}
	printed := d.pirules(slices.Insert(slices.Sorted(maps.Keys(changed)), 0, "restore")...)
	after = d.files()
	for path, was := range changed {
		if after[path] != was {
			d.Fatalf("%s came back as %q, want %q\n%s", path, after[path], was, printed)
		}
	}
	if random.IntN(2) == 0 {
		d.hook("before_agent_start", obj{})
	}
}

func TestAnyMessagesCanBeUndoneAndRedone(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := &dice{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
			setup := "set +e; mkdir notes data\n" + random.script(userSteps, 10, "\n") + "\ntrue"
			t.Log(setup)
			d := newDesk(t, setup)
			a := agentIn(checked{sandbox: d.sandbox})
			states := []map[string]string{d.files()}
			for range 3 {
				scripts := []string{random.script(agentSteps, 2, "; "), random.script(agentSteps, 2, "; ")}
				t.Log("agent: ", scripts)
				a.message("go", "set +e; "+scripts[0]+"; true", "set +e; "+scripts[1]+"; true")
				if now := d.files(); !maps.Equal(now, states[len(states)-1]) {
					states = append(states, now)
				}
			}
			leadsTo := func(command string, want map[string]string) {
				if question, said := a.slash(command); !maps.Equal(d.files(), want) {
					t.Fatalf("/%s gives\n%q, want\n%q\n%s\n%s", command, d.files(), want, question, said)
				}
			}
			for _, state := range slices.Backward(states[:len(states)-1]) {
				leadsTo("undo", state)
			}
			leadsTo("undo", states[0])
			for _, state := range states[1:] {
				leadsTo("redo", state)
			}
		})
	}
}
