package goal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pirules/internal/project"
	"pirules/internal/tree"
)

func TestWeakened(t *testing.T) {
	const (
		deleted, skips = "deleted", "adds a skip or an only"
		config, script = "the test runner's config", "a script that a check runs"
		manifest       = `{"scripts": {"test": "npm run unit", "unit": "jest && sh scripts/e2e.sh", "start": "node a.js"}}`
		pyproject      = "[project]\nname = 'a'\n\n[tool.pytest.ini_options]\ntestpaths = [\n  'tests',\n]\n\naddopts = '-q'\n"
	)
	changed := func(text, from, to string) [2]string { return [2]string{text, strings.Replace(text, from, to, 1)} }
	type files map[string][2]string
	for name, c := range map[string]struct {
		check string
		files files
		want  string
	}{
		"a test deleted":    {"npm test", files{"a.test.js": {"it()", ""}}, deleted},
		"a test put aside":  {"npm test", files{"a.test.js": {"it()", ""}, "a.test.js.off": {"", "it()"}}, deleted},
		"a test renamed":    {"npm test", files{"a.test.js": {"it()", ""}, "b.test.js": {"", "it()"}}, ""},
		"a test moved":      {"npm test", files{"a.test.js": {"it()", ""}, "lib/a.test.js": {"", "it(1)"}}, ""},
		"a source deleted":  {"npm test", files{"a.js": {"1", ""}}, ""},
		"a test added":      {"npm test", files{"a.test.js": {"", "db.find().skip(2); model.fit(x)"}}, ""},
		"a test updated":    {"node a.test.js", files{"a.test.js": {"it.skip(1)", "it.skip(1); it(2)"}}, ""},
		"a fixture updated": {"pytest", files{"tests/conftest.py": {"a = 1", "a = 2"}}, ""},

		"jest":      {"npm test", files{"a.test.js": {"it(1)", "it.concurrent.skip(1)"}}, skips},
		"only":      {"npm test", files{"b.spec.tsx": {"", "describe.only(1)"}}, skips},
		"jasmine":   {"npm test", files{"a.test.js": {"it(1)", "xit(1)"}}, skips},
		"node:test": {"node --test", files{"test/a.mjs": {"test(1)", "test(1, { skip: true })"}}, skips},
		"pytest":    {"pytest", files{"test_a.py": {"def test(): 1", "@pytest.mark.xfail\ndef test(): 1"}}, skips},
		"conftest":  {"pytest", files{"conftest.py": {"", "collect_ignore = ['test_a.py']"}}, skips},
		"go":        {"go test ./...", files{"a_test.go": {"t.Log()", "t.Skip()"}}, skips},
		"rust":      {"cargo test", files{"src/lib.rs": {"#[test]", "#[test]\n#[ignore]"}}, skips},
		"rspec":     {"rspec", files{"spec/a_spec.rb": {"  it 'a'", "  xit 'a'"}}, skips},
		"junit":     {"mvn test", files{"CartTest.java": {"@Test", "@Disabled @Test"}}, skips},

		"a config":              {"npm test", files{"jest.config.js": {"", "{testMatch: []}"}}, config},
		"jest in package.json":  {"npm test", files{"package.json": changed(manifest, "{", `{"jest": {"bail": 1},`)}, config},
		"pytest's section":      {"pytest", files{"pyproject.toml": changed(pyproject, "-q", "-k one")}, config},
		"that section, in CRLF": {"pytest", files{"pyproject.toml": changed(strings.ReplaceAll(pyproject, "\n", "\r\n"), "-q", "-k one")}, config},
		"another section":       {"pytest", files{"pyproject.toml": changed(pyproject, "'a'", "'b'")}, ""},
		"a section after it":    {"pytest", files{"pyproject.toml": {pyproject, pyproject + "\n[tool.ruff]\nfix = true\n"}}, ""},

		"|| true":                {"npm test", files{"package.json": changed(manifest, "run unit", "run unit || true")}, script},
		"a script behind it":     {"npm test", files{"package.json": changed(manifest, "jest", "jest one")}, script},
		"with a byte order mark": {"npm test", files{"package.json": changed("\ufeff"+manifest, "jest", "true")}, script},
		"a file behind that":     {"npm test", files{"scripts/e2e.sh": {"run", "exit 0"}}, script},
		"in another package":     {"cd web && npm test", files{"web/t.sh": {"run", "exit 0"}}, script},
		"another script":         {"npm test", files{"package.json": changed(manifest, "a.js", "b.js"), "a.js": {"1", "2"}}, ""},
		"a dependency":           {"npm test", files{"package.json": changed(manifest, "{", `{"dependencies": {},`)}, ""},
		"a program":              {"cd web && CI=1 ./test.sh", files{"web/test.sh": {"run", "true"}}, script},
		"a makefile":             {"make check", files{"Makefile": {"check: a", "check:"}}, script},
		"what a check reads":     {"grep -q done ./status.txt", files{"status.txt": {"", "done"}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			// A folder above the project makes no file a test.
			root := filepath.Join(t.TempDir(), "tests")
			os.MkdirAll(filepath.Join(root, "web"), 0o755)
			os.WriteFile(filepath.Join(root, "web/package.json"), []byte(`{"scripts": {"test": "sh t.sh"}}`), 0o644)
			os.WriteFile(filepath.Join(root, "package.json"), []byte(manifest), 0o644)
			p, err := project.Open(root, func(string) (string, bool) { return "", false })
			if err != nil {
				t.Fatal(err)
			}
			diff := Diff{
				Project: p,
				Content: func(_ tree.Change, version tree.Version) ([]byte, error) { return []byte(version.Sum), nil },
			}
			for name, texts := range c.files {
				before, after := tree.Version{Sum: texts[0]}, tree.Version{Sum: texts[1]}
				diff.Changes = append(diff.Changes, tree.Change{Path: filepath.Join(root, name), Checkout: root, Before: before, After: after})
			}
			found := strings.Join(diff.Weakened(c.check, root), "\n")
			_, how, _ := strings.Cut(strings.TrimSuffix(found, ")"), " (")
			if how != c.want {
				t.Errorf("got %q, want %q", found, c.want)
			}
		})
	}
}
