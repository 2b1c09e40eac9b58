//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pirules/hook"
)

// The commands that a desk is given really run, so each must stay inside its scratch folders.

// desk is a scratch project in which an agent's calls are carried out. Its host sends no more than it must:
// before_agent_start, tool_call and turn_end.
type desk struct{ workplace }

// deskTools lets a script say `work a.txt` for a change that no commit holds, and `program name text` for a stand-in.
const deskTools = `
work() { for f; do mkdir -p "$(dirname "$f")"; echo "work in $f" >>"$f"; done; }
save() { git add -A; git commit -qm "$1"; }
program() { printf '#!/bin/sh\n%s\n' "$2" >"$HOME/bin/$1"; chmod +x "$HOME/bin/$1"; }
`

// deskProject is the repository that every desk starts with.
const deskProject = `
rm -r .git; git init -q -b main --template=
printf '.env\ndata/\nuploads/\ndist/\n' >.gitignore
work a.js b.js src/c.js; save one
`

// newDesk runs a script as the user, who then sends a message.
func newDesk(t *testing.T, setup string) desk {
	s := newSandbox(t, map[string]string{
		"~/.gitconfig": "[user]\nname=Test\nemail=test@example.com\n[protocol \"file\"]\nallow=always\n" +
			"[maintenance]\nauto=false\n[core]\neditor=true\n",
		"~/bin/.keep": "",
	})
	s.env = append(s.env, "GIT_CONFIG_NOSYSTEM=1", "PATH="+s.path("~/bin")+":"+os.Getenv("PATH"))
	d := desk{workplace{sandbox: s}}
	d.user(deskProject + setup)
	d.hook("before_agent_start", obj{})
	return d
}

func (d desk) shell(script string) (string, error) {
	shell := exec.Command("bash", "-c", script)
	shell.Dir, shell.Env = d.repo, d.env
	output, err := shell.CombinedOutput()
	return string(output), err
}

// user runs a script of which pirules is not told, and that must succeed.
func (d desk) user(script string) {
	d.Helper()
	if output, err := d.shell("set -e" + deskTools + script); err != nil {
		d.Fatalf("%s\n%v: %s", script, err, output)
	}
}

// look returns what a script prints, whether or not it succeeds.
func (d desk) look(script string) string {
	output, _ := d.shell(script)
	return output
}

// told is what the user and the model get to read of a turn.
type told struct{ user, model string }

// turn carries out some commands, each as a call that must be allowed, and ends the turn.
func (d desk) turn(commands ...string) told {
	d.Helper()
	var calls []obj
	var notices string
	for _, command := range commands {
		verdict := d.call(command)
		if verdict.Decision != hook.Allow {
			d.Fatalf("%s is stopped: %s", command, verdict.Reason)
		}
		notices += noticesOf(verdict)
		d.look(command)
		calls = append(calls, bashCall(command))
	}
	end := d.hook("turn_end", obj{"calls": calls})
	return told{user: notices + noticesOf(end), model: content(end)}
}

func noticesOf(verdict hook.Verdict) string {
	var lines strings.Builder
	for _, notice := range verdict.Notices {
		fmt.Fprintln(&lines, notice)
	}
	return lines.String()
}

// mess is a turn that destroys something, which must come back.
type mess struct {
	setup, command string
	// probe is a script that prints what is lost. With none, it is the content of the files.
	probe string
	// files are restored by name. With none, `restore last` must do.
	files  string
	silent bool // nobody is told, as after ordinary editing
}

func (m mess) run(t *testing.T) {
	t.Parallel()
	d := newDesk(t, m.setup)
	if m.probe == "" {
		m.probe = "cat " + m.files
	}
	before := d.look(m.probe)
	said := d.turn(strings.Split(m.command, "\n")...)
	if d.look(m.probe) == before {
		t.Fatalf("%s has destroyed nothing of %q", m.command, before)
	}
	want := 1
	if m.silent {
		want = 0
	}
	if strings.Count(said.user, "restore ") != want || strings.Count(said.model, "restore ") != want {
		t.Errorf("want %d lines each, got %+v", want, said)
	}
	if m.files == "" {
		m.files = "last"
	}
	printed := d.look("pirules restore " + m.files)
	if after := d.look(m.probe); after != before {
		t.Errorf("came back as %q, want %q\n%s", after, before, printed)
	}
}

func runMesses(t *testing.T, messes map[string]mess) {
	t.Parallel()
	for name, m := range messes {
		t.Run(name, m.run)
	}
}
