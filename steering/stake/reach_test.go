package stake

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/toolcall"
)

// reach words what a call reaches: "" if it only views, else "names" or "blind", and the files.
func (s scene) reach(call *toolcall.Call) string {
	reached := Reach(call, s.project())
	if !reached.Writes {
		return ""
	}
	words := []string{"names"}
	if reached.Blind {
		words = []string{"blind"}
	}
	for _, path := range reached.Files {
		rel, _ := filepath.Rel(s.Dir, path)
		words = append(words, rel)
	}
	return strings.Join(words, " ")
}

func TestWhatACommandReaches(t *testing.T) {
	s := newScene(t, "a.md", "b.md", "a.docx", "fix.py", "data/dev.sqlite", "node_modules/x.js", "../home/.zshrc")
	if err := os.Symlink("a.md", s.Path("link")); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"ls -la && cat a.md | head -5 2>/dev/null":      "",
		"git status; git -C data log; git stash list":   "",
		"find . -name '*.md' | xargs grep -l x":         "",
		"sed -n 1,5p a.md; awk '{print $1}' a.md":       "",
		"gh pr view 7; git branch --show-current":       "",
		"sed -n '1w b.md' a.md":                         "blind a.md",
		`awk '{print > "b.md"}' a.md`:                   "blind a.md",
		"git diff --output=b.md":                        "blind b.md",
		"git branch -D old":                             "blind",
		"./scripts/test":                                "blind",
		"cat 'a.md":                                     "blind",
		"mkdir -p new && echo x > new/c.md":             "names new/c.md",
		"sed -i s/a/b/ *.md":                            "names a.md b.md",
		"echo x >> link":                                "names a.md",
		"rm link":                                       "names link",
		"mv a.md b.md":                                  "names a.md b.md",
		"cp a.md data":                                  "names data/a.md",
		"echo x > /var/tmp/out; rm node_modules/x.js":   "names",
		"rm -r data":                                    "blind",
		"cp -r data copy":                               "blind copy",
		"find . -name '*.md' -delete":                   "blind",
		"pandoc a.md -o a.docx":                         "blind a.docx a.md",
		"cd data && sqlite3 dev.sqlite vacuum":          "blind data/dev.sqlite",
		"python3 -u fix.py b.md":                        "blind b.md",
		"ssh web 'tool a.md'":                           "blind",
		"git --work-tree=$HOME/ -C ~ restore -- .zshrc": "blind ../home/.zshrc",
	} {
		if got := s.reach(toolcall.OfCommand(command, s.project())); got != want {
			t.Errorf("%s: reaches %q, want %q", command, got, want)
		}
	}

	dirs := Reach(toolcall.OfCommand("git -C data commit", s.project()), s.project()).Dirs
	if len(dirs) != 1 || dirs[0] != s.Path("data") {
		t.Errorf("git -C data runs in %q", dirs)
	}
}

func TestWhatAToolReaches(t *testing.T) {
	s := newScene(t, "a.md")
	input := map[string]any{"path": "a.md"}
	for call, want := range map[*toolcall.Call]string{
		toolcall.OfFile(toolcall.Read, s.Path("a.md")):    "",
		toolcall.New("ls", toolcall.Other, input):         "",
		toolcall.OfFile(toolcall.Edit, s.Path("a.md")):    "names a.md",
		toolcall.OfFile(toolcall.Write, s.Path("new.md")): "names new.md",
		toolcall.New("rewrite", toolcall.Other, input):    "blind a.md",
		toolcall.New("write_stdin", toolcall.Shell, nil):  "blind",
	} {
		if got := s.reach(call); got != want {
			t.Errorf("%s: reaches %q, want %q", call.Tool, got, want)
		}
	}
}
