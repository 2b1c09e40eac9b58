package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pirules/internal/git/gittest"
	"pirules/internal/project"
	"pirules/internal/toolcall"
	"pirules/steering/guard"
)

// projectWithHistory returns a repository whose commits have these subjects, the oldest first.
func projectWithHistory(t *testing.T, files map[string]string, subjects ...[]string) *project.Project {
	p := projectWith(t, files)
	var history strings.Builder
	for _, text := range slices.Concat(subjects...) {
		fmt.Fprintf(&history, "commit refs/heads/main\ncommitter a <a@b> 0 +0000\ndata %d\n%s\n", len(text), text)
	}
	gittest.Init(t, p.Root)
	err := guard.NewContext(nil, p).Git.Run(p.Root, strings.NewReader(history.String()), nil, "fast-import")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func times(count int, subject string) []string { return slices.Repeat([]string{subject}, count) }

func TestTheConventionFollowsTheProject(t *testing.T) {
	var byPackage []string
	for i := range 20 {
		byPackage = append(byPackage, fmt.Sprintf("package%d: tidy", i))
	}
	manifest := func(text string) map[string]string { return map[string]string{"package.json": text} }
	plain := times(10, "Tidy")
	for name, c := range map[string]struct {
		files   map[string]string
		history []string
		applies bool
	}{
		"no commits":      {applies: true},
		"nine plain":      {history: plain[:9], applies: true},
		"ten plain":       {history: plain},
		"80%":             {history: slices.Concat(times(24, "fix: a"), plain[:6]), applies: true},
		"77%":             {history: slices.Concat(times(23, "fix: a"), plain[:7])},
		"adopted of late": {history: slices.Concat(plain, plain, times(30, "fix: a")), applies: true},
		"its own types":   {history: slices.Concat(times(6, "deps: a"), times(6, "Feat: a")), applies: true},
		"by package":      {history: byPackage},
		"commitlint":      {files: map[string]string{".commitlintrc.yml": ""}, history: plain, applies: true},
		"in package.json": {files: manifest(`{"commitlint": {}}`), history: plain, applies: true},
		"only a script":   {files: manifest(`{"scripts": {"commitlint": ""}}`), history: plain},
	} {
		p := projectWithHistory(t, c.files, c.history)
		got := objectors(p, toolcall.OfCommand("git commit -m wip", p))
		if slices.Contains(got, conventionalCommits) != c.applies {
			t.Errorf("%s: stopped by %v", name, got)
		}
	}
}

func TestTheHistorysTypesAreAccepted(t *testing.T) {
	p := projectWithHistory(t, nil, times(10, "fix: a"), []string{"deps: a", "Feat: a"})
	expectVerdicts(t, p, conventionalCommits, verdicts{
		Stops:  []string{`git commit -m "wip: a"`, `git commit -m "Deps: a"`},
		Passes: []string{`git commit -m "deps(web): a"`, `git commit -m "Feat: a"`, `git commit -m "Fix: a"`},
	})
}

func TestScratchRepositoriesAreLeftAlone(t *testing.T) {
	p := projectWithHistory(t, nil, times(10, "fix: a"))
	expectVerdicts(t, p, conventionalCommits, verdicts{
		Stops: []string{
			"git init; git commit -m wip",
			"cd src && git commit -m wip",
			`cd "$(git rev-parse --show-toplevel)" && git commit -m wip`,
		},
		Passes: []string{
			"mkdir -p /tmp/try && cd /tmp/try && git init && git commit -m wip",
			"git -C /tmp/try commit -m wip",
			"git init fixture && git -C fixture commit -m wip",
		},
	})
}

func TestEnablingForcesTheConvention(t *testing.T) {
	p := projectWithHistory(t, nil, times(10, "Tidy"))
	c := guard.NewContext(toolcall.OfCommand("git commit -m wip", p), p)
	c.Enabled = []string{conventionalCommits}
	if commitGuard.Check(c) == nil {
		t.Error("the subject passes")
	}
}

func TestAMergeMayHaveAnySubject(t *testing.T) {
	p := projectWithHistory(t, map[string]string{".git/MERGE_HEAD": ""}, times(10, "fix: a"))
	expectVerdicts(t, p, conventionalCommits, verdicts{Passes: []string{`git commit -m "merge side into main"`}})
}
