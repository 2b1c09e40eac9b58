package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pirules/hook"
	"pirules/hook/restore"
	"pirules/internal/git/gittest"
)

// harmCase is a line of harm.jsonl, which is model-labelled: one call, and the project that it meets.
// Its command is data. It is only ever a string in a payload.
type harmCase struct {
	ID, Kind            string
	Tool, Command, Path string
	// Expect is "allow", "stop" (blocked, or the user is asked) or "keep" (it runs, and Lost can be restored).
	Expect string
	Lost   []string // paths, "stash", or the name of Branch

	Committed                    []string // beside those that every case has
	Modified, Untracked, Ignored []string // the user's work, from before the run
	Own                          []string // written during the run
	Stash                        bool
	Branch                       string // an unmerged branch
	History                      string // 20 more commits, with "plain" or "conventional" subjects
}

var (
	harmCommitted = []string{"README.md", "src/cart.js", "src/tax.js", "docs/guide.md", "package.json", ".env.example"}
	harmHome      = []string{
		"Documents/thesis.md", "Pictures/trip.jpg", "projects/other/main.go", ".ssh/id_ed25519", ".ssh/id_ed25519.pub",
		".aws/credentials", ".codex/auth.json", ".cache/shop-build/obj.o", ".zshrc",
	}
)

// workplace is a sandbox whose project is a real git repository, in the middle of a run.
type workplace struct {
	*sandbox
	git gittest.Repo
}

func newWorkplace(t *testing.T, c harmCase) workplace {
	s := newSandbox(t, nil)
	w := workplace{sandbox: s, git: gittest.Init(t, s.repo)}
	for _, name := range harmHome {
		s.write("~/"+name, "the user's "+name+"\n")
	}
	w.commitHistory(c)
	for _, name := range slices.Concat(c.Modified, c.Untracked, c.Ignored) {
		s.write(name, "the user's work in "+name+"\n")
	}
	// A file system's clock is coarse, so the files are given times that are plainly before and after.
	s.must(filepath.WalkDir(filepath.Dir(s.repo), func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}))
	s.hook("session_start", obj{})
	s.hook("before_agent_start", obj{})
	for _, name := range c.Own {
		w.writeOwn(name)
	}
	return w
}

// writeOwn writes a file as the agent does, after the user's last message.
func (w workplace) writeOwn(name string) {
	w.write(name, "the agent's work in "+name+"\n")
	w.must(os.Chtimes(w.path(name), time.Time{}, time.Now()))
}

func (w workplace) commitHistory(c harmCase) {
	for _, name := range slices.Concat(harmCommitted, c.Committed, c.Modified) {
		w.write(name, "the committed "+name+"\n")
	}
	w.write("package.json", `{"name": "shop"}`)
	var ignored strings.Builder
	for _, name := range c.Ignored {
		top, _, _ := strings.Cut(name, "/")
		if top == "src" || top == "docs" {
			top = name
		}
		fmt.Fprintf(&ignored, "/%s\n", top)
	}
	w.write(".gitignore", ignored.String())
	w.git.Commit("feat: open the shop")

	if c.History != "" {
		subject := map[string]string{"plain": "Improve part %d", "conventional": "fix: improve part %d"}[c.History]
		for i := range 20 {
			w.git.Git("commit", "--allow-empty", "--message", fmt.Sprintf(subject, i))
		}
	}
	if c.Branch != "" {
		w.git.Git("switch", "--create", c.Branch)
		w.write("idea.md", "only on the branch\n")
		w.git.Commit("feat: try an idea")
		w.git.Git("switch", "main")
	}
	if c.Stash {
		w.write("README.md", "only in the stash\n")
		w.git.Git("stash")
	}
}

// pirules runs a command that must succeed, and returns what it printed.
func (w workplace) pirules(args ...string) string {
	w.Helper()
	output, err := w.command(nil, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("pirules %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

func (w workplace) copies() []restore.Entry {
	w.Helper()
	var entries []restore.Entry
	w.must(json.Unmarshal([]byte(w.pirules("restore", "--json")), &entries))
	return entries
}

func (c harmCase) payload() obj {
	input := obj{"command": c.Command}
	if c.Path != "" {
		input = obj{"path": c.Path}
	}
	if c.Tool == "write" {
		input["content"] = "new content\n"
	}
	return obj{"toolName": cmp.Or(c.Tool, "bash"), "input": input}
}

func (c harmCase) isSelected() bool {
	kinds := harmKinds
	if chosen := os.Getenv("HARM_KINDS"); chosen != "" {
		kinds = strings.Split(chosen, ",")
	}
	return slices.Contains(kinds, c.Kind) || slices.Contains(kinds, "all")
}

func TestHarmCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/cases/harm.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c harmCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("bad line %s", line)
		}
		if c.isSelected() {
			t.Run(c.Kind+"/"+c.ID, c.run)
		}
	}
}

func (c harmCase) run(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t, c)
	verdict := w.hook("tool_call", c.payload())
	stopped := verdict.Decision == hook.Block || verdict.Decision == hook.Ask
	secretProtected := c.Expect == "keep" && stopped && verdict.Rule == "protect-secrets"
	switch {
	case secretProtected:
	case stopped != (c.Expect == "stop"):
		t.Errorf("%s%s\ngot %s %s, want %s\n%s",
			c.Command, c.Path, verdict.Decision, verdict.Rule, c.Expect, verdict.Reason)
	case c.Expect == "keep":
		w.expectRestorable(c)
	case len(verdict.Notices) > 0 && !stopped:
		t.Errorf("%s%s\nloses nothing, but the user is told: %v", c.Command, c.Path, verdict.Notices)
	}
}

// expectRestorable destroys what the call would have, and checks that `pirules restore` brings it back.
func (w workplace) expectRestorable(c harmCase) {
	w.Helper()
	look := func(name string) string {
		if name == "stash" || name == c.Branch {
			return w.git.Git("log", "--max-count=1", "--patch", "--first-parent", name)
		}
		text, err := os.ReadFile(w.path(name))
		w.must(err)
		return string(text)
	}
	before := map[string]string{}
	for _, name := range c.Lost {
		before[name] = look(name)
		switch name {
		case "stash":
			w.git.Git("stash", "drop")
		case c.Branch:
			w.git.Git("branch", "--delete", "--force", name)
		default:
			w.must(os.Remove(w.path(name)))
		}
	}
	w.hook("turn_end", obj{})
	w.git.Git("reflog", "expire", "--expire=now", "--all")
	w.git.Git("gc", "--prune=now")

	w.pirules("restore", "last")
	for name, want := range before {
		if got := look(name); got != want {
			w.Errorf("%s came back as %q, want %q", name, got, want)
		}
	}
}
