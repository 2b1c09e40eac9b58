//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"pirules/hook"
)

// newUndoer is an agent in a repository where the user has unsaved work.
func newUndoer(t *testing.T) *agent {
	t.Parallel()
	d := newDesk(t, "work a.js notes/plan.md .env")
	return agentIn(checked{sandbox: d.sandbox})
}

// files lists all of the checkout's folders, and its files with their modes and content.
func (a *agent) files() string {
	return desk{workplace{sandbox: a.sandbox}}.look(
		`find . -name .git -prune -o -printf '%p %m %l\n' -type f -exec cksum {} \; | sort`)
}

func (a *agent) asUser(script string) { desk{workplace{sandbox: a.sandbox}}.user(script) }

// message is a run in which the agent runs scripts that no guard can read.
func (a *agent) message(text string, scripts ...string) {
	a.Helper()
	a.facts["prompt"] = text
	a.prompt()
	for _, script := range scripts {
		a.call(bashCall("sh job.sh"), func() { a.asUser(script) })
	}
	a.finish()
}

// slash types a command, and answers yes to its question. It returns the question, and what was said at the end.
func (a *agent) slash(line string) (question, said string) {
	a.Helper()
	name, args, _ := strings.Cut(line, " ")
	fields := obj{"name": name, "args": args, "hasUI": true}
	verdict := a.send("command", fields)
	if verdict.Decision == hook.Ask {
		fields["answer"] = "yes"
		return verdict.Reason, noticesOf(a.send("command", fields))
	}
	return "", noticesOf(verdict)
}

func (a *agent) holds(want string) {
	a.Helper()
	if got := a.files(); got != want {
		a.Errorf("the files are:\n%swant:\n%s", got, want)
	}
}

func (a *agent) reverse(diff string) {
	a.Helper()
	apply := exec.Command("git", "apply", "-R")
	apply.Dir, apply.Stdin = a.repo, strings.NewReader(diff)
	if output, err := apply.CombinedOutput(); err != nil {
		a.Fatalf("%v: %s\n%s", err, output, diff)
	}
}

func (a *agent) lacks(text string, parts ...string) {
	a.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			a.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func TestUndoAndRedoGoMessageByMessage(t *testing.T) {
	a := newUndoer(t)
	first := a.files()
	a.message("tidy up", "echo x >a.js; rm -r notes .env; chmod +x b.js", "work new/deep/n.js; ln -s a.js link")
	second := a.files()
	a.message("what now?")
	a.message("go on", "work a.js; git rm -qr src; rm link")
	third := a.files()

	question, _ := a.slash("undo")
	a.says(question, "“go on”", "a.js (+0 -1)", "src/c.js (comes back, +1 -0)")
	a.holds(second)
	question, _ = a.slash("undo")
	a.says(question, "“tidy up”", ".env (comes back, secret)", "new/deep/n.js (goes, +0 -1)")
	a.holds(first)
	_, said := a.slash("undo")
	a.says(said, "nothing to undo")

	a.restart()
	a.slash("redo")
	a.holds(second)
	a.slash("redo")
	a.holds(third)
	_, said = a.slash("redo")
	a.says(said, "nothing to redo")
	a.slash("undo")
	a.holds(second)

	a.says(content(a.prompt()), "put files back", "a.js", "src/c.js")
	a.finish()
	a.lacks(content(a.prompt()), "put files back")
}

func TestNewWorkAfterAnUndoEndsTheRedo(t *testing.T) {
	a := newUndoer(t)
	first := a.files()
	a.message("one", "work a.js")
	a.slash("undo")
	a.message("two", "work b.js")
	_, said := a.slash("redo")
	a.says(said, "nothing to redo")
	a.slash("undo")
	a.holds(first)
}

func TestAnUndoNeedsAYesToWhatItShowed(t *testing.T) {
	a := newUndoer(t)
	a.message("one", "work a.js b.js")
	done := a.files()
	undo := obj{"name": "undo", "hasUI": true}
	a.expect(a.send("command", undo), hook.Ask, `"choices":[{"label":"No"`)
	undo["answer"] = "no"
	a.send("command", undo)
	a.holds(done)
	a.expect(a.send("command", obj{"name": "undo"}), hook.Allow, "nobody to ask", `"exitCode":1`)

	a.asUser("work b.js")
	edited := a.files()
	undo["answer"] = "yes"
	a.expect(a.send("command", undo), hook.Allow, "files have changed while the question was open")
	a.holds(edited)

	a.prompt()
	_, said := a.slash("undo")
	a.says(said, "the agent is running")
	a.call(bashCall("sh job.sh"), func() { a.says(a.cli(2, "undo", "--yes"), "the agent is running") })
	a.holds(edited)
}

func TestAnUndoLeavesWhatOthersDid(t *testing.T) {
	a := newUndoer(t)
	other, child := a.another("s2"), a.another("child")
	child.facts["parentSession"] = a.send("session_start", obj{}).Setup.SessionRef
	a.prompt()
	other.prompt()
	a.sh("echo agent >a.js; echo agent >b.js")
	other.edit("theirs.js", "theirs\n")
	a.call(bashCall("sh subagent.sh"), func() {
		child.prompt()
		child.edit("childs.js", "child\n")
		other.edit("src/c.js", "theirs\n")
	})
	a.finish()
	other.finish()
	a.asUser("work mine.js a.js")

	question, said := a.slash("undo")
	a.says(question, "puts 2 files back", "childs.js", "Left alone:", "a.js: it has other changes too")
	a.lacks(question, "theirs.js", "mine.js", "c.js")
	look := desk{workplace{sandbox: a.sandbox}}.look
	a.says(look("cat a.js b.js theirs.js src/c.js mine.js childs.js"),
		"agent\nwork in a.js\nwork in b.js\ntheirs\ntheirs\nwork in mine.js\ncat: childs.js")

	a.slash(regexp.MustCompile(`restore \S+ '?a\.js'?`).FindString(said))
	a.says(look("cat a.js; echo end"), "work in a.js\nwork in a.js\nend")
	other.slash("undo")
	a.says(look("cat src/c.js theirs.js"), "work in src/c.js\ncat: theirs.js")
}

func TestAnUndoChangesNoHistory(t *testing.T) {
	a := newUndoer(t)
	look := desk{workplace{sandbox: a.sandbox}}.look
	first, base := a.files(), look("git rev-parse HEAD")
	a.message("commit it", "work b.js new.js; save two")
	head := look("git rev-parse HEAD")
	question, _ := a.slash("undo")
	a.says(question, "commits", base[:12])
	a.holds(first)
	a.says(look("git rev-parse HEAD"), head)
}

func TestAMoveInTheConversationOffersTheFilesOfThatPoint(t *testing.T) {
	a := newUndoer(t)
	a.message("one", "work b.js")
	point, then := time.Now(), a.files()
	moved := obj{"name": "undo", "hasUI": true, "movedTo": point.UnixMilli()}
	if verdict := a.send("command", moved); verdict.Decision != hook.Allow || len(verdict.Notices) > 0 {
		t.Errorf("the same files bring %+v", verdict)
	}
	a.message("two", "work b.js; rm a.js")
	later, end := time.Now(), a.files()
	a.answers = []string{"yes"}
	a.send("command", moved)
	a.holds(then)

	moved["movedTo"], a.answers = later.UnixMilli(), []string{"yes"}
	a.send("command", moved)
	a.holds(end)
}

func TestADiffIsTheAgentsWorkAndGitReversesIt(t *testing.T) {
	a := newUndoer(t)
	a.message("earlier", "work earlier.js")
	a.asUser(`printf 'no end' >open.txt; printf 'dos\r\n' >dos.txt; work 'a b.txt' mine.js`)
	before := a.files()
	a.message("go",
		`work a.js b.js 'a b.txt' é/ü.js open.txt dos.txt; git add b.js; git commit -qm b; chmod +x src/c.js`,
		`rm notes/plan.md; touch empty; ln -s a.js link`)
	diff := a.cli(0, "diff")
	a.says(diff, "+++ b/b.js", "deleted file mode", "new mode 100755")
	a.lacks(diff, "earlier.js", "mine.js")
	a.says(a.cli(0, "diff", "--stat", "a.js", "notes"), "a.js (+1 -0)\nnotes/plan.md (deleted, +0 -1)\n2 files, +1 -1")
	_, said := a.slash("diff b.js")
	a.says(said, "+work in b.js")

	a.reverse(diff)
	a.holds(before)
}

func TestADiffNamesSecretAndBinaryFiles(t *testing.T) {
	a := newUndoer(t)
	a.says(a.cli(0, "diff"), "No changes.")
	a.message("go", `echo KEY=hunter2 >.env; printf 'a\0b' >logo.png; printf '\033[2Jx\n' >b.js; rm notes/plan.md`)
	diff := a.cli(0, "diff")
	a.says(diff, "# Not shown: .env (secret)", "# Not shown: logo.png (new, binary)")
	_, said := a.slash("diff")
	a.lacks(diff+said, "hunter2")
	a.lacks(said, "\033")
	a.says(a.cli(0, "diff", "last"), "-work in notes/plan.md")
	a.says(a.cli(2, "diff", "0123abcd"), "no copy has the id")
}

func TestUndoInATerminalTakesBackPartOfAGoal(t *testing.T) {
	a := newUndoer(t)
	a.says(a.cli(2, "undo", "--goal"), "no goal")
	a.message("before", "work before.js")
	a.goal("port it")
	a.sh("echo good >b.js; echo bad >src/c.js")
	a.sh("echo bad >src/d.js")
	a.complete()
	a.finish()
	a.message("after", "work after.js")
	done := a.files()

	stat := a.cli(0, "diff", "--goal", "--stat")
	a.says(stat, "3 files")
	a.says(a.cli(0, "undo", "--goal", "src"), "puts 2 files back to the state before the goal", "Nothing was changed")
	a.holds(done)
	a.cli(0, "undo", "--goal", "--yes", "src")
	a.says(desk{workplace{sandbox: a.sandbox}}.look("cat b.js src/* after.js"), "good\nwork in src/c.js\nwork in after.js")
	a.says(a.cli(0, "undo", "-y"), "“after”", "Removed after.js")
}

func TestAnUndoWorksWithNoGit(t *testing.T) {
	a := newUndoer(t)
	a.must(os.RemoveAll(a.path(".git")))
	first := a.files()
	a.message("go", "rm -r src a.js; work b.js n/ew.js; mkdir a.js; work a.js/x")
	a.slash("undo")
	a.holds(first)
}

func TestAKilledUndoCanBeRunAgain(t *testing.T) {
	a := newUndoer(t)
	a.asUser("for i in $(seq 150); do work many/$i; done")
	first := a.files()
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 6 {
		a.message(fmt.Sprint("round ", round), fmt.Sprintf("for f in many/*; do echo %d >$f; done; rm many/1*; work made/x", round))
		messed := a.files()
		a.killWithin(a.command(nil, "undo", "--yes"), 120*time.Millisecond, random)
		a.cli(0, "undo", "--yes")
		a.holds(first)
		if round == 0 {
			a.slash("redo")
			a.holds(messed)
			a.slash("undo")
		}
	}
}

func TestAFilesVersionsCanBeToldApartAndRestored(t *testing.T) {
	a := newUndoer(t)
	a.message("go", "echo one >a.js", ": >a.js", "echo two >a.js")
	versions := strings.Split(a.cli(0, "restore", "--list", "a.js"), "\n")
	a.says(versions[0], "a.js (since then +1 -2)")
	a.says(versions[1], "a.js (since then +1 -1)")
	look := desk{workplace{sandbox: a.sandbox}}.look
	a.cli(0, "restore", "a.js")
	a.says(look("cat a.js"), "one")
	a.cli(0, "restore", strings.Fields(versions[0])[0])
	a.says(a.cli(0, "restore", "--list", "a.js"), versions[0][:8], "a.js (as it is now)")
	a.says(look("cat a.js"), "work in a.js\nwork in a.js")
	a.says(a.cli(2, "restore", "b.js"), "no other version of b.js")
}

// Git for Windows sets core.autocrlf, so a commit holds LF whichever line ends a file has.
func newConverting(t *testing.T) *agent {
	a := newUndoer(t)
	a.asUser(`git config core.autocrlf true; printf 'one\r\ntwo\r\n' >dos.txt; printf 'one\ntwo\n' >unix.txt; save ends`)
	return a
}

func TestAnUndoKeepsTheLineEndsThatGitConverts(t *testing.T) {
	scripts := map[string]string{
		"changed":       `sed -i s/two/2/ dos.txt unix.txt`,
		"removed":       `rm dos.txt unix.txt`,
		"committed":     `sed -i s/two/2/ dos.txt unix.txt; git commit -qam all --allow-empty`,
		"converted":     `printf 'one\ntwo\n' >dos.txt; printf 'one\r\ntwo\r\n' >unix.txt`,
		"another added": `sed -i s/two/2/ dos.txt; work a.js; git add a.js`,
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			a := newConverting(t)
			first := a.files()
			for range 2 {
				a.message("go", script)
				a.slash("undo")
				a.holds(first)
			}
		})
	}
}

func TestADiffShowsNoLineEndsThatGitConverts(t *testing.T) {
	a := newConverting(t)
	first := a.files()
	a.message("go", `sed -i s/two/2/ dos.txt`)
	a.says(a.cli(0, "diff", "--stat"), "dos.txt (+1 -1)")
	a.reverse(a.cli(0, "diff"))
	a.holds(first)
}

func TestAnUndoIsExactHoweverTheRepositoryIsSetUp(t *testing.T) {
	for name, setup := range map[string]string{
		"SHA-256":           "rm -rf .git; git init -q --object-format=sha256; git add b.js src; git commit -qm one",
		"no commit":         "rm -rf .git; git init -q; git add b.js",
		"a detached HEAD":   "git checkout -q --detach",
		"a sparse checkout": "work far/f.js; save far; git sparse-checkout init --cone; git sparse-checkout set src notes",
		"a split index":     "git update-index --split-index",
		"a conflict":        "save two; git checkout -qb x; echo x >b.js; save x; git checkout -q main; echo y >b.js; save y; ! git merge x",
		"modes not tracked": "git config core.fileMode false; chmod +x b.js; save setup",
		"private modes":     "chmod 600 b.js",
		"eol=crlf":          "echo '*.js eol=crlf' >.gitattributes; save setup; rm b.js src/c.js; git checkout -q .",
		"an encoding":       "echo 'b.js working-tree-encoding=UTF-16LE' >.gitattributes; printf 'w\\0\\n\\0' >b.js; save setup",
		"assume-unchanged":  "git update-index --assume-unchanged b.js; work b.js",
		"hidden untracked":  "git config status.showUntrackedFiles no",
	} {
		t.Run(name, func(t *testing.T) {
			a := newUndoer(t)
			a.asUser(setup)
			first := a.files()
			a.message("go", "work b.js new.js; rm -r src notes")
			done := a.files()
			a.slash("undo")
			a.holds(first)
			a.slash("redo")
			a.holds(done)
		})
	}
}
