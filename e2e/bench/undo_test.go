//go:build bench && unix

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestUndoAndDiff has a script change one line in each of many committed files of 2 KB.
func TestUndoAndDiff(t *testing.T) {
	l := newLab(t)
	git, _ := exec.LookPath("git")
	var jobs []*job
	for _, size := range []struct{ files, changed int }{{2000, 100}, {2000, 1000}, {20_000, 1000}} {
		name := fmt.Sprintf("%d of %d files", size.changed, size.files)
		ours, gits := l.changing("ours"+name, size.files, size.changed), l.changing("git"+name, size.files, size.changed)
		undoer := l.changing("undo"+name, size.files, size.changed)
		undo := l.hook("`/undo`, once approved; "+name, undoer.dir, "command", obj{"name": "undo", "answer": "yes"}, "Restored")
		undo.before = func() {
			undoer.turn()
			l.step(undoer.dir, "command", obj{"name": "undo", "hasUI": true})
		}
		asker := l.changing("ask"+name, size.files, size.changed)
		asker.turn()
		ours.turn()
		stash := []string{git, "-c", "user.name=T", "-c", "user.email=t@example.com", "stash"}
		jobs = append(jobs,
			l.hook("`/undo`, up to its question; "+name, asker.dir, "command", obj{"name": "undo", "hasUI": true}, `"ask"`),
			undo,
			&job{name: "`git stash`; " + name, dir: gits.dir, argv: stash, expect: "Saved", before: gits.change},
			&job{name: "`pirules diff`; " + name, dir: ours.dir, argv: []string{l.binary, "diff"}, expect: "+changed"},
			&job{name: "`git diff`; " + name, dir: ours.dir, argv: []string{git, "diff"}, expect: "+changed"},
		)
	}
	l.table("Undo and diff", 7, jobs...)
}

// changer changes some files of a repository.
type changer struct {
	*lab
	dir   string
	texts map[string]string
	round int
}

func (l *lab) changing(name string, files, changed int) *changer {
	c := &changer{lab: l, dir: filepath.Join(l.dir, name), texts: map[string]string{}}
	for i := range changed {
		file := fmt.Sprintf("%s/src/area%d/source%d.ts", name, i%200, i)
		c.texts[file] = strings.ReplaceAll(prose(2<<10), "0 ", "0\n")
		l.write(file, c.texts[file])
	}
	l.gitRepo(name, files-changed)
	return c
}

func (c *changer) change() {
	c.round++
	for file, text := range c.texts {
		c.write(file, fmt.Sprintf("changed %d\n%s", c.round, text))
	}
}

// turn is a message after which the agent makes the change.
func (c *changer) turn() {
	c.step(c.dir, "before_agent_start", obj{})
	c.step(c.dir, "tool_call", bash("sh codemod.sh"))
	c.change()
	c.step(c.dir, "turn_end", turnOf("sh codemod.sh", "ok"))
}
