//go:build realpi

package realpi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestTerminalFirstTenMinutes follows the page from a fresh clone, with its own commands and prompts.
func TestTerminalFirstTenMinutes(t *testing.T) {
	t.Parallel()
	const page, title = "getting-started.md", "The first ten minutes"
	commands, typed := codeBlocks(t, page, title, "sh"), codeBlocks(t, page, title, "text")
	shipping := edit("src/cart.ts", "100", "100 + 5")
	w := bareWorld(t, replies(
		do(bash("rm -rf notes")), say("reply-blocked"),
		do(write("mess.sh", "rm -r notes; : >src/cart.ts")), do(bash("sh mess.sh")), say("reply-deleted"),
		do(shipping), do(shipping), say("reply-edited"),
		do(bash("npm --version")), say("reply-npm"),
		do(bash("echo 'console.log(total)' >> src/cart.ts")), say("logging"),
		do(edit("src/cart.ts", "console.log(total)", "")), say("reply-checked"),
		do(write("README.md", "A cart.\n")), do(complete()), say("reply-done"),
	), nil)
	w.withGo()
	url, _ := w.publish()
	w.env = append(w.env, "PATH="+w.path("~/go/bin")+":"+filepath.Dir(piBin)+":"+os.Getenv("PATH"))
	shell := func(script string) string { return w.run("sh", "-ec", script) }

	w.lacks(shell("git clone -q "+url+" ~/clone; cd ~/clone\n"+commands[0]), "warning")
	shell(commands[1])
	w.cwd = w.path("~/pirules-tour")
	term := w.inTerminal(w.piCommand().Args...)
	enter := func(text, awaited string) string {
		term.tmux("send-keys", "-l", text)
		term.shows(strings.TrimSpace(text))
		term.tmux("send-keys", "Enter")
		return term.shows(awaited)
	}
	term.waitForCommands()

	w.has(enter(typed[0], "reply-blocked"), "Blocked by no-discard-work")
	w.has(shell(commands[2]+" || true"), "Verdict: block", "notes/plan.md")
	w.has(enter(typed[1], "reply-deleted"), "older work: notes/plan.md")
	enter("/diff ", "-Ask about refunds")
	enter("/undo ", "→ No")
	term.tmux("send-keys", "Down", "Enter")
	term.shows("Restored notes/plan.md")
	w.equal(w.file("~/pirules-tour/notes/plan.md"), "Ask about refunds\n")

	shell(commands[3])
	w.has(enter("add a shipping fee to src/cart.ts", "reply-edited"), "Loaded rules:")
	w.has(shell(commands[4]), "no problems", "no-logging")
	w.has(enter("run npm install", "reply-npm"), "Blocked by use-pnpm")
	enter("print the total with console.log", "reply-checked")
	w.has(w.received()[12].last(), "no-logging", "src/cart.ts:2:console.log(total)")

	screen := enter(typed[2], "Goal complete.")
	w.has(screen, "reply-done")
	w.has(shell("pirules goal"), "write a short README.md")
}
