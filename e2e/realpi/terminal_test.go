//go:build realpi

package realpi

import (
	"os"
	"strings"
	"testing"
)

// terminal runs a program in a tmux of its own.
type terminal struct {
	*world
	socket string
}

func (w *world) inTerminal(argv ...string) terminal {
	// A socket's path must be short.
	dir, err := os.MkdirTemp("", "tmux")
	w.must(err)
	term := terminal{w, dir + "/socket"}
	w.env = append(w.env, "LANG=C.UTF-8", "TERM=xterm-256color")
	kill := w.command("tmux", "-S", term.socket, "kill-server")
	w.Cleanup(func() { os.RemoveAll(dir) })
	start := []string{"-f", os.DevNull, "new-session", "-d", "-x", "160", "-y", "200", "-P", "-F", "#{pane_pid}"}
	pid := strings.TrimSpace(term.tmux(append(start, argv...)...))
	w.Cleanup(func() {
		kill.Run()
		// Pi writes to its home as it ends, and the home is removed next.
		w.waitUntilGone(pid)
	})
	return term
}

func (term terminal) tmux(args ...string) string {
	return term.run("tmux", append([]string{"-u", "-S", term.socket}, args...)...)
}

// shows waits until the screen holds the text, and returns the screen with its colours.
func (term terminal) shows(text string) string {
	term.Helper()
	term.waitFor(text, func() bool { return strings.Contains(term.tmux("capture-pane", "-p"), text) })
	return term.tmux("capture-pane", "-p", "-e")
}

// reload runs /reload. Pi refuses it until the run has ended, which is some time after the reply shows.
func (term terminal) reload() {
	term.Helper()
	sent := 0
	term.waitFor("Reloaded", func() bool {
		screen := term.tmux("capture-pane", "-p")
		if strings.Count(screen, "before reloading") == sent {
			term.tmux("send-keys", "/reload", "Enter")
			sent++
		}
		return strings.Contains(screen, "Reloaded")
	})
}

// waitForCommands waits until Pi has started and offers our commands, and leaves its editor empty.
func (term terminal) waitForCommands() {
	term.shows("0.0%")
	term.waitFor("/goal to be offered", func() bool {
		term.tmux("send-keys", "C-u", "/goal tok")
		return term.comesToShow("show or set the token limit")
	})
	term.tmux("send-keys", "C-u")
}

// comesToShow reports whether the screen holds the text after half a second.
func (term terminal) comesToShow(text string) bool {
	return strings.Contains(term.tmux("run-shell", "sleep 0.5", ";", "capture-pane", "-p"), text)
}

func TestTerminalBadges(t *testing.T) {
	w := newWorld(t, replies(do(read("src/a.ts")), say("one"), do(complete()), say("finished")), project(nil))
	term := w.inTerminal(w.piCommand().Args...)
	term.waitForCommands()
	term.tmux("send-keys", "/goal ship it")
	term.shows("/goal ship it")
	term.tmux("send-keys", "Enter")

	collapsed := term.shows("Goal · complete · 4/500 turns · 440 tokens")
	w.has(collapsed, "Goal · continuing", "Loaded rules:", "↳ .claude/rules/api.md")
	w.lacks(collapsed, "MARK-api")
	w.lacks(collapsed, continuation)
	term.tmux("send-keys", "C-o")
	w.has(term.shows(continuation), "MARK-api", `matched="src/a.ts"`)
}

func TestTerminalColour(t *testing.T) {
	for setting, coloured := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		t.Run(setting, func(t *testing.T) {
			w := bareWorld(t, nil, nil)
			screen := w.inTerminal("env", setting, "sh", "-c", `"$0" explain --command ls; sleep 60`, binary).shows("Rules that")
			w.equal(strings.Contains(screen, "\x1b["), coloured)
		})
	}
}

func TestTerminalTypingNeverApproves(t *testing.T) {
	change := do(write("steering.json", "{}"))
	w := newWorld(t, replies(change, change, say("finished")), nil)
	term := w.inTerminal(w.piCommand("go").Args...)
	term.shows("→ No")
	// In Pi's own dialog, j moves down. An arrow key in mid-sentence must not count either.
	term.tmux("send-keys", "just jot", "Down", " yes 1 2 j", "Enter")
	w.waitForRequests(2)
	w.has(w.received()[1].lastResult(), "declined")
	w.equal(w.file("steering.json"), "")

	term.shows("→ No")
	term.tmux("send-keys", "Down")
	term.shows("→ Yes, once")
	term.tmux("send-keys", "Enter")
	w.has(term.shows("finished"), "just jot yes 1 2 j")
	w.equal(w.file("steering.json"), "{}")
}
