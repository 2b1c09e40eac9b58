package glob

import (
	"path"
	"strings"
	"testing"

	"pirules/internal/diag"
)

// sample is a list of globs, the paths for which a test holds, and those for which it does not.
type sample struct{ globs, yes, no string }

func check(t *testing.T, test func(List, string) bool, samples []sample) {
	t.Helper()
	for _, s := range samples {
		list, fault := Parse(diag.Position{}, s.globs)
		if fault != nil {
			t.Error(fault.Message)
		}
		for want, paths := range map[bool]string{true: s.yes, false: s.no} {
			for name := range strings.FieldsSeq(paths) {
				if test(list, name) != want {
					t.Errorf("%s, on %s: want %v", s.globs, name, want)
				}
			}
		}
	}
}

func TestMatch(t *testing.T) {
	check(t, List.Match, []sample{
		{"", "a a/b", ""},
		{"*.md", "a.md .hidden.md docs/a.md", "a.mdx"},
		{"/*.md", "a.md", "docs/a.md"},
		{"./*.md", "a.md", "docs/a.md"},
		{"*", "a a/b", ""},
		{"**;/;./;.;**/*", "a a/b", ""},
		{"docs", "docs/a/b.md docs x/docs/a", "docs2/a"},
		{"docs/", "docs/a x/docs/a", "docs x/docs"},
		{"./docs/", "docs/a", "docs x/docs/a"},
		{"docs/**", "docs/a docs/a/b", "docs x/docs/a"},
		{"**/migrations", "a/migrations/1.sql migrations/1.sql", "a/migrations2/1.sql"},
		{"src/*", "src/a src/a/b", "src x/src/a"},
		{"src/*/", "src/a/b", "src/a"},
		{"src/*.ts", "src/a.ts", "src/a/b.ts"},
		{"services/pay-*", "services/pay-cards/main.go services/pay-", "services/cart/main.go"},
		{"src/**.ts", "src/a.ts src/b/c.ts", "a.ts"},
		{"{src, lib/}", "src/a lib/a x/lib/a", "bin/a"},
		{"{*.go,cmd/a}", "x/a.go cmd/a", "x/cmd/a"},
		{"{a,}", "a", "b"},
		{"**/*.{ts, {c,m}js}", "a.ts b/c.mjs", "a.js"},
		{"app/[id]/**", "app/[id]/a", "app/i/a"},
		{"app/[[...slug]]/*", "app/[[...slug]]/a", "app/s/a"},
		{"pages/[id].tsx", "pages/[id].tsx", "pages/i.tsx"},
		{"app/[post-id]/*.[ch]", "app/[post-id]/a.c", "app/p/a.c app/[post-id]/a.o"},
		{`app/\[id\]/**`, "app/[id]/a", "app/i/a"},
		{"[Mm]akefile;v[0-9]/**;[a-c]/x", "makefile v1/a b/x", "vx/a d/x"},
		{"app/(shop)/**;app/@modal/(.)photo", "app/(shop)/a app/@modal/(.)photo/a", "app/shop/a"},
		{"{{cookiecutter.name}}/**", "{{cookiecutter.name}}/a", "cookiecutter.name/a"},
		{"**/build/**", "a/build/b", "scripts/build"},
		{"pages/[slug]*;pages/[pid].[jt]s", "pages/[slug].ts pages/[pid].ts", "pages/settings.ts pages/p.ts"},
		{"app/[_id]/**", "app/[_id]/a", "app/i/a"},
		{"app/[x]/*.[ch];[abc].txt;app/[[]id]/**", "app/[x]/a.c b.txt app/[id]/a", "d.txt"},
		{"api/{id}/**;{{a.b}}/*.{py,md};*.{ts}", "api/{id}/a {{a.b}}/c.py a.ts", "api/id/a"},
		{"log/" + strings.Repeat("[0-9]", 12), "log/202701021200", "log/2027"},
		{"!dist", "src/a", "dist/a x/dist/a"},
		{"!src/gen;src", "src/a", "src/gen/a lib/a"},
		{"src, !src/gen, src/gen/keep", "src/a src/gen/keep", "src/gen/a"},
		{`"*.ts"; '!*.test.ts'`, "a/b.ts", "a/b.test.ts"},
		{"café/**", "café/a cafe\u0301/a", "cafe/a"},
		{strings.Repeat("*a", 200) + "b", "", strings.Repeat("a", 250)},
		{strings.Repeat("**/a/", 100) + "b", "", strings.Repeat("a/", 300) + "c"},
	})
}

func TestMatchFolder(t *testing.T) {
	check(t, List.MatchFolder, []sample{
		{"**", ". a a/b", ""},
		{"api/**", "api api/v1", ". x/api"},
		{"api/", "api x/api", ". apis"},
		{"packages/*", "packages/a packages/a/src", ". packages"},
		{"!legacy", ". src", "legacy legacy/a"},
	})
}

func TestMayMatchBelow(t *testing.T) {
	check(t, List.MayMatchBelow, []sample{
		{"*.sql", ". a a/b", ""},
		{"/*.sql", ".", "a"},
		{"db/migrations/*.sql", ". db db/migrations", "src db/seeds db/migrations/old"},
		{"apps/*/gen/**", "apps apps/a apps/a/gen/x", "apps/a/src"},
		{"src;!src/gen", "src src/a", "src/gen src/gen/a"},
		{"src;!src/gen;src/gen/keep", "src/gen", "src/gen/other"},
		{"!dist", ". src", "dist"},
	})
}

func TestIncludes(t *testing.T) {
	includes := func(list List, globs string) bool {
		other, _ := Parse(diag.Position{}, globs)
		return list.Includes(other)
	}
	check(t, includes, []sample{
		{"**", "* src/** *.[ch]", ""},
		{"**/*.{ts,tsx}", "*.ts src/**/*.tsx *.tsx,*.ts", "*.js src/** **"},
		{"src/", "src/** src/*.go ./src/a", "*.go"},
		{"/*.md", "/a.md", "*.md /*.[ch] app/[id]/**"},
		{"src/**,!src/gen/**", "src/api/** src/**,!src/gen", "src/**"},
		{"app/[id]/*.[ch]", "app/[id]/*.c", "app/**"},
	})
}

func TestLetterCaseFollowsTheSystem(t *testing.T) {
	for system, same := range map[string]bool{"darwin": true, "windows": true, "linux": false} {
		if (normalize(system, "Src/É.ts") == normalize(system, "src/e\u0301.ts")) != same {
			t.Errorf("on %s, the two spellings should be the same: %v", system, same)
		}
	}
}

func TestSpacesInNames(t *testing.T) {
	_, fault := Parse(diag.Position{}, "docs/* Notes.md", "**/* copy.*", "My Docs/1. Intro/**", "{a.ts , b/ }")
	if fault != nil {
		t.Error(fault.Message)
	}
}

func TestUnusableGlobs(t *testing.T) {
	for _, text := range []string{
		"*.@(ts|js)", "src/!(*.test).ts", "!(dist)", "*.+(ts)", "^src/.*", "[[:alpha:]]", "v{1..3}", "{a,b", "a[",
		"../a", "~/a", `C:\a`, `src\**`, "!(dist)/**", "src/ lib/**", "a.ts b.ts", "*.{a,b} c/**", "*.[ts,tsx]",
		"${root}/a", "*.ts *.js", "*.{ts;js}", "!", strings.Repeat("{a,b}", 40), strings.Repeat("a", 2000),
		"{{PATTERNS}}", "{{ globs }}", "{{SRC_DIR}}/**", "<your-glob>", "src/<module>/**", "{% if a %}",
	} {
		list, fault := Parse(diag.Position{}, text, "good")
		if fault == nil || fault.Fix == "" || len(list) != 1 {
			t.Errorf("%s: got %v, %v", text, list.Texts(), fault)
		}
	}
}

func FuzzGlob(f *testing.F) {
	f.Add("{a, b}/[id]/**/*.[ch], !b", "a/[id]/x.c")
	f.Add(`./\[x\]/**.ts/`, "[x]/y.ts/z")
	f.Fuzz(func(t *testing.T, text, file string) {
		list, fault := Parse(diag.Position{}, text)
		if !list.Includes(list) {
			t.Fatalf("%q does not include itself", text)
		}
		file = path.Clean("/" + file)[1:]
		// A class such as [!a] can match a slash, which no segment holds.
		classSpansFolders := strings.Contains(text, "[") && strings.ContainsAny(text, "!^-/")
		if fault != nil || file == "" || classSpansFolders || !list.Match(file) {
			return
		}
		if !list.MayMatchBelow(path.Dir(file)) {
			t.Fatalf("%q covers %q, but nothing below its folder", text, file)
		}
	})
}
