package rules

import (
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	// Each list of globs, the paths that it covers, and those that it does not.
	for _, c := range [][3]string{
		{"*.md", "a.md .hidden.md", "docs/a.md"},
		{"docs", "docs/a/b.md docs", "docs2/a x/docs/a"},
		{"./docs/", "docs/a", "docs"},
		{"**/migrations", "a/migrations/1.sql migrations/1.sql", "a/migrations2/1.sql"},
		{"src/*", "src/a", "src/a/b"},
		{"src/**.ts", "src/a.ts src/b/c.ts", "a.ts"},
		{"{src, lib/}", "src/a lib/a", "bin/a"},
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
		{"pages/[slug]*;pages/[pid].[jt]s;app/[_id]/**", "pages/[slug].ts pages/[pid].ts app/[_id]/a", "pages/settings.ts pages/p.ts app/i/a"},
		{"app/[x]/*.[ch];[abc].txt;app/[[]id]/**", "app/[x]/a.c b.txt app/[id]/a", "d.txt"},
		{"api/{id}/**;{{a.b}}/*.{py,md};*.{ts}", "api/{id}/a {{a.b}}/c.py a.ts", "api/id/a"},
		{"log/" + strings.Repeat("[0-9]", 12), "log/202701021200", "log/2027"},
		{"!dist", "src/a", "dist/a"},
		{"!src/gen;src", "src/a", "src/gen/a lib/a"},
		{"src;!src/gen;src/gen/keep", "src/a src/gen/keep", "src/gen/a"},
		{"café/**", "café/a cafe\u0301/a", "cafe/a"},
		{strings.Repeat("*a", 200) + "b;" + strings.Repeat("**/a/", 100) + "b", "", strings.Repeat("a", 250) + " " + strings.Repeat("a/", 300) + "c"},
	} {
		var globs Globs
		for text := range strings.SplitSeq(c[0], ";") {
			glob, fault := compileGlob(Word{Text: text})
			if globs = append(globs, glob); fault != nil {
				t.Error(fault.Message)
			}
		}
		for i, want := range []bool{true, false} {
			for path := range strings.FieldsSeq(c[i+1]) {
				if _, got := globs.match(path); got != want {
					t.Errorf("%s covers %s: %v", c[0], path, got)
				}
			}
		}
	}
}

func TestSpacesInNames(t *testing.T) {
	for _, text := range []string{"docs/* Notes.md", "**/* copy.*", "My Docs/1. Intro/**", "{a.ts , b/ }"} {
		if _, fault := compileGlob(Word{Text: text}); fault != nil {
			t.Error(fault.Message)
		}
	}
}

func TestUnusableGlobs(t *testing.T) {
	for _, text := range []string{
		"*.@(ts|js)", "src/!(*.test).ts", "!(dist)", "*.+(ts)", "^src/.*", "[[:alpha:]]", "v{1..3}", "{a,b", "a[", "../a", "~/a", `C:\a`, `src\**`,
		"!(dist)/**", "src/ lib/**", "a.ts b.ts", "*.{a,b} c/**", "*.[ts,tsx]", "${root}/a", "*.ts *.js", "*.ts;*.js", "!", strings.Repeat("{a,b}", 40), strings.Repeat("a", 2000),
	} {
		if _, fault := compileGlob(Word{Text: text}); fault == nil || fault.Fix == "" {
			t.Errorf("%s is accepted", text)
		}
	}
}

func FuzzGlob(f *testing.F) {
	f.Add("!{a, b}/[id]/**/*.[ch]", "a/[id]/x.c")
	f.Add(`./\[x\]/**.ts/`, "[x]/y.ts/z")
	f.Fuzz(func(t *testing.T, text, path string) {
		glob, fault := compileGlob(Word{Text: text})
		if fault != nil || !glob.matches(path) {
			return
		}
		// Lint skips the files that lack these pieces, so a match must have them all.
		for _, pattern := range glob.patterns {
			one := Glob{patterns: []string{pattern}}
			for _, run := range literalRuns(pattern) {
				if one.matches(path) && !strings.Contains(composed(path), run) {
					t.Fatalf("%q matches %q, which lacks %q", pattern, path, run)
				}
			}
		}
	})
}
