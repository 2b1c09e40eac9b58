package header

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

// readRule describes a file as "always", "manual", its globs, or the line and message of its fault.
func readRule(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "rule.md")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	header, fault := Read(path, Rule)
	if fault != nil {
		return fmt.Sprintf("%d: %s", fault.Line, fault.Message)
	}
	switch header.Loading {
	case OnRequest:
		return "manual"
	case Always:
		return "always"
	}
	scope := append(header.Globs.Texts(), header.Tools...)
	for _, command := range header.Commands {
		scope = append(scope, "$ "+command)
	}
	return strings.Join(scope, " | ")
}

func TestHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"paths:\n\t- a/**\n\t- b/**":                        "a/** | b/**",
		"paths:\n- **/*.ts # code\n- !dist/**":              "**/*.ts | !dist/**",
		"paths:\n  - a/**\n  - !a/gen/**":                   "a/** | !a/gen/**",
		"paths: [**/*.ts, !dist/**]":                        "**/*.ts | !dist/**",
		"paths: [\n  **/*.ts,\n  \"b/**\",\n]":              "**/*.ts | b/**",
		"paths: {a,b}":                                      "{a,b}",
		"paths: [id]/**":                                    "[id]/**",
		"paths: @types/**":                                  "@types/**",
		"paths:a/**":                                        "a/**",
		"paths:\n  -a/**\n  -b/**":                          "a/** | b/**",
		"paths: “a/**”, ‘b/**’":                             "a/** | b/**",
		"paths: |\n  a/**\n  b/**":                          "a/** | b/**",
		"  paths: a/**\n  skills: x":                        "a/**",
		"# why\npaths: \"*.{ts, tsx}, b\"":                  "*.{ts, tsx} | b",
		"description: |\n  one\n  ---\n  two\npaths: a":     "a",
		"description: a: b\n  more: text\npaths: a":         "a",
		"description: [x\nevents:\n\ttool_call: read, edit": "read | edit",
		"applyTo: '**/*.py,b'":                              "**/*.py | b",
		"globs:\napplyTo: a":                                "a",
		"globs: a\nalwaysApply: true":                       "always",
		"paths: a\nalwaysApply: true":                       "a",
		"trigger: always_on\nglobs: a":                      "always",
		"trigger: model_decision\npaths: a":                 "manual",
		"path: b\npaths: a":                                 "a",
		"title: x\nscope: project\ntags: [a]\ndate: 2027":   "always",

		"paths:":             `2: "paths" is empty`,
		"globs: ''":          `2: "globs" is empty`,
		"alwaysApply: false": `2: "alwaysApply" makes the rule conditional, but no glob says when it applies`,
		"alwaysApply: maybe": `2: "alwaysApply" has the wrong type`,
		"paths: **/*.ts\nLast Updated: 2024\n描述: 规则": "**/*.ts",
		"paths:\n  - [id]/**/*.[ch]":                 "[id]/**/*.[ch]",
		"paths: [id]/*.[ch]":                         "[id]/*.[ch]",
		"paths: |\n  - a\n  - b":                     "a | b",
		"paths:\n- a\n\n# and\n- b\n\nskills: x":     "a | b",
		"globs: a\napplyTo: b\nalwaysApply: null":    "a | b",
		"# paths: src/**":                            "always",
		"pahts: docs":                                `2: unknown key "pahts"`,
		"inclusion: manual":                          "manual",
		"description:x\ntrigger: model-decision":     "manual",
		"agents: [a]\nglobal: true\npages: 3\ntriggers: [deploy]\napplies_to: all\nrelated: [docs/*.md]\nalways_apply: true\ntype: guide": "always",
		"trigger: manaul\npaths: a":                       `2: unknown trigger "manaul"`,
		"trigger: [manual]":                               "manual",
		"trigger: glob":                                   `2: "trigger" makes the rule conditional, but no glob says when it applies`,
		"scope: \"a/**, b/**\"":                           `2: unknown key "scope"`,
		"folder: src":                                     `2: unknown key "folder"`,
		"context:\n  include: [\"src/**\"]":               `2: unknown key "context"`,
		"描述: 规则\npath: src":                               `3: unknown key "path"`,
		"- paths: src/**":                                 `2: "paths" is not in the header`,
		"Paths:src/**":                                    `2: "Paths" is not in the header`,
		"description: x\n---\n---\npaths: a":              `5: "paths" is not in the header`,
		"paths: a\n\n# Rules\n\nNote: never log tokens\n": "1: the header is never closed",
		"paths:\n  - a\n\n- Use strict mode\n":            "1: the header is never closed",
		"paths: 42":                                       `2: "paths" has the wrong type`,
		"paths:\n  include: a":                            `3: "paths" has the wrong type`,
		"paths: {a: b}":                                   `2: "paths" cannot be read`,
		"paths: a\npaths: b":                              `3: "paths" is given twice`,
		"Paths: a":                                        `2: unknown key "Paths"`,
		"apply_to: a":                                     `2: unknown key "apply_to"`,
		"when: src/**":                                    `2: unknown key "when"`,
		"paths: a\nevent: read":                           `3: unknown key "event"`,
		"meta:\n  paths: a":                               `3: "paths" is indented under another key`,
		"events: read":                                    `2: "events" has the wrong type`,
		"events:\n  turn_end: read":                       `3: unknown event "turn_end"`,
		"events:\n  tool_call: []":                        `2: "events" names no tool`,
		"paths: a\nSome prose here.":                      "3: this line of the header is not `key: value`",
		"paths = \"a\"":                                   `2: "paths" is not in the header`,
		"paths: \"a/**":                                   "2: the glob `\"a/**` has a stray quote",
		"paths:\n  a/**\n  b/**":                          "a/** | b/**",
		"x: 1\npaths:\n  - a\n  - b\\*":                   "a",
	} {
		if got := readRule(t, "---\n"+header+"\n---\nText.\n"); got != want {
			t.Errorf("%q\n got: %s\nwant: %s", header, got, want)
		}
	}
}

func TestOtherToolsHeaders(t *testing.T) {
	const noGlob = " makes the rule conditional, but no glob says when it applies"
	for _, c := range [][2]string{
		{`files: ["tools/**", "**/*.sh"]`, "tools/** | **/*.sh"},
		{"files: 3", "always"},
		{"description: x\ndescription: y\nalwaysApply: false", "manual"},
		{"applyTo: a\nexcludeAgent: code-review, Coding-Agent", "manual"},
		{"paths: a" + strings.Repeat(", a", 30_000), "1: the header is larger than the limit of 64 KiB"},
		{
			"paths: a" + strings.Repeat(", "+strings.Repeat("{a,b}", 8), 5),
			"2: the braces in its globs give more than the limit of 1024 alternatives",
		},
		{"commands: a" + strings.Repeat(", a", 256), "2: it lists more than the limit of 256 commands"},
		{"Files: src", `2: unknown key "Files"`},
		{"meta:\n  files: [a.md]", "always"},
		{"inclusion: fileMatch\nfileMatchPattern: '*.tsx'", "*.tsx"},
		{`applyTo: "a/**;b;!c"`, "a/** | b | !c"},
		{"paths: []\nalwaysApply: true", "always"},
		{"paths: ['**/*']\nalwaysApply: true", "always"},
		{"paths: '**'", "**"},
		{"description: x\nglobs: []", "always"},
		{"inclusion: auto", "always"},
		{"inclusion: auto\ndescription: x", "manual"},
		{"alwaysApply: true\n---\n---\nglobs: '*.java'", "always"},
		{"globs: .tsx", "*.tsx"},
		{"globs: .env", ".env"},
		{"paths:\nglobs: a", "a"},
		{"paths: []\ndescription: x\nalwaysApply: false", `2: "paths" is empty`},
		{"description: x\nglobs:\nalwaysApply: false", "manual"},
		{"description:\nglobs: []\nalwaysApply: false", "manual"},
		{"paths: {{PATTERNS}}", "2: the glob `{{PATTERNS}}` holds a template's placeholder"},
		{"paths: ['!a', 'b\\c']", "2: the glob `b\\c` has a backslash"},
		{"condition: 'as any'", `2: "condition"` + noGlob},
		{"description: x\ncondition: [a, b]", `3: "condition"` + noGlob},
		{"condition: x\nglobs: a", "a"},
		{"titles: [a]\nrules: [b]\nroles: c\nfilter: d\ncomments: e\nfields: f", "always"},
		{`commands: ["git  commit", terraform]`, "$ git commit | $ terraform"},
		{"commands: git commit:*, npm run *\npaths: a", "a | $ git commit | $ npm run"},
		{"commands: make\nalwaysApply: false\npaths: []", "$ make"},
		{"commands: make\nalwaysApply: true", "always"},
		{"commands: [/deploy, 'a | b']", "always"},
		{"commands:\n  test: npm test", "always"},
	} {
		got := readRule(t, "---\n"+c[0]+"\n---\nText.\n")
		if got != c[1] {
			t.Errorf("%q\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

// The first block that is read must not decide what the whole file would not.
func TestLengthChangesNothing(t *testing.T) {
	padding := strings.Repeat("words ", 200)
	for _, text := range []string{
		"---\npaths: a\n\n# Rules\n\nNote: never log tokens\n---\n%s",
		"---\npaths: a\nText. %s",
		"# Title\n%s\n---\npaths: a\n---\nText.",
		"---\ndescription: x\n---\n%s\npaths: a\n",
	} {
		short, long := readRule(t, fmt.Sprintf(text, "words")), readRule(t, fmt.Sprintf(text, padding))
		if short != long || !strings.Contains(long, "header") {
			t.Errorf("%q reads as %q when short, and as %q when long", text, short, long)
		}
	}
}

func TestFiles(t *testing.T) {
	const clean = "---\npaths: é/**\n---\nText.\n"
	wide := func(order func(uint16) []byte) (text string) {
		for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
			text += string(order(unit))
		}
		return text
	}
	little := wide(func(u uint16) []byte { return []byte{byte(u), byte(u >> 8)} })
	long := strings.Repeat("words ", 1000)
	for text, want := range map[string]string{
		little: "é/**",
		wide(func(u uint16) []byte { return []byte{byte(u >> 8), byte(u)} }): "é/**",
		strings.ReplaceAll(clean, "\n", "\r"):                                "é/**",
		strings.ReplaceAll(clean, "\n", " \t\n"):                             "é/**",
		"\n<!-- a\nb -->\n\n<!-- c -->\n" + clean:                            "é/**",
		"<!-- " + long + " -->\n" + clean:                                    "é/**",
		"---\ndescription: " + long + "\n" + clean[4:]:                       "é/**",
		clean + long:                       "é/**",
		"---\npaths: a\n...\nText.\n":      "a",
		"---\npaths: a\n---":               "a",
		"+++\npaths = 1\n+++\n":            "always",
		"---\nSome prose.\n---\nMore.\n":   "always",
		"---\n\nSee http://a.invalid\n":    "always",
		little[2:]:                         "0: cannot be read: not UTF-8 text (it holds NUL bytes)",
		"```md\n" + clean + "```\n":        `3: "paths" is not in the header`,
		"---\n\n## paths: a/**\n\nText.\n": `3: "paths" is not in the header`,
		"# Imports\n\n---\n\n**Paths:** keep them absolute.\n- path: use pathlib\n": "always",
		"# Title\n" + clean:                    `3: "paths" is not in the header`,
		clean[4:]:                              `1: "paths" is not in the header`,
		"\n---\npaths: a\n--\nText.\n":         "2: the header is never closed",
		"---\npaths: caf\xe9/**\n---\nText.\n": "2: the glob `caf\uFFFD/**` has a character that is not valid UTF-8",
	} {
		if got := readRule(t, text); got != want {
			t.Errorf("%.60q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestBody(t *testing.T) {
	for text, want := range map[string]string{
		"---\npaths: a\n ---\n\nText.\n": "Text.",
		"---\n# paths: a\n---\nText.":    "Text.",
		"---\n# Title\n---\nText.":       "---\n# Title\n---\nText.",
		"---\npaths: a\nText.":           "---\npaths: a\nText.",
	} {
		if got := Body(text); got != want {
			t.Errorf("%q has the body %q", text, got)
		}
	}
}

func FuzzHeader(f *testing.F) {
	for _, seed := range []string{"paths: **/*.ts, !a", "paths:\n\t- [a]/{b,c}\nevents:\n  tool_call: [read]", "a: &x [b]\nglobs: *x\nskills: |\n c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		read, fault := parse("rule.md", "---\npaths: src/**\n"+header+"\n---\nText.\n", Rule)
		if fault == nil && read.Loading == Always {
			t.Fatal("a scoped rule has turned unconditional")
		}
	})
}

func TestOtherClosingFences(t *testing.T) {
	for _, closing := range []string{"...", "---\u200b", "\u00a0---", " ---"} {
		if got := readRule(t, "---\ndescription: |\n  ...\npaths: a\n"+closing+"\nText.\n"); got != "a" {
			t.Errorf("with %q: %s", closing, got)
		}
	}
}
