package rules

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestImports(t *testing.T) {
	const rule = ".pi/rules/a.md"
	for name, c := range map[string]struct {
		files
		links        files
		sent, warned string
	}{
		"beside the rule, with its header dropped": {
			files: files{rule: "@../../docs/b.md", "docs/b.md": "---\nname: MARK-header\n---\nMARK-b"}, sent: "b",
		},
		"from the root":  {files: files{rule: " @docs/b.txt ", "docs/b.txt": "MARK-b"}, sent: "b"},
		"with a space":   {files: files{rule: `@my\ b.md#top`, "my b.md": "MARK-b"}, sent: "b"},
		"once, in loops": {files: files{rule: "MARK-a\n@b.md\n@./b.md", "b.md": "MARK-b\n@" + rule}, sent: "a b"},
		"another rule":   {files: files{rule: "@b.md", ".pi/rules/b.md": "MARK-b"}, sent: "b"},
		"five deep": {
			files: files{
				rule: "@1.md", "1.md": "@2.md", "2.md": "@3.md", "3.md": "@4.md", "4.md": "@5.md",
				"5.md": "MARK-5\n@6.md", "6.md": "MARK-6",
			},
			sent: "5", warned: "only 5 files deep",
		},
		"only text": {
			files: files{rule: "See @b.md\n@Override\n@angular/core\n````\n```\n@b.md\n````\n<!--\n@b.md\n-->", "b.md": "MARK-b"},
		},
		"missing":      {files: files{rule: "MARK-a\n\n@gone.md"}, sent: "a", warned: "a.md:3:1: @gone.md is not brought in"},
		"not Markdown": {files: files{rule: "@.env", ".env": "MARK-env"}, warned: "not a Markdown or text file"},
		"a link to what is not Markdown": {
			files: files{rule: "@b.md", ".env": "MARK-env"}, links: files{"b.md": ".env"}, warned: "not a Markdown",
		},
		"outside": {files: files{rule: "@~/b.md", "~/b.md": "MARK-b"}, warned: "outside the repository"},
		"a link to the outside": {
			files: files{rule: "@b.md", "~/b.md": "MARK-b"}, links: files{"b.md": "~/b.md"}, warned: "outside the repository",
		},
		"the user's own": {files: files{"~/.claude/rules/a.md": "@~/notes/b.md", "~/notes/b.md": "MARK-b"}, sent: "b"},
		"the user's, then the repository's": {
			files:  files{"~/.claude/rules/a.md": "@~/../repo/b.md", "b.md": "@~/c.md", "~/c.md": "MARK-c"},
			warned: "outside the repository",
		},
		"a folder named as the home is": {
			files: files{rule: "@../../~/.claude/rules/b.md", "./~/.claude/rules/b.md": "MARK-repo", "~/.claude/rules/b.md": "MARK-user"},
			sent:  "repo user",
		},
		"too many": {
			files: files{rule: strings.Repeat("@b.md\n", 501), "b.md": "MARK-b"}, sent: "b", warned: "only 500",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.files)
			for link, target := range c.links {
				os.Symlink(p.Abs(target), p.Abs(link))
			}
			catalog := Open(p, Host{})
			sent := marksIn(catalog.Deliver(&Memory{}))
			warned := ""
			for _, d := range catalog.Notices() {
				warned += d.Sentence(p.Display)
			}
			if sent != c.sent || !strings.Contains(warned, c.warned) || (warned == "") != (c.warned == "") {
				t.Errorf("sent %q, and warned %q", sent, warned)
			}
		})
	}
}

func marksIn(message *Message) string {
	var marks []string
	for _, found := range regexp.MustCompile(`MARK-(\w+)`).FindAllStringSubmatch(message.Content, -1) {
		marks = append(marks, found[1])
	}
	return strings.Join(marks, " ")
}

func FuzzImports(f *testing.F) {
	f.Add("@a.md\n```\n@b.md\n```\n<!-- @c -->\n~~~~\n")
	f.Fuzz(func(t *testing.T, body string) {
		for _, name := range importsIn(body) {
			if name == "" || !strings.Contains(body, "@"+name) {
				t.Fatalf("%q is not in the text", name)
			}
		}
	})
}
