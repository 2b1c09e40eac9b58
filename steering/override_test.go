package steering

import (
	"os"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/toolcall"
)

func findingOnWrite(t *testing.T, p *project.Project, name, content string) Finding {
	t.Helper()
	policy := configs{root: `{"guards": [{"name": "x", "tool": "write", "paths": "*"}]}`}.policy(p, Trusted)
	call := toolcall.OfFile(toolcall.Write, p.Abs(name))
	call.Changes = []toolcall.Change{{Path: call.Path, New: content}}
	findings := judge(policy, p, call).Objections()
	if len(findings) != 1 {
		t.Fatalf("%s: %d guards fire", name, len(findings))
	}
	return findings[0]
}

func TestHintIsInTheFilesOwnSyntaxAndWorks(t *testing.T) {
	p := openProject(t)
	for name, want := range map[string]string{
		"a.ts": "// …", "a.CSS": "/* … */", "a.md": "<!-- … -->", "a.sql": "-- …", "a.py": "# …", "Makefile": "# …",
	} {
		want = strings.Replace(want, "…", "steering-override: x — <reason>", 1)
		hint := findingOnWrite(t, p, name, "").Hint
		if !strings.HasSuffix(hint, "in the text: "+want) {
			t.Errorf("%s: %s", name, hint)
		}
	}
	hint := findingOnWrite(t, p, "a.json", "").Hint
	if !strings.Contains(hint, "a shell command") {
		t.Errorf("JSON has no comments: %s", hint)
	}

	for _, row := range commentStyles {
		if row.style == noComments {
			continue
		}
		name := "a" + row.extensions[0]
		_, comment, _ := strings.Cut(findingOnWrite(t, p, name, "").Hint, "in the text: ")
		got := findingOnWrite(t, p, name, strings.Replace(comment, "<reason>", "a demo", 1)).Override
		if got != "a demo" {
			t.Errorf("%s: following the hint gives the reason %q", name, got)
		}
	}
}

func TestOverrideKeepsTheRestOfTheLineOutOfTheLog(t *testing.T) {
	p := openProject(t)
	for _, content := range []string{
		`a(); /* steering-override: x — a demo */ key("hunter2")`,
		`{"note": "// steering-override: x — a demo", "password": "hunter2"}`,
		`# steering-override: x — a demo\nPASSWORD hunter2`,
		"# steering-override: x — a demo\rPASSWORD hunter2",
		`// steering-override: x — a demo; const key = hunter2`,
		`# steering-override: x — "a demo" hunter2`,
		`# steering-override: x — a demo hunter2-hunter2-hunter2-hunter2-hunter2`,
	} {
		got := findingOnWrite(t, p, "a.js", content).Override
		if got != "a demo" {
			t.Errorf("%s: the reason is %q", content, got)
		}
	}
}

func TestOverrideLeftInAFileLiftsNothing(t *testing.T) {
	p := openProject(t)
	const left = "// steering-override: x — a demo\n"
	if err := os.WriteFile(p.Abs("a.js"), []byte(left), 0o600); err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]string{
		left + "more()": "",
		"  " + left:     "",
		"// steering-override: x — asked again\n" + left: "asked again",
	} {
		got := findingOnWrite(t, p, "a.js", content).Override
		if got != want {
			t.Errorf("%q: the reason is %q, want %q", content, got, want)
		}
	}
}

func TestGuardsOfOneNameAreOverriddenOnce(t *testing.T) {
	p := openProject(t)
	const one = `{"name": "x", "tool": "bash", "pattern": "ls"},`
	policy := configs{root: `{"guards": [` + strings.Repeat(one, 50) + `]}`}.policy(p, Trusted)
	overridden := judge(policy, p, toolcall.OfCommand("ls # steering-override: x — a demo", p)).Overridden()
	if len(overridden) != 1 {
		t.Errorf("%d overrides would be logged", len(overridden))
	}
}
